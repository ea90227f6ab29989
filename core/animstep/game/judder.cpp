#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/game/judder.hpp>
#include <cmath>

namespace animstep {

namespace {

/// Steps over which a log's speed is estimated: enough that drawing whole steps hardly changes it.
constexpr double estimate_steps = 12;

Spot minus(const Spot& a, const Spot& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
double inner(const Spot& a, const Spot& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

bool is_near(const Spot& a, const Spot& b, double share) {
    return inner(minus(a, b), minus(a, b)) <= share * share * inner(b, b);
}

/// The stride, if it holds from well before the frame's steps until after them.
std::optional<Spot> steady_stride(const Strides& strides, std::int64_t steps_before, std::int64_t steps_after) {
    const std::int64_t first = steps_before - 1;
    const std::int64_t last = steps_after + 1;
    if (first < 2 || last >= std::ssize(strides)) return {};
    const std::optional<Spot>& stride = strides[steps_after];
    for (std::int64_t step = first; stride && step <= last; ++step) {
        const std::optional<Spot>& other = strides[step];
        if (!other || !is_near(*other, *stride, 0.05)) return {};
    }
    return stride;
}

/// The mean stride over the easy frames on one side of frame `i`.
std::optional<Spot> stride_beside(const Session& session, std::span<const Ease> ease, std::size_t i, int side) {
    double steps = 0;
    std::size_t far = i;
    for (int frames = 0; steps < estimate_steps; ++frames) {
        const std::size_t next = far + side;
        if (next >= ease.size() || !ease[next].easy || frames > 500) return {};
        steps += session.steps_in(session.frames[std::max(far, next)].delta);
        far = next;
    }
    const std::optional<Spot>& here = session.frames[i].drawn;
    const std::optional<Spot>& there = session.frames[far].drawn;
    if (!here || !there) return {};
    Spot stride = minus(*there, *here);
    for (double& part : stride) part /= steps * side;
    return stride;
}

std::optional<Spot> estimated_stride(const Session& session, std::span<const Ease> ease, std::size_t i) {
    const std::optional<Spot> before = stride_beside(session, ease, i, -1);
    const std::optional<Spot> after = stride_beside(session, ease, i, 1);
    return before && after && is_near(*before, *after, 0.2) ? before : std::nullopt;
}

/// How far the loop itself says that it went, if it gives an alpha.
std::optional<double> own_advance(const Session& session, std::size_t i) {
    const std::optional<double>& alpha = session.frames[i].alpha;
    const std::optional<double>& before = session.frames[i - 1].alpha;
    if (!alpha || !before || session.is_variable) return {};
    return static_cast<double>(session.frames[i].steps) + *alpha - *before;
}

/// A loop that smooths its deltas moves by neither the frame's length nor the last one's, but its alpha says so.
bool is_drawn_unevenly(double moved, double due, std::optional<double> own, const Ease& ease, double guess) {
    const double off = std::abs(moved - due) - guess;
    return moved < -0.1 || off > evenness_slack(due, ease) ||
           (own && std::min(off, std::abs(moved - *own) - guess) > evenness_slack(due, {}));
}

constexpr std::string_view late_remedy =
    "move a camera, or whatever follows, after its target has been placed for this frame";

}  // namespace

Strides strides_of(const Session& reference) {
    Strides strides(reference.frames.size() + 1);
    for (std::size_t i = 1; i < reference.frames.size(); ++i) {
        const GameFrame& frame = reference.frames[i];
        const std::optional<Spot>& before = reference.frames[i - 1].drawn;
        if (frame.steps == 1 && frame.total_steps < std::ssize(strides) && frame.drawn && before)
            strides[frame.total_steps] = minus(*frame.drawn, *before);
    }
    return strides;
}

std::optional<std::int64_t> step_where_drawing_stops(const Session& reference) {
    const std::vector<GameFrame>& frames = reference.frames;
    if (frames.empty() || !frames.back().drawn) return {};
    const auto moved = std::find_if(frames.rbegin(), frames.rend(),
                                    [&](const GameFrame& frame) { return frame.drawn != frames.back().drawn; });
    if (moved == frames.rend()) return {};
    const GameFrame& first_still = *std::prev(moved);
    const bool goes_on = first_still.state != frames.back().state &&
                         static_cast<double>(frames.back().total_steps - first_still.total_steps) > reference.hz.hz();
    return goes_on ? std::optional(first_still.total_steps) : std::nullopt;
}

std::size_t judge_judder(const Session& session, std::span<const Ease> ease, const Strides& strides,
                         std::vector<GameFault>& faults) {
    Unevenness unevenness;
    Unevenness leaps;  // back by over a step, which no loop does to correct itself
    Unevenness lags;   // of the frames that differ from the one before: those that move as far as that one was long
    std::array<double, 2> first_moves{};
    Time elapsed = session.frames.empty() ? Time{} : session.frames[0].delta;
    for (std::size_t i = 1; i < ease.size(); ++i) {
        const GameFrame& frame = session.frames[i];
        const std::optional<Spot>& before = session.frames[i - 1].drawn;
        elapsed += frame.delta;
        if (session.is_variable && !strides.empty() && !ease[i].easy) break;  // its game time is unknown from here on
        if (!ease[i].easy || !frame.drawn || !before) continue;
        const std::optional<Spot> stride =
            strides.empty() ? estimated_stride(session, ease, i)
            : session.is_variable
                ? steady_stride(strides, frame_at(session.hz, elapsed - frame.delta), frame_at(session.hz, elapsed) + 1)
                : steady_stride(strides, frame.total_steps - frame.steps, frame.total_steps);
        // A stride that is lost in a float's rounding is no motion.
        if (!stride || inner(*stride, *stride) <= 1e-10 * inner(*frame.drawn, *frame.drawn) + 1e-24) continue;
        const double moved = inner(minus(*frame.drawn, *before), *stride) / inner(*stride, *stride);
        const double due = session.steps_in(frame.delta);
        const double guess = strides.empty() ? 0.25 * due : 0;
        unevenness.add(i, is_drawn_unevenly(moved, due, own_advance(session, i), ease[i], guess));
        leaps.add(i, moved < -1 - evenness_slack(due, ease[i]) - guess);
        const double last = session.steps_in(session.frames[i - 1].delta);
        if (ease[i - 1].easy && std::abs(last - due) > evenness_slack(due, {}))
            lags.add(i, std::abs(moved - last) < 0.2 * std::abs(last - due));
        if (unevenness.first == i) first_moves[0] = moved;
        if (leaps.first == i) first_moves[1] = moved;
    }
    if (lags.off >= 5 && lags.off * 4 >= lags.judged * 3) {
        faults.push_back(lags.fault(
            session, checks::judder,
            fmt::format("a thing in steady motion is drawn a frame late, moving the {:.2f} steps of the frame before",
                        session.steps_in(session.frames[lags.first - 1].delta)),
            late_remedy));
    } else if (const bool is_frequent = unevenness.is_frequent(); is_frequent || leaps.off >= 3) {
        const double first_move = first_moves[is_frequent ? 0 : 1];
        faults.push_back(
            (is_frequent ? unevenness : leaps)
                .fault(session, checks::judder,
                       std::abs(first_move) < 0.005
                           ? "a thing in steady motion is drawn standing still"
                           : fmt::format("a thing in steady motion is drawn {:.2f} steps {}", std::abs(first_move),
                                         first_move < 0 ? "backwards" : "further on"),
                       session.is_variable
                           ? "move it by its speed times the frame's time"
                           : "draw it alpha of the way from the state before the last step to the state after it"));
    }
    return unevenness.judged;
}

void judge_shaking(const Session& session, std::span<const Ease> ease, const Strides& strides,
                   std::vector<GameFault>& faults) {
    constexpr std::size_t steps_to_settle = 120;
    constexpr double most_noise = 1e-3;  // a float's last bit, far from the origin
    double way = 0;                      // that it went while settling, which a smooth camera's shake is small beside
    double noise = 0;
    for (std::size_t step = 4; step < strides.size(); ++step) {
        const Spot stride = strides[step].value_or(Spot{});
        const double length = std::sqrt(inner(stride, stride));
        step < steps_to_settle ? way += length : noise = std::max(noise, length);
    }
    if (strides.size() < 2 * steps_to_settle || noise > most_noise) return;
    Unevenness shakes;
    Time elapsed;
    for (std::size_t i = 0; i < ease.size(); ++i) {
        const GameFrame& frame = session.frames[i];
        const auto step = static_cast<std::size_t>(session.is_variable ? frame_at(session.hz, elapsed += frame.delta)
                                                                       : frame.total_steps);
        if (i == 0 || step < steps_to_settle + 10 || step + 2 >= strides.size() || !strides[step] || !ease[i].easy)
            continue;
        const std::optional<Spot>& before = session.frames[i - 1].drawn;
        if (!frame.drawn || !before) continue;
        const Spot move = minus(*frame.drawn, *before);
        const double least =
            std::max({0.15 * way, 10 * noise * std::max(1.0, session.steps_in(frame.delta)), most_noise / 10});
        shakes.add(i, inner(move, move) > least * least);
    }
    if (shakes.is_frequent())
        faults.push_back(shakes.fault(session, checks::judder, "a thing that is drawn still at one step a frame shakes",
                                      late_remedy));
}

}  // namespace animstep
