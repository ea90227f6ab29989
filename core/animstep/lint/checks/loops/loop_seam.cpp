// A loop that doesn't end as it starts: in pose, in velocity, or by a frame.
#include <animstep/base/trig.hpp>
#include <animstep/lint/checks/inspection.hpp>
#include <animstep/sequence/channel.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

namespace animstep {
namespace {

struct Seam {
    const JointCurve* curve = nullptr;
    Vec3d gap{0};             ///< from the last frame to the first, less the root motion
    bool is_carried = false;  ///< root motion was taken out of it
};

/// Takes out what the root travels and turns in a lap, which the game adds to the character's place.
void allow_root_motion(const Inspection& at, Seam& seam) {
    const JointCurve& curve = *seam.curve;
    const EntityId root = at.motion.root;
    const bool can_travel =
        at.settings.root || at.settings.travel == Travel::travelling || !at.rig.joints[root].children.empty();
    if (at.settings.travel == Travel::in_place || !can_travel) return;
    const EntityId parent = at.clip.entities[curve.entity].parent;
    const glm::dmat3 to_world = parent == no_entity ? glm::dmat3(1) : glm::dmat3(glm::mat3(at.motion.ends[0][parent]));
    Vec3d up(0);
    up[at.gait.up] = 1;
    const Vec3d local_up = glm::transpose(to_world) * up;
    if (!(glm::length(local_up) > 0)) return;
    const Vec3d axis = glm::normalize(local_up);
    const Vec3d vertical = axis * glm::dot(seam.gap, axis);
    const bool carries_root = at.rig.is_under(root, curve.entity);
    if (curve.kind == TrackKind::rotation && carries_root && glm::length(vertical) > threshold::lap_turn &&
        at.rig.hips != no_entity) {
        // A turn about the vertical leaves the joint's own idea of up as it was.
        const Vec3d before = glm::conjugate(glm::dquat(curve.turns.front())) * axis;
        const Vec3d after = glm::conjugate(glm::dquat(curve.turns.back())) * axis;
        seam = {
            &curve,
            glm::cross(after, before) * (180 / portable::pi) + (glm::dot(after, before) < 0 ? 90.0 * axis : Vec3d(0)),
            true};
    }
    if (curve.kind != TrackKind::position) return;
    const double far = threshold::lap_travel * at.rig.size / (curve.degree * at.rig.joints[curve.entity].scale);
    const Vec3d travel = at.motion.root_path.front() - at.motion.root_path.back();
    // Feet that hang from the rig's top, and not from its hips, travel by keys of their own.
    const bool goes_along = glm::length(to_world * seam.gap * curve.degree - travel) < threshold::seen * at.rig.size &&
                            !at.rig.is_under(curve.entity, root);
    if ((carries_root || goes_along) && glm::length(seam.gap) > far)
        seam = {&curve, glm::length(vertical) > far ? Vec3d(0) : vertical, true};
}

double speed_at_seam(const JointCurve& curve, std::size_t stride) {
    const std::size_t last = curve.steps.size();
    return std::min(glm::length(curve.change(0, stride)), glm::length(curve.change(last - stride, last)));
}

/// Keys make corners all through a clip, so the seam's counts only if it is far the sharpest.
double velocity_jump(const Seam& seam, std::size_t stride, double least) {
    const JointCurve& curve = *seam.curve;
    const std::size_t last = curve.steps.size();
    const Vec3d leaving = curve.change(0, stride);
    const Vec3d arriving = curve.change(last - stride, last);
    const double jump =
        seam.is_carried ? std::abs(glm::length(leaving) - glm::length(arriving)) : glm::length(leaving - arriving);
    if (jump < least) return 0;
    for (std::size_t frame = stride; frame + stride <= last; ++frame) {
        if (threshold::plain * glm::length(curve.change(frame, frame + stride) - curve.change(frame - stride, frame)) >
            jump)
            return 0;
    }
    return jump;
}

/// Whether the clip ends about as far from its start as it ever gets, as a door that opens or a figure that falls does.
bool goes_one_way(std::span<const Seam> seams) {
    double gaps = 0;
    double ranges = 0;
    for (const auto& [curve, gap, is_carried] : seams) {
        gaps += glm::length(gap) * curve->lever;
        ranges += curve->range * curve->lever;
    }
    return gaps > threshold::one_way * ranges;
}

/// Unity ticks Loop Time on every new clip, and a controller leaves it before it comes round. Sprites also snap back on
/// purpose, to scroll or to ripple. Whoever says that a clip loops means it, though.
void excuse_seam(const Inspection& at, bool is_one_way, Finding& finding) {
    if (at.clip.settings.contains("loopBlend"))
        return excuse("Unity's Loop Pose spreads the gap over the clip", finding);
    if (at.settings.loop || !at.motion.is_from_editor || at.named_as(Hint::cycle)) return;
    if (is_one_way) return excuse("the clip goes one way, and so likely plays once", finding);
    at.excuse_by_name(Hint::one_shot, finding);
}

void find_morph_seams(Inspection& at) {
    for (const Track* track : at.motion.channels) {
        if (track->kind != TrackKind::weights || track->style(0).teleport) continue;
        const std::vector<float> ends = sample_track(*track, std::array{Time{}, at.clip.timing.duration});
        double jump = 0;
        for (std::size_t lane = 0; lane < track->lanes; ++lane)
            jump = std::max<double>(jump, std::abs(ends[lane] - ends[track->lanes + lane]));
        if (jump > at.limit / 40 && (track->size() < 2 || stretch_after(*track, track->size() - 2) != CurveKind::step))
            excuse_seam(
                at, jump > threshold::one_way,
                at.add(track->target, at.clip.timing.duration, jump * 40,
                       fmt::format("a morph weight of {} jumps by {:.2g} where the loop starts again; end as it starts",
                                   at.name(track->target), jump)));
    }
}

/// One for each curve that isn't meant to jump. Sets the inspection's problem, and gives none, unless the clip loops.
std::vector<Seam> seams_of(Inspection& at) {
    if (!at.loops()) {
        at.problem = "no clip is known to loop; name those that do with --loop, or `loop` in a suite";
        return {};
    }
    std::vector<Seam> seams;
    for (const JointCurve& curve : at.motion.curves) {
        if (curve.jumps) continue;
        allow_root_motion(at, seams.emplace_back(Seam{&curve, curve.change(curve.steps.size(), 0)}));
    }
    return seams;
}

/// Whether the gaps are just one more frame of the motion.
bool lacks_end_frame(std::span<const Seam> seams) {
    double gaps = 0;
    double misses = 0;
    for (const auto& [curve, gap, is_carried] : seams) {
        if (is_carried || !curve->is_baked) continue;
        const Vec3d first = curve->steps.front();
        const Vec3d last = curve->steps.back();
        gaps += glm::length(gap);
        // The missing step lies between its neighbours, or near one of them.
        const double miss =
            std::min({glm::length(gap - first), glm::length(gap - last), glm::length(gap - (first + last) / 2.0)});
        if (miss > threshold::closes + std::max(glm::length(first), glm::length(last))) return false;
        misses += miss;
    }
    return gaps > 1 && misses < threshold::missing_frame_misfit * gaps;
}

}  // namespace

void find_loop_seam(Inspection& at) {
    const std::vector<Seam> seams = seams_of(at);
    if (!at.loops() || lacks_end_frame(seams)) return;
    const std::size_t last = at.motion.frames() - 1;
    const std::size_t stride = std::min(at.motion.stride, last);
    std::vector<Fault> gaps;
    std::vector<Fault> corners;
    for (const Seam& seam : seams) {
        const JointCurve& curve = *seam.curve;
        const double gap = glm::length(seam.gap);
        // A fast joint hides a gap of part of a step, and so does one that is snappy all through.
        const double tempo = tempo_of(curve.steps) * static_cast<double>(stride);
        const double degrees =
            (seam.is_carried ? 0 : speed_at_seam(curve, stride) / 2) + threshold::hidden_by_tempo * tempo;
        const double visibility =
            at.visibility(gap * curve.lever, (degrees + (curve.turns.empty() ? 0 : at.limit / 2)) * curve.lever,
                          threshold::seen_lasting);
        if (gap > at.limit && visibility >= 1) gaps.push_back({&curve, {last, last}, gap, visibility});
        const double jump = last < 4 * stride ? 0 : velocity_jump(seam, stride, at.limit / 2);
        if (const double jerk = at.visibility(jump * curve.lever, threshold::burst * tempo * curve.lever); jerk >= 1)
            corners.push_back({&curve, {last, last}, jump, jerk});
    }
    const std::vector<Fault>& faults = gaps.empty() ? corners : gaps;
    if (faults.empty()) return find_morph_seams(at);
    const Fault& worst = *std::ranges::max_element(faults, {}, &Fault::visibility);
    const JointCurve& curve = *worst.curve;
    std::vector<EntityId> others;
    for (const Fault& each : faults) {
        if (each.curve->entity != curve.entity && std::ranges::count(others, each.curve->entity) == 0)
            others.push_back(each.curve->entity);
    }
    const std::string what =
        gaps.empty() ? fmt::format("changes velocity by {} a second",
                                   at.amount(curve, worst.size * at.clip.rate.hz() / static_cast<double>(stride)))
                     : "jumps by " + at.amount(curve, worst.size);
    Finding& finding = at.add_fault(
        worst, fmt::format("{} {} where the loop starts again, after {}{}; {}", at.name(curve.entity), what,
                           at.frame(last), and_others(at, others),
                           gaps.empty() ? "match the tangents at both ends" : "copy the first pose to the last frame"));
    if (!gaps.empty()) return excuse_seam(at, goes_one_way(seams), finding);
    finding.severity = Severity::warning;
    if (at.motion.is_from_editor && !curve.is_baked) excuse("each key was set by hand", finding);
}

/// A loop that is right but for its end frame, which should repeat the first exactly once.
void find_wrong_end_frame(Inspection& at) {
    const std::vector<Seam> seams = seams_of(at);
    if (seams.empty() || at.motion.frames() < 6) return;
    const std::size_t last = at.motion.frames() - 1;
    if (lacks_end_frame(seams)) {
        const Seam& widest = *std::ranges::max_element(seams, {}, [](const Seam& each) {
            return each.is_carried ? 0 : glm::length(each.gap) * each.curve->lever;
        });
        if (at.visibility(glm::length(widest.gap) * widest.curve->lever, 0, threshold::seen_lasting) < 1) return;
        at.add_at(widest.curve->entity, last, glm::length(widest.gap),
                  fmt::format("the loop ends a frame short, on {}, so each lap skips one ({} jumps by {}); add a last "
                              "frame that repeats the first",
                              at.frame(last), at.name(widest.curve->entity),
                              at.amount(*widest.curve, glm::length(widest.gap))));
        return;
    }
    const auto body_speed = [&](std::size_t step) {
        double sum = 0;
        for (const Seam& seam : seams) sum += seam.curve->is_baked ? glm::length(seam.curve->steps[step]) : 0;
        return sum;
    };
    for (const bool at_end : {true, false}) {
        const double held = body_speed(at_end ? last - 1 : 0);
        const double around = std::min(body_speed(at_end ? last - 2 : 1), body_speed(at_end ? 0 : last - 1));
        if (around * static_cast<double>(at.motion.stride) < 2 || held > 0.02 * around) continue;
        at.add_at(no_entity, at_end ? last : 0, around,
                  fmt::format("the loop's {} pose, on {}, is there twice, so each lap pauses for a frame; remove one",
                              at_end ? "last" : "first", at.frame(at_end ? last : 0)));
    }
}

}  // namespace animstep
