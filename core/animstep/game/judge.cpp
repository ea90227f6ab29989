#include <algorithm>
#include <animstep/game/inputs.hpp>
#include <animstep/game/judge.hpp>

namespace animstep {
namespace {

double mean_frame_seconds(const Session& session) {
    Time total;
    for (const GameFrame& frame : session.frames) total += frame.delta;
    return total.seconds() / static_cast<double>(session.frames.size());
}

bool has_frames_of_a_step(const Session& session) {
    return std::ranges::all_of(
        session.frames, [&](const GameFrame& frame) { return std::abs(session.steps_in(frame.delta) - 1) < 0.001; });
}

}  // namespace

GameJudge::GameJudge(std::span<const Session> sessions, const Capacity& capacity, GameDemands demands, bool is_driven,
                     bool repeats)
    : capacity_(capacity), demands_(std::move(demands)) {
    if (!sessions[0].is_variable) {
        if (repeats) book_.emplace(sessions, is_driven ? &sessions.back() : nullptr, demands_);
        if (is_driven) strides_ = strides_of(sessions.back());
        return;
    }
    if (repeats)
        curves_.emplace(is_driven ? sessions.back() : *std::ranges::min_element(sessions, {}, mean_frame_seconds),
                        demands_);
    const auto even = std::find_if(sessions.rbegin(), sessions.rend(), has_frames_of_a_step);
    if (is_driven && even != sessions.rend()) strides_ = strides_of(*even);
}

SessionJudged GameJudge::judge(const Session& session) const {
    SessionJudged judged;
    CurvesJudged states;
    if (book_) states = {book_->judge(session)};
    if (curves_ && &curves_->session() != &session) states = judge_variable_step(*curves_, session, demands_);
    if (states.fault) judged.faults.push_back(std::move(*states.fault));
    judged.states = states.compared;
    judged.limit = states.limit;

    const std::vector<Ease> ease =
        ease_of(session, session.is_variable ? demands_.slowest_frame().value_or(usual_slowest_frame)
                                             : longest_paced(capacity_, session.hz, demands_));
    judged.easy = std::ranges::count(ease, true, &Ease::easy);
    if (!session.is_variable) judge_timekeeping(session, capacity_, ease, judged.faults);
    // A press changes how things move, which the strides know nothing of.
    const Strides none;
    const Strides& strides = session.presses.empty() ? strides_ : none;
    judged.steady = judge_judder(session, ease, strides, judged.faults);
    judge_shaking(session, ease, strides, judged.faults);
    judge_inputs(session, nullptr, judged.faults);
    return judged;
}

}  // namespace animstep
