#include <algorithm>
#include <animstep/timestep/clocks/models.hpp>
#include <array>
#include <cmath>
#include <numeric>

// The engine parks its bank exactly on step boundaries, where the last bit decides a floor. So each expression here is
// in double seconds and grouped as the engine's is; regrouping one changes step counts.
namespace animstep {
namespace {

constexpr std::int64_t million = 1'000'000;

/// Unlike std::clamp, defined when the ends are the wrong way round.
template <class T>
T limit(T value, T low, T high) {
    return value < low ? low : value > high ? high : value;
}

/// Guesses the refresh rate by vote, and then rounds deltas to whole refreshes. All in microseconds.
class DeltaSmoother {
public:
    std::int64_t smooth(std::int64_t delta) {
        if (delta > million) return delta;
        if (const auto mean = gate_batch_.add(delta, 64); mean && ready_ && *mean != 0) {
            const double share = 1e6 / static_cast<double>(*mean) / static_cast<double>(rate_);
            open_ = share > 0.95 && share < 1.05;
        }
        if (!open_ || delta < 1000) return delta;
        if (const auto mean = locked_ ? std::nullopt : vote_batch_.add(delta, 60))
            vote(std::llround(1e6 / static_cast<double>(*mean)));
        if (!ready_) return delta;
        const std::int64_t period = million / rate_;
        leftover_ += delta;
        const std::int64_t smoothed = std::max<std::int64_t>(1, leftover_ / period) * period;
        leftover_ -= smoothed;
        return smoothed;
    }

private:
    struct Mean {
        std::int64_t sum = 0;
        std::int64_t count = 0;

        /// The mean, each time `size` values are in.
        std::optional<std::int64_t> add(std::int64_t value, std::int64_t size) {
            sum += value;
            if (++count < size) return {};
            const std::int64_t mean = sum / size;
            *this = {};
            return mean;
        }
    };

    struct Votes {
        int same = 0;
        int one_down = 0;
        int down = 0;
        int one_up = 0;
        int up = 0;
    };

    void vote(std::int64_t reading) {
        if (rate_ == 0 && reading < 50) return;
        if (rate_ == 0) rate_ = reading;
        if (reading == rate_) {
            ++votes_.same;
            locked_ = ready_ && votes_.same == 20;
            ready_ = ready_ || votes_.same >= 3;
        } else if (reading == rate_ - 1) {
            if (++votes_.one_down > votes_.same && votes_.one_down >= 3) change_rate(-1);
        } else if (reading < rate_) {
            if (++votes_.down / 8 > votes_.same && !(ready_ && votes_.same > 10)) change_rate(-1);
        } else {
            int& count = reading == rate_ + 1 ? votes_.one_up : votes_.up;
            if (++count > votes_.same && count >= 2) change_rate(std::max<std::int64_t>(1, (reading - rate_) / 2));
        }
    }

    void change_rate(std::int64_t change) {
        rate_ += change;
        votes_ = {};
        ready_ = false;
    }

    Mean gate_batch_;
    Mean vote_batch_;
    Votes votes_;
    std::int64_t rate_ = 0;
    std::int64_t leftover_ = 0;
    bool open_ = true;
    bool ready_ = false;
    bool locked_ = false;
};

class GodotClock final : public Clock {
public:
    explicit GodotClock(const ClockSpec& spec)
        : hz_(spec.hz.hz()),
          step_(1.0 / hz_),
          fix_(spec.jitter_fix),
          most_(spec.max_steps.value_or(8)),
          smooth_(spec.smooth) {
        std::iota(history_.begin(), history_.end(), 0);
        habit_ = history_;
    }

    ClockFrame advance(Time delta) override {
        carry_ += delta.nanoseconds();
        const std::int64_t microseconds = smooth_ ? smoother_.smooth(carry_ / 1000) : carry_ / 1000;
        carry_ %= 1000;
        const double elapsed = static_cast<double>(microseconds) / 1000000.0;
        const double shortest = static_cast<float>(std::max<double>(static_cast<float>(elapsed / 8), 1e-6));

        const double owed = elapsed + debt_;
        std::int64_t steps = take_steps(owed);
        const double stepped = owed - bank_;
        double frame = habitual_delta(owed);
        frame = limit(frame, owed - fix_ * step_, owed + fix_ * step_);
        frame = std::max(limit(frame, stepped, stepped + step_), shortest);

        bank_ = frame - stepped;
        if (bank_ > step_) {
            const double extra = std::floor(bank_ * hz_);
            bank_ = bank_ - extra * step_;
            steps += static_cast<std::int64_t>(extra);
        }
        debt_ = owed - frame;
        const std::int64_t run = std::min(steps, most_);
        return {run, bank_ / step_, run == steps ? Time{} : seconds(static_cast<double>(steps - run) * step_)};
    }

private:
    static constexpr std::size_t depth = 12;

    [[nodiscard]] std::int64_t steps_in_bank(double slack) const {
        return static_cast<std::int64_t>(std::floor(bank_ * hz_ + slack));
    }

    /// Keeps to the recent pattern of steps a frame where the jitter fix allows it.
    std::int64_t take_steps(double owed) {
        bank_ = bank_ + owed;
        std::int64_t low = habit_[0];
        std::int64_t high = low + 1;
        bool broken = false;
        for (std::size_t i = 0; i + 1 < depth; ++i) {
            const std::int64_t wanted = habit_[i + 1] - history_[i];
            broken = wanted > high || wanted + 1 < low;
            if (broken) break;
            low = std::max(low, wanted);
            high = std::min(high, wanted + 1);
        }
        std::int64_t steps = steps_in_bank(0);
        if (steps < low) {
            steps = std::min(steps_in_bank(fix_), low);
            broken = broken || steps < low;
        } else if (steps > high) {
            steps = std::max(steps_in_bank(-fix_), high);
            broken = broken || steps > high;
        }
        steps = std::max<std::int64_t>(steps, 0);
        bank_ = bank_ - static_cast<double>(steps) * step_;

        for (std::size_t i = depth - 1; i > 0; --i) history_[i] = history_[i - 1] + steps;
        history_[0] = steps;
        for (std::size_t i = 0; broken && i < depth; ++i) habit_[i] = limit(habit_[i], history_[i] - 1, history_[i]);
        return steps;
    }

    /// The delta, held to the range of step rates that the habit allows, if the habit is consistent enough.
    [[nodiscard]] double habitual_delta(double owed) const {
        auto low = static_cast<double>(habit_[0]);
        double high = low + 1;
        std::size_t i = 1;
        for (; i < depth; ++i) {
            const double least = static_cast<double>(habit_[i]) / static_cast<double>(i + 1);
            if (least > high) break;
            low = std::max(low, least);
            const double most = static_cast<double>(habit_[i] + 1) / static_cast<double>(i + 1);
            if (most < low) break;
            high = std::min(high, most);
        }
        return i > 3 ? limit(owed, low * step_, high * step_) : owed;
    }

    double hz_;
    double step_;
    double fix_;
    std::int64_t most_;
    bool smooth_;
    DeltaSmoother smoother_;
    std::int64_t carry_ = 0;  // nanoseconds; the engine subtracts timestamps in whole microseconds
    double bank_ = 0;
    double debt_ = 0;
    std::array<std::int64_t, depth> history_{};  // steps over the latest i + 1 frames
    std::array<std::int64_t, depth> habit_{};    // what that is expected to be, or one less
};

}  // namespace

std::unique_ptr<Clock> make_godot_clock(const ClockSpec& spec) { return std::make_unique<GodotClock>(spec); }

}  // namespace animstep
