#include <animstep/measure/points.hpp>
#include <animstep/measure/scale_advice.hpp>
#include <animstep/sequence/player.hpp>

namespace animstep {

namespace {

/// The box around the joints; empty unless there are enough of them for a skeleton.
Bounds skeleton_box(const Sequence& clip, const Pose& pose) {
    const std::vector<Affine> world = world_transforms(clip, pose);
    Bounds box;
    std::size_t joints = 0;
    for (EntityId entity = 0; entity < world.size(); ++entity) {
        if (clip.entities[entity].shape != Shape::joint || clip.entities[entity].parent == no_entity) continue;
        ++joints;
        box.add(world[entity][3]);
    }
    return joints < 8 ? Bounds{} : box;
}

}  // namespace

double rig_size(const Sequence& clip) { return skeleton_box(clip, rest_pose(clip)).longest_side(); }

bool seems_to_lie_down(const Sequence& clip) {
    const Vec3 box = skeleton_box(clip, Poser(clip).at({})).sides();
    return clip.up == Up::y && box.z > 2.5F * box.y;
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

bool may_be_in_inches(const Sequence& clip) {
    constexpr double tallest = 96;
    const double size = rig_size(clip);
    return size > 15 && size <= tallest;
}

}  // namespace animstep
