#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/game/probes.hpp>

namespace animstep {

namespace {

constexpr std::int64_t probe_steps = 600;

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

}  // namespace

std::vector<Pacing> probes_for(Rate hz) {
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
    return probes;
}

Pacing random_pacing(Rate hz, Random& random, std::size_t number) {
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
    return pacing;
}

Pacing reference_for(Rate hz, std::int64_t steps) {
    Pacing pacing{"one step a frame", {thousandths_of_step(hz, 250)}};
    for (std::int64_t step = 0; step < steps; ++step)
        pacing.deltas.push_back(
            nanoseconds(frame_time(hz, step + 1).nanoseconds() - frame_time(hz, step).nanoseconds()));
    return pacing;
}

Pacing repeated_probe() {
    Random random(2);
    Pacing pacing{"a short run"};
    for (int frame = 0; frame < 120; ++frame) pacing.deltas.push_back(nanoseconds(1000 * random.between(7000, 30'000)));
    return pacing;
}

}  // namespace animstep
