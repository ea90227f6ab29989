// Feet that go through the floor, or that stand on air.
#include <animstep/lint/checks/inspection.hpp>

namespace animstep {
namespace {

/// A distance from the floor that a foot keeps for a while.
struct FloorOffset {
    double distance = 0;
    std::size_t frame = 0;
    std::size_t foot = 0;
    bool is_throughout = false;
};

/// The deepest that the middle of a sole stays for longer than a twitch. A run is never down for that long, but then it
/// sinks on every step.
FloorOffset deepest_sinking(const Inspection& at) {
    const Gait& gait = at.gait;
    FloorOffset deepest;
    double on_every_step = gait.walks ? std::numeric_limits<double>::max() : 0;
    for (std::size_t foot = 0; foot < gait.feet.size(); ++foot) {
        const std::span<const double> middle = gait.feet[foot].middle;
        const std::size_t span = std::min((threshold::twitch + 1) * at.motion.stride, middle.size());
        for (std::size_t frame = 0; frame + span <= middle.size(); ++frame) {
            const double depth = gait.floor - std::ranges::max(middle.subspan(frame, span));
            if (gait.upright[frame] && depth > deepest.distance) deepest = {depth, frame, foot};
        }
        on_every_step = std::min(on_every_step, gait.floor - std::max(gait.level, std::ranges::min(middle)));
    }
    deepest.distance = std::max(deepest.distance, on_every_step);
    deepest.is_throughout = 2 * (gait.floor - gait.level) > deepest.distance;
    const std::vector<double>& middle = gait.feet[deepest.foot].middle;
    while (deepest.frame > 0 && 2 * (gait.floor - middle[deepest.frame - 1]) > deepest.distance) --deepest.frame;
    return deepest;
}

/// Feet that stand above the floor all through the clip, or that rise together and hang there.
FloorOffset highest_floating(const Inspection& at) {
    const Gait& gait = at.gait;
    std::vector<double> lowest = gait.feet[0].lowest;
    for (const FootPath& foot : gait.feet) {
        for (std::size_t frame = 0; frame < lowest.size(); ++frame)
            lowest[frame] = std::min(lowest[frame], foot.lowest[frame]);
    }
    const auto lowest_foot = [&](std::size_t frame) {
        const auto foot =
            std::ranges::min_element(gait.feet, {}, [&](const FootPath& each) { return each.lowest[frame]; });
        return static_cast<std::size_t>(foot - gait.feet.begin());
    };
    const double bottom = std::min(gait.level, quantile(lowest, 0.2));
    const bool stands = std::ranges::count(gait.upright, false) == 0;
    FloorOffset highest{stands ? bottom - gait.floor : 0, 0, lowest_foot(0), true};
    const std::size_t span = threshold::hang * at.motion.stride;
    const double near_bottom = bottom + threshold::touching * at.rig.size;
    for (std::size_t frame = 1, left = 0; frame + span < lowest.size(); ++frame) {
        left = lowest[frame - 1] < near_bottom ? frame : left;
        // On a stair or a box, one foot goes up long before the other.
        if (left == 0 || frame - left > threshold::roll * at.motion.stride || !gait.upright[frame + span]) continue;
        const auto [least, most] = std::ranges::minmax(std::span(lowest).subspan(frame, span));
        if (3 * (most - least) < least - bottom && least - std::max(bottom, gait.floor) > highest.distance) {
            // It starts to show half way up.
            std::size_t from = left;
            while (2 * (lowest[from] - bottom) < least - bottom) ++from;
            highest = {least - std::max(bottom, gait.floor), from, lowest_foot(left - 1)};
        }
    }
    return highest;
}

}  // namespace

void find_feet_off_ground(Inspection& at) {
    const Gait& gait = at.gait;
    at.problem = gait.problem;
    if (at.problem.empty() && std::ranges::count(gait.upright, true) == 0)
        at.problem = "the rig never stands; if it is not Y-up, pass --up";
    if (!at.problem.empty()) return;
    // A sole that is just under the floor looks firmly on it, and so does one that its shadow touches.
    const double leeway = gait.is_floor_guessed ? threshold::highest_ankle : threshold::touching;
    const double allowed = std::max(at.limit + (at.has_own_limit() ? 0 : leeway * at.rig.size), 1e-9);
    const double unknown = std::ranges::all_of(at.rig.feet, &Foot::on_mesh) ? 0 : threshold::unknown_sole * at.rig.size;
    const FloorOffset sunk = deepest_sinking(at);
    const bool sinks = sunk.distance > allowed;
    const FloorOffset offset = sinks ? sunk : highest_floating(at);
    const double visibility = offset.distance / (allowed + (sinks ? 0 : unknown));
    if (visibility <= 1) return;

    const EntityId joint = at.rig.feet[offset.foot].joint;
    const std::string floor =
        fmt::format("the floor at {} = {}", gait.up == 1 ? 'Y' : 'Z', trimmed_decimals(gait.floor, 3));
    const std::string what = fmt::format("{} {} {} {} {}", at.name(joint),
                                         sinks                  ? "sinks"
                                         : offset.is_throughout ? "stands"
                                                                : "hangs",
                                         at.length(offset.distance), sinks ? "into" : "above", floor);
    Finding& finding = at.add_at(
        joint, offset.frame, offset.distance,
        fmt::format("{}{}, from {}; {} the root, or say where the floor is with --floor",
                    sinks ? "" : "the feet float, and ", what, at.frame(offset.frame), sinks ? "raise" : "lower"));
    rank_by(visibility, finding);
    if (offset.is_throughout) finding.cause = fmt::format("the feet stand {} {}", sinks ? "under" : "above", floor);
    // The game lifts or lowers a character that jumps, sits or falls, so there the clip's floor is not the real one.
    if (at.settings.floor) return;
    at.excuse_by_name(Hint::placed, finding);
    if (at.motion.is_from_editor && !at.rig.has_mesh && std::ranges::none_of(at.motion.curves, &JointCurve::is_baked))
        excuse("a cut-out figure's origin may be anywhere", finding);
}

}  // namespace animstep
