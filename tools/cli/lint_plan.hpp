// What to lint and how, from flags or from a suite's `lint`. One table makes both.
#pragma once

#include <animstep/io/document.hpp>
#include <animstep/lint/settings.hpp>
#include <animstep/sequence/sequence.hpp>

#include "cli/command.hpp"

namespace animstep::cli {

/// Kept as the user's words, so that a later layer can add to an earlier one.
struct LintChoice {
    std::string_view key;
    std::string value;
    std::string clips = "*";  ///< the pattern that it applies to
};

struct LintPlan {
    std::vector<LintChoice> choices;  ///< a later one wins, or for a list adds
    bool same_rig = false;
    std::vector<std::vector<std::string>> blend_sets;  ///< each a list of clip patterns
};

/// A pattern is matched with the clip's name, its file's name, and both as "hero.glb#Walk".
[[nodiscard]] bool names_clip(std::string_view pattern, const Sequence& clip);

[[nodiscard]] LintSettings settings_for(const LintPlan& plan, const Sequence& clip);

/// Those that apply to every clip.
[[nodiscard]] LintSettings shared_settings(const LintPlan& plan);

[[nodiscard]] Options lint_options();
[[nodiscard]] LintPlan read_lint_plan(const Arguments& arguments);

/// `true`, `false` or a map, which adds to the plan that is there.
void read_lint_plan(const Node& node, std::optional<LintPlan>& plan);

}  // namespace animstep::cli
