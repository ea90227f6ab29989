#include <algorithm>
#include <animstep/timestep/clocks/models.hpp>
#include <animstep/timestep/frame_clock.hpp>
#include <limits>

namespace animstep {
namespace {

constexpr std::int64_t billion = 1'000'000'000;

/// Limits the delta, if at all, and never the steps: `uncapped`, `bevy` and `unity`.
class Accumulator final : public Clock {
public:
    Accumulator(const ClockSpec& spec, Time max_delta)
        : step_(FrameClock(spec.hz).step().nanoseconds()),
          // Unity never lets its limit fall below a step.
          max_delta_(std::max(spec.max_delta.value_or(max_delta).nanoseconds(), spec.model == "unity" ? step_ : 0)),
          single_precision_(spec.model == "bevy") {}

    ClockFrame advance(Time delta) override {
        const std::int64_t taken = std::min(delta.nanoseconds(), max_delta_);
        const std::int64_t steps = (bank_ + taken) / step_;
        bank_ += taken - steps * step_;
        const double alpha = single_precision_ ? seconds_f32(bank_) / seconds_f32(step_)
                                               : static_cast<double>(bank_) / static_cast<double>(step_);
        return {steps, alpha, nanoseconds(delta.nanoseconds() - taken)};
    }

private:
    /// As Rust's Duration::as_secs_f32 rounds.
    static float seconds_f32(std::int64_t count) {
        const std::int64_t whole = count / billion;
        return static_cast<float>(whole) + static_cast<float>(count % billion) / 1e9F;
    }

    std::int64_t step_;
    std::int64_t max_delta_;
    bool single_precision_;
    std::int64_t bank_ = 0;
};

}  // namespace

std::unique_ptr<Clock> make_uncapped_clock(const ClockSpec& spec) {
    return std::make_unique<Accumulator>(spec, Time{std::numeric_limits<std::int64_t>::max() / 2});
}

std::unique_ptr<Clock> make_bevy_clock(const ClockSpec& spec) {
    return std::make_unique<Accumulator>(spec, milliseconds(250));
}

std::unique_ptr<Clock> make_unity_clock(const ClockSpec& spec) {
    return std::make_unique<Accumulator>(spec, nanoseconds(333'333'340));
}

}  // namespace animstep
