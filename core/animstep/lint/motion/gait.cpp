#include <algorithm>
#include <animstep/lint/motion/gait.hpp>
#include <cmath>

namespace animstep {
namespace {

/// BVH doesn't say which way is up.
bool stands_along_z(const LintRig& rig, const SampledClip& motion) {
    if (rig.has_mesh || rig.feet.empty() || motion.root_path.empty()) return false;
    std::size_t standing = 0;
    for (std::size_t frame = 0; frame < motion.frames(); ++frame) {
        const Vec3& foot = motion.probes[0][frame * rig.feet[0].probes.size()];
        const Vec3 leg = motion.root_path[frame] - foot;
        standing += leg.z > 2 * std::abs(leg.y) && std::abs(foot.z) < threshold::far_from_home * rig.size ? 1 : 0;
    }
    return 3 * standing > 2 * motion.frames();
}

Sole make_sole(const Foot& foot, std::span<const Vec3> points, double size, int up) {
    Sole sole{points, std::vector<double>(foot.probes.size())};
    const std::size_t frames = points.size() / foot.probes.size();
    sole.heights.resize(frames);
    for (std::size_t probe = 0; probe < foot.probes.size() && !foot.on_mesh; ++probe) {
        for (std::size_t frame = 0; frame < frames; ++frame) sole.heights[frame] = sole.at(frame, probe)[up];
        sole.offsets[probe] = quantile(sole.heights, 0.2);
    }
    const double least = std::ranges::min(sole.offsets);
    for (double& offset : sole.offsets) offset = std::min(offset - least, threshold::highest_ankle * size);
    for (std::size_t frame = 0; frame < frames; ++frame) {
        double& height = sole.heights[frame] = std::numeric_limits<double>::max();
        for (std::size_t probe = 0; probe < foot.probes.size(); ++probe)
            height = std::min(height, sole.at(frame, probe)[up] - sole.offsets[probe]);
    }
    return sole;
}

double bottom_at_rest(const Foot& foot, int up) {
    return std::ranges::min_element(foot.probes, {}, [&](const Probe& probe) { return probe.rest[up]; })->rest[up];
}

FootPath trace_foot(const Foot& foot, const Sole& sole, double size, int up) {
    const double underside = bottom_at_rest(foot, up) + threshold::lifted * size;
    FootPath path;
    for (std::size_t frame = 0; frame < sole.heights.size(); ++frame) {
        double lowest = std::numeric_limits<double>::max();
        double highest = sole.heights[frame];
        for (std::size_t probe = 0; probe < foot.probes.size(); ++probe) {
            lowest = std::min<double>(lowest, sole.at(frame, probe)[up]);
            if (!foot.on_mesh || foot.probes[probe].rest[up] < underside)
                highest = std::max(highest, sole.at(frame, probe)[up] - sole.offsets[probe]);
        }
        path.lowest.push_back(lowest);
        path.middle.push_back((lowest + std::max(lowest, highest)) / 2);
    }
    path.lift = (std::ranges::max(path.middle) - std::ranges::min(path.middle)) / size;
    return path;
}

/// The commonest of the low heights. A toe that dips as it pushes off is lower, and is not there for long.
double standing_height(std::vector<double> heights, double size) {
    std::ranges::sort(heights);
    const double highest = heights[heights.size() / 8] + 2 * threshold::uneven_ground * size;
    FrameSpan densest;
    for (FrameSpan band; band.to < heights.size() && heights[band.to] <= highest; ++band.to) {
        while (heights[band.to] - heights[band.from] > threshold::touching * size) ++band.from;
        if (band.to - band.from > densest.to - densest.from) densest = band;
    }
    return heights[(densest.from + densest.to) / 2];
}

/// Contact is judged from where the feet really stand, so that a clip that sinks is not also said to slide.
void find_levels(std::span<const Sole> soles, const LintRig& rig, const SampledClip& motion, Gait& gait) {
    std::vector<double> lowest = soles[0].heights;
    for (const Sole& sole : soles) {
        for (std::size_t frame = 0; frame < lowest.size(); ++frame)
            lowest[frame] = std::min(lowest[frame], sole.heights[frame]);
    }
    gait.level = standing_height(std::move(lowest), rig.size);
    // A capture's floor is never quite level, so it is found anew for each second or so.
    const std::size_t block = threshold::hang * motion.stride;
    for (std::size_t foot = 0; foot < soles.size(); ++foot) {
        const std::span<const double> heights = soles[foot].heights;
        for (std::size_t first = 0; first < heights.size(); first += block) {
            const auto near =
                heights.first(std::min(heights.size(), first + 3 * block)).subspan(first - std::min(first, 2 * block));
            const double ground = std::min(standing_height({near.begin(), near.end()}, rig.size),
                                           gait.level + threshold::uneven_ground * rig.size);
            for (const double height : heights.subspan(first, std::min(block, heights.size() - first)))
                gait.feet[foot].clearance.push_back((height - ground) / rig.size);
        }
    }
}

std::vector<bool> upright_frames(const LintRig& rig, const SampledClip& motion, const Gait& gait) {
    std::vector<bool> upright(motion.frames(), true);
    if (rig.hips == no_entity) return upright;
    const Foot& first = rig.feet[0];
    const Vec3 hips = rig.joints[rig.hips].rest[3];
    const double leg = first.on_mesh ? hips[gait.up] - bottom_at_rest(first, gait.up)
                                     : distance_between(hips, rig.joints[first.joint].rest[3]);
    // A root that lies on the floor says nothing about posture.
    for (std::size_t frame = 0; frame < motion.frames() && leg > threshold::highest_ankle * rig.size; ++frame) {
        upright[frame] = std::ranges::any_of(gait.feet, [&](const FootPath& foot) {
            return motion.root_path[frame][gait.up] - foot.lowest[frame] > threshold::upright * leg;
        });
    }
    return upright;
}

}  // namespace

Gait make_gait(const Sequence& clip, const LintRig& rig, const SampledClip& motion, const LintSettings& settings) {
    Gait gait{.up = clip.up == Up::y && stands_along_z(rig, motion) ? 2 : up_axis(clip)};
    const std::vector<Vec3>& path = motion.root_path;
    const double far = threshold::far_from_home * rig.size;
    if (!path.empty()) gait.travel = gait.flat(path.back() - path[0]);
    gait.travels = settings.travel == Travel::travelling || std::ranges::any_of(path, [&](const Vec3& at) {
                       return glm::length(gait.flat(at - path[0])) > far;
                   });
    if (rig.feet.empty()) {
        gait.problem = "no feet were found; name them with --foot, or `feet` in a suite";
        return gait;
    }
    std::vector<Sole> soles;
    double at_rest = std::numeric_limits<double>::max();
    for (std::size_t foot = 0; foot < rig.feet.size(); ++foot) {
        soles.push_back(make_sole(rig.feet[foot], motion.probes[foot], rig.size, gait.up));
        gait.feet.push_back(trace_foot(rig.feet[foot], soles.back(), rig.size, gait.up));
        at_rest = std::min(at_rest, bottom_at_rest(rig.feet[foot], gait.up));
    }
    find_levels(soles, rig, motion, gait);
    gait.is_floor_guessed =
        !settings.floor && std::abs(at_rest) > far && std::abs(gait.level - at_rest) < std::abs(gait.level);
    gait.floor = settings.floor.value_or(gait.is_floor_guessed ? at_rest : 0);
    gait.upright = upright_frames(rig, motion, gait);
    find_contacts(soles, rig, motion, clip.rate.hz(), gait);
    return gait;
}

}  // namespace animstep
