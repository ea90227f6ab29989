#include <algorithm>
#include <animstep/timestep/clocks/models.hpp>

namespace animstep {
namespace {

/// Counts .NET's ticks of 100 ns, and keeps the fraction of a step when it drops whole ones.
class Vixen final : public Clock {
public:
    explicit Vixen(const ClockSpec& spec)
        : step_(1'000'000'000 / 100 * spec.hz.denominator / spec.hz.numerator), most_(spec.max_steps.value_or(5)) {}

    ClockFrame advance(Time delta) override {
        carry_ += delta.nanoseconds();
        bank_ += carry_ / 100;
        carry_ %= 100;
        const std::int64_t due = bank_ / step_;
        bank_ %= step_;
        const std::int64_t steps = std::min(due, most_);
        return {steps, static_cast<float>(bank_) / static_cast<float>(step_), nanoseconds((due - steps) * step_ * 100)};
    }

private:
    std::int64_t step_;
    std::int64_t most_;
    std::int64_t carry_ = 0;  // the engine subtracts timestamps, so no nanosecond is lost between frames
    std::int64_t bank_ = 0;
};

}  // namespace

std::unique_ptr<Clock> make_vixen_clock(const ClockSpec& spec) { return std::make_unique<Vixen>(spec); }

}  // namespace animstep
