// The events of a sequence as a flat list, and the rules for when a frame crosses one.
#pragma once

#include <animstep/sequence/sequence.hpp>

namespace animstep {

enum class SignalRole : std::uint8_t { point, begin, end };

/// Something that fires: an event or audio key, or one end of a range.
struct Signal {
    std::string name;  ///< "footstep", or "hitbox.begin" and "hitbox.end"
    Time time;
    std::size_t track = 0;
    std::size_t key = 0;
    SignalRole role = SignalRole::point;
    std::size_t partner = 0;  ///< the index of a range's other end; a point's own
};

/// In time order, then file order. Keys that playback can't reach are left out, and a range that outlasts the clip
/// ends with it.
[[nodiscard]] std::vector<Signal> signals_of(const Sequence& sequence);

/// Which ends of a frame's interval count as crossed.
enum class Crossing : std::uint8_t {
    to_inclusive,    ///< (previous, now], and 0 at the start: the right one
    from_inclusive,  ///< [previous, now)
    open,            ///< (previous, now)
    closed,          ///< [previous, now]
};

[[nodiscard]] constexpr bool includes_previous(Crossing rule) {
    return rule == Crossing::from_inclusive || rule == Crossing::closed;
}
[[nodiscard]] constexpr bool includes_now(Crossing rule) {
    return rule == Crossing::to_inclusive || rule == Crossing::closed;
}

/// What moving backwards does to the events it passes.
enum class Reverse : std::uint8_t { silent, fire };

[[nodiscard]] Crossing parse_crossing(std::string_view name);
[[nodiscard]] Reverse parse_reverse(std::string_view name);
[[nodiscard]] std::string_view to_string(Crossing rule);

}  // namespace animstep
