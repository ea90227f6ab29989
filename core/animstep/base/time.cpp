#include <animstep/base/fail.hpp>
#include <animstep/base/limits.hpp>
#include <animstep/base/time.hpp>
#include <animstep/base/wide_int.hpp>
#include <cmath>
#include <limits>

namespace animstep {

Time seconds(double value) {
    if (!(std::abs(value) <= limits::days * 86'400.0)) {
        fail("a time of {} s is out of range; the limit is {} days", value, limits::days);
    }
    return {std::llround(value * Time::per_second)};
}

Time scaled(Time time, std::int64_t numerator, std::int64_t denominator) {
    if (denominator <= 0) fail("a rate or a divisor of time must be above 0");
    const WideInt ticks = divide_nearest(WideInt{time.ticks} * numerator, denominator);
    constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max() / 2;
    if (ticks > most || ticks < -most) fail("a time is out of range; the limit is {} days", limits::days);
    return {static_cast<std::int64_t>(ticks)};
}

Time frame_time(Rate rate, std::int64_t frame) {
    return scaled({Time::per_second * rate.denominator}, frame, rate.numerator);
}

std::int64_t nearest_frame(Rate rate, Time time) {
    if (rate.denominator <= 0) fail("a rate's denominator must be above 0");
    return static_cast<std::int64_t>(
        divide_nearest(WideInt{time.ticks} * rate.numerator, WideInt{Time::per_second} * rate.denominator));
}

std::int64_t frame_at(Rate rate, Time time) {
    const std::int64_t frame = nearest_frame(rate, time);
    return frame_time(rate, frame) > time ? frame - 1 : frame;
}

Time snap_to_frame(Rate rate, Time time, Time slack) {
    const Time frame = frame_time(rate, nearest_frame(rate, time));
    return abs(frame - time) <= slack ? frame : time;
}

std::string to_string(Time time) {
    const std::int64_t ticks = abs(time).ticks;
    const auto picoseconds =
        static_cast<std::int64_t>(divide_nearest(WideInt{ticks % Time::per_second} * 1000, Time::per_nanosecond));
    std::string text = fmt::format("{}{}.{:012}", time.ticks < 0 ? "-" : "", ticks / Time::per_second, picoseconds);
    text.erase(text.find_last_not_of('0') + 1);
    if (text.back() == '.') text.pop_back();
    return text;
}

std::string to_string(Rate rate) {
    return rate.denominator == 1 ? std::to_string(rate.numerator)
                                 : fmt::format("{}/{}", rate.numerator, rate.denominator);
}

}  // namespace animstep
