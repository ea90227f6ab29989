#include <fmt/format.h>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/diff/moments.hpp>

namespace animstep {

std::string frame_number(Time time, Rate rate) { return trimmed_decimals(time.seconds() * rate.hz(), 1); }

std::string describe_frames(Time length, Rate rate) {
    const std::string count = trimmed_decimals(length.seconds() * rate.hz(), 2);
    return count + (count == "1" ? " frame" : " frames");
}

std::string describe_moment(Time time, Rate rate) {
    return fmt::format("{} (frame {})", describe(time), frame_number(time, rate));
}

std::string describe_from_to(Time from, Time to, Rate rate) {
    return fmt::format("from {} to {} (frame {} to {})", describe(from), describe(to), frame_number(from, rate),
                       frame_number(to, rate));
}

}  // namespace animstep
