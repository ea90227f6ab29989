#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/game/fault.hpp>
#include <set>

namespace animstep {

namespace {

/// Adds the other faults' values, and says them all.
void gather_values(std::span<const GameFault> faults, GameFault& kept) {
    constexpr std::size_t most_told = 6;
    std::set<std::string> names;
    for (const ValueFault& value : kept.values) names.insert(value.name);
    for (const GameFault& fault : faults) {
        for (const ValueFault& value : fault.values) {
            if (names.insert(value.name).second) kept.values.push_back(value);
        }
    }
    std::string& message = kept.finding.message = "";
    for (const ValueFault& value : std::span(kept.values).first(std::min(kept.values.size(), most_told)))
        message += value.sentence + "; ";
    std::vector<std::string> others;
    for (std::size_t i = most_told; i < std::min(kept.values.size(), 5 * most_told); ++i)
        others.push_back(kept.values[i].name);
    if (kept.values.size() > 5 * most_told)
        others.push_back(fmt::format("{} more", kept.values.size() - 5 * most_told));
    if (!others.empty()) message += fmt::format("and so do {}; ", join(others, ", "));
    message += kept.remedy;
}

}  // namespace

std::string under_timing(const Session& session) {
    std::string_view name = session.name;
    if (name.starts_with("steady ")) name.remove_prefix(7);
    return (name.ends_with(" fps") ? "at " : "with ") + printable(name);
}

std::string describe_frame(const Session& session, std::size_t frame) {
    return fmt::format("frame {} of {}", frame, printable(session.name));
}

GameFault fault_in(const Session& session, std::size_t frame, const Check& check, std::string message) {
    GameFault fault{{check,
                     "",
                     std::move(message),
                     {},
                     {},
                     {session.file, session.file.empty() ? 0 : session.frames[frame].line},
                     frame},
                    session.frames[frame].total_steps,
                    {session.name},
                    pacing_of(session)};
    fault.shown_by.deltas.resize(frame + 1);
    std::erase_if(fault.shown_by.presses, [&](const InputAt& press) { return press.frame > frame; });
    return fault;
}

void keep_causes(std::vector<GameFault>& faults) {
    constexpr std::array causes{checks::unrepeatable, checks::frame_dependent, checks::backlog, checks::time_drift};
    const bool has_cause = std::ranges::any_of(faults, [&](const GameFault& each) {
        return std::ranges::count(causes, each.finding.check) > 0 && !each.may_follow;
    });
    std::vector<GameFault> kept;
    for (const Check& check :
         {checks::unrepeatable, checks::frame_dependent, checks::unbounded_steps, checks::backlog, checks::time_drift,
          checks::alpha, checks::judder, checks::input_lost, checks::input_doubled}) {
        const GameFault* best = nullptr;
        for (const GameFault& each : faults) {
            if (each.finding.check != check || (has_cause && each.may_follow)) continue;
            // A variable-step game's have a time in place of a step, and come plainest first.
            if (best == nullptr || (check == checks::frame_dependent && !each.finding.time && each.step < best->step))
                best = &each;
        }
        if (best != nullptr) kept.push_back(*best);
        if (best != nullptr && check == checks::frame_dependent) gather_values(faults, kept.back());
    }
    faults = std::move(kept);
}

}  // namespace animstep
