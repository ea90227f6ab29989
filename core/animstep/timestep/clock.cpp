#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/settings.hpp>
#include <animstep/base/text.hpp>
#include <animstep/timestep/clock.hpp>
#include <animstep/timestep/frame_clock.hpp>
#include <animstep/timestep/godot_clock.hpp>
#include <numeric>
#include <utility>

namespace animstep {
namespace {

constexpr std::int64_t billion = 1'000'000'000;

class Capped final : public Clock {
public:
    explicit Capped(const ClockSpec& spec) : clock_(spec.hz, spec.max_steps.value_or(5)) {}

    ClockFrame advance(Time delta) override {
        ClockFrame frame{.dropped = clock_.advance(delta)};
        while (clock_.tick()) ++frame.steps;
        frame.alpha = clock_.alpha();
        return frame;
    }

private:
    FrameClock clock_;
};

/// Limits the delta, if at all, and never the steps: `uncapped`, `bevy` and `unity`.
class Accumulator final : public Clock {
public:
    Accumulator(const ClockSpec& spec, Time max_delta)
        : step_(FrameClock(spec.hz).step().nanoseconds()),
          // Unity never lets its limit fall below a step.
          max_delta_(
              std::max(spec.max_delta.value_or(max_delta).nanoseconds(), spec.kind == ClockKind::unity ? step_ : 0)),
          single_precision_(spec.kind == ClockKind::bevy) {}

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

class Variable final : public Clock {
public:
    explicit Variable(const ClockSpec& spec) : max_delta_(spec.max_delta) {}

    ClockFrame advance(Time delta) override { return {1, 1, delta - std::min(delta, max_delta_.value_or(delta))}; }

private:
    std::optional<Time> max_delta_;
};

/// Snaps deltas to the display's period, averages four of them, and gives up on a backlog.
class Snapped final : public Clock {
public:
    explicit Snapped(const ClockSpec& spec)
        : step_(billion * spec.hz.denominator / spec.hz.numerator),
          refresh_(billion * spec.display.denominator / spec.display.numerator),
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

/// Counts .NET's ticks of 100 ns, and keeps the fraction of a step when it drops whole ones.
class Vixen final : public Clock {
public:
    explicit Vixen(const ClockSpec& spec)
        : step_(billion / 100 * spec.hz.denominator / spec.hz.numerator), most_(spec.max_steps.value_or(5)) {}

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

constexpr std::array<Named<ClockKind>, 10> kinds{{
    {"capped", ClockKind::capped},
    {"uncapped", ClockKind::uncapped},
    {"variable", ClockKind::variable},
    {"snapped", ClockKind::snapped},
    {"godot", ClockKind::godot},
    {"godot-nofix", ClockKind::godot},
    {"godot-smooth", ClockKind::godot},
    {"bevy", ClockKind::bevy},
    {"vixen", ClockKind::vixen},
    {"unity", ClockKind::unity},
}};

std::vector<std::string_view> settings_of(ClockKind kind) {
    switch (kind) {
        case ClockKind::capped:
        case ClockKind::vixen:
            return {"hz", "max-steps"};
        case ClockKind::snapped:
            return {"hz", "max-steps", "display"};
        case ClockKind::godot:
            return {"hz", "max-steps", "jitter-fix"};
        case ClockKind::variable:
            return {"max-delta"};
        default:
            return {"hz", "max-delta"};
    }
}

}  // namespace

std::vector<std::string_view> clock_names() {
    std::vector<std::string_view> names(kinds.size());
    std::ranges::transform(kinds, names.begin(), &Named<ClockKind>::name);
    return names;
}

ClockSpec parse_clock(std::string_view text, std::optional<Rate> hz, std::optional<Rate> display) {
    const Settings settings = parse_settings(text);
    ClockSpec spec{.label = std::string(text), .kind = choose("clock", settings.name, kinds)};
    settings.allow(settings_of(spec.kind));
    spec.hz = hz.value_or(Rate{spec.kind == ClockKind::bevy ? 64 : spec.kind == ClockKind::unity ? 50 : 60});
    spec.display = display.value_or(spec.display);
    spec.smooth = settings.name == "godot-smooth";
    spec.jitter_fix = parse_number(settings.get("jitter-fix", settings.name == "godot-nofix" ? "0" : "0.5"));
    if (spec.jitter_fix < 0 || spec.jitter_fix > 100) fail("jitter-fix is in steps, from 0 to 100");
    if (const auto value = settings.find("hz")) spec.hz = parse_rate(*value);
    if (const auto value = settings.find("display")) spec.display = parse_rate(*value);
    if (const auto value = settings.find("max-steps")) spec.max_steps = parse_integer(*value, 1, 1'000'000);
    if (const auto value = settings.find("max-delta")) spec.max_delta = parse_length(*value);
    return spec;
}

std::unique_ptr<Clock> make_clock(const ClockSpec& spec) {
    switch (spec.kind) {
        case ClockKind::capped:
            return std::make_unique<Capped>(spec);
        case ClockKind::variable:
            return std::make_unique<Variable>(spec);
        case ClockKind::snapped:
            return std::make_unique<Snapped>(spec);
        case ClockKind::godot:
            return make_godot_clock(spec);
        case ClockKind::vixen:
            return std::make_unique<Vixen>(spec);
        case ClockKind::bevy:
            return std::make_unique<Accumulator>(spec, milliseconds(250));
        case ClockKind::unity:
            return std::make_unique<Accumulator>(spec, nanoseconds(333'333'340));
        case ClockKind::uncapped:
            break;
    }
    return std::make_unique<Accumulator>(spec, Time{std::numeric_limits<std::int64_t>::max() / 2});
}

}  // namespace animstep
