// Exact times and frame rates.
#pragma once

#include <compare>
#include <cstdint>
#include <string>

namespace animstep {

/// A moment or a length of time. A tick is 1/441 ns, which makes nanoseconds and the usual frame rates exact.
struct Time {
    static constexpr std::int64_t per_nanosecond = 441;
    static constexpr std::int64_t per_millisecond = per_nanosecond * 1'000'000;
    static constexpr std::int64_t per_second = per_millisecond * 1'000;

    std::int64_t ticks = 0;

    [[nodiscard]] constexpr double seconds() const { return static_cast<double>(ticks) / per_second; }
    [[nodiscard]] constexpr double milliseconds() const { return static_cast<double>(ticks) / per_millisecond; }
    /// To the nearest nanosecond.
    [[nodiscard]] constexpr std::int64_t nanoseconds() const {
        return (ticks + (ticks < 0 ? -per_nanosecond : per_nanosecond) / 2) / per_nanosecond;
    }

    friend constexpr auto operator<=>(Time, Time) = default;
    friend constexpr Time operator+(Time a, Time b) { return {a.ticks + b.ticks}; }
    friend constexpr Time operator-(Time a, Time b) { return {a.ticks - b.ticks}; }
    friend constexpr Time operator-(Time a) { return {-a.ticks}; }
    friend constexpr Time operator*(Time a, std::int64_t n) { return {a.ticks * n}; }
    friend constexpr Time operator/(Time a, std::int64_t n) { return {a.ticks / n}; }
    constexpr Time& operator+=(Time other) { return *this = *this + other; }
    constexpr Time& operator-=(Time other) { return *this = *this - other; }
};

inline constexpr Time one_tick{1};

[[nodiscard]] constexpr Time nanoseconds(std::int64_t count) { return {count * Time::per_nanosecond}; }
[[nodiscard]] constexpr Time milliseconds(std::int64_t count) { return {count * Time::per_millisecond}; }
[[nodiscard]] constexpr Time abs(Time time) { return time.ticks < 0 ? -time : time; }

/// The nearest tick. Throws Error for a value that isn't finite or is out of range.
[[nodiscard]] Time seconds(double value);

/// `part / whole`.
[[nodiscard]] constexpr double ratio(Time part, Time whole) {
    return static_cast<double>(part.ticks) / static_cast<double>(whole.ticks);
}

/// `time * numerator / denominator` to the nearest tick, with no overflow on the way. The denominator is positive.
[[nodiscard]] Time scaled(Time time, std::int64_t numerator, std::int64_t denominator);

/// How many whole `period`s fit below `time`, rounding towards minus infinity.
[[nodiscard]] constexpr std::int64_t floor_div(Time time, Time period) {
    return time.ticks / period.ticks - (time.ticks % period.ticks < 0 ? 1 : 0);
}

/// Frames or steps a second, as a fraction.
struct Rate {
    std::int64_t numerator = 30;
    std::int64_t denominator = 1;

    [[nodiscard]] constexpr double hz() const {
        return static_cast<double>(numerator) / static_cast<double>(denominator);
    }
    friend constexpr bool operator==(Rate, Rate) = default;
};

/// The time of a frame, computed from its number so that no error adds up.
[[nodiscard]] Time frame_time(Rate rate, std::int64_t frame);

/// The last frame at or before `time`.
[[nodiscard]] std::int64_t frame_at(Rate rate, Time time);

[[nodiscard]] std::int64_t nearest_frame(Rate rate, Time time);

/// The nearest frame's time if that is within `slack`, else `time`.
[[nodiscard]] Time snap_to_frame(Rate rate, Time time, Time slack = nanoseconds(1));

/// Seconds, with enough decimals to name the tick: "0.5", "0.033333333333".
[[nodiscard]] std::string to_string(Time time);

/// "30" or "30000/1001".
[[nodiscard]] std::string to_string(Rate rate);

}  // namespace animstep
