// A loop that doesn't end as it starts: in pose, or in velocity.
#include <algorithm>
#include <animstep/base/trig.hpp>
#include <animstep/lint/checks.hpp>
#include <animstep/lint/checks/inspection.hpp>
#include <animstep/lint/checks/loops/seam.hpp>
#include <animstep/sequence/channel.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

namespace animstep {
namespace {

constexpr double least_travel = 0.1;  // of the rig's size; a root that ends closer than this meant to come home
constexpr double least_turn = 15;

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
    if (curve.kind == TrackKind::rotation && carries_root && glm::length(vertical) > least_turn &&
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
    const double far = least_travel * at.rig.size / (curve.degree * at.rig.joints[curve.entity].scale);
    const Vec3d travel = at.motion.root_path.front() - at.motion.root_path.back();
    // Feet that hang from the rig's top, and not from its hips, travel by keys of their own.
    const bool goes_along = glm::length(to_world * seam.gap * curve.degree - travel) < 0.02 * at.rig.size &&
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
        if (2.2 * glm::length(curve.change(frame, frame + stride) - curve.change(frame - stride, frame)) > jump)
            return 0;
    }
    return jump;
}

/// Unity's Loop Pose spreads the gap over the clip when it imports it.
bool is_closed_by_engine(const Sequence& clip) { return clip.settings.contains("loopBlend"); }

void find_morph_seams(Inspection& at) {
    for (const Track* track : at.motion.channels) {
        if (track->kind != TrackKind::weights || track->style(0).teleport) continue;
        const std::vector<float> ends = sample_track(*track, std::array{Time{}, at.clip.timing.duration});
        double jump = 0;
        for (std::size_t lane = 0; lane < track->lanes; ++lane)
            jump = std::max<double>(jump, std::abs(ends[lane] - ends[track->lanes + lane]));
        if (jump > at.limit / 40 && (track->size() < 2 || stretch_after(*track, track->size() - 2) != CurveKind::step))
            at.add(track->target, at.clip.timing.duration, jump * 40,
                   fmt::format("a morph weight of {} jumps by {:.2g} where the loop starts again; end as it starts",
                               at.name(track->target), jump));
    }
}

}  // namespace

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

void find_loop_seam(Inspection& at) {
    const std::vector<Seam> seams = seams_of(at);
    if (!at.loops() || lacks_end_frame(seams)) return;
    const std::size_t last = at.motion.frames() - 1;
    const std::size_t stride = std::min(at.motion.stride, last);
    std::vector<Fault> gaps;
    std::vector<Fault> corners;
    for (const Seam& seam : seams) {
        const JointCurve& curve = *seam.curve;
        const double least = at.limit * std::clamp(degrees_to_move(at, curve, 0.002), 1.0, 2.0);
        // A fast joint hides a small gap.
        if (const double gap = glm::length(seam.gap);
            gap > least + (seam.is_carried ? 0 : 0.3 * speed_at_seam(curve, stride)))
            gaps.push_back({&curve, {}, gap});
        if (const double jump = last < 4 * stride ? 0 : velocity_jump(seam, stride, least / 2); jump > 0)
            corners.push_back({&curve, {}, jump});
    }
    const std::vector<Fault>& faults = gaps.empty() ? corners : gaps;
    if (faults.empty()) return find_morph_seams(at);
    const Fault& worst = *std::ranges::max_element(faults, {}, &Fault::size);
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
    const bool is_mended = !gaps.empty() && is_closed_by_engine(at.clip);
    at.add_at(curve.entity, last, worst.size,
              fmt::format("{} {} where the loop starts again, after {}{}; {}", at.name(curve.entity), what,
                          at.frame(last), and_others(at, others),
                          is_mended      ? "Unity's Loop Pose hides that"
                          : gaps.empty() ? "match the tangents at both ends"
                                         : "copy the first pose to the last frame"),
              curve.track)
        .severity = is_mended      ? Severity::note
                    : gaps.empty() ? Severity::warning
                                   : Severity::error;
}

}  // namespace animstep
