#include <algorithm>
#include <animstep/sequence/pose.hpp>
#include <animstep/verify/scale_advice.hpp>
#include <glm/common.hpp>

namespace animstep {

double rig_size(const Sequence& clip) {
    const std::vector<Affine> world = world_transforms(clip, rest_pose(clip));
    Vec3 low(std::numeric_limits<float>::max());
    Vec3 high = -low;
    std::size_t joints = 0;
    for (EntityId entity = 0; entity < world.size(); ++entity) {
        if (clip.entities[entity].shape != Shape::joint || clip.entities[entity].parent == no_entity) continue;
        ++joints;
        low = glm::min(low, world[entity][3]);
        high = glm::max(high, world[entity][3]);
    }
    return joints < 8 ? 0 : std::max({high.x - low.x, high.y - low.y, high.z - low.z});
}

std::optional<double> suggested_units(const Sequence& clip, double metres_in_force) {
    const double size = rig_size(clip);
    const auto plausible = [&](double metres) { return size * metres >= 0.05 && size * metres <= 15; };
    if (size == 0 || plausible(metres_in_force)) return {};
    // The one that comes closest to a person's height.
    for (const auto& [metres, most] : {std::pair(1.0, 15.0), {0.01, 600.0}, {0.001, 15'000.0}}) {
        if (size <= most && plausible(metres)) return metres;
    }
    return {};
}

}  // namespace animstep
