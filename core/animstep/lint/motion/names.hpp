// What the names in the usual rigs say about a joint or an event.
#pragma once

#include <animstep/sequence/sequence.hpp>
#include <initializer_list>

namespace animstep {

enum class Side : std::uint8_t { none, left, right };

/// A name cut at punctuation, digits and capitals, in lower case: "rig:LeftUpLeg2" is rig, left, up, leg and 2.
class Words {
public:
    explicit Words(std::string_view name);

    [[nodiscard]] bool has(std::initializer_list<std::string_view> any) const;

    /// Whether a word starts with one of these, so that "jump" finds "jumping".
    [[nodiscard]] bool has_stem(std::initializer_list<std::string_view> any) const;

    [[nodiscard]] Side side() const;

    /// The same for a joint and its mirror image.
    [[nodiscard]] std::string without_side() const;

private:
    std::vector<std::string> words_;
};

/// An animator's handle, such as an IK target.
[[nodiscard]] bool names_control(const Words& name);

/// A joint that clips often leave still: a finger, a toe, a collarbone, a socket or a twist helper.
[[nodiscard]] bool names_minor_joint(const Words& name);

[[nodiscard]] bool matches_any(std::span<const std::string> patterns, std::string_view text);

/// By id, or by the name with or without its namespace.
[[nodiscard]] std::vector<EntityId> entities_matching(const Sequence& clip, std::string_view pattern);

/// `; did you mean "Hips"?`
[[nodiscard]] std::string entity_suggestion(const Sequence& clip, std::string_view typed);

}  // namespace animstep
