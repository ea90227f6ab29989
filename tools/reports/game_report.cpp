#include "reports/game_report.hpp"

#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/game/matching_clocks.hpp>
#include <animstep/render/chart.hpp>
#include <animstep/render/palette.hpp>
#include <set>

#include "reports/findings.hpp"

namespace animstep::cli {

Json fault_json(const GameFault& fault) {
    const auto value_json = [](const ValueFault& value) {
        return Json::object({{"name", value.name},
                             {"values", Json::array(value.values)},
                             {"timings", Json::array(value.timings)},
                             {"message", value.sentence}});
    };
    return finding_json(fault.finding)
        .set("step", fault.step)
        .set("timings", Json::array(fault.timings))
        .set("values", Json::array(fault.values, value_json));
}

std::string likeness_sentence(const Trial& trial) {
    if (trial.sessions[0].is_variable) {
        return "It runs one step a frame." +
               (trial.delta_cap ? fmt::format(" It counts at most {} ms of each, so it slows down below about {} fps.",
                                              trimmed_decimals(trial.delta_cap->milliseconds(), 1),
                                              trimmed_decimals(1 / trial.delta_cap->seconds(), 1))
                                : "");
    }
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

Run run_of_session(const Trial& trial, const Session& session, const Trace* given, const std::string& label,
                   LoopOptions loop, const Sequence* clip, DrawOptions draw, const FrameSink& sink) {
    // A game that waits out short frames doesn't play the trace as it was given.
    const Trace own{pacing_of(session).deltas};
    const auto is_as_given = [](Time a, Time b) { return a.nanoseconds() == b.nanoseconds(); };
    const Trace& trace =
        given != nullptr && std::ranges::equal(given->measured(), own.deltas, is_as_given) ? *given : own;
    if (session.is_variable)
        return simulate(trace, {.label = label, .model = "variable", .max_delta = trial.delta_cap}, loop, clip, draw,
                        sink);
    loop.own_clock = [&] { return make_replay_clock(session, trial.capacity); };
    if (std::ranges::none_of(session.frames, [](const GameFrame& frame) { return frame.alpha.has_value(); }))
        draw.blend = BlendMode::none;
    return simulate(trace, {.label = label, .hz = session.hz}, loop, clip, draw, sink);
}

Image plot_game_values(const Trial& trial) {
    constexpr std::size_t most_values = 6;
    std::vector<ChartPanel> panels;
    std::set<std::string> timings;
    std::vector<std::string> names;
    const auto add_value = [&](const std::string& name, std::string_view remark) {
        if (names.size() == most_values || std::ranges::count(names, name) > 0) return;
        names.push_back(name);
        panels.push_back({.title = name + std::string(remark), .from_zero = false});
    };
    for (const GameFault& fault : trial.faults) {
        timings.insert(fault.timings.begin(), fault.timings.end());
        for (const ValueFault& value : fault.values) {
            add_value(value.name, " (frame-dependent)");
            timings.insert(value.timings.begin(), value.timings.end());
        }
    }
    for (const GameFrame& frame : std::span(trial.sessions[0].frames).last(1)) {
        for (const StateValue& value : values_of(frame.state)) {
            if (value.number) add_value(std::string(value.name), "");
        }
    }
    if (panels.empty()) panels.push_back({"the state has no numbers"});

    std::size_t drawn = 0;
    for (const Session& session : trial.sessions) {
        const bool is_wanted =
            session.name.ends_with(" fps") || !session.file.empty() || timings.contains(session.name);
        if (!is_wanted || drawn == palette::series.size()) continue;
        for (ChartPanel& panel : panels)
            panel.series.emplace_back(printable(session.name), palette::nth(drawn)).is_curve = true;
        ++drawn;
        Time time;
        for (const GameFrame& frame : session.frames) {
            time += std::min(frame.delta, trial.delta_cap.value_or(frame.delta));
            const StateValues values = values_of(frame.state);
            for (std::size_t i = 0; i < names.size(); ++i) {
                if (const StateValue* value = find_value(values, names[i]); value != nullptr && value->number)
                    panels[i].series.back().add(time.seconds(), std::clamp(*value->number, -1e15, 1e15));
            }
        }
    }
    return draw_chart("The game's state at each frame rate", panels, "game time (s)");
}

}  // namespace animstep::cli
