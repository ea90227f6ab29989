#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/limits.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/random.hpp>
#include <animstep/base/settings.hpp>
#include <animstep/base/text.hpp>
#include <animstep/timestep/traces/generators.hpp>
#include <animstep/timestep/traces/trace_stats.hpp>
#include <tuple>

namespace animstep {
namespace {

/// A generator's settings, with those that all generators share read already.
struct Recipe {
    NameWithSettings settings;
    std::int64_t frames = 0;
    Random random;

    void allow(std::vector<std::string_view> own) const {
        own.insert(own.end(), {"frames", "seed"});
        settings.allow(own);
    }
    [[nodiscard]] Rate rate(std::string_view key, std::string_view usual) const {
        return parse_rate(settings.get(key, usual));
    }
    [[nodiscard]] Time length(std::string_view key, std::string_view usual) const {
        return parse_length(settings.get(key, usual));
    }
    [[nodiscard]] double chance(std::string_view key, std::string_view usual) const {
        const double value = parse_number(settings.get(key, usual));
        if (value < 0 || value > 0.99) fail("{} is a share of the frames, from 0 to 0.99", key);
        return value;
    }
};

Trace steady(Recipe& recipe) {
    recipe.allow({"hz"});
    return steady_trace(recipe.rate("hz", "60"), recipe.frames);
}

/// The noise is on each reading of the clock, not on each delta, so it never adds up.
Trace vsync(Recipe& recipe) {
    recipe.allow({"hz", "jitter", "missed"});
    const Rate hz = recipe.rate("hz", "60");
    const Time jitter = recipe.length("jitter", "0");
    const double missed = recipe.chance("missed", "0");
    if (jitter > frame_time(hz, 1))
        fail("a jitter of {} is longer than a frame; did you leave out the ms?", describe(jitter));
    std::ignore = frame_time(hz, recipe.frames);
    Trace trace;
    trace.deltas.reserve(recipe.frames);
    trace.shown.reserve(recipe.frames);
    const std::int64_t reach = jitter.nanoseconds() / 2;
    Time reading;
    for (std::int64_t refresh = 1; std::ssize(trace.deltas) < recipe.frames; ++refresh) {
        if (missed > 0 && recipe.random.chance(missed)) continue;
        trace.shown.push_back(frame_time(hz, refresh));
        const Time next = std::max(reading, trace.shown.back() + nanoseconds(recipe.random.between(-reach, reach)));
        trace.deltas.push_back(next - reading);
        reading = next;
    }
    return trace;
}

/// Frame times wander between the display's limits, and each frame is shown as soon as it is ready.
Trace variable_refresh(Recipe& recipe) {
    recipe.allow({"min", "max"});
    const std::int64_t longest = frame_time(recipe.rate("min", "48"), 1).nanoseconds();
    const std::int64_t shortest = frame_time(recipe.rate("max", "144"), 1).nanoseconds();
    if (shortest > longest) fail("min is the lowest refresh rate, so it can't be above max");
    std::ignore = scaled(nanoseconds(longest), recipe.frames, 1);
    Trace trace;
    std::int64_t delta = (shortest + longest) / 2;
    const std::int64_t stride = (longest - shortest) / 10;
    for (Time now; std::ssize(trace.deltas) < recipe.frames;) {
        delta = std::clamp(delta + recipe.random.between(-stride, stride), shortest, longest);
        trace.deltas.push_back(nanoseconds(delta));
        trace.shown.push_back(now += nanoseconds(delta));
    }
    return trace;
}

Trace hitches(Recipe& recipe) {
    recipe.allow({"hz", "chance", "length"});
    const double chance = recipe.chance("chance", "0.02");
    const std::int64_t longest = recipe.length("length", "150ms").nanoseconds();
    Trace trace = steady_trace(recipe.rate("hz", "60"), recipe.frames);
    for (Time& delta : trace.deltas) {
        if (recipe.random.chance(chance)) delta = nanoseconds(recipe.random.between(longest / 3, longest));
    }
    return trace;
}

Trace ramp(Recipe& recipe) {
    recipe.allow({"from", "to"});
    const Time first = frame_time(recipe.rate("from", "60"), 1);
    const Time last = frame_time(recipe.rate("to", "10"), 1);
    Trace trace;
    for (std::int64_t frame = 0; frame < recipe.frames; ++frame) {
        trace.deltas.push_back(first + scaled(last - first, frame, std::max<std::int64_t>(recipe.frames - 1, 1)));
    }
    return trace;
}

Trace suspend(Recipe& recipe) {
    recipe.allow({"hz", "at", "length"});
    const Rate hz = recipe.rate("hz", "60");
    const std::int64_t frame = recipe.settings.find("at") ? frame_at(hz, recipe.length("at", "")) : recipe.frames / 2;
    if (frame >= recipe.frames) fail("the suspend comes after the last frame; lower at, or raise frames");
    Trace trace = steady_trace(hz, recipe.frames);
    trace.deltas[frame] = recipe.length("length", "10s");
    return trace;
}

}  // namespace

Trace steady_trace(Rate rate, std::int64_t frames) {
    std::ignore = frame_time(rate, frames);  // refuses a length past the limit before allocating
    Trace trace{std::vector<Time>(frames)};
    for (std::int64_t frame = 0; frame < frames; ++frame) {
        trace.deltas[frame] = frame_time(rate, frame + 1) - frame_time(rate, frame);
    }
    return trace;
}

Trace generate_trace(std::string_view description) {
    constexpr std::array<Named<Trace (*)(Recipe&)>, 6> generators{{{"steady", steady},
                                                                   {"vsync", vsync},
                                                                   {"vrr", variable_refresh},
                                                                   {"hitches", hitches},
                                                                   {"ramp", ramp},
                                                                   {"suspend", suspend}}};
    const NameWithSettings settings = parse_settings(description);
    const auto generate = choose("generator", settings.name, generators);
    Recipe recipe{settings, parse_integer(settings.get("frames", "600"), 1, limits::trace_frames),
                  Random(parse_integer(settings.get("seed", "1"), 0, std::numeric_limits<std::int64_t>::max()))};
    Trace trace = generate(recipe);
    std::ignore = total_time(trace.deltas);
    return trace;
}

}  // namespace animstep
