// A joint that leaves its path for a frame or two and comes back: a bad solve, or a stray key.
//
// The frames on either side say where the joint should have been. They say it less surely the more its speed is
// changing there, and only in the direction of that change. So a sword strike has a wide margin along its swing, and
// hardly any across it.
#include <algorithm>
#include <animstep/lint/checks.hpp>
#include <animstep/lint/checks/glitches/jitter.hpp>
#include <animstep/lint/motion/excursion.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

namespace animstep {
namespace {

// How much each kind of unsteadiness widens the margin. docs/lint.md says how these were fitted.
constexpr double margin_for_offset = 4;     // the path doesn't carry on from where it left off
constexpr double margin_for_bend = 2.5;     // its velocity differs between the two sides
constexpr double margin_for_corners = 1.7;  // it was already changing velocity on one side
constexpr double margin_for_uneven = 1;     // it comes back by another amount than it left by
constexpr double margin_across = 0.11;      // the share of all those that applies in every direction
constexpr double two_frame_doubt = 1.3;
constexpr double one_sided_doubt = 3;
constexpr double wrapping_doubt = 1.2;  // a clip that ends as it starts may not be meant to loop
constexpr double least_score = 1.25;
constexpr double sure_score = 2;
constexpr std::size_t most_pops_a_joint = 20;
constexpr std::size_t longest_excursion = 5;  // in thirtieths of a second

struct Pop {
    FrameSpan frames;
    std::size_t stride = 1;
    double size = 0;
    double score = 0;  // the size, in margins
    bool stays = false;
    bool is_stark = false;  // it is an excursion: large, and back on the very path that it left
};

/// A curve at one spacing, counted from one frame.
struct PopSteps {
    const JointCurve& curve;
    bool closes;
    std::int64_t frame;
    std::int64_t stride;

    [[nodiscard]] std::size_t at(std::int64_t offset) const {
        return static_cast<std::size_t>(frame + offset * stride);
    }

    [[nodiscard]] bool wraps(int width) const { return frame < 2 * stride || at(width + 1) > curve.steps.size(); }

    /// Past the ends, the other end of a clip that closes.
    [[nodiscard]] std::optional<Vec3d> step(std::int64_t offset) const {
        const std::int64_t last = std::ssize(curve.steps);
        std::int64_t from = frame + offset * stride;
        if (closes) from += from < 0 ? last : from >= last ? -last : 0;
        if (from < 0 || from + stride > last) return {};
        return stride == 1 ? curve.steps[from] : curve.change(from, from + stride);
    }
};

std::optional<Pop> pop_at(const PopSteps& steps, int width, double least) {
    const Vec3d in = steps.step(-1).value_or(Vec3d(0));
    Vec3d out = steps.step(width - 1).value_or(Vec3d(0));
    const auto before = steps.step(-2);
    const auto after = steps.step(width);
    const auto is_smooth = [&](const Vec3d& step, const std::optional<Vec3d>& side) {
        return side && glm::length(step - *side) < least / 3;
    };
    if ((!before && !after) || is_smooth(in, before) || is_smooth(out, after)) return {};
    // Half a turn is as short one way round as the other.
    if (!steps.curve.turns.empty() && glm::length(in) > 120 && glm::length(out) > 120 && glm::dot(in, out) > 0)
        out -= 360.0 * glm::normalize(out);

    const Vec3d bridge = steps.curve.change(steps.at(-1), steps.at(width)) / (width + 1.0);
    const Vec3d arriving = before.value_or(bridge);
    const Vec3d leaving = after.value_or(bridge);
    const Vec3d bend = (leaving - arriving) / (width + 2.0);
    const Vec3d away = in - bridge + bend * (width / 2.0);
    const Vec3d back = bridge + bend * (width / 2.0) - out;
    if (std::min(glm::length(away), glm::length(back)) < least) return {};

    glm::dmat3 margin(0);
    const auto widen = [&](const Vec3d& by) { margin += glm::outerProduct(by, by); };
    widen(margin_for_offset * (bridge - (arriving + leaving) / 2.0));
    widen(margin_for_bend * bend);
    widen(margin_for_corners * (arriving - steps.step(-3).value_or(arriving)));
    widen(margin_for_corners * (leaving - steps.step(width + 1).value_or(leaving)));
    widen(margin_for_uneven * (away - back));
    margin += glm::dmat3(1 + margin_across * margin_across * (margin[0][0] + margin[1][1] + margin[2][2]));
    const Vec3d pop = (away + back) / 2.0;
    const Vec3d weighed = glm::inverse(margin) * pop;
    if (glm::dot(weighed, in - arriving) <= 0 || glm::dot(weighed, leaving - out) <= 0) return {};
    const double score = std::sqrt(glm::dot(weighed, pop)) / (width == 2 ? two_frame_doubt : 1) /
                         (!before || !after    ? one_sided_doubt
                          : steps.wraps(width) ? wrapping_doubt
                                               : 1);
    if (!(score > least_score)) return {};
    return Pop{{steps.at(0), steps.at(width - 1)}, static_cast<std::size_t>(steps.stride), glm::length(pop), score};
}

/// A first or last frame from some other pose, such as the T-pose that a capture was calibrated in.
void add_end_pops(const JointCurve& curve, double least, std::vector<Pop>& pops) {
    const std::size_t count = curve.steps.size();
    if (count < 6 || !curve.is_baked) return;
    for (const bool last : {false, true}) {
        const auto step = [&](std::size_t i) { return curve.steps[last ? count - 1 - i : i]; };
        const double size = glm::length(step(0) - step(1));
        const double score =
            size / (1 + 4 * std::max({glm::length(step(1)), glm::length(step(2)), glm::length(step(3))}));
        const std::size_t frame = last ? count : 0;
        if (size > 2 * least && score > least_score) pops.push_back({{frame, frame}, 1, size, score});
    }
}

/// One step that is far longer than any near it, with no way back: a bad splice, or a solver that changed its mind.
void add_snaps(const JointCurve& curve, std::size_t stride, double least, std::vector<Pop>& pops) {
    const std::size_t near = 3 * stride;
    for (std::size_t step = near; curve.is_baked && step + near < curve.steps.size(); ++step) {
        const Vec3d usual = (curve.steps[step - 1] + curve.steps[step + 1]) / 2.0;
        const double size = glm::length(curve.steps[step] - usual);
        if (size < 1.6 * least) continue;
        double unsteady = 0;
        for (std::size_t other = step - near; other <= step + near; ++other)
            unsteady = std::max(unsteady, other == step ? 0 : glm::length(curve.steps[other] - usual));
        const double score = size / (1 + 1.7 * unsteady + 0.5 * glm::length(usual));
        if (score > least_score) pops.push_back({{step + 1, step + 1}, 1, size, score, true});
    }
}

/// Each takes the place of the pops that were found at its edges.
void add_excursions(const JointCurve& curve, std::size_t stride, double least, std::vector<Pop>& pops) {
    for (const Excursion& each : excursions_in(curve, 4 * least, longest_excursion * stride)) {
        // Animators do snap a joint into a small pose, hold it, and snap it back.
        if (each.to - each.from >= 2 * stride && each.size < 8 * least) continue;
        std::erase_if(pops, [&](const Pop& other) {
            return !other.is_stark && other.frames.from <= each.to + 1 && each.from <= other.frames.to + 1;
        });
        pops.push_back({{each.from, each.to}, 1, each.size, sure_score * each.score, false, true});
    }
}

bool is_near_key(const Track& track, Time time, Time slack) {
    const auto key = key_at(track, time + slack);
    return key && track.times[*key] >= time - slack;
}

std::vector<Pop> pops_in(const JointCurve& curve, const SampledClip& motion, double least) {
    std::vector<Pop> pops;
    for (const std::size_t stride : curve.strides) {
        for (std::size_t frame = stride; frame + stride <= curve.steps.size(); ++frame) {
            // Between the keys of a track, a wider spacing would see corners that aren't there.
            if (stride > 1 && !is_near_key(*curve.track, motion.times[frame], (motion.times[1] - motion.times[0]) / 2))
                continue;
            const PopSteps steps{curve, motion.closes, static_cast<std::int64_t>(frame),
                                 static_cast<std::int64_t>(stride)};
            for (int width = 1; width <= 2 && steps.at(width) <= curve.steps.size(); ++width) {
                if (const auto pop = pop_at(steps, width, least)) pops.push_back(*pop);
            }
        }
    }
    add_end_pops(curve, least, pops);
    add_snaps(curve, motion.stride, least, pops);
    add_excursions(curve, motion.stride, least, pops);
    if (pops.empty()) return {};
    const std::vector<Fault> noise = shaking_in(curve, least / 10);
    std::ranges::stable_sort(pops, std::greater<>(), [](const Pop& each) { return each.score * each.size; });
    std::vector<Pop> kept;
    for (const Pop& pop : pops) {
        const auto touches = [&](const FrameSpan& other, std::size_t slack) {
            return pop.frames.from <= other.to + slack && other.from <= pop.frames.to + slack;
        };
        const auto repeats = [&](const Pop& other) {
            return touches(other.frames, std::max(pop.stride, other.stride));
        };
        const auto drowns = [&](const Fault& shake) {
            return touches(shake.frames, 3 * pop.stride) && pop.size < 6 * shake.size;
        };
        if (std::ranges::none_of(kept, repeats) && std::ranges::none_of(noise, drowns)) kept.push_back(pop);
        if (kept.size() == most_pops_a_joint) break;
    }
    return kept;
}

/// The change of velocity that at least three other curves have at that moment.
double commotion_at(const Inspection& at, const JointCurve& curve, const Pop& pop) {
    const SampledClip& motion = at.motion;
    std::array<double, 4> largest{};
    const std::size_t frame = pop.frames.from;
    if (frame < pop.stride || frame + pop.stride >= motion.frames()) return 0;
    for (const JointCurve& other : motion.curves) {
        if (other.entity == curve.entity || names_minor_joint(at.rig.joints[other.entity].name)) continue;
        largest[0] = glm::length(other.change(frame, frame + pop.stride) - other.change(frame - pop.stride, frame));
        std::ranges::sort(largest);
    }
    return largest[1];
}

/// A knee or an elbow that leaves dead straight and returns to it, as IK does at full stretch.
bool is_limb_unlocking(const Inspection& at, const JointCurve& curve, const Pop& pop) {
    const Joint& joint = at.rig.joints[curve.entity];
    const std::size_t before = pop.frames.from - std::min(pop.frames.from, pop.stride);
    const EntityId parent = at.clip.entities[curve.entity].parent;
    if (curve.turns.empty() || joint.twin == no_entity || parent == no_entity || at.motion.turning[parent] == nullptr)
        return false;
    const JointCurve& above = *at.motion.turning[parent];
    const std::size_t after = std::min(pop.frames.to + pop.stride, curve.steps.size());
    const Vec3d answer = (above.change(before, pop.frames.from) - above.change(pop.frames.to, after)) / 2.0;
    return glm::length(curve.change(before, after)) < 1 && glm::length(answer) > 0.25 * pop.size;
}

/// Posed limbs do snap into place: together with others, or on each side in turn.
bool is_posed_snap(const Inspection& at, const JointCurve& curve, const Pop& pop) {
    if (!pop.stays || at.motion.is_captured) return false;
    if (pop.size > 60 || names_minor_joint(at.rig.joints[curve.entity].name)) return true;
    Pop before = pop;
    --before.frames.from;
    if (std::max(commotion_at(at, curve, pop), commotion_at(at, curve, before)) > 0.35 * pop.size) return true;
    const EntityId parent = at.clip.entities[curve.entity].parent;
    if (const JointCurve* above = parent == no_entity ? nullptr : at.motion.turning[parent];
        above != nullptr &&
        glm::length(above->steps[before.frames.from] - above->steps[pop.frames.from]) > 0.3 * pop.size)
        return true;
    const EntityId twin = at.rig.joints[curve.entity].twin;
    if (twin == no_entity || at.motion.turning[twin] == nullptr) return false;
    const std::vector<Vec3d>& steps = at.motion.turning[twin]->steps;
    return std::ranges::adjacent_find(steps, [&](const Vec3d& a, const Vec3d& b) {
               return glm::length(b - a) > 0.6 * pop.size;
           }) != steps.end();
}

Severity severity_of(const Inspection& at, const JointCurve& curve, const Pop& pop) {
    // Animators snap a whole body into a strike, and overshoot for a frame on purpose.
    const double commotion = at.motion.is_captured || pop.is_stark ? 0 : commotion_at(at, curve, pop) / pop.size;
    const bool amid_action = commotion > 1;
    if (pop.score < least_score * (1 + std::clamp((commotion - 0.3) / 0.7, 0.0, 1.0))) return Severity::note;
    if (is_limb_unlocking(at, curve, pop))
        return amid_action || pop.score < sure_score ? Severity::note : Severity::warning;
    const bool shows =
        pop.size > std::max((at.motion.is_captured ? 2.4 : 1.6) * at.limit, degrees_to_move(at, curve, 0.005)) &&
        !names_minor_joint(at.rig.joints[curve.entity].name);
    const bool is_at_end = pop.frames.from == 0 || pop.frames.to == curve.steps.size();
    const bool is_brief = !pop.stays && pop.frames.to - pop.frames.from < 3 * at.motion.stride;
    // In a track of a few keys, each was set by hand, and the excursion is likely the motion itself.
    const bool has_path = curve.track->keyed_times().size() > 6;
    return pop.score > sure_score && shows && has_path && !amid_action && !is_at_end && is_brief ? Severity::error
                                                                                                 : Severity::warning;
}

/// A prop that bursts in and out of scale is an effect. The node that holds a character is no prop.
bool may_burst(const Inspection& at, EntityId entity) {
    return !at.rig.joints[entity].is_bone && (at.rig.hips == no_entity || !at.rig.is_under(at.rig.hips, entity));
}

}  // namespace

void find_pops(Inspection& at) {
    if (at.motion.frames() < 4) at.problem = "it takes at least 4 frames of motion to tell a path";
    std::vector<Fault> faults;
    for (const JointCurve& curve : at.motion.curves) {
        if (curve.jumps || (curve.kind == TrackKind::scale && may_burst(at, curve.entity))) continue;
        const double least = std::max(1e-3, at.limit * std::clamp(degrees_to_move(at, curve, 0.002), 1.0, 1.4));
        if (2 * curve.range < least) continue;
        for (const Pop& pop : pops_in(curve, at.motion, least)) {
            if (is_posed_snap(at, curve, pop)) continue;
            faults.push_back({&curve, pop.frames, pop.size, severity_of(at, curve, pop)});
            faults.back().stays = pop.stays;
        }
    }
    // Of those that may be meant, only the largest is worth a look, and none may take the blame for a sure one.
    std::optional<Fault> doubtful;
    for (const Fault& fault : faults) {
        if (fault.severity == Severity::note && (!doubtful || fault.size > doubtful->size)) doubtful = fault;
    }
    std::erase_if(faults, [](const Fault& each) { return each.severity == Severity::note; });
    faults = blame_once(at, std::move(faults));
    fold_tiny_joints(at, faults);
    if (doubtful &&
        std::ranges::none_of(faults, [&](const Fault& each) { return each.frames.from == doubtful->frames.from; }))
        faults.push_back(*doubtful);
    for (const Fault& fault : faults) {
        const JointCurve& curve = *fault.curve;
        const auto [from, to] = fault.frames;
        std::string text = fmt::format("{} leaves its path by {} on {}{}", at.name(curve.entity),
                                       at.amount(curve, fault.size), at.frame(from), and_others(at, fault.with));
        if (from == 0 || to + 1 == at.motion.frames()) {
            text +=
                fmt::format("; that is the {} frame, so trim it if it is a stray pose", from == 0 ? "first" : "last");
        } else if (fault.severity == Severity::note) {
            text += "; it comes in a fast move, which may hide it or mean it";
        } else if (fault.stays) {
            text += fmt::format(", and stays off it{}; blend across the cut, or key it as a step if it is meant",
                                and_more(fault));
        } else {
            text += fmt::format(", and is coming back on frame {}{}; delete the stray {}",
                                at.motion.first_frame + static_cast<std::int64_t>(to) + 1, and_more(fault),
                                from == to ? "key" : "keys");
        }
        at.add_at(curve.entity, from, fault.size, std::move(text), curve.track).severity = fault.severity;
    }
}

}  // namespace animstep
