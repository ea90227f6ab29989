// The table of lint checks. Each is a file under checks/, a row in checks.cpp and a section of docs/lint.md.
#pragma once

#include <animstep/base/checks.hpp>
#include <animstep/base/quantity.hpp>
#include <span>

namespace animstep {

struct Inspection;

enum class LimitUnit : std::uint8_t {
    none,
    degrees,
    percent,
    frames,    ///< of 30 a second
    distance,  ///< a row's own is a percentage of the rig's size
};

enum class LintScope : std::uint8_t {
    clip,
    file,     ///< the same for all a file's clips, and so run on the first
    set,      ///< compares clips or files; see sets.hpp
    request,  ///< of a clip, and only if the user names it
};

struct LintCheck {
    Check check;
    void (*run)(Inspection&);
    std::string_view reason;
    LimitUnit unit = LimitUnit::none;
    double limit = 0;
    LintScope scope = LintScope::clip;
};

[[nodiscard]] std::span<const LintCheck> lint_checks();

/// Throws Error, with a suggestion, for an unknown id.
[[nodiscard]] const LintCheck& find_lint_check(std::string_view id);

/// Throws Error for a check that has no limit, and for text that isn't in its unit.
[[nodiscard]] Distance parse_lint_limit(const LintCheck& check, std::string_view text);

/// The row's own: "5 degrees".
[[nodiscard]] std::string describe_limit(const LintCheck& check);

void find_pops(Inspection& at);
void find_jitter(Inspection& at);
void find_flips(Inspection& at);
void find_stretched_bones(Inspection& at);
void find_stray_scale(Inspection& at);
void find_frozen_joints(Inspection& at);
void find_bad_quaternions(Inspection& at);
void find_sign_changes(Inspection& at);
void find_late_start(Inspection& at);
void find_early_ends(Inspection& at);
void find_keys_off_grid(Inspection& at);
void find_empty_clip(Inspection& at);
void find_constant_tracks(Inspection& at);
void find_loop_seam(Inspection& at);
void find_wrong_end_frame(Inspection& at);
void find_foot_slides(Inspection& at);
void find_feet_off_ground(Inspection& at);
void find_missed_footsteps(Inspection& at);
void find_missing_joints(Inspection& at);
void find_wrong_speed(Inspection& at);
void find_wrong_travel(Inspection& at);
void find_rest_scale(Inspection& at);
void find_far_from_bind(Inspection& at);
void find_bad_weights(Inspection& at);
void find_loose_vertices(Inspection& at);

}  // namespace animstep
