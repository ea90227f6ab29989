// What there is to draw of a pose, in world space.
#pragma once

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
};

[[nodiscard]] Shot make_shot(const Sequence& scene, const Pose& pose, int fade = 0);

/// What to draw of a rig that has both a mesh and a skeleton.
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

    std::vector<Vec3> vertices;
    std::vector<Piece> pieces;
    std::vector<Blob> blobs;
    std::vector<Bone> bones;
};

/// The points whose outline is the shape, within a unit cube.
[[nodiscard]] std::vector<Vec3> shape_points(Shape shape);

/// Skins and morphs the meshes. Hidden entities and cameras are left out.
[[nodiscard]] Figure figure_of(const Shot& shot, Parts parts);

/// The entities that follow another or that a camera track looks through.
[[nodiscard]] std::vector<bool> cameras_in(const Sequence& scene);

}  // namespace animstep
