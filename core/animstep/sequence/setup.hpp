// All that a file says of how clips are played, besides the clips: machines, players, import settings, masks.
#pragma once

#include <animstep/sequence/data.hpp>
#include <cstdint>
#include <set>

namespace animstep {

/// What it means when an item is on one side only.
enum class Presence : std::uint8_t {
    matters,
    placed,      ///< nothing, if it came or went with its object and one just like it stays: that is level design
    scenery,     ///< nothing, if it came or went with its object: it only picks among assets that are tested elsewhere
    incidental,  ///< nothing; and so with each of its fields
};

/// One thing that an editor shows: a state, a transition, an Animator.
struct SetupItem {
    std::string kind;  ///< "state"; reads well after "the"
    std::string name;  ///< "Ladder/Going Down"; may be empty, for the only one of its kind
    /// In the editor's words, and each name reads well after "the". A value may be a name in the setup's references.
    /// Numbers in it have spaces around them, or a unit after them, and may differ by float noise. The field `order`
    /// has names with ", " between them, and only the order of those that both sides have counts.
    Settings fields;
    std::vector<std::string> ids;  ///< items that share one are the same item; failing that, those with one name are
    std::string within;            ///< the label of an item that it comes and goes with
    Presence presence = Presence::matters;
    std::string object;  ///< what a `placed` item is on

    /// "state Idle". It is unique in a setup.
    [[nodiscard]] std::string label() const { return name.empty() ? kind : kind + " " + name; }

    friend bool operator==(const SetupItem&, const SetupItem&) = default;
};

/// It is compared as it stands, and is what a golden holds. So it has no order or number that an editor changes freely.
struct Setup {
    std::vector<SetupItem> items;
    References references;
    std::set<std::string> objects;  ///< all that a `placed` item could be on
};

/// With six digits, and 0 for what only noise keeps from it.
[[nodiscard]] std::string setup_number(double value);

/// Puts the items in the order of their labels, and numbers the names that repeat.
void tidy(Setup& setup);

}  // namespace animstep
