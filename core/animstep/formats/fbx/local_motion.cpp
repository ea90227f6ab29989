#include <animstep/formats/fbx/local_motion.hpp>
#include <animstep/formats/fbx/scene.hpp>

namespace animstep::fbx {
namespace {

constexpr glm::dvec3 zero(0);

/// GLM's own product is not inlined, which shows in the time that a capture takes to load.
inline glm::dquat then_turned(const glm::dquat& q, const glm::dquat& p) {
    return {p.w * q.w - p.x * q.x - p.y * q.y - p.z * q.z, p.w * q.x + p.x * q.w + p.y * q.z - p.z * q.y,
            p.w * q.y + p.y * q.w + p.z * q.x - p.x * q.z, p.w * q.z + p.z * q.w + p.x * q.y - p.y * q.x};
}

}  // namespace

LocalMotion::LocalMotion(const Take& take, const Object& model)
    : translation_(take, model, "Lcl Translation", zero),
      rotation_(take, model, "Lcl Rotation", zero),
      scaling_(take, model, "Lcl Scaling", glm::dvec3(1)),
      pre_rotation_(take, model, "PreRotation", zero),
      post_rotation_(take, model, "PostRotation", zero),
      rotation_offset_(take, model, "RotationOffset", zero),
      rotation_pivot_(take, model, "RotationPivot", zero),
      scaling_offset_(take, model, "ScalingOffset", zero),
      scaling_pivot_(take, model, "ScalingPivot", zero),
      oriented_(model.properties.integer("RotationActive", 1) != 0 &&
                model.properties.integer("RotationSpaceForLimitOnly", 0) == 0),
      has_frames_(oriented_ && !(pre_rotation_.is_always(zero) && post_rotation_.is_always(zero))),
      pivots_(!rotation_pivot_.is_always(zero) || !scaling_offset_.is_always(zero) || !scaling_pivot_.is_always(zero)),
      order_(rotation_orders[oriented_ ? model.properties.choice("RotationOrder", 6, 0) : 0]),
      pre_(from_euler(pre_rotation_.at({}))),
      post_(from_euler(post_rotation_.at({}))) {}

glm::dvec3 LocalMotion::position(Time time) const {
    const glm::dvec3 moved = translation_.at(time) + rotation_offset_.at(time);
    if (!pivots_) return moved;
    const glm::dvec3 pivot = rotation_pivot_.at(time);
    const glm::dvec3 arm = scaling_offset_.at(time) + scaling_pivot_.at(time) * (1.0 - scale(time)) - pivot;
    return moved + pivot + rotation(time) * arm;
}

glm::dquat LocalMotion::rotation(Time time) const {
    const glm::dquat turn = rotation_.turn_at(time, order_);
    if (!has_frames_) return turn;
    const glm::dquat pre = pre_rotation_.curves().empty() ? pre_ : from_euler(pre_rotation_.at(time));
    if (post_rotation_.curves().empty() && post_ == no_turn) return then_turned(turn, pre);
    return pre * turn * glm::conjugate(post_rotation_.curves().empty() ? post_ : from_euler(post_rotation_.at(time)));
}

std::vector<const KeyCurve*> LocalMotion::curves(TrackKind part) const {
    std::vector<const KeyCurve*> found;
    const auto add = [&](std::initializer_list<const Animated*> properties) {
        for (const Animated* property : properties) add_curves(*property, found);
    };
    const bool swings = part == TrackKind::position && pivots_;
    if (part == TrackKind::position)
        add({&translation_, &rotation_offset_, &rotation_pivot_, &scaling_offset_, &scaling_pivot_});
    if (part == TrackKind::rotation || swings) add({&rotation_, &pre_rotation_, &post_rotation_});
    if (part == TrackKind::scale || swings) add({&scaling_});
    return found;
}

}  // namespace animstep::fbx
