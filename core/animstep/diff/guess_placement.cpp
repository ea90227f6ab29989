// Guesses that the whole rig was rescaled, or turned from one axis to another, as a wrong export setting does.
#include <animstep/bake/reframe.hpp>
#include <animstep/diff/explain.hpp>
#include <animstep/diff/parts.hpp>
#include <glm/gtc/quaternion.hpp>

namespace animstep {

namespace {

struct AxisTurn {
    glm::dquat rotation{1, 0, 0, 0};
    std::string words;
    double degrees = 0;
};

/// The 24 that take axes onto axes, the plainest first.
std::vector<AxisTurn> axis_turns() {
    std::vector<AxisTurn> turns(1);
    for (const int degrees : {90, -90, 180}) {
        for (int axis = 0; axis < 3; ++axis) {
            const char* hint = axis != 0 || degrees == 180 ? ""
                               : degrees > 0               ? ", as from Y up to Z up"
                                                           : ", as from Z up to Y up";
            turns.push_back({about_axis(axis, degrees),
                             fmt::format("{} degrees about {}{}", degrees, "XYZ"[axis], hint),
                             static_cast<double>(degrees)});
        }
    }
    const std::vector<AxisTurn> single = turns;
    for (const AxisTurn& first : single) {
        for (const AxisTurn& second : single) {
            const glm::dquat both = second.rotation * first.rotation;
            const auto is_same = [&](const AxisTurn& known) { return std::abs(glm::dot(known.rotation, both)) > 0.99; };
            if (std::ranges::any_of(turns, is_same)) continue;
            turns.push_back({both,
                             fmt::format("{} and then {}", split(first.words, ',')[0], split(second.words, ',')[0]),
                             std::abs(both.w) > 0.25 ? 120.0 : 180.0});
        }
    }
    return turns;
}

/// One joint at one moment.
struct Sighted {
    glm::dmat4x3 before;
    glm::dmat4x3 after;
    Vec3 reach;
    EntityId entity;
};

/// Nodes that only carry meshes are left to their meshes.
std::vector<Sighted> sight_joints(const ClipDiff& diff) {
    const Time length = std::min(diff.before->timing.duration, diff.after->timing.duration);
    const std::array times{Time{}, scaled(length, 3, 11), scaled(length, 7, 11),
                           std::min(length, diff.profile.worst.time)};
    std::array<Batch, 2> worlds;
    for (std::size_t side = 0; side < 2; ++side) sample_world(Sampler(diff.clip(side)), times, worlds[side]);
    const std::vector<Carrying> carrying = carrying_of(diff, 0);
    const bool only_meshes =
        std::ranges::all_of(diff.pairs, [&](const EntityPair& pair) { return carrying[pair.expected].only_meshes; });
    std::vector<Sighted> joints;
    for (std::size_t i = 0; i < times.size(); ++i) {
        for (const EntityPair& pair : diff.pairs) {
            if (carrying[pair.expected].only_meshes && !only_meshes) continue;
            joints.push_back({glm::dmat4x3(world_in(worlds[0].rows(), pair.expected, i)),
                              glm::dmat4x3(world_in(worlds[1].rows(), pair.actual, i)), pair.reach, pair.expected});
        }
    }
    return joints;
}

/// 1 where the joints say nothing about it.
double size_ratio(std::span<const Sighted> joints, const glm::dvec3& pivot) {
    double before = 0;
    double after = 0;
    for (const Sighted& joint : joints) {
        before += glm::dot(joint.before[3] - pivot, joint.before[3] - pivot);
        after += glm::dot(joint.after[3] - pivot, joint.after[3] - pivot);
    }
    return before > 0 && after > 0 ? std::sqrt(after / before) : 1;
}

bool is_placed_by(std::span<const Sighted> joints, const Similarity& world, const Similarity& axes, double slack) {
    const glm::dmat3 outer = glm::mat3_cast(world.rotation) * world.scale;
    const glm::dmat3 inner = glm::mat3_cast(axes.rotation) * axes.scale;
    return std::ranges::all_of(joints, [&](const Sighted& joint) {
        const glm::dmat3 due = outer * glm::dmat3(joint.before) * inner;
        bool fits = glm::distance(outer * joint.before[3] + world.position, joint.after[3]) <= slack;
        for (int axis = 0; axis < 3; ++axis)
            fits = fits && glm::distance(due[axis], joint.after[axis]) * joint.reach[axis] <= slack;
        return fits;
    });
}

Guess placed(const ClipDiff& diff, const Similarity& world, const Similarity& axes, const AxisTurn& turn,
             const std::string& around) {
    Guess guess{{}, *diff.before, std::min(world.scale, 1.0)};
    const auto say = [&](const Check& check, const std::string& how, double size) {
        guess.findings.push_back(
            {.check = check, .subject = diff.name, .message = "the same motion, " + how + around, .size = size});
    };
    if (world.scale != 1)
        say(checks::rescaled, fmt::format("with the rig scaled to {:.5g} times its size", world.scale), world.scale);
    if (turn.degrees != 0) say(checks::turned, "turned " + turn.words, turn.degrees);
    reframe(std::span(&guess.outcome, 1), world, std::vector(diff.before->entities.size(), axes));
    return guess;
}

/// An exporter may put the change on the root, or work it into every joint, which leaves their own axes as they were.
std::optional<Guess> placed_about(const ClipDiff& diff, std::span<const Sighted> joints, const glm::dvec3& pivot,
                                  const std::string& around) {
    static const std::vector<AxisTurn> turns = axis_turns();
    for (const double scale : {1.0, size_ratio(joints, pivot)}) {
        for (const AxisTurn& turn : std::span(turns).subspan(scale == 1 ? 1 : 0)) {
            const Similarity world{scale, turn.rotation, pivot - turn.rotation * pivot * scale};
            const glm::dquat back = glm::conjugate(turn.rotation);
            for (const Similarity& axes :
                 {Similarity{}, Similarity{1 / scale}, Similarity{1, back}, Similarity{1 / scale, back}}) {
                if (is_placed_by(joints, world, axes, diff.tolerance * std::min(scale, 1.0)))
                    return placed(diff, world, axes, turn, around);
            }
        }
    }
    return {};
}

/// The joints where errors start, if they are few enough to try each.
std::vector<EntityId> branches_of(const ClipDiff& diff) {
    constexpr std::size_t most = 100;
    std::vector<EntityId> branches;
    for (const Finding& change : diff.changes) {
        if (change.check == checks::pose && branches.size() < most && change.parts && change.parts->degrees > 0.05)
            branches.push_back(find_entity(*diff.before, change.subject));
    }
    return branches;
}

bool is_in_branch(const Sequence& clip, EntityId entity, EntityId branch) {
    while (entity != no_entity && entity != branch) entity = clip.entities[entity].parent;
    return entity != no_entity;
}

}  // namespace

bool guess_placement(const ClipDiff& diff, const TryGuess& attempt) {
    // One joint that moved, or several on one spot, is no rig.
    const auto is_over = [&](const PoseError& error) { return error.distance > diff.tolerance; };
    const std::vector<Sighted> joints = sight_joints(diff);
    const auto is_apart = [&](const Sighted& joint) {
        return glm::distance(joint.before[3], joints[0].before[3]) > diff.tolerance;
    };
    if (std::ranges::count_if(diff.profile.by_pair, is_over) < 2 ||
        std::ranges::none_of(std::span(joints).first(joints.size() / 4), is_apart))
        return false;
    std::optional<Guess> guess = placed_about(diff, joints, glm::dvec3(0), "");
    const auto root = std::ranges::find(
        joints, no_entity, [&](const Sighted& joint) { return diff.before->entities[joint.entity].parent; });
    if (!guess && root != joints.end())
        guess =
            placed_about(diff, joints, root->before[3], ", around " + quote(diff.before->entities[root->entity].id));
    if (guess) return attempt(*guess);
    // With an edit as well, the guess holds for all but one branch.
    for (const EntityId branch : branches_of(diff)) {
        std::vector<Sighted> others = joints;
        std::erase_if(others, [&](const Sighted& joint) { return is_in_branch(*diff.before, joint.entity, branch); });
        if (2 * others.size() <= joints.size()) continue;
        guess = placed_about(diff, others, glm::dvec3(0), "");
        if (!guess) continue;
        guess->allows_edits = true;
        return attempt(*guess);
    }
    return false;
}

}  // namespace animstep
