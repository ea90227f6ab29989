// The fixed-timestep clock that a game can use as it is.
#pragma once

#include <animstep/base/time.hpp>
#include <iosfwd>

namespace animstep {

/// Turns uneven frames into fixed steps. It counts whole nanoseconds.
///
///     clock.advance(delta);
///     while (clock.tick()) update(clock.step());
///     draw(clock.alpha());
class FrameClock {
public:
    /// Throws Error unless the rate is above zero.
    explicit FrameClock(Rate hz, std::int64_t most_steps = 5);
    explicit FrameClock(std::int64_t hz) : FrameClock(Rate{hz}) {}

    /// 1/hz to the nearest nanosecond, and at least one.
    [[nodiscard]] Time step() const { return nanoseconds(step_); }

    /// Banks `delta`, up to the cap on steps, and returns the time that didn't fit. Throws Error if it is negative.
    Time advance(Time delta);

    /// Takes one step from the bank, if one is there.
    bool tick();

    /// What is in the bank, as a fraction of a step.
    [[nodiscard]] double alpha() const { return static_cast<double>(bank_) / static_cast<double>(step_); }

    void reset() { bank_ = 0; }

    friend bool operator==(const FrameClock&, const FrameClock&) = default;
    friend std::ostream& operator<<(std::ostream& out, const FrameClock& clock);

private:
    std::int64_t step_;
    std::int64_t cap_;
    std::int64_t bank_ = 0;
};

}  // namespace animstep
