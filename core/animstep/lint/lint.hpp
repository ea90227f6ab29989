// Finds bad motion in a file's clips, with no golden to compare them with.
#pragma once

#include <animstep/base/verdict.hpp>
#include <animstep/lint/checks.hpp>
#include <animstep/lint/settings.hpp>
#include <animstep/sequence/sequence.hpp>

namespace animstep {

/// One of a file's clips, and what the user says of it.
struct LintRequest {
    std::size_t clip = 0;
    LintSettings settings;
};

/// A verdict for each request. The first also has what concerns the whole file, such as its skins, and the checks that
/// were asked for and could run on none of the clips. All the clips are looked at, to learn what the rig is built for.
[[nodiscard]] std::vector<Verdict> lint_clips(std::span<const Sequence> clips, std::span<const LintRequest> requests);

/// The same for one clip on its own.
[[nodiscard]] Verdict lint_clip(const Sequence& clip, const LintSettings& settings = {});

/// Whether the settings leave this check on.
[[nodiscard]] bool is_selected(const LintCheck& check, const LintSettings& settings);

/// Adds the finding at the user's severity, or counts it as accepted.
void add_lint_finding(Finding finding, const LintSettings& settings, Verdict& verdict);

}  // namespace animstep
