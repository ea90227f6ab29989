// Plants faults in real clips, and counts how many the linter finds and blames on the right joint and frame.
#pragma once

#include "faults.hpp"

namespace animstep::planting {

struct Tally {
    int planted = 0;
    int found = 0;   ///< as an error or a warning, on the right joint
    int placed = 0;  ///< and within two frames
    std::vector<std::string> misses;
};

/// A clip, ready to plant in.
struct Bed {
    Sequence clip;
    LintRig rig;
    std::string label;
};

/// Long clips are cut into pieces of 4 s. A capture's first frame is left out, as it is often a T-pose.
inline void add_beds(const Sequence& clip, std::int64_t hz, std::vector<Bed>& beds) {
    const Time piece = milliseconds(4000);
    Time from = clip.geometry ? clip.timing.duration : frame_time(clip.rate, 1);
    for (const Track& track : clip.tracks)
        from = clip.geometry && track.size() > 2 ? std::min(from, track.times[0]) : from;
    for (; clip.timing.duration - from >= milliseconds(400); from += piece) {
        Sequence cut = baked(clip, hz, from, std::min(piece, clip.timing.duration - from));
        LintRig rig = make_rig(cut, {});
        beds.push_back({std::move(cut), std::move(rig),
                        clip.file + "#" + clip.name + "@" + std::to_string(nearest_frame({1}, from))});
    }
}

/// Whether the finding is an error or a warning on the planted joint, within that many frames of the fault's start.
inline bool blames(const Finding& finding, const Plot& plot, std::int64_t frames) {
    const auto is_subject = [&](EntityId joint) { return finding.subject == plot.clip.entities[joint].id; };
    return finding.severity != Severity::note &&
           (plot.joint == no_entity || is_subject(plot.joint) || std::ranges::any_of(plot.equals, is_subject)) &&
           (!plot.frame || std::abs(finding.frame.value_or(-9999) - *plot.frame) <= frames);
}

/// How far from the fault's start a finding can be, and still be about that fault.
inline std::int64_t reach_of(const Kind& kind, const Plot& plot) {
    if (kind.check == "pop" || kind.check == "flip" || kind.check == "event-contact") return 2;
    return kind.check == "foot-slide" ? plot.frames_in(0.5) : plot.frames_in(1000);
}

/// A planting is passed over if the clip had such a finding before.
inline Tally plant_and_lint(std::span<const Bed> beds, const Kind& kind, int count, std::uint64_t seed) {
    Random random(seed);
    Tally tally;
    std::map<const Bed*, std::vector<Finding>> known;
    for (int tries = 0; tally.planted < count && tries < 40 * count; ++tries) {
        const Bed& bed = random.pick(beds);
        Plot plot{bed.clip, bed.rig, random, {.only = {kind.check}}};
        if (!kind.plant(plot)) continue;
        if (!known.contains(&bed)) known[&bed] = lint_clip(bed.clip, plot.settings).findings;
        const auto is_about_it = [&](const Finding& each) { return blames(each, plot, reach_of(kind, plot)); };
        if (std::ranges::any_of(known[&bed], is_about_it)) continue;
        const std::vector<Finding> findings = lint_clip(plot.clip, plot.settings).findings;
        // The events that are on time have to be left alone.
        const bool placed = std::ranges::any_of(findings, [&](const Finding& each) { return blames(each, plot, 2); }) &&
                            (kind.check != "event-contact" || findings.size() == 1);
        ++tally.planted;
        tally.placed += placed ? 1 : 0;
        tally.found += std::ranges::any_of(findings, is_about_it) ? 1 : 0;
        if (placed) continue;
        std::string& miss = tally.misses.emplace_back(bed.label);
        miss.append(" ").append(plot.joint == no_entity ? "" : bed.clip.entities[plot.joint].id);
        miss.append(" frame ").append(std::to_string(plot.frame.value_or(-1)));
        const auto nearest = std::ranges::min_element(findings, {}, [&](const Finding& each) {
            return std::pair(!is_about_it(each), std::abs(each.frame.value_or(0) - plot.frame.value_or(0)));
        });
        if (nearest != findings.end())
            miss.append(": ").append(to_string(nearest->severity)).append(": ").append(nearest->message);
    }
    return tally;
}

}  // namespace animstep::planting
