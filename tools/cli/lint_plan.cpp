#include "cli/lint_plan.hpp"

#include <animstep/base/text.hpp>
#include <filesystem>

namespace animstep::cli {

namespace {

void add_faults(const Content& content, const std::string& clip, const LintSettings& settings, Verdict& verdict) {
    if (!content.has_faults_checked) return;
    for (const Check& check : {checks::missing_target, checks::missing_reference, checks::missing_receiver}) {
        if (!is_selected(find_lint_check(check.id), settings)) continue;
        verdict.evidence.judged = true;
        for (const Finding& fault : content.faults) {
            if (fault.check == check && fault.clip == clip) add_lint_finding(fault, settings, verdict);
        }
    }
}

}  // namespace

void LintPlan::choose(std::string_view key, std::string value, decltype(LintChoice::apply) apply) {
    LintSettings trial;
    apply(trial, value);
    choices.push_back({key, std::move(value), for_clips, apply});
}

bool names_clip(std::string_view pattern, const Sequence& clip) {
    const std::string label = clip_label(clip);
    if (matches_pattern(pattern, label)) return true;
    const std::string path = "/" + std::filesystem::path(clip.file).generic_string();
    const std::size_t start = pattern.starts_with("./") ? 2 : pattern.starts_with('/') ? 1 : 0;
    const std::string tail = "*/" + std::string(pattern.substr(start));
    if (contains(pattern, "#")) return matches_pattern(tail, path + "#" + label);
    // Only a pattern that looks like a file's, or else "Walk*" would take in every clip of Walkers.glb.
    return (contains(pattern, ".") || contains(pattern, "/")) && matches_pattern(tail, path);
}

LintSettings settings_for(const LintPlan& plan, const Sequence* clip) {
    LintSettings settings;
    for (const LintChoice& choice : plan.choices) {
        if (choice.clips == "*" || (clip != nullptr && names_clip(choice.clips, *clip)))
            choice.apply(settings, choice.value);
    }
    return settings;
}

std::vector<Verdict> lint_by_plan(const LintPlan& plan, const Content& content, std::span<const Sequence> wanted) {
    if (wanted.empty()) return {};
    std::vector<LintRequest> requests;
    for (const Sequence& clip : wanted)
        requests.push_back({static_cast<std::size_t>(&clip - content.clips.data()), settings_for(plan, &clip)});
    std::vector<Sequence> bound(content.stages_clips() ? content.clips.size() : 0);
    for (std::size_t i = 0; i < bound.size(); ++i) bound[i] = content.staged(content.clips[i]);
    std::vector<Verdict> verdicts = lint_clips(bound.empty() ? content.clips : bound, requests);
    for (std::size_t i = 0; i < wanted.size(); ++i)
        add_faults(content, clip_label(wanted[i]), requests[i].settings, verdicts[i]);
    return verdicts;
}

Verdict lint_setup(const LintPlan& plan, const Content& content) {
    Verdict verdict;
    add_faults(content, {}, settings_for(plan), verdict);
    return verdict;
}

}  // namespace animstep::cli
