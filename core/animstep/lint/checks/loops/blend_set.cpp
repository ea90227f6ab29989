// Clips that a game blends, and that differ in length or in when their feet land.
#include <animstep/lint/checks/inspection.hpp>
#include <animstep/lint/sets.hpp>

namespace animstep {
namespace {

/// Round a loop, from -0.5 to 0.5.
double phase_between(double from, double to) { return to - from - std::floor(to - from + 0.5); }

Finding finding_in(const LintCheck& check, const ClipOutline& clip, std::string subject, double size,
                   std::string message) {
    return {check.check, std::move(subject), std::move(message), {}, size, {clip.file}, {}, clip.name};
}

std::optional<Finding> compare_lengths(const LintCheck& check, double limit, const ClipOutline& first,
                                       const ClipOutline& clip) {
    const double frames = abs(clip.length - first.length).seconds() * 30;
    if (frames <= limit + 1e-3) return {};
    return finding_in(check, clip, "", frames,
                      fmt::format("the clip lasts {}, and is blended with {}, which lasts {}; retime one, or skip this "
                                  "check if the game syncs them by phase",
                                  describe(clip.length), quote(first.name), describe(first.length)));
}

std::optional<Finding> compare_phases(const LintCheck& check, double limit, const ClipOutline& first,
                                      const ClipOutline& clip) {
    std::optional<Finding> worst;
    for (const auto& [foot, landings] : clip.landings) {
        const auto theirs = first.landings.find(foot);
        if (theirs == first.landings.end()) continue;
        if (theirs->second.size() != landings.size())
            return finding_in(
                check, clip, foot, 100,
                fmt::format("{} lands {}, and {} in {}, which it is blended with; give both the same number of steps",
                            quote(foot), counted(landings.size(), "time"), counted(theirs->second.size(), "time"),
                            quote(first.name)));
        for (const double phase : landings) {
            const double nearest = std::ranges::min(
                theirs->second, {}, [&](double other) { return std::abs(phase_between(other, phase)); });
            const double apart = 100 * std::abs(phase_between(nearest, phase));
            if (apart <= (worst ? worst->size.value_or(0) : limit)) continue;
            worst = finding_in(check, clip, foot, apart,
                               fmt::format("{} lands {:.0f}% of the way through, and at {:.0f}% in {}, which it is "
                                           "blended with; shift the cycle to start on the same foot",
                                           quote(foot), 100 * phase, 100 * nearest, quote(first.name)));
            worst->time = seconds(phase * clip.length.seconds());
        }
    }
    return worst;
}

}  // namespace

ClipOutline outline_clip(const Sequence& clip, const LintSettings& settings) {
    const Sequence& scene = scenes_of(clip)[0];
    ClipOutline outline{clip.file, clip_label(clip), scene.timing.duration};
    const LintRig rig = make_rig(scene, settings);
    std::optional<SampledClip> motion = sample_motion(scene, rig);
    if (!motion || motion->frames() < 3) return outline;
    motion->closes = true;  // it is played as a loop, however well it meets itself
    const Gait gait = make_gait(scene, rig, *motion, settings);
    const std::size_t lap = motion->frames() - 1;
    for (std::size_t foot = 0; foot < gait.feet.size(); ++foot) {
        for (const FrameSpan& landing : gait.feet[foot].landings)
            outline.landings[scene.entities[rig.feet[foot].joint].id].push_back(static_cast<double>(landing.to % lap) /
                                                                                static_cast<double>(lap));
    }
    return outline;
}

Verdict check_blend_set(std::span<const ClipOutline> clips, const std::string& name, const LintSettings& settings) {
    const LintCheck& length = find_lint_check("blend-length");
    const LintCheck& phase = find_lint_check("blend-phase");
    Verdict verdict;
    if (!is_selected(length, settings) && !is_selected(phase, settings)) return verdict;
    if (clips.size() < 2) {
        verdict.evidence.skip(fmt::format("the blend set {} has {}, and needs two; check its patterns", quote(name),
                                          counted(clips.size(), "clip")),
                              checks::not_judged);
        return verdict;
    }
    const auto report = [&](std::optional<Finding> finding) {
        verdict.evidence.judged = true;
        if (finding) add_lint_finding(std::move(*finding), settings, verdict);
    };
    // An idle has no steps, and blends with any gait.
    const auto stepping = std::ranges::find_if(clips, [](const ClipOutline& each) { return !each.landings.empty(); });
    bool compared = false;
    for (const ClipOutline& clip : clips.subspan(1)) {
        if (is_selected(length, settings))
            report(compare_lengths(length, plain_limit(length, settings), clips[0], clip));
        if (!is_selected(phase, settings) || clip.landings.empty() || &clip == &*stepping) continue;
        if (std::ranges::none_of(clip.landings,
                                 [&](const auto& foot) { return stepping->landings.contains(foot.first); }))
            continue;
        compared = true;
        report(compare_phases(phase, plain_limit(phase, settings), *stepping, clip));
    }
    if (!compared && is_selected(phase, settings))
        verdict.evidence.skip(
            fmt::format("blend-phase: no two clips of {} take steps with the same feet; name the feet with --foot, or "
                        "skip the check",
                        quote(name)),
            checks::not_judged);
    verdict.evidence.count("blend sets", 1);
    return verdict;
}

}  // namespace animstep
