#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/game/hours.hpp>
#include <animstep/game/probes.hpp>
#include <cmath>

namespace animstep {
namespace {

constexpr Time hours_skipped = milliseconds(20 * 3'600'000);  // where a float's seconds go in steps of 7.8 ms
constexpr Time hours_played = milliseconds(5 * 3'600'000);    // and of 2 ms
constexpr double float_tick = 0x1p-9;
constexpr std::int64_t most_frames_played = 1'000'000;
constexpr std::string_view float_remedy = "keep time in a double or in whole ticks, and not in a 32-bit float";

/// A value of a variable-step game that grows evenly with time, and so shows the game's own clock.
struct SteadyValue {
    std::string name;
    double speed = 0;
    bool is_clock = false;  // it counts seconds or milliseconds
};

std::vector<SteadyValue> steady_values(const Session& reference) {
    constexpr std::array<std::size_t, 4> marks{0, 24, 500, 1000};
    if (reference.frames.size() <= marks.back()) return {};
    std::array<StateValues, marks.size()> states;
    std::array<double, marks.size()> times{};
    for (std::size_t k = 0; k < marks.size(); ++k) {
        states[k] = values_of(reference.frames[marks[k]].state);
        for (std::size_t i = 1; i <= marks[k]; ++i) times[k] += reference.frames[i].delta.seconds();
    }
    ValueScales scales;
    for (const GameFrame& frame : std::span(reference.frames).last(30)) scales.add(values_of(frame.state));
    std::vector<SteadyValue> steady;
    for (const StateValue& first : states[0]) {
        const auto speed_until = [&](std::size_t k) {
            const StateValue* later = find_value(states[k], first.name);
            return later != nullptr && later->number && first.number ? (*later->number - *first.number) / times[k] : 0;
        };
        const double speed = speed_until(3);
        if (speed == 0 || std::abs(speed_until(2) / speed - 1) > 0.005 || std::abs(speed_until(1) / speed - 1) > 0.01)
            continue;
        const bool is_seconds = std::abs(speed - 1) < 0.002;
        const bool is_clock = is_seconds || std::abs(speed - 1000) < 2;
        // A place in a float grows coarse too, but no game goes straight on for hours. Early on, a float still tells
        // the speed well.
        if (is_clock || !scales.of(first.name, 0).is_float)
            steady.push_back({std::string(first.name), !is_clock ? speed_until(1) : is_seconds ? 1 : 1000, is_clock});
    }
    std::ranges::stable_sort(steady, std::greater<>(), &SteadyValue::is_clock);
    steady.resize(std::min<std::size_t>(steady.size(), 8));
    return steady;
}

/// How much time the game itself saw pass in the frame, in seconds: by the value, or with none by its steps and alpha.
std::optional<double> time_seen(const Session& session, std::size_t i, const SteadyValue& value) {
    const GameFrame& frame = session.frames[i];
    const GameFrame& before = session.frames[i - 1];
    if (!session.is_variable) {
        if (!frame.alpha || !before.alpha) return {};
        return (static_cast<double>(frame.steps) + *frame.alpha - *before.alpha) / session.hz.hz();
    }
    const std::array states{values_of(before.state), values_of(frame.state)};
    const StateValue* from = find_value(states[0], value.name);
    const StateValue* to = find_value(states[1], value.name);
    if (from == nullptr || to == nullptr || !from->number || !to->number) return {};
    return (*to->number - *from->number) / value.speed;
}

/// A float's error doubles whenever the time does, and that shows within seconds.
bool grows_coarser(const Session& session, const SteadyValue& value) {
    constexpr std::size_t frames = 24;
    if (session.frames.size() < 20 * frames) return false;
    const auto error_from = [&](std::size_t first) {
        std::array<double, frames> errors{};
        for (std::size_t i = 0; i < frames; ++i) {
            const double due = session.frames[first + i].delta.seconds();
            const double seen = time_seen(session, first + i, value).value_or(0);
            errors[i] = std::min(std::abs(seen - due),
                                 std::abs(seen - std::round(seen * 1000) / 1000));  // a clock may count whole ms
        }
        std::ranges::sort(errors);
        return errors[frames * 2 / 3];
    };
    const double late = error_from(session.frames.size() - frames);
    return late > 4 * error_from(1) && late > 5e-8 && late < 1e-5;
}

/// For a loop that gives only its steps. After 64 s a float drops 3.5 us whole, so such frames add up to no step.
bool drops_tiny_frames(const Game& game, const Session& like, const Capacity& capacity) {
    constexpr Time tiny = nanoseconds(3500);
    const Time each =
        nanoseconds(frame_time(like.hz, std::max<std::int64_t>(capacity.most_steps - 1, 1)).nanoseconds());
    const auto count = static_cast<std::size_t>(floor_div(frame_time(like.hz, 5) / 4, tiny));
    if (count > 50'000 || like.hz.hz() > 1000) return false;
    Pacing pacing{"tiny frames", std::vector<Time>(floor_div(milliseconds(70'000), each) + 1, each)};
    pacing.deltas.insert(pacing.deltas.end(), count, tiny);
    const std::vector<Session> sessions = game(std::span(&pacing, 1));
    const std::span<const GameFrame> frames = std::span(sessions.at(0).frames).last(count);
    return frames.front().total_steps == frames.back().total_steps;
}

/// `count` long frames, and then ten seconds of short ones, which are judged.
Session play_after(const Game& game, const Session& reference, const GameDemands& demands, Time each,
                   std::int64_t count) {
    const Time usual = reference.is_variable ? frame_time({144}, 1) : frame_time(reference.hz, 417) / 1000;
    const Time fast = nanoseconds(std::min(usual, demands.slowest_frame().value_or(usual)).nanoseconds());
    Pacing pacing{fmt::format("a run of {:.0f} hours", (each * count).seconds() / 3600), std::vector<Time>(100, fast)};
    pacing.deltas.insert(pacing.deltas.end(), count, nanoseconds(each.nanoseconds()));
    pacing.deltas.insert(pacing.deltas.end(), 1700, fast);
    return std::move(game(std::span(&pacing, 1)).at(0));
}

std::optional<GameFault> judge_fixed_after(Session session, const Capacity& capacity) {
    const std::vector<Ease> ease = ease_of(session, session.frames.back().delta * 2);
    // A float may hold what is left of a frame, and rounds it badly just after one that long.
    for (std::size_t i = 0; i < ease.size(); ++i)
        session.frames[i].alpha = ease[i].easy ? session.frames[i].alpha : std::nullopt;
    std::vector<GameFault> faults;
    judge_timekeeping(session, capacity, ease, faults);
    if (faults.empty()) return {};
    std::string& message = faults[0].finding.message;
    if (faults[0].finding.check != checks::backlog)
        message = fmt::format("after hours of play, {}; {}", message.substr(0, message.rfind("; ")), float_remedy);
    return std::move(faults[0]);
}

std::optional<GameFault> judge_variable_after(const Session& session, const SteadyValue& value) {
    constexpr std::size_t frames = 200;
    std::size_t on_ticks = 0;
    std::size_t off = 0;
    double total = 0;
    const double due = session.frames.back().delta.seconds();
    for (std::size_t i = session.frames.size() - frames; i < session.frames.size(); ++i) {
        const double seen = time_seen(session, i, value).value_or(due);
        on_ticks += std::abs(seen / float_tick - std::round(seen / float_tick)) < 0.15 ? 1 : 0;
        off += std::abs(seen - due) > 0.05 * due ? 1 : 0;
        total += seen;
    }
    if (std::min(on_ticks, off) < frames * 9 / 10 || total < due * frames / 2 || total > due * frames * 2) return {};
    const std::size_t last = session.frames.size() - 1;
    return fault_in(session, last, checks::time_drift,
                    fmt::format("after hours of play, {} moves by {:.1f} ms' worth in {}, which lasts {:.1f} ms; {}",
                                value.name, 1000 * time_seen(session, last, value).value_or(0),
                                describe_frame(session, last), 1000 * due, float_remedy));
}

std::optional<GameFault> play_hours(const Game& game, std::span<const Session> probes, const Capacity& capacity,
                                    const GameDemands& demands, Evidence& evidence) {
    const Session& reference = probes.back();
    const std::vector<SteadyValue> values =
        reference.is_variable ? steady_values(reference) : std::vector<SteadyValue>(1);
    const auto suspect = std::ranges::find_if(values, [&](const SteadyValue& value) {
        return std::ranges::any_of(probes, [&](const Session& probe) { return grows_coarser(probe, value); });
    });
    // A variable-step game may have no cap, and hours' worth of work to do for such a frame.
    if (reference.is_variable && suspect == values.end()) return {};
    const auto judge = [&](const Session& session) {
        evidence.count("frames", session.frames.size());
        evidence.count("timings", 1);
        return session.is_variable ? judge_variable_after(session, *suspect) : judge_fixed_after(session, capacity);
    };
    const Session skipped = play_after(game, reference, demands, hours_skipped, 1);
    if (auto fault = judge(skipped)) return fault;

    if (suspect == values.end() && (reference.frames.back().alpha || !drops_tiny_frames(game, reference, capacity)))
        return {};
    const double cap = reference.is_variable ? time_seen(skipped, 100, *suspect).value_or(0)
                                             : static_cast<double>(capacity.most_steps) / reference.hz.hz();
    if (cap > hours_played.seconds()) return {};
    if (cap * most_frames_played < hours_played.seconds())
        fail("they take too many frames; its time grows coarser as it runs, so {}", float_remedy);
    return judge(play_after(game, reference, demands, seconds(cap), std::llround(hours_played.seconds() / cap) + 1));
}

}  // namespace

std::optional<GameFault> try_after_hours(const Game& game, std::span<const Session> probes, const Capacity& capacity,
                                         const GameDemands& demands, Evidence& evidence) {
    try {
        return play_hours(game, probes, capacity, demands, evidence);
    } catch (const Error& error) {
        evidence.skip(fmt::format("hours of play, since {}", split(error.message(), '\n')[0]), checks::unanswered);
        return {};
    }
}

}  // namespace animstep
