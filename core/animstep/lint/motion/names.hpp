// What the words in a name suggest about a joint, a clip or an event.
#pragma once

#include <animstep/sequence/sequence.hpp>

namespace animstep {

enum class Side : std::uint8_t { none, left, right };

enum class Hint : std::uint8_t {
    foot,
    hips,
    control,   ///< an animator's handle, such as an IK target
    footstep,  ///< an event
    lift_off,  ///< an event of a foot that is no landing
    placed,    ///< a clip in which the game lifts or lowers the character
    skids,     ///< a clip whose feet are meant to slide
    cycle,     ///< a clip that is played over and over
    one_shot,  ///< a clip that ends somewhere else than it starts
    pose,      ///< a clip that is meant to hold still
    unnamed,   ///< the take that an exporter adds to every model
};

/// A name cut at punctuation, digits and capitals, in lower case: "rig:LeftUpLeg2" is left, up, leg and 2.
class Words {
public:
    explicit Words(std::string_view name);

    /// The whole word that suggests it, in any of its forms: "falling" is one of "fall", and "fallow" is not.
    [[nodiscard]] std::optional<std::string> find(Hint hint) const;
    [[nodiscard]] bool has(Hint hint) const { return find(hint).has_value(); }

    [[nodiscard]] Side side() const;

    /// The same for a joint and its mirror image.
    [[nodiscard]] std::string without_side() const;

private:
    std::vector<std::string> words_;
};

[[nodiscard]] bool matches_any(std::span<const std::string> patterns, std::string_view text);

/// By id, or by the name with or without its namespace.
[[nodiscard]] std::vector<EntityId> entities_matching(const Sequence& clip, std::string_view pattern);

/// `; did you mean "Hips"?`
[[nodiscard]] std::string entity_suggestion(const Sequence& clip, std::string_view typed);

}  // namespace animstep
