#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/game/inputs.hpp>
#include <map>

namespace animstep {
namespace {

/// A game may hold a press for this long before it acts, so one that comes later in a log can't be judged.
constexpr Time longest_wait = milliseconds(500);

/// How often each press acted. An act answers the latest press that still waits, or else the latest press again.
std::vector<int> outcomes_of(const Session& session) {
    std::vector<int> outcomes(session.presses.size());
    std::map<std::string_view, std::vector<std::size_t>> waiting;
    std::map<std::string_view, std::size_t> latest;
    std::size_t next = 0;
    for (const InputAt& act : session.acts) {
        for (; next < outcomes.size() && session.presses[next].frame <= act.frame; ++next) {
            std::vector<std::size_t>& own = waiting[session.presses[next].name];
            // One that has waited for a dozen frames and more was passed over, and mustn't excuse a double.
            if (!own.empty() && session.presses[own.back()].frame + 12 < session.presses[next].frame) own.clear();
            own.push_back(latest[session.presses[next].name] = next);
        }
        if (!latest.contains(act.name)) continue;
        std::vector<std::size_t>& own = waiting[act.name];
        ++outcomes[own.empty() ? latest[act.name] : own.back()];
        if (!own.empty()) own.pop_back();
    }
    return outcomes;
}

std::size_t frames_with_time_to_act(const Session& session) {
    std::size_t count = session.frames.size();
    for (Time left; count > 0 && left < longest_wait;) left += session.frames[--count].delta;
    return count;
}

}  // namespace

void judge_inputs(const Session& session, const Session* reference, std::vector<GameFault>& faults) {
    const std::vector<int> outcomes = outcomes_of(session);
    const std::vector<int> usual = reference != nullptr ? outcomes_of(*reference) : std::vector<int>{};
    const bool never_acts = std::ranges::count(usual, 0) == std::ssize(usual);
    const std::size_t end = frames_with_time_to_act(session);
    std::vector<std::size_t> lost;
    std::vector<std::size_t> doubled;
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
        const std::size_t frame = session.presses[i].frame;
        const bool is_due = i < usual.size() ? never_acts || usual[i] > 0 : session.frames[frame].steps == 0;
        if (outcomes[i] == 0 && is_due && frame < end) lost.push_back(i);
        if (outcomes[i] > 1) doubled.push_back(i);
    }
    const auto add = [&](const Check& check, const std::vector<std::size_t>& found, const std::string& what,
                         std::string_view remedy) {
        const InputAt& press = session.presses[found[0]];
        GameFault& fault = faults.emplace_back(fault_in(
            session, press.frame, check,
            fmt::format("{} was pressed in {}, which ran {}, and {} ({} of {}); {}", quote(press.name),
                        describe_frame(session, press.frame), counted(session.frames[press.frame].steps, "step"), what,
                        found.size(), counted(outcomes.size(), "press", "presses"), remedy)));
        fault.shown_by = pacing_of(session);
    };
    if (!lost.empty())
        add(checks::input_lost, lost, "never acted",
            reference != nullptr && never_acts ? R"(answer with "acted" each time that a step acts on a press)"
                                               : "keep a press until a step has taken it");
    if (!doubled.empty())
        add(checks::input_doubled, doubled, fmt::format("acted {} times", outcomes[doubled[0]]),
            "clear a press in the step that takes it");
}

}  // namespace animstep
