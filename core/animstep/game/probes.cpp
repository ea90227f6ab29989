#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/game/probes.hpp>
#include <cmath>

namespace animstep {

namespace {

constexpr std::int64_t probe_steps = 600;
constexpr Time usual_hitch = milliseconds(100);

/// In whole nanoseconds, as a game's timer would give it.
Time thousandths_of_step(Rate hz, std::int64_t count) {
    return nanoseconds((frame_time(hz, count) / 1000).nanoseconds());
}

/// `length` gives each frame by its number, in thousandths of a step.
Pacing probe(std::string name, Rate hz, const std::function<std::int64_t(std::size_t)>& length) {
    Pacing pacing{std::move(name)};
    for (std::int64_t total = 0; total < probe_steps * 1000;) {
        const std::int64_t next = length(pacing.deltas.size());
        pacing.deltas.push_back(thousandths_of_step(hz, next));
        total += next;
    }
    return pacing;
}

std::string fps_at(Rate hz, std::int64_t length) {
    return trimmed_decimals(hz.hz() * 1000 / static_cast<double>(length), hz.hz() < 20 ? 1 : 0) + " fps";
}

std::string fps_name(Rate rate) { return trimmed_decimals(rate.hz(), 2) + " fps"; }

/// Usual frames, with a long one twice a second.
Pacing hitch_probe(Rate hz, Time hitch, Time usual, Time length) {
    Pacing pacing{fmt::format("hitches of {} ms", trimmed_decimals(hitch.milliseconds(), 1))};
    const auto period = static_cast<std::size_t>(std::max(30.0, ratio(frame_time(hz, 30), usual)));
    for (Time total; total < length; total += pacing.deltas.back())
        pacing.deltas.push_back(nanoseconds((pacing.deltas.size() % period == 6 ? hitch : usual).nanoseconds()));
    return pacing;
}

std::vector<Pacing> variable_probes(Rate unit, const GameDemands& demands) {
    const Time length = frame_time(unit, probe_steps);
    const Time slowest = demands.slowest_frame().value_or(frame_time({30}, 1));
    std::vector<Pacing> probes;
    for (const Rate rate : {Rate{30}, Rate{60}}) {
        if (frame_time(rate, 1) < slowest || (!demands.min_fps && rate == Rate{30}))
            probes.push_back(steady_pacing(fps_name(rate), rate, length));
    }
    if (demands.min_fps)
        probes.insert(probes.begin(), steady_pacing(fps_name(*demands.min_fps), *demands.min_fps, length));
    Random random(1);
    const auto most = std::clamp<std::int64_t>(std::llround(1000 * ratio(slowest, frame_time(unit, 1))) - 1, 50, 1800);
    probes.push_back(probe("uneven frames", unit, [&](std::size_t) { return random.between(most * 2 / 9, most); }));
    probes.push_back(hitch_probe(unit, demands.slowest_frame().value_or(usual_hitch),
                                 std::min(frame_time(unit, 1), slowest / 2), length));
    return probes;
}

std::vector<Pacing> fixed_probes(Rate hz, const GameDemands& demands) {
    Random random(1);
    std::vector<Pacing> probes;
    // None is near a whole number of steps or a simple share of one, which some loops snap to on purpose.
    for (const std::int64_t length : {417, 1277, 2311})
        probes.push_back(probe("steady " + fps_at(hz, length), hz, [&](std::size_t) { return length; }));
    probes.push_back(
        probe(fps_at(hz, 1000) + " with jitter", hz, [&](std::size_t) { return random.between(981, 1021); }));
    probes.push_back(probe("uneven frames", hz, [&](std::size_t) { return random.between(400, 1800); }));
    probes.push_back(
        probe("hitches", hz, [&](std::size_t i) { return i % 90 == 60 ? random.between(2500, 20'000) : 731; }));
    probes.push_back(
        probe("empty frames", hz, [&](std::size_t i) { return i % 7 == 3 ? static_cast<std::int64_t>(i % 2) : 853; }));
    const Time stall = std::max(milliseconds(60'000), frame_time(hz, 120));  // no loop should make it up in full
    probes.push_back(probe(fmt::format("a stall of {:g} s", stall.seconds()), hz, [](std::size_t) { return 731; }));
    probes.back().deltas[100] = stall;
    if (const std::optional<Time> slowest = demands.slowest_frame()) {
        const Rate rate = demands.min_fps.value_or(hz);
        const Time length = std::min(frame_time(hz, probe_steps), *slowest * 20'000);
        const Time frame = demands.shortened(*slowest);
        probes.push_back({"steady " + fps_name(rate), std::vector<Time>(floor_div(length, frame) + 1, frame)});
        probes.push_back(hitch_probe(hz, frame, std::min(thousandths_of_step(hz, 731), frame / 2), length));
    }
    return probes;
}

}  // namespace

Pacing steady_pacing(std::string name, Rate rate, Time length) {
    Pacing pacing{std::move(name)};
    for (std::int64_t frame = 0; frame_time(rate, frame) < length; ++frame)
        pacing.deltas.push_back(
            nanoseconds(frame_time(rate, frame + 1).nanoseconds() - frame_time(rate, frame).nanoseconds()));
    return pacing;
}

std::vector<Pacing> probes_for(const Session& like, const GameDemands& demands) {
    if (demands.min_fps && (demands.min_fps->hz() > 1000 || demands.min_fps->hz() < 0.1))
        fail("a game's slowest frame rate is from 0.1 to 1000 fps, and {} is not", to_string(*demands.min_fps));
    return like.is_variable ? variable_probes(like.hz, demands) : fixed_probes(like.hz, demands);
}

std::vector<Pacing> press_probes_for(const Session& like, const GameDemands& demands, const std::string& input) {
    constexpr std::size_t presses = 8;
    // Long enough for a jump to land, and no round number that a cooldown could be.
    const Time apart = std::max(milliseconds(1730), frame_time(like.hz, 8));
    const Time slowest = std::max(demands.slowest_frame().value_or(apart), frame_time(like.hz, 1) / 20);
    std::vector<Pacing> probes;
    for (const std::int64_t thousandths : {1000, 417, 2311}) {
        const Time length =
            thousandths == 1000 ? frame_time(like.hz, 1) : std::min(frame_time(like.hz, thousandths) / 1000, slowest);
        Pacing& pacing =
            probes.emplace_back(Pacing{fmt::format("presses at {} fps", trimmed_decimals(1 / length.seconds(), 0))});
        for (Time time; time < apart * (presses + 1); time += pacing.deltas.back()) {
            const Time delta =
                pacing.deltas.empty() ? thousandths_of_step(like.hz, 250) : nanoseconds(length.nanoseconds());
            // Where frames are short, every other press waits for one that should run no step.
            const bool will_step = frame_at(like.hz, time + delta) > frame_at(like.hz, time);
            const bool waits = will_step && thousandths < 1000 && pacing.presses.size() % 2 == 0;
            if (pacing.presses.size() < presses && time > apart * std::ssize(pacing.presses) + apart / 4 && !waits)
                pacing.presses.push_back({pacing.deltas.size(), input});
            pacing.deltas.push_back(delta);
        }
    }
    return probes;
}

Time judged_frame(const Session& like, const GameDemands& demands, Time frame) {
    if (like.is_variable && !demands.min_fps)
        frame = frame >= usual_hitch ? usual_hitch : std::min(frame, frame_time({30}, 1));
    return demands.shortened(std::max(frame, like.is_variable ? milliseconds(1) : Time{}));
}

Pacing random_pacing(const Session& like, const GameDemands& demands, Random& random, std::size_t number) {
    const Rate hz = like.hz;
    constexpr std::size_t frames_in_case = 150;
    // In thousandths of a step.
    constexpr std::array usual{100, 250, 417, 500, 731, 1000, 1000, 1001, 1277, 2000, 2311, 3000, 3700};
    constexpr std::array jitters{0, 0, 20, 300};
    constexpr std::array odd{0, 0, 1, 999, 1000, 2000, 4000, 5000, 5001, 6000, 8000, 9500, 15'000, 31'000, 60'000};
    Pacing pacing{fmt::format("case {}", number)};
    const double odd_share = random.chance(0.5) ? 0 : 0.03;
    while (pacing.deltas.size() < frames_in_case) {
        const std::int64_t length = random.pick(usual);
        const std::int64_t jitter = length * random.pick(jitters) / 1000;
        for (std::int64_t left = random.between(50, frames_in_case); left > 0; --left) {
            const std::int64_t next =
                random.chance(odd_share) ? random.pick(odd) : length + random.between(-jitter, jitter);
            pacing.deltas.push_back(thousandths_of_step(hz, next));
        }
    }
    for (Time& delta : pacing.deltas) delta = judged_frame(like, demands, delta);
    return pacing;
}

Pacing reference_for(const Session& like, const GameDemands& demands, std::int64_t steps) {
    const Rate slowest = demands.min_fps.value_or(Rate{});
    const Rate fastest = slowest.hz() > 100 ? Rate{2 * slowest.numerator, slowest.denominator} : Rate{144};
    if (like.is_variable) return steady_pacing(fps_name(fastest), fastest, frame_time(like.hz, steps));
    Pacing pacing = steady_pacing("one step a frame", like.hz, frame_time(like.hz, steps));
    pacing.deltas.insert(pacing.deltas.begin(), thousandths_of_step(like.hz, 250));
    return pacing;
}

Pacing repeated_probe() {
    Random random(2);
    Pacing pacing{"a short run"};
    for (int frame = 0; frame < 120; ++frame) pacing.deltas.push_back(nanoseconds(1000 * random.between(7000, 30'000)));
    return pacing;
}

}  // namespace animstep
