// One lane's keys, and its value at any time on the file's timeline.
#pragma once

#include <animstep/formats/fbx/settings.hpp>

namespace animstep::fbx {

inline constexpr float even_weight = 1.0F / 3;

/// A Bézier handle: its slope a second, and how much of the way to the other key it reaches.
struct Handle {
    float slope = 0;
    float weight = even_weight;
};

/// What lies between one key and the next.
struct Segment {
    enum class Kind : std::uint8_t { hold, hold_next, line, bezier };

    Kind kind = Kind::line;
    Handle leaving;
    Handle arriving;
};

/// What a curve does before its first key or after its last.
struct Extension {
    enum class Kind : std::uint8_t { hold, slope, repeat, mirror, accumulate };

    Kind kind = Kind::hold;
    std::int64_t laps = -1;  ///< negative for no end
};

struct KeyCurve {
    std::vector<Time> times;  ///< never falling
    std::vector<float> values;
    std::vector<Segment> segments;  ///< one fewer
    Extension before;
    Extension after;
    bool moves = false;
    bool may_jump = false;
};

[[nodiscard]] KeyCurve read_curve(const File& file, const Record& record, const TimeBase& time_of);

/// The curve has a key. `hint` remembers the place, which makes a walk along the curve quick.
[[nodiscard]] double value_at(const KeyCurve& curve, Time time, std::size_t& hint);

/// The times strictly between `from` and `to` at which the curve may not be smooth, rising.
[[nodiscard]] std::vector<Time> corners_of(const KeyCurve& curve, Time from, Time to, const Allowance& keys);

}  // namespace animstep::fbx
