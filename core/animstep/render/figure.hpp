// What there is to draw of a pose, in world space.
#pragma once

#include <animstep/render/image.hpp>
#include <animstep/sequence/look.hpp>
#include <animstep/sequence/pose.hpp>

namespace animstep {

struct Surface;

/// A scene in one pose.
struct Shot {
    const Sequence* scene = nullptr;
    Pose pose;
    std::vector<Affine> world;
    int fade = 0;
    Time time;  ///< the scene's own, for the sprites that its tracks name
};

[[nodiscard]] Shot make_shot(const Sequence& scene, const Pose& pose, Time time, int fade = 0);

/// What to draw of a rig that has both a mesh, or sprites, and a skeleton.
enum class Parts : std::uint8_t { mesh, skeleton, both };

/// What there is to draw of a shot, in world space.
struct Figure {
    /// One surface of a mesh.
    struct Piece {
        const Surface* surface = nullptr;
        std::uint32_t first = 0;          ///< in `vertices`
        std::vector<Material> materials;  ///< as the pose's values leave them
    };

    /// Drawn as the outline around its points, so a flat shape and a solid one look alike from the front.
    struct Blob {
        std::vector<Vec3> points;
        Vec3 centre{0};
        Color color;
    };
    struct Bone {
        Vec3 from{0};
        Vec3 to{0};  ///< the same as `from` for a joint with no parent
        Color color;
        bool ends_in_joint = true;
    };

    /// A sprite or a polygon.
    struct Decal {
        std::size_t prop = 0;
        std::string name;              ///< of its picture, with its number if it is one of several
        const Image* sheet = nullptr;  ///< null for a plain colour
        Rect window;                   ///< the part of the sheet that it may show
        bool is_missing = false;       ///< so a box with its name stands for it
        bool repeats = false;
        std::vector<Vec3> points;  ///< a sprite's go clockwise from its top left corner
        std::vector<Vec2> uvs;     ///< in texels, from the window's corner
        std::span<const std::array<std::uint32_t, 3>> triangles;
        Color color;
        bool is_driven = false;
    };

    /// A collision shape.
    struct Hitbox {
        std::size_t prop = 0;
        std::vector<Vec3> points;
        enum class Joining : std::uint8_t { open, closed, hull } joining = Joining::closed;
        bool is_live = true;
        bool is_switched = false;  ///< the clip turns it on and off or reshapes it, and doesn't only carry it
    };

    std::vector<Decal> decals;  ///< from the back
    std::vector<Hitbox> hitboxes;
    std::vector<Vec3> vertices;
    std::vector<Piece> pieces;
    std::vector<Blob> blobs;
    std::vector<Bone> bones;
};

/// The points whose outline is the shape, within a unit cube.
[[nodiscard]] std::vector<Vec3> shape_points(Shape shape);

/// Skins and morphs the meshes. Hidden entities and cameras are left out.
[[nodiscard]] Figure figure_of(const Shot& shot, Parts parts);

/// Adds the sprites, polygons and collision shapes of a scene that went through `with_props`.
void add_props(const Shot& shot, const std::vector<bool>& shown, Figure& figure);

/// Whether the scene has any sprite or polygon to draw; and whether it has those or any texture.
[[nodiscard]] bool has_decals(const Sequence& scene);
[[nodiscard]] bool has_pictures(const Sequence& scene);

/// What keeps each texture that the scene may show from being drawn, for the first few.
[[nodiscard]] std::vector<std::string> texture_problems(const Sequence& scene);

/// The entities that follow another or that a camera track looks through.
[[nodiscard]] std::vector<bool> cameras_in(const Sequence& scene);

}  // namespace animstep
