// Where a picture looks from, and how much it shows.
#pragma once

#include <animstep/render/canvas.hpp>
#include <animstep/render/figure.hpp>

namespace animstep {

enum class View : std::uint8_t { front, back, side, top, three_quarter, camera };

[[nodiscard]] View parse_view(std::string_view name);
[[nodiscard]] std::string_view to_string(View view);

/// What a frame shows: a rectangle on the view's plane, in world units.
struct Framing {
    View view = View::front;
    Point centre{0};
    Point size{1};
    bool follows = false;  ///< the centre is counted from where the root is on the ground
};

/// "side,0,0.9,2.4,2" or the same with ",follow": the form that pins a framing.
[[nodiscard]] std::string to_string(const Framing& framing);
[[nodiscard]] Framing parse_framing(std::string_view text);

/// Takes the world to a frame's pixels.
class Lens {
public:
    /// `followed` counts only if the framing follows.
    Lens(const Framing& framing, const Shot& shot, EntityId followed, const Rect& area);

    /// Right, up and towards the viewer, in world units from the view's origin.
    [[nodiscard]] glm::dvec3 to_view(const glm::dvec3& world) const;

    /// x and y in pixels, and a depth that grows towards the viewer and is linear across the picture. Nothing for a
    /// point behind a perspective camera.
    [[nodiscard]] std::optional<glm::dvec3> project(const glm::dvec3& world) const;

    /// The point on the ground in the middle of the frame, or below the middle if the ground is seen edge on.
    [[nodiscard]] glm::dvec3 ground_point(Up up, bool edge_on) const;

    [[nodiscard]] bool is_perspective() const { return perspective_; }

    /// World units across the frame.
    [[nodiscard]] double span() const { return span_; }

private:
    std::array<glm::dvec3, 3> axes_{};
    glm::dvec3 origin_{0};
    Point centre_{0};
    Point middle_{0};   // of the area
    double scale_ = 1;  // pixels for a unit; for a perspective camera, at a distance of one
    double span_ = 1;
    bool perspective_ = false;
};

/// The entity that stands for a clip's place: the first that has a moving position, else the first of all.
[[nodiscard]] EntityId root_of(const Sequence& scene);

struct FramingRequest {
    std::optional<View> view;    ///< default: the sequence's camera, else front if it is flat, else three-quarter
    std::optional<bool> follow;  ///< default: if a rig travels much further than it is wide
    Parts parts = Parts::mesh;
};

/// One framing that holds all the shots, or the sequence's own `view` if it states one.
[[nodiscard]] Framing fit_framing(std::span<const Shot> shots, const FramingRequest& request);

}  // namespace animstep
