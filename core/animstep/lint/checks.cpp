#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/lint/checks.hpp>

namespace animstep {
namespace {

constexpr Check as_error(std::string_view id) { return {id, About::entity, Severity::error}; }
constexpr Check as_warning(std::string_view id) { return {id, About::entity, Severity::warning}; }
constexpr Check as_note(std::string_view id) { return {id, About::entity, Severity::note}; }

using enum LimitUnit;

constexpr std::array lint_rows{
    LintCheck{as_error("pop"), find_pops, "A joint leaves its path for a frame or two, which shows as a twitch",
              degrees, 5},
    LintCheck{as_warning("jitter"), find_jitter, "A joint shakes from frame to frame, as an unfiltered capture does",
              degrees, 0.3},
    LintCheck{as_error("flip"), find_flips, "A joint turns the long way round, or turns over in one frame"},
    LintCheck{as_warning("bone-length"), find_stretched_bones,
              "A bone changes length, which tears the skin and breaks retargeting", percent, 3},
    LintCheck{as_warning("scale"), find_stray_scale,
              "A bone has stray or uneven scale, which engines pass down in different ways", percent, 3},
    LintCheck{as_warning("frozen"), find_frozen_joints, "A joint is dead still in a clip that should move it"},
    LintCheck{checks::quaternion, find_bad_quaternions,
              "A rotation key is not of unit length, so players disagree about it"},
    LintCheck{as_note("quaternion-sign"), find_sign_changes,
              "Neighbouring keys have opposite signs, and a careless player goes the long way", none, 0,
              LintScope::request},

    LintCheck{as_warning("late-start"), find_late_start,
              "The first key comes after time 0, so the clip starts with a hold"},
    LintCheck{as_warning("early-end"), find_early_ends, "A channel stops in mid-move before the clip ends"},
    LintCheck{as_warning("off-grid"), find_keys_off_grid, "Keys lie between frames, so resampling loses them"},
    LintCheck{as_warning("empty"), find_empty_clip, "The clip moves nothing"},
    LintCheck{as_note("constant-track"), find_constant_tracks, "Tracks spend many keys on one value", none, 0,
              LintScope::request},

    LintCheck{as_error("loop-seam"), find_loop_seam, "A loop jumps, or changes speed abruptly, where it starts again",
              degrees, 4},
    LintCheck{as_warning("loop-frame"), find_wrong_end_frame,
              "A loop's end frame is doubled or missing, so each lap hitches"},
    LintCheck{as_error("blend-length"), nullptr, "Clips that are blended differ in length, and drift apart", frames, 1,
              LintScope::set},
    LintCheck{as_error("blend-phase"), nullptr, "Clips that are blended land on different beats, so the legs shuffle",
              percent, 15, LintScope::set},

    LintCheck{as_warning("foot-slide"), find_foot_slides, "A foot moves over the ground that it stands on", distance,
              3},
    LintCheck{as_warning("ground"), find_feet_off_ground, "The feet sink into the floor, or never reach it", distance,
              2},
    LintCheck{as_warning("event-contact"), find_missed_footsteps, "A footstep event is not where the foot lands",
              frames, 3},

    LintCheck{as_error("required-joint"), find_missing_joints, "A joint that the game relies on is missing"},
    LintCheck{as_error("same-rig"), nullptr,
              "Files that share a skeleton have different joints, parents or bone lengths", percent, 2, LintScope::set},
    LintCheck{as_error("root-speed"), find_wrong_speed, "The clip does not move at the speed that the game assumes",
              percent, 10},
    LintCheck{as_error("root-motion"), find_wrong_travel,
              "A clip that should stay in place travels, or the other way round", distance, 5},
    LintCheck{as_note("rest-scale"), find_rest_scale,
              "The skeleton is scaled at rest, and so is whatever the game attaches", none, 0, LintScope::file},
    LintCheck{as_warning("bind-pose"), find_far_from_bind,
              "Most bones are never near their rest pose, as in a clip made for another rig", degrees, 75},

    LintCheck{as_warning("skin-weights"), find_bad_weights,
              "A vertex's weights don't add up to 1, so it drifts in players that trust them", percent, 2,
              LintScope::file},
    LintCheck{as_error("skin-joints"), find_loose_vertices, "A vertex has no joint, so it is left behind", none, 0,
              LintScope::file},
};

}  // namespace

std::span<const LintCheck> lint_checks() { return lint_rows; }

const LintCheck& find_lint_check(std::string_view id) {
    std::vector<std::string_view> ids;
    for (const LintCheck& row : lint_rows) {
        if (same_word(row.check.id, id)) return row;
        ids.push_back(row.check.id);
    }
    fail("there is no check {}{} (`animstep lint --list` names them all)", quote(id), suggestion(id, ids));
}

Distance parse_lint_limit(const LintCheck& check, std::string_view text) {
    if (check.unit == none) fail("{} has no limit to set", check.check.id);
    if (check.unit == distance) return parse_distance(text);
    std::string_view number = trim(text);
    if ((check.unit == percent && number.ends_with('%')) || (check.unit == frames && number.ends_with('f')))
        number.remove_suffix(1);
    const auto value = try_number(number);
    if (!value || *value < 0)
        fail("{} is not a limit for {}; write a plain number, as in its default of {}", quote(text), check.check.id,
             describe_limit(check));
    return {*value};
}

std::string describe_limit(const LintCheck& check) {
    constexpr std::array<std::string_view, 5> units{"", " degrees", "%", " frames", "% of the rig"};
    // The clips of a set need not share a rate.
    if (check.unit == frames && check.scope == LintScope::set) return fmt::format("{}/30 s", check.limit);
    return check.unit == none ? "" : fmt::format("{}{}", check.limit, units[static_cast<std::size_t>(check.unit)]);
}

}  // namespace animstep
