#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/timestep/frame_clock.hpp>
#include <ostream>

namespace animstep {
namespace {

std::int64_t step_nanoseconds(Rate hz) {
    if (hz.numerator <= 0 || hz.denominator <= 0) fail("a clock's rate must be above 0 Hz");
    return std::max<std::int64_t>(1, frame_time(hz, 1).nanoseconds());
}

}  // namespace

FrameClock::FrameClock(Rate hz, std::int64_t most_steps) : step_(step_nanoseconds(hz)), cap_(step_ * most_steps) {}

Time FrameClock::advance(Time delta) {
    if (delta < Time{}) fail("a clock can't advance by a negative time");
    const std::int64_t owed = bank_ + delta.nanoseconds();
    bank_ = std::min(owed, cap_);
    return nanoseconds(owed - bank_);
}

bool FrameClock::tick() {
    if (bank_ < step_) return false;
    bank_ -= step_;
    return true;
}

std::ostream& operator<<(std::ostream& out, const FrameClock& clock) {
    return out << fmt::format("FrameClock(step {} ns, bank {} ns)", clock.step_, clock.bank_);
}

}  // namespace animstep
