// Streaks, drags and judder: what a viewer would see go wrong.
#pragma once

#include <animstep/timestep/simulate/stage.hpp>

namespace animstep {

enum class ArtifactKind : std::uint8_t { streak, origin_drag, long_turn, stall, camera_judder };

inline constexpr std::array<std::string_view, 5> artifact_names{"streak", "origin-drag", "long-turn", "stall",
                                                                "camera-judder"};

[[nodiscard]] constexpr std::string_view to_string(ArtifactKind kind) {
    return artifact_names[static_cast<std::size_t>(kind)];
}

/// Something wrong that a viewer would see in one frame.
struct Artifact {
    ArtifactKind kind = ArtifactKind::streak;
    std::string entity;  ///< or a value's name
    std::int64_t frame = 0;
    Time wall;
    double size = 0;  ///< in world units; degrees for a long turn
};

struct Artifacts {
    static constexpr std::size_t most_listed = 500;  ///< of each kind; the counts go on

    std::vector<Artifact> listed;
    std::array<std::size_t, artifact_names.size()> counts{};
};

/// Looks at what each frame drew. It judges the pictures, and doesn't know which settings made them.
class ArtifactFinder {
public:
    void look(const Sequence& scene, const Frame& frame, const Picture& picture);

    [[nodiscard]] const Artifacts& found() const { return found_; }

private:
    void add(ArtifactKind kind, const std::string& entity, const Frame& frame, double size);
    void look_at_bodies(const Sequence& scene, const Frame& frame, const Picture& picture);
    void look_at_points(const Frame& frame, const Picture& picture);
    void look_at_angles(const Frame& frame, const Picture& picture);
    void look_for_stall(const Sequence& scene, const Frame& frame, const Picture& picture);
    void look_at_cameras(const Sequence& scene, const Frame& frame, const Picture& picture);

    Artifacts found_;
    std::optional<std::size_t> last_scene_;  // set when the last frame was settled
    Time last_played_;
    EntityId last_camera_ = no_entity;
    std::vector<Vec3> last_lag_;
};

}  // namespace animstep
