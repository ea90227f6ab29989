// The pose that a frame draws, under each way of blending.
#pragma once

#include <animstep/timestep/simulate/step_pair.hpp>
#include <animstep/timestep/step_blend.hpp>

namespace animstep {

enum class BlendMode : std::uint8_t {
    guarded,   ///< blends, but draws jumps as they are
    plain,     ///< always blends, so teleports streak
    unseeded,  ///< plain, and a new entity's poses start at the origin
    none,      ///< draws the last step
};

/// Whether following cameras are solved after blending, as they should be, or before it.
enum class CameraPhase : std::uint8_t { late, early };

[[nodiscard]] BlendMode parse_blend_mode(std::string_view name);
[[nodiscard]] CameraPhase parse_camera_phase(std::string_view name);
[[nodiscard]] std::string_view to_string(BlendMode mode);

struct DrawnPose {
    Pose pose;
    std::vector<Affine> world;
    std::vector<bool> blended;     ///< by entity: drawn between its steps
    std::vector<Vec3> camera_lag;  ///< by entity: how far a following camera is from where its target puts it
};

/// Blends bodies and values, then solves cameras, then composes world transforms.
[[nodiscard]] DrawnPose draw_between(const Sequence& scene, const StepPair& steps, const StepBlend& blend,
                                     BlendMode mode, CameraPhase phase);

}  // namespace animstep
