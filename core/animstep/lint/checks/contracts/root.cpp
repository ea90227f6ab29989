// Holds the root to what the user says of its travel.
#include <animstep/lint/checks/inspection.hpp>

namespace animstep {

/// A clip that travels when it is said to stay in place, or the other way round.
void find_wrong_travel(Inspection& at) {
    if (!at.settings.travel) {
        at.problem = "no clip is said to be in place or travelling; say so with --motion, or `motion` in a suite";
        return;
    }
    if (!at.has_root()) return;
    const double distance = glm::length(at.gait.travel);
    const bool should_travel = at.settings.travel == Travel::travelling;
    if ((distance > at.limit) == should_travel) return;
    at.add_at(at.motion.root, at.motion.frames() - 1, distance,
              fmt::format("the clip should {}, and {} ends {} from where it starts; export it {} root motion",
                          should_travel ? "travel" : "stay in place", at.name(at.motion.root), at.length(distance),
                          should_travel ? "with" : "without"));
}

/// A clip whose speed over the ground is not the one stated. In place, that is the speed of its planted feet.
void find_wrong_speed(Inspection& at) {
    if (!at.settings.speed) {
        at.problem = "no speed is stated; give one with --speed, or `speed` in a suite";
        return;
    }
    if (!at.has_root()) return;
    // Along the path in strides of a second, which follows a curve and passes over the sway of the hips.
    const std::size_t last = at.motion.frames() - 1;
    const std::size_t legs = std::max<std::size_t>(1, last / (30 * at.motion.stride));
    double travelled = 0;
    for (std::size_t leg = 0; leg < legs; ++leg) {
        Vec3d step = at.motion.root_path[last * (leg + 1) / legs] - at.motion.root_path[last * leg / legs];
        step[at.gait.up] = 0;
        travelled += glm::length(step);
    }
    const bool in_place = at.gait.ground_velocity != Vec3d(0);
    const double seconds = (at.motion.times.back() - at.motion.times[0]).seconds();
    const double speed = in_place      ? glm::length(at.gait.ground_velocity - at.gait.travel / seconds)
                         : seconds > 0 ? travelled / seconds
                                       : 0;
    const double stated = at.settings.speed->in_units(metres_per_unit(at.clip));
    if (std::abs(speed - stated) <= at.limit / 100 * (stated > 0 ? stated : 0.1 * at.rig.size)) return;
    at.add(
        at.motion.root, {}, stated > 0 ? 100 * std::abs(speed / stated - 1) : 100,
        fmt::format("{} at {} a second, and the stated speed is {}; retime the clip, or change the speed in the game",
                    in_place ? "the feet walk in place" : at.name(at.motion.root) + " travels", at.length(speed),
                    at.length(stated)));
}

}  // namespace animstep
