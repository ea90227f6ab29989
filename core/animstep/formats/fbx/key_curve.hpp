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
    std::vector<Segment> segments;  ///< one fewer; or none, if the curve stands still
    Extension before;
    Extension after;
    bool moves = false;
    bool may_jump = false;
};

/// The key times that were last read. Neighbouring curves mostly have the same, which then need no decoding.
struct LastTimes {
    const Field* field = nullptr;
    std::vector<Time> times;
};

[[nodiscard]] KeyCurve read_curve(const File& file, const Record& record, const TimeBase& time_of, LastTimes& last);

/// Reads a curve that has a key. It keeps the segment that it was last in as a polynomial, since the next time is
/// nearly always there too.
class CurveReader {
public:
    explicit CurveReader(const KeyCurve* curve = nullptr) : curve_(curve) {}

    explicit operator bool() const { return curve_ != nullptr; }

    [[nodiscard]] double at(Time time) {
        if (time <= from_ || time > to_) return find(time);
        if (time == to_) return last_;
        const double t = static_cast<double>((time - from_).ticks) * per_tick_;
        return powers_[0] + t * (powers_[1] + t * (powers_[2] + t * powers_[3]));
    }

private:
    [[nodiscard]] double find(Time time);
    [[nodiscard]] double within_keys(Time time);
    [[nodiscard]] double beyond_keys(Time time);

    const KeyCurve* curve_;
    std::size_t key_ = 0;
    Time from_;
    Time to_;
    double per_tick_ = 0;
    double last_ = 0;
    std::array<double, 4> powers_{};
};

/// The times strictly between `from` and `to` at which the curve may not be smooth, rising.
[[nodiscard]] std::vector<Time> corners_of(const KeyCurve& curve, Time from, Time to, const Allowance& keys);

}  // namespace animstep::fbx
