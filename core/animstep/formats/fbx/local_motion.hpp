// A model's own transform through a take: T · Roff · Rp · Rpre · R · Rpost⁻¹ · Rp⁻¹ · Soff · Sp · S · Sp⁻¹.
#pragma once

#include <animstep/formats/fbx/animated.hpp>

namespace animstep::fbx {

/// The pivots and offsets only ever add up to a position, so the whole is a position, a rotation and a scale.
class LocalMotion {
public:
    LocalMotion(const Take& take, const Object& model);

    [[nodiscard]] glm::dvec3 position(Time time) const;
    [[nodiscard]] glm::dquat rotation(Time time) const;
    [[nodiscard]] glm::dvec3 scale(Time time) const { return scaling_.scale_at(time); }

    /// Those that move one of the three parts.
    [[nodiscard]] std::vector<const KeyCurve*> curves(TrackKind part) const;

private:
    Animated translation_;
    Animated rotation_;
    Animated scaling_;
    Animated pre_rotation_;
    Animated post_rotation_;
    Animated rotation_offset_;
    Animated rotation_pivot_;
    Animated scaling_offset_;
    Animated scaling_pivot_;
    bool oriented_;  // whether the order and the pre- and post-rotation count
    bool has_frames_;
    bool pivots_;
    RotationOrder order_;
    glm::dquat pre_;  // while they stand still
    glm::dquat post_;
};

}  // namespace animstep::fbx
