// Plays a sequence as a frame loop steps, and draws each frame.
#pragma once

#include <animstep/sequence/scene.hpp>
#include <animstep/timestep/simulate/drawn_pose.hpp>
#include <animstep/timestep/simulate/frame_loop.hpp>

namespace animstep {

struct DrawOptions {
    BlendMode blend = BlendMode::guarded;
    CameraPhase camera_phase = CameraPhase::late;
    std::optional<Vec2> view;  ///< overrides the sequence's
};

/// What one frame drew.
struct Picture {
    std::size_t scene = 0;  ///< an index into scenes_of
    DrawnPose drawn;
    int fade = 0;
    Time played;                      ///< the moment of the scene that it shows
    bool settled = false;             ///< playing, and past the scene's second step
    const StepPair* steps = nullptr;  ///< what it was drawn from
    Time step_length;
    std::vector<std::string> fired;
};

/// Plays a sequence's scenes, fades included, as a frame loop steps. The sequence outlives it.
class Stage {
public:
    Stage(const Sequence& sequence, const DrawOptions& options);
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;

    /// Runs the steps of the loop's current frame, and draws it. Good until the next call.
    const Picture& play(const FrameLoop& loop);

private:
    class Clip;
    class Easel;

    const Sequence* sequence_;
    DrawOptions options_;
    std::unique_ptr<Scene> scenes_;
    std::int64_t steps_ = 0;
    Picture picture_;
};

/// Throws Error if a run has by this frame taken more steps than a stage will play.
void require_playable(const Frame& frame);

}  // namespace animstep
