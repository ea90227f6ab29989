// Works out when each foot bears weight, and how it moves over the ground while it does.
#include <algorithm>
#include <animstep/lint/motion/gait.hpp>

namespace animstep {
namespace {

/// How the stillest of a foot's low points moves on each step, over a ground that itself moves by `ground`.
std::vector<Vec3d> slips_of(const Sole& sole, const Vec3d& ground, double size, const Gait& gait) {
    std::vector<Vec3d> slips(sole.heights.size() - 1);
    for (std::size_t frame = 0; frame < slips.size(); ++frame) {
        double least = std::numeric_limits<double>::max();
        for (std::size_t probe = 0; probe < sole.offsets.size(); ++probe) {
            const Vec3& point = sole.at(frame, probe);
            if (point[gait.up] - sole.offsets[probe] > sole.heights[frame] + threshold::touching * size) continue;
            const Vec3d slip = gait.flat(sole.at(frame + 1, probe) - point) - ground;
            if (glm::dot(slip, slip) < least) slips[frame] = slip;
            least = std::min(least, glm::dot(slip, slip));
        }
    }
    return slips;
}

bool stays_down(const Gait& gait, const FootPath& foot, std::size_t step) {
    return gait.upright[step] && std::max(foot.clearance[step], foot.clearance[step + 1]) < threshold::touching;
}

/// The step that the supporting foot takes most of the time, as on a treadmill; 0 if there is none.
Vec3d usual_slip(const Gait& gait, std::size_t steps) {
    std::vector<Vec3d> slips;
    for (std::size_t step = 0; step < steps; ++step) {
        const FootPath* lowest = nullptr;
        for (const FootPath& foot : gait.feet) {
            if (foot.is_dragged || !stays_down(gait, foot, step)) continue;
            if (lowest == nullptr || foot.middle[step] < lowest->middle[step]) lowest = &foot;
        }
        if (lowest != nullptr) slips.push_back(lowest->slips[step]);
    }
    Vec3d usual(0);
    for (int axis = 0; axis < 3; ++axis) {
        std::vector<double> parts;
        parts.reserve(slips.size());
        for (const Vec3d& slip : slips) parts.push_back(slip[axis]);
        usual[axis] = quantile(std::move(parts), 0.5);
    }
    const auto agrees = [&](const Vec3d& slip) { return glm::length(slip - usual) < glm::length(slip); };
    return 2 * std::ranges::count_if(slips, agrees) > std::ssize(slips) ? usual : Vec3d(0);
}

/// On each step, whether the foot is down and is not being swung just above the ground.
std::vector<bool> planted_steps(const Gait& gait, const FootPath& foot, const SampledClip& motion, double size,
                                double hz) {
    const double slowest = threshold::slowest_walk * size / hz;
    const double low_step = threshold::low_step * size / static_cast<double>(motion.stride);
    std::vector<bool> planted(foot.slips.size());
    for (std::size_t step = 0; step < planted.size(); ++step) {
        const Vec3d ahead =
            gait.travels ? gait.flat(motion.root_path[step + 1] - motion.root_path[step]) : -gait.ground_velocity / hz;
        const auto keeps_up = [&](const FootPath& each) {
            return gait.walks && glm::length(each.slips[step]) > slowest &&
                   glm::dot(each.slips[step], ahead) > threshold::swing * glm::dot(ahead, ahead);
        };
        const double speed = glm::length(foot.slips[step]);
        bool is_relieved = false;
        bool passes = false;
        for (const FootPath& other : gait.feet) {
            if (&other == &foot || !stays_down(gait, other, step)) continue;
            is_relieved = is_relieved || !keeps_up(other);
            passes = passes || (speed > low_step && speed > 2 * glm::length(other.slips[step]));
        }
        // A foot that alone holds the body up, and keeps its height, is skating.
        const std::size_t first = step - std::min(step, motion.stride);
        const auto [least, most] = std::ranges::minmax(
            std::span(foot.middle).first(std::min(foot.middle.size(), step + motion.stride + 2)).subspan(first));
        const bool skates = !is_relieved && most - least < threshold::touching * size / 2;
        const bool swings = (keeps_up(foot) && !skates) || (passes && foot.lift > threshold::lifted);
        planted[step] = stays_down(gait, foot, step) && (!swings || foot.is_dragged);
    }
    return planted;
}

/// A clip that closes is gone through from a step in the air, so that a stance across its seam is seen whole.
std::vector<FrameSpan> stances_in(const std::vector<bool>& planted, bool closes) {
    const std::size_t lap = planted.size();
    const auto lifts = static_cast<std::size_t>(std::find(planted.begin(), planted.end(), false) - planted.begin());
    const std::size_t start = closes && lifts < lap ? lifts : 0;
    std::vector<FrameSpan> stances;
    for (std::size_t from = start, end = 0; from < start + lap; from = end + 1) {
        for (end = from; end < start + lap && planted[end % lap];) ++end;
        if (end > from) stances.push_back({from % lap, from % lap + end - from});
    }
    return stances;
}

/// A stance begins with a landing if the foot has been lifted since the last one.
void find_landings(const SampledClip& motion, double size, FootPath& foot) {
    const std::size_t lap = foot.slips.size();
    for (std::size_t i = 0; i < foot.stances.size(); ++i) {
        const std::size_t down = foot.stances[i].from + lap;  // a lap on, so that it can be counted back from
        std::size_t off = i > 0 ? foot.stances[i - 1].to : motion.closes ? foot.stances.back().to : 0;
        off = down - (motion.closes ? (down + lap - off) % lap : down - lap - off);
        double peak = 0;
        for (std::size_t frame = off; frame < down; ++frame)
            peak = std::max(
                {peak, foot.clearance[frame % lap], (foot.middle[frame % lap] - foot.lowest[down % lap]) / size});
        if (peak < threshold::lifted || down - off < threshold::twitch * motion.stride) continue;

        std::size_t near = down;
        while (near + 2 * motion.stride > down && foot.clearance[(near - 1) % lap] < threshold::uneven_ground) --near;
        const std::size_t last = std::min(down + threshold::roll * motion.stride, foot.stances[i].to + lap);
        double lowest = foot.middle[down % lap];
        for (std::size_t frame = down; frame <= last; ++frame) lowest = std::min(lowest, foot.middle[frame % lap]);
        std::size_t flat = down;
        while (foot.middle[flat % lap] > lowest + threshold::touching * size) ++flat;
        // One that skims in has not landed until it stops.
        while (flat + 1 < last &&
               glm::length(foot.slips[flat % lap]) > threshold::abrupt_stop * size / static_cast<double>(motion.stride))
            ++flat;
        foot.landings.push_back({near % lap, near % lap + flat - near});
    }
}

}  // namespace

void find_contacts(std::span<const Sole> soles, const LintRig& rig, const SampledClip& motion, double hz, Gait& gait) {
    const auto measure_slips = [&](const Vec3d& ground) {
        for (std::size_t foot = 0; foot < soles.size(); ++foot)
            gait.feet[foot].slips = slips_of(soles[foot], ground, rig.size, gait);
    };
    measure_slips(Vec3d(0));
    double highest = 0;
    for (const FootPath& foot : gait.feet) highest = std::max(highest, std::ranges::max(foot.clearance));
    for (FootPath& foot : gait.feet)
        foot.is_dragged = highest > 2 * threshold::lifted && std::ranges::max(foot.clearance) < threshold::touching &&
                          (motion.closes || foot.lift < threshold::lifted);
    const auto lifting =
        std::ranges::count_if(gait.feet, [](const FootPath& foot) { return foot.lift > threshold::lifted; });
    // A cycle may limp. A foot that stays where it is, though, is being stood on while the other kicks.
    const bool stands = std::ranges::any_of(gait.feet, [&](const FootPath& foot) {
        double path = 0;
        for (const Vec3d& slip : foot.slips) path += glm::length(slip);
        return foot.is_dragged && !gait.travels && path < threshold::far_from_home * rig.size;
    });
    const bool steps = soles.size() >= 2 && !stands && lifting >= (motion.closes ? 1 : 2);
    const double slowest = threshold::slowest_walk * rig.size / hz;
    const Vec3d ground = steps && !gait.travels ? usual_slip(gait, motion.frames() - 1) : Vec3d(0);
    if (glm::length(ground) > slowest) {
        gait.ground_velocity = ground * hz;
        measure_slips(ground);
    }
    gait.travels = gait.travels && !motion.root_path.empty();
    gait.walks = steps && (gait.travels || gait.ground_velocity != Vec3d(0));
    for (FootPath& foot : gait.feet) {
        foot.stances = stances_in(planted_steps(gait, foot, motion, rig.size, hz), motion.closes);
        find_landings(motion, rig.size, foot);
    }
}

}  // namespace animstep
