// What to lint and how, with settings that hold for some clips only.
#pragma once

#include <animstep/lint/lint.hpp>
#include <animstep/project/content.hpp>

namespace animstep::cli {

/// Kept as the user's words, so that a later layer can add to an earlier one.
struct LintChoice {
    std::string_view key;
    std::string value;
    std::string clips;  ///< the pattern that it applies to
    void (*apply)(LintSettings& to, std::string_view value) = nullptr;
};

struct LintPlan {
    std::vector<LintChoice> choices;  ///< a later one wins, or for a list adds
    bool same_rig = false;
    std::vector<std::vector<std::string>> blend_sets;  ///< each a list of clip patterns
    std::string for_clips = "*";                       ///< the pattern that is being read

    /// Throws Error for a bad value now, while its place is known.
    void choose(std::string_view key, std::string value, decltype(LintChoice::apply) apply);
};

/// A pattern is matched with the clip's name, its file's name, and both as "hero.glb#Walk".
[[nodiscard]] bool names_clip(std::string_view pattern, const Sequence& clip);

/// With no clip, those that apply to all.
[[nodiscard]] LintSettings settings_for(const LintPlan& plan, const Sequence* clip = nullptr);

/// A verdict for each of `wanted`, which are among the content's clips. Each is linted on its rig, and has its faults.
[[nodiscard]] std::vector<Verdict> lint_by_plan(const LintPlan& plan, const Content& content,
                                                std::span<const Sequence> wanted);

/// The faults that are no clip's.
[[nodiscard]] Verdict lint_setup(const LintPlan& plan, const Content& content);

}  // namespace animstep::cli
