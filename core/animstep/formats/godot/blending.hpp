// What Godot 3 and Godot 4 make of a track's keys between their times.
#pragma once

#include <animstep/formats/keyed/motion.hpp>
#include <animstep/sequence/sequence.hpp>

namespace animstep::godot {

struct Key {
    Time time;
    Lanes value{0};
    double transition = 1;  ///< the easing's exponent; 0 holds
    glm::dvec2 in{0};       ///< a Bézier key's handles
    glm::dvec2 out{0};
};

enum class Blend : std::uint8_t { nearest, linear, cubic, bezier };

/// What the lanes are. Whole numbers and booleans are blended and then rounded.
enum class Quantity : std::uint8_t { plain, quaternion, radians };

struct Keys {
    std::vector<Key> keys;  ///< in order, and at least one of them within the clip
    Blend blend = Blend::linear;
    Quantity quantity = Quantity::plain;
    bool wraps = true;  ///< a loop blends from the last key round to the first
    bool godot3 = false;

    /// What the property is while the track leaves it alone; without it, the first key's value.
    std::optional<Lanes> before;
    std::optional<Time> captures_until;  ///< it blends from `before` to its keys
};

/// It holds a copy of the keys.
[[nodiscard]] Motion motion_of(Keys keys, const Timing& timing);

}  // namespace animstep::godot
