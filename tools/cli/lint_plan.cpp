#include "cli/lint_plan.hpp"

#include <animstep/base/text.hpp>
#include <filesystem>

namespace animstep::cli {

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

std::vector<Verdict> lint_by_plan(const LintPlan& plan, std::span<const Sequence> all,
                                  std::span<const Sequence> wanted) {
    std::vector<LintRequest> requests;
    for (const Sequence& clip : wanted)
        requests.push_back({static_cast<std::size_t>(&clip - all.data()), settings_for(plan, &clip)});
    return lint_clips(all, requests);
}

}  // namespace animstep::cli
