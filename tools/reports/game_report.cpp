#include "reports/game_report.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/game/matching_clocks.hpp>

#include "reports/findings.hpp"

namespace animstep::cli {

Json fault_json(const GameFault& fault) {
    return finding_json(fault.finding).set("step", fault.step).set("timings", Json::array(fault.timings));
}

std::string likeness_sentence(const Trial& trial) {
    std::string text =
        trial.behaves_like.empty()
            ? "It behaves like none of animstep's clocks."
            : fmt::format("It behaves like {}{}.", join(trial.behaves_like, "; "),
                          trial.alike_throughout ? "" : " on your frames, but like none of them on harder ones");
    const auto most = static_cast<double>(trial.capacity.most_steps);
    if (most > 0 && trial.sessions[0].steps_in(trial.capacity.longest) > most + 2) {
        text += fmt::format(" It runs at most {} a frame, so it slows down below about {} fps.",
                            counted(trial.capacity.most_steps, "step"),
                            trimmed_decimals(trial.sessions[0].hz.hz() / most, 1));
    }
    return text;
}

Run run_of_session(const Session& session, const Capacity& capacity, const Trace& trace, const std::string& label,
                   LoopOptions loop, const Sequence* clip, DrawOptions draw, const FrameSink& sink) {
    loop.own_clock = [&] { return make_replay_clock(session, capacity); };
    if (std::ranges::none_of(session.frames, [](const GameFrame& frame) { return frame.alpha.has_value(); }))
        draw.blend = BlendMode::none;
    return simulate(trace, {.label = label, .hz = session.hz}, loop, clip, draw, sink);
}

}  // namespace animstep::cli
