// A foot that moves while it is down. Under a clip that walks in place, the ground moves at the feet's usual speed.
#include <animstep/lint/checks/inspection.hpp>

namespace animstep {
namespace {

constexpr std::size_t most_slides = 3;

struct Slide {
    std::size_t foot = 0;
    FrameSpan frames;
    double distance = 0;
    double visibility = 0;
};

/// Whether two or more feet are down and all go one way, which no shift of stance explains.
bool are_all_dragged(const Gait& gait, std::size_t step) {
    std::vector<Vec3d> slips;
    for (const FootPath& foot : gait.feet) {
        if (foot.clearance[step] < threshold::touching) slips.push_back(foot.slips[step]);
    }
    return slips.size() >= 2 && std::ranges::all_of(slips, [&](const Vec3d& slip) {
               return 2 * glm::length(slip - slips[0]) < glm::length(slips[0]);
           });
}

/// The steps within `reach` of one.
std::span<const double> steps_near(std::span<const double> values, std::size_t step, std::size_t reach) {
    return values.first(std::min(values.size(), step + reach + 1)).subspan(step - std::min(step, reach));
}

/// On each step, how far a foot could go unnoticed, for all that the rest of the body does around then.
std::vector<double> cover_for_slides(const Inspection& at) {
    const SampledClip& motion = at.motion;
    const std::size_t steps = motion.frames() - 1;
    std::vector<double> gestures(steps);
    std::vector<double> sways(steps);
    for (const JointCurve& curve : motion.curves) {
        const auto is_leg = [&](const Foot& foot) {
            return at.rig.is_under(foot.joint, curve.entity) || at.rig.is_under(curve.entity, foot.joint);
        };
        // A leg is no cover for its own foot.
        const bool is_trunk =
            at.rig.joints[curve.entity].twin == no_entity && !at.rig.joints[curve.entity].children.empty();
        const bool is_gesture = std::ranges::none_of(at.rig.feet, is_leg);
        for (std::size_t step = 0; step < steps && at.rig.is_of_body(curve.entity); ++step) {
            const double moves = curve.speed(step) * curve.lever;
            if (is_trunk)
                sways[step] = std::max(sways[step], moves - threshold::breath / static_cast<double>(motion.stride));
            if (is_gesture) gestures[step] = std::max(gestures[step], moves);
        }
    }
    std::vector<double> advances(steps, 1.0);
    for (std::size_t step = 0; step < steps && at.gait.travels; ++step)
        advances[step] = glm::length(at.gait.flat(motion.root_path[step + 1] - motion.root_path[step]));

    std::vector<double> cover(steps);
    for (std::size_t step = 0; step < steps; ++step) {
        // A lunge or a dance travels too, but by fits and starts.
        const auto [slowest, fastest] =
            std::ranges::minmax(steps_near(advances, step, threshold::hang * motion.stride));
        const auto most_of = [&](const std::vector<double>& moves) {
            return std::ranges::max(steps_near(moves, step, threshold::shortest_stall * motion.stride));
        };
        if (at.gait.walks && threshold::burst * slowest > fastest) {
            cover[step] = threshold::slide_hidden_in_walk * motion.body_pace[step] / static_cast<double>(motion.stride);
        } else if (!at.has_own_limit()) {
            cover[step] =
                std::max(threshold::slide_hidden_by_gesture * most_of(gestures),
                         are_all_dragged(at.gait, step) ? 0 : threshold::slide_hidden_by_trunk * most_of(sways));
        }
        cover[step] *= at.rig.size;
    }
    return cover;
}

/// The part of a stance in which the foot most outruns its cover, in the way that it goes fastest or furthest.
Slide slide_in(const Inspection& at, std::size_t foot, FrameSpan stance, std::span<const double> cover) {
    const std::vector<Vec3d>& slips = at.gait.feet[foot].slips;
    const std::size_t lap = slips.size();
    // A foot skids a little as it comes down and as it leaves.
    const bool always_down = stance.to - stance.from == lap;
    const std::size_t from =
        stance.from + (always_down || (stance.from == 0 && !at.motion.closes) ? 0 : at.motion.stride);
    const std::size_t to =
        stance.to -
        (always_down || (stance.to == lap && !at.motion.closes) ? 0 : std::min(stance.to, at.motion.stride));
    const Vec3d stride = at.gait.ground_velocity == Vec3d(0) ? Vec3d(0) : glm::normalize(at.gait.ground_velocity);
    const auto seen_slip = [&](std::size_t step) {
        const Vec3d& slip = slips[step % lap];
        // A foot that is there and then somewhere else has popped.
        const double beside =
            std::max(glm::length(slips[(step + lap - 1) % lap]), glm::length(slips[(step + 1) % lap]));
        if (glm::length(slip) > threshold::burst * beside) return Vec3d(0);
        return slip - stride * glm::dot(slip, stride) * (1 - threshold::along_stride);
    };
    Slide worst{foot};
    Vec3d sum(0);
    Vec3d moved(0);
    double hidden = 0;
    for (std::size_t step = from, start = from; step < to; ++step) {
        // It starts afresh whenever the cover has caught up with it.
        if (glm::length(sum) <= hidden + threshold::dead_still * threshold::shift_like_a_degree * at.rig.size) {
            start = step;
            sum = moved = Vec3d(0);
            hidden = 0;
        }
        sum += seen_slip(step);
        moved += slips[step % lap];
        hidden += cover[step % lap];
        const double visibility = glm::length(sum) / std::max(at.limit + at.leniency * hidden, 1e-6 * at.rig.size);
        // A skid that is over within a twitch goes unseen.
        if (visibility > worst.visibility && step - start >= threshold::twitch * at.motion.stride)
            worst = {foot, {start, step + 1}, glm::length(moved), visibility};
    }
    return worst;
}

void report_slide(Inspection& at, const Slide& slide, std::size_t slides, std::size_t stances) {
    const std::size_t lap = at.motion.frames() - 1;
    const std::size_t from = slide.frames.from % lap;
    const std::size_t end = (slide.frames.to - 1) % lap + 1;
    const EntityId joint = at.rig.feet[slide.foot].joint;
    const bool is_norm = at.gait.walks && slides > 1 && 2 * slides > stances;
    const std::string_view remedy = is_norm && at.gait.travels            ? "match the root's speed to the stride"
                                    : at.gait.ground_velocity == Vec3d(0) ? "pin the foot, or lift it"
                                    : at.gait.feet[slide.foot].is_dragged ? "lift it as it swings"
                                                                          : "move planted feet at one steady velocity";
    Finding& finding =
        at.add_at(joint, from, slide.distance,
                  fmt::format("{} slides {} while it is down, from {} to {}{}; {}", at.name(joint),
                              at.length(slide.distance), at.frame(from), at.frame(end),
                              is_norm ? fmt::format(" ({} of {} steps slide)", slides, stances) : "", remedy));
    // In a loop it may run over the seam.
    rank_by(slide.visibility, finding).until = at.motion.times[end > from ? end : lap];
    at.excuse_by_name(Hint::skids, finding);
    if (!at.gait.walks) at.excuse_by_name(Hint::placed, finding);
}

}  // namespace

void find_foot_slides(Inspection& at) {
    const Gait& gait = at.gait;
    at.problem = gait.problem;
    if (!at.problem.empty()) return;
    if (gait.level - gait.floor > threshold::highest_ankle * at.rig.size) {
        at.problem = "the feet stay in the air; if the floor is up there, pass --floor";
        return;
    }
    const std::vector<double> cover = cover_for_slides(at);
    std::vector<Slide> slides;
    std::size_t stances = 0;
    for (std::size_t foot = 0; foot < gait.feet.size(); ++foot) {
        for (const FrameSpan& stance : gait.feet[foot].stances) {
            ++stances;
            if (const Slide slide = slide_in(at, foot, stance, cover); slide.visibility >= 1) slides.push_back(slide);
        }
    }
    if (stances == 0) at.problem = "no foot stays on the ground; if the rig is not Y-up, pass --up";
    std::ranges::stable_sort(slides, std::greater<>(), &Slide::visibility);
    // A cycle has one fault, and so has a walk that slides on most steps. Feet that slide at one time are one too.
    const bool has_one_cause = at.motion.closes || 2 * slides.size() > stances;
    std::vector<Slide> told;
    for (const Slide& slide : slides) {
        const bool is_new = std::ranges::none_of(told, [&](const Slide& other) {
            return has_one_cause || (slide.frames.from <= other.frames.to && other.frames.from <= slide.frames.to);
        });
        if (is_new && told.size() < most_slides) told.push_back(slide);
    }
    for (const Slide& slide : told) report_slide(at, slide, slides.size(), stances);
}

}  // namespace animstep
