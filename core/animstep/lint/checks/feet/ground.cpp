// Feet that go through the floor, or that stand on air.
#include <algorithm>
#include <animstep/lint/checks.hpp>
#include <animstep/lint/checks/inspection.hpp>

namespace animstep {
namespace {

// With no mesh, the lowest joint is somewhere inside the foot or just past it: these shares of the rig's size.
constexpr double joint_below_sole = 0.015;
constexpr double toe_above_sole = 0.027;
constexpr double ankle_above_sole = 0.045;

/// A longer clip holds the standing before and after, too.
bool is_named_as_airborne(const Sequence& clip) {
    return (clip.timing.duration < milliseconds(3000) || Words(clip.name).has({"idle", "loop"})) &&
           Words(clip.name).has_stem({"jump",  "fall",   "air",   "fly",  "hover", "float", "swim",   "climb",
                                      "hang",  "ladder", "sit",   "seat", "driv",  "ride",  "riding", "glid",
                                      "dash",  "leap",   "drop",  "dive", "lie",   "lying", "sleep",  "wall",
                                      "ledge", "flip",   "death", "dead", "die",   "dying", "spawn"});
}

/// A height above the floor that a foot keeps from some frame.
struct FootLevel {
    double height = std::numeric_limits<double>::max();
    std::size_t frame = 0;
    std::size_t foot = 0;
};

/// The lowest that the middle of a foot stays for that long.
FootLevel deepest_of(const Inspection& at, std::size_t foot, std::size_t thirtieths) {
    const std::span<const double> middle = at.gait.feet[foot].middle;
    const std::size_t span = std::min(thirtieths * at.motion.stride, middle.size());
    FootLevel deepest;
    for (std::size_t frame = 0; frame + span <= middle.size(); ++frame) {
        if (!at.gait.upright[frame]) continue;
        const double height = std::ranges::max(middle.subspan(frame, span)) - at.gait.floor;
        if (height < deepest.height) deepest = {height, frame, foot};
    }
    return deepest;
}

/// On each frame, the height of the lowest foot above the floor.
std::vector<double> lowest_heights(const Gait& gait) {
    std::vector<double> lowest = gait.feet[0].lowest;
    for (std::size_t frame = 0; frame < lowest.size(); ++frame) {
        for (const FootPath& foot : gait.feet) lowest[frame] = std::min(lowest[frame], foot.lowest[frame]);
        lowest[frame] -= gait.floor;
    }
    return lowest;
}

/// Where the feet bear weight. A toe that dips as it pushes off is lower, and hides nothing.
double standing_level(const Inspection& at, const std::vector<double>& lowest) {
    if (at.motion.is_captured) return quantile(lowest, 0.2);
    std::vector<double> borne;
    for (const FootPath& foot : at.gait.feet) {
        for (const Stance& stance : foot.stances) {
            for (std::size_t frame = stance.frames.from; frame <= stance.frames.to; ++frame)
                borne.push_back(lowest[frame % lowest.size()]);
        }
    }
    return borne.empty() ? std::ranges::min(lowest) : quantile(std::move(borne), 0.35);
}

/// Back from `frame`, to where the heights begin to leave `level`.
std::size_t start_of_departure(std::span<const double> heights, std::size_t frame, double level) {
    const double slight = 0.42 * (heights[frame] - level);
    while (frame > 0 && (heights[frame - 1] - level) / slight > 1) --frame;
    return frame;
}

std::string name_floor(const Gait& gait) {
    return fmt::format("the floor at {} = {}", gait.up == 1 ? 'Y' : 'Z', trimmed_decimals(gait.floor, 3));
}

/// `level` is where the feet stand, and `leeway` how far above the floor that may be.
bool find_sinking(Inspection& at, FootLevel deepest, std::span<const double> lowest, double level, double leeway) {
    const Gait& gait = at.gait;
    double shallowest_step = std::numeric_limits<double>::lowest();
    for (std::size_t foot = 0; foot < gait.feet.size(); ++foot)
        shallowest_step = std::max(shallowest_step, deepest_of(at, foot, 1).height);
    // Joints stand above the floor, and this clip shows by how much.
    const double sole = std::clamp(level, 0.0, leeway);
    const double allowed = at.limit + (leeway == 0 ? 0 : joint_below_sole * at.rig.size);
    // A run is never down for long, but it sinks on every step.
    const bool throughout = (gait.steps && -shallowest_step > allowed) || (leeway > 0 && -level > at.limit);
    if (throughout) deepest = deepest_of(at, deepest.foot, 1);
    const double depth = std::max(leeway > 0 ? -level : 0, sole - deepest.height);
    if (!throughout && depth <= allowed + at.limit / 4) return false;
    const std::size_t from = start_of_departure(lowest, deepest.frame, sole);
    const bool is_first = gait.feet[deepest.foot].lowest[from] - gait.floor < lowest[from] + at.limit;
    const auto first = std::ranges::min_element(gait.feet, {}, [&](const FootPath& foot) { return foot.lowest[from]; });
    const EntityId joint = at.rig.feet[is_first ? deepest.foot : first - gait.feet.begin()].joint;
    at.add_at(joint, from, depth,
              fmt::format("{} sinks {} into {}, from {}; raise it, or say where the floor is with --floor",
                          at.name(joint), at.length(depth), name_floor(gait), at.frame(from)));
    return true;
}

/// Feet that rise together, stay at one height for longer than a jump's top lasts, and have stepped onto nothing.
void find_hovering(Inspection& at, std::span<const double> lowest, double level, double leeway) {
    const double aloft = level + 1.75 * at.limit + leeway / 2;
    const std::size_t span = 10 * at.motion.stride;
    for (std::size_t frame = 1; frame + span < lowest.size(); ++frame) {
        if (lowest[frame] < aloft || !at.gait.upright[frame]) continue;
        const auto [least, most] = std::ranges::minmax(lowest.subspan(frame, span));
        if (least < aloft || most - least > 0.3 * (least - level) || !at.gait.upright[frame + span]) continue;
        const std::size_t from = start_of_departure(lowest, frame + span / 2, level);
        const std::size_t before = from - std::min(from, 3 * at.motion.stride);
        // On a stair or a box, the foot that was last on the floor rises past the other.
        const auto rises_as_lowest = [&](const FootPath& foot) {
            for (std::size_t i = before; i <= frame; ++i) {
                if (foot.lowest[i] - at.gait.floor > lowest[i] + at.limit) return false;
            }
            return true;
        };
        const auto foot = std::ranges::find_if(at.gait.feet, rises_as_lowest);
        if (foot == at.gait.feet.end() || from == 0 || frame - from > span || !at.gait.upright[before] ||
            std::ranges::max(lowest.subspan(from, frame + span - from)) > most + at.limit / 2) {
            frame += span;
            continue;
        }
        const EntityId joint = at.rig.feet[foot - at.gait.feet.begin()].joint;
        at.add_at(joint, from, least - level,
                  fmt::format("the feet float, and {} hangs {} above {}, from {}; lower the root there", at.name(joint),
                              at.length(least - level), name_floor(at.gait), at.frame(from)));
        return;
    }
}

}  // namespace

void find_feet_off_ground(Inspection& at) {
    const Gait& gait = at.gait;
    at.problem = gait.problem;
    if (!at.problem.empty()) return;
    FootLevel deepest;
    // A dip of a frame or two goes unseen.
    for (std::size_t foot = 0; foot < gait.feet.size(); ++foot)
        deepest = std::ranges::min(deepest, deepest_of(at, foot, 3), {}, &FootLevel::height);
    if (deepest.height == FootLevel{}.height) {
        at.problem = "the rig never stands; if it is not Y-up, pass --up";
        return;
    }
    // The game lifts or lowers a character that jumps, sits or falls, so there the clip's floor is not the real one.
    const bool is_airborne = is_named_as_airborne(at.clip);
    if (is_airborne && !at.settings.floor && !at.settings.limits.contains(at.check.id) && !gait.travels) return;
    const std::vector<double> lowest = lowest_heights(gait);
    const double level = standing_level(at, lowest);
    const bool has_toes = at.rig.feet[0].probes.size() > 2;
    const double leeway = std::ranges::all_of(at.rig.feet, &Foot::on_mesh)
                              ? 0
                              : (has_toes ? toe_above_sole : ankle_above_sole) * at.rig.size;
    if (find_sinking(at, deepest, lowest, level, leeway)) return;
    const bool stands = 10 * std::ranges::count(gait.upright, false) < std::ssize(gait.upright);
    if (is_airborne && !gait.walks()) return;
    if (level <= at.limit + leeway || !stands) return find_hovering(at, lowest, level, leeway);
    const EntityId joint = at.rig.feet[deepest.foot].joint;
    at.add_at(joint, deepest.frame, level,
              fmt::format("the feet float, and {} stands {} above {}; lower the root, or say where the floor is with "
                          "--floor",
                          at.name(joint), at.length(level), name_floor(gait)));
}

}  // namespace animstep
