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
std::optional<Spot> steady_stride(const Strides& strides, const GameFrame& frame) {
    const std::int64_t first = frame.total_steps - frame.steps - 1;
    const std::int64_t last = frame.total_steps + 1;
    if (first < 2 || last >= std::ssize(strides)) return {};
    const std::optional<Spot>& stride = strides[frame.total_steps];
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
    std::array<double, 2> first_moves{};
    for (std::size_t i = 1; i < ease.size(); ++i) {
        const GameFrame& frame = session.frames[i];
        const std::optional<Spot>& before = session.frames[i - 1].drawn;
        if (!ease[i].easy || !frame.drawn || !before) continue;
        const std::optional<Spot> stride =
            strides.empty() ? estimated_stride(session, ease, i) : steady_stride(strides, frame);
        // A stride that is lost in a float's rounding is no motion.
        if (!stride || inner(*stride, *stride) <= 1e-10 * inner(*frame.drawn, *frame.drawn) + 1e-24) continue;
        const double moved = inner(minus(*frame.drawn, *before), *stride) / inner(*stride, *stride);
        const double due = session.steps_in(frame.delta);
        const double slack = evenness_slack(due, ease[i]) + (strides.empty() ? 0.25 * due : 0);
        unevenness.add(i, moved < -0.1 || std::abs(moved - due) > slack);
        leaps.add(i, moved < -1 - slack);
        if (unevenness.first == i) first_moves[0] = moved;
        if (leaps.first == i) first_moves[1] = moved;
    }
    if (const bool is_frequent = unevenness.is_frequent(); is_frequent || leaps.off >= 3) {
        const double first_move = first_moves[is_frequent ? 0 : 1];
        faults.push_back(
            (is_frequent ? unevenness : leaps)
                .fault(session, checks::judder,
                       std::abs(first_move) < 0.005
                           ? "a thing in steady motion is drawn standing still"
                           : fmt::format("a thing in steady motion is drawn {:.2f} steps {}", std::abs(first_move),
                                         first_move < 0 ? "backwards" : "further on"),
                       "draw it alpha of the way from the state before the last step to the state after it"));
    }
    return unevenness.judged;
}

}  // namespace animstep
