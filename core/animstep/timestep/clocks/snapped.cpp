#include <animstep/timestep/clocks/models.hpp>
#include <array>
#include <numeric>
#include <utility>

namespace animstep {
namespace {

/// Snaps deltas to the display's period, averages four of them, and gives up on a backlog.
class Snapped final : public Clock {
public:
    explicit Snapped(const ClockSpec& spec)
        : step_(1'000'000'000 * spec.hz.denominator / spec.hz.numerator),
          refresh_(1'000'000'000 * spec.display.denominator / spec.display.numerator),
          most_(step_ * spec.max_steps.value_or(8)) {
        window_.fill(step_);
    }

    ClockFrame advance(Time delta) override {
        std::int64_t taken = delta.nanoseconds() > most_ ? step_ : delta.nanoseconds();
        std::int64_t dropped = delta.nanoseconds() - taken;
        for (std::int64_t refreshes = 1; refreshes <= 8; ++refreshes) {
            if (std::abs(taken - refreshes * refresh_) >= 200'000) continue;
            taken = refreshes * refresh_;
            break;
        }
        window_[frames_ % window_.size()] = taken;
        const std::int64_t sum = std::accumulate(window_.begin(), window_.end(), carry_);
        carry_ = sum % 4;
        bank_ += sum / 4;
        // The first frame only synchronises the timer, so it doesn't count as a loss.
        if (frames_++ == 0) bank_ = 0;
        if (bank_ > most_) dropped += std::exchange(bank_, 0);
        const std::int64_t steps = bank_ / step_;
        bank_ %= step_;
        return {steps, static_cast<double>(bank_) / static_cast<double>(step_), nanoseconds(dropped)};
    }

private:
    std::int64_t step_;
    std::int64_t refresh_;
    std::int64_t most_;
    std::array<std::int64_t, 4> window_{};
    std::size_t frames_ = 0;
    std::int64_t carry_ = 0;
    std::int64_t bank_ = 0;
};

}  // namespace

std::unique_ptr<Clock> make_snapped_clock(const ClockSpec& spec) { return std::make_unique<Snapped>(spec); }

}  // namespace animstep
