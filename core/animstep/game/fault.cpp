#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/game/fault.hpp>

namespace animstep {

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
    return fault;
}

void keep_causes(std::vector<GameFault>& faults) {
    const bool has_cause = std::ranges::any_of(faults, [](const GameFault& each) {
        const Check& check = each.finding.check;
        return check == checks::time_drift || check == checks::frame_dependent || check == checks::unrepeatable;
    });
    std::vector<GameFault> kept;
    for (const Check& check : {checks::unrepeatable, checks::frame_dependent, checks::unbounded_steps,
                               checks::time_drift, checks::alpha, checks::judder}) {
        GameFault* best = nullptr;
        for (GameFault& each : faults) {
            if (each.finding.check != check || (has_cause && each.may_follow)) continue;
            if (best == nullptr || (check == checks::frame_dependent && each.step < best->step)) best = &each;
        }
        if (best != nullptr) kept.push_back(std::move(*best));
    }
    faults = std::move(kept);
}

}  // namespace animstep
