#include "cli/lint_sets.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>

namespace animstep::cli {
namespace {

/// In the order of the patterns, so that the first of them is the one that the others are held to.
std::vector<ClipOutline> members_of(std::span<const std::string> set, std::span<const FileOutline> files,
                                    Evidence& evidence) {
    std::vector<ClipOutline> members;
    for (const std::string& pattern : set) {
        bool found = false;
        for (const FileOutline& file : files) {
            for (const auto& each : file.blended) {
                if (each.first != pattern) continue;
                found = true;
                const auto is_it = [&](const ClipOutline& other) {
                    return other.file == each.second.file && other.name == each.second.name;
                };
                if (std::ranges::none_of(members, is_it)) members.push_back(each.second);
            }
        }
        if (!found)
            evidence.skip(fmt::format("no clip matches {}, which a blend set names; `animstep inspect` lists them",
                                      quote(pattern)),
                          checks::not_judged);
    }
    return members;
}

/// A pardon that nothing needs lets nothing through.
bool asks_something(const LintChoice& choice) {
    return choice.clips != "*" && choice.key != "accept" && choice.key != "skip" && choice.key != "known" &&
           choice.key != "severity";
}

}  // namespace

FileOutline outline_file(const LintPlan& plan, std::span<const Sequence> clips, bool with_rig) {
    FileOutline outline{with_rig && !clips.empty() ? outline_rig(clips[0]) : RigOutline{}};
    for (const Sequence& clip : clips) {
        for (const LintChoice& choice : plan.choices) {
            if (asks_something(choice) && std::ranges::count(outline.matched, choice.clips) == 0 &&
                names_clip(choice.clips, clip))
                outline.matched.push_back(choice.clips);
        }
        for (const std::vector<std::string>& set : plan.blend_sets) {
            for (const std::string& pattern : set) {
                if (names_clip(pattern, clip))
                    outline.blended.emplace_back(pattern, outline_clip(clip, settings_for(plan, &clip)));
            }
        }
    }
    return outline;
}

Verdict check_rigs(const LintPlan& plan, std::span<const FileOutline> files) {
    const LintSettings settings = settings_for(plan);
    std::vector<RigOutline> rigs;
    for (const FileOutline& file : files) {
        if (!file.rig.file.empty()) rigs.push_back(file.rig);
    }
    return check_same_rig(rigs, plan.same_rig || std::ranges::count(settings.only, "same-rig") > 0, settings);
}

Verdict check_blended(const LintPlan& plan, std::span<const std::string> set, std::span<const FileOutline> files) {
    Verdict verdict;
    const std::vector<ClipOutline> members = members_of(set, files, verdict.evidence);
    verdict.add(check_blend_set(members, join(set, ", "), settings_for(plan)));
    return verdict;
}

Evidence unused_choices(const LintPlan& plan, std::span<const FileOutline> files) {
    Evidence evidence;
    for (const std::string& id : settings_for(plan).only) {
        if (id.starts_with("blend-") && plan.blend_sets.empty())
            evidence.skip(
                id + ": no clips are said to be blended; name them with --blend-set, or `blend_sets` in a suite",
                checks::not_judged);
    }
    for (const LintChoice& choice : plan.choices) {
        const auto has_it = [&](const FileOutline& file) { return std::ranges::count(file.matched, choice.clips) > 0; };
        if (asks_something(choice) && std::ranges::none_of(files, has_it))
            evidence.skip(fmt::format("no clip matches {}, so its `{}` does nothing; `animstep inspect` lists them",
                                      quote(choice.clips), choice.key),
                          checks::not_judged);
    }
    return evidence;
}

bool looks_across_files(const LintPlan& plan) {
    const auto is_of_sets = [](const std::string& id) { return find_lint_check(id).scope == LintScope::set; };
    return plan.same_rig || !plan.blend_sets.empty() || std::ranges::any_of(plan.choices, asks_something) ||
           std::ranges::any_of(settings_for(plan).only, is_of_sets);
}

}  // namespace animstep::cli
