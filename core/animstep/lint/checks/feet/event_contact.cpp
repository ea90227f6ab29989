// A footstep event that is more than a few frames from the landing of its foot.
#include <animstep/lint/checks/inspection.hpp>

namespace animstep {
namespace {

bool is_footstep(const Inspection& at, const std::string& name) {
    if (!at.settings.footsteps.empty()) return matches_any(at.settings.footsteps, name);
    const Words words(name);
    return words.has(Hint::footstep) && !words.has(Hint::lift_off);
}

/// From the event's time to the nearest landing; positive if the event is late.
struct Miss {
    Time by;
    Time landing;
    EntityId foot = no_entity;
};

std::optional<Miss> nearest_landing(const Inspection& at, Time time, Side side) {
    const auto is_on_side = [&](const Foot& foot) { return at.rig.joints[foot.joint].name.side() == side; };
    const bool by_side = side != Side::none && std::ranges::any_of(at.rig.feet, is_on_side);
    const Time lap = at.motion.closes || at.loops() ? at.motion.times.back() - at.motion.times[0] : Time{};
    const auto time_of = [&](std::size_t frame) {
        return frame_time(at.clip.rate, at.motion.first_frame + static_cast<std::int64_t>(frame));
    };
    std::optional<Miss> nearest;
    for (std::size_t foot = 0; foot < at.rig.feet.size(); ++foot) {
        if (by_side && !is_on_side(at.rig.feet[foot])) continue;
        std::vector<FrameSpan> landings = at.gait.feet[foot].landings;
        // A clip may have been cut just as the foot came down.
        const std::vector<FrameSpan>& stances = at.gait.feet[foot].stances;
        if (!at.motion.closes && at.gait.walks && !stances.empty() && stances[0].from == 0) landings.push_back({0, 0});
        for (const FrameSpan& landing : landings) {
            for (const Time shifted : {time, time - lap, time + lap}) {
                const Time by = shifted - std::clamp(shifted, time_of(landing.from), time_of(landing.to));
                const Time down = time_of(landing.to);
                if (!nearest || abs(by) < abs(nearest->by))
                    nearest = Miss{by, down > at.motion.times.back() ? down - lap : down, at.rig.feet[foot].joint};
            }
        }
    }
    return nearest;
}

void judge_footstep(Inspection& at, const Track& track, std::size_t key) {
    const Time time = track.times[key];
    const std::string& name = track.cues[key].name;
    const Side side = Words(key < track.texts.size() ? name + " " + track.texts[key] : name).side();
    const auto miss = nearest_landing(at, time, side);
    if (miss && abs(miss->by).seconds() * 30 <= at.limit + 1e-6) return;
    const std::string event = fmt::format("{} fires on {}", quote(name), at.when(time));
    Finding& finding =
        !miss
            ? at.add(no_entity, time, {},
                     fmt::format("{}, and {} lands in the clip; lift the foot before it, or remove the event", event,
                                 side == Side::none ? "no foot" : "that foot never"))
            : at.add(miss->foot, time, abs(miss->by).seconds() * 30,
                     fmt::format("{}, {} {} {} lands on {}; move the event there", event,
                                 counted(static_cast<std::size_t>(nearest_frame(at.clip.rate, abs(miss->by))), "frame"),
                                 miss->by > Time{} ? "after" : "before", at.name(miss->foot), at.when(miss->landing)));
    if (!track.lines.empty()) finding.where = key_location(track, key);
}

}  // namespace

void find_missed_footsteps(Inspection& at) {
    constexpr std::size_t most_findings = 50;
    bool any = false;
    for (const Track& track : at.clip.tracks) {
        for (std::size_t key = 0; track.plays() && key < track.cues.size() && at.findings.size() < most_findings;
             ++key) {
            if (!is_footstep(at, track.cues[key].name)) continue;
            any = true;
            if (at.gait.problem.empty()) judge_footstep(at, track, key);
        }
    }
    at.problem = any ? at.gait.problem
                     : "no event is named like a footstep; name them with --footstep, or `footsteps` in a suite";
}

}  // namespace animstep
