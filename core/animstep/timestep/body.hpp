// A transform that is stepped, and drawn between its steps.
#pragma once

#include <animstep/timestep/step_blend.hpp>

namespace animstep {

/// An entity's stepped pose, and the one before it to draw from. What is drawn never feeds the next step.
class Body {
public:
    /// Both poses start at `pose`. There is no default, so that a new body is never dragged from the origin by
    /// accident.
    explicit Body(const Transform& pose, bool interpolate = true)
        : before_(pose), stepped_(pose), interpolate_(interpolate) {}

    /// Once for each step, whether or not the body moved.
    void step_to(const Transform& pose) {
        before_ = stepped_;
        stepped_ = pose;
    }

    /// A step that is never drawn as a slide.
    void teleport_to(const Transform& pose) { before_ = stepped_ = pose; }

    [[nodiscard]] const Transform& stepped() const { return stepped_; }

    [[nodiscard]] Transform drawn(const StepBlend& blend) const {
        if (!interpolate_) return stepped_;
        const Vec3& from = before_.scale;
        const Vec3& to = stepped_.scale;
        return {blend.between(before_.position, stepped_.position),
                blend.turn(before_.rotation, stepped_.rotation),
                {blend.between(from.x, to.x), blend.between(from.y, to.y), blend.between(from.z, to.z)}};
    }

private:
    Transform before_;
    Transform stepped_;
    bool interpolate_;
};

}  // namespace animstep
