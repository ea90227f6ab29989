// Feet that go through the floor, or that stand on air.
#include <algorithm>
#include <animstep/lint/checks.hpp>
#include <animstep/lint/inspection.hpp>

namespace animstep {
namespace {

/// With no mesh, the lowest joint is somewhere inside the foot or just past it: these shares of the rig's size.
constexpr double joint_below_sole = 0.015;
constexpr double joint_above_sole = 0.04;

/// A longer clip holds the standing before and after, too.
bool is_named_as_airborne(const Sequence& clip) {
    return (clip.timing.duration < milliseconds(3000) || Words(clip.name).has({"idle", "loop"})) &&
           Words(clip.name).has_stem({"jump",  "fall",   "air",   "fly",  "hover", "float", "swim",   "climb",
                                      "hang",  "ladder", "sit",   "seat", "driv",  "ride",  "riding", "glid",
                                      "dash",  "leap",   "drop",  "dive", "lie",   "lying", "sleep",  "wall",
                                      "ledge", "flip",   "death", "dead", "die",   "dying", "spawn"});
}

/// The lowest that the middle of a foot stays for that long, and from when.
std::pair<double, std::size_t> deepest_of(const Inspection& at, const FootPath& foot, std::size_t thirtieths) {
    const std::size_t span = std::min(thirtieths * at.motion.stride, foot.lowest.size());
    std::pair<double, std::size_t> deepest{std::numeric_limits<double>::max(), 0};
    for (std::size_t frame = 0; frame + span <= foot.lowest.size(); ++frame) {
        if (at.gait.upright[frame])
            deepest = std::min(deepest, {std::ranges::max(std::span(foot.middle).subspan(frame, span)), frame});
    }
    return deepest;
}

}  // namespace

void find_feet_off_ground(Inspection& at) {
    const Gait& gait = at.gait;
    at.problem = gait.problem;
    if (!at.problem.empty()) return;
    const bool on_mesh = std::ranges::all_of(at.rig.feet, &Foot::on_mesh);
    std::size_t foot = 0;
    std::pair<double, std::size_t> deepest{std::numeric_limits<double>::max(), 0};
    std::vector<double> lowest(at.motion.frames(), deepest.first);
    double shallowest_step = -deepest.first;
    for (std::size_t i = 0; i < gait.feet.size(); ++i) {
        for (std::size_t frame = 0; frame < lowest.size(); ++frame)
            lowest[frame] = std::min(lowest[frame], gait.feet[i].lowest[frame]);
        shallowest_step = std::max(shallowest_step, deepest_of(at, gait.feet[i], 1).first);
        // A dip of a frame or two goes unseen.
        const auto each = deepest_of(at, gait.feet[i], 3);
        if (each < deepest) foot = i;
        deepest = std::min(deepest, each);
    }
    if (deepest.first == std::numeric_limits<double>::max()) {
        at.problem = "the rig never stands; if it is not Y-up, pass --up";
        return;
    }
    const EntityId joint = at.rig.feet[foot].joint;
    const std::string floor =
        fmt::format("the floor at {} = {}", gait.up == 1 ? 'Y' : 'Z', trimmed_decimals(gait.floor, 3));
    const double sinking = at.limit + (on_mesh ? 0 : joint_below_sole * at.rig.size);
    // A run is never down for long, but it sinks on every step.
    const bool every_step = gait.steps && gait.floor - shallowest_step > sinking;
    if (every_step) deepest = deepest_of(at, gait.feet[foot], 1);
    const double depth = gait.floor - deepest.first;
    // The game lifts or lowers a character that jumps, sits or falls, so there the clip's floor is not the real one.
    if (is_named_as_airborne(at.clip) && !at.settings.floor && !at.settings.limits.contains(at.check.id) &&
        !gait.travels)
        return;
    if (every_step || depth > sinking + at.limit / 4) {
        std::size_t from = deepest.second;
        while (from > 0 && gait.floor - gait.feet[foot].middle[from - 1] > sinking) --from;
        at.add_at(joint, from, depth,
                  fmt::format("{} sinks {} into {}, from {}; raise it, or say where the floor is with --floor",
                              at.name(joint), at.length(depth), floor, at.frame(from)));
        return;
    }
    const double height = quantile(lowest, at.motion.is_captured ? 0.15 : 0) - gait.floor;
    const bool stands = 10 * std::ranges::count(gait.upright, false) < std::ssize(gait.upright);
    if (height > at.limit + (on_mesh ? 0 : joint_above_sole * at.rig.size) && stands &&
        (gait.walks() || !is_named_as_airborne(at.clip)))
        at.add_at(joint, deepest.second, height,
                  fmt::format("the feet float, and {} stands {} above {}; lower the root, or say where the "
                              "floor is with --floor",
                              at.name(joint), at.length(height), floor));
}

}  // namespace animstep
