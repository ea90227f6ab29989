// How a mesh looks: its materials, textures, UVs, normals and vertex colours. No verdict depends on any of it.
#pragma once

#include <animstep/base/color.hpp>
#include <animstep/base/transform.hpp>
#include <array>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace animstep {

class Image;

/// A texture's pixels, or why there are none.
struct Texels {
    std::shared_ptr<const Image> image;
    std::string problem;  ///< reads well after the texture's name: "is missing"
};

/// A picture in a file. Nothing is read or decoded until it is asked for. `open_texture` makes one.
struct Texture {
    std::string name;
    std::function<std::string()> bytes;  ///< as the file has them; throws Error
    std::function<const Texels&()> texels;
};

/// Red, green and blue in linear light, and opacity.
using LinearColor = glm::vec4;

/// Between linear light and sRGB, closely enough for pictures.
[[nodiscard]] Color to_display(const LinearColor& color);
[[nodiscard]] LinearColor to_linear(const Color& color);

/// What lies beyond a texture's edge.
enum class Wrap : std::uint8_t { repeat, clamp, mirror };

/// What opacity does: nothing, cut holes where it is below the cutoff, or show what is behind.
enum class Alpha : std::uint8_t { opaque, mask, blend };

/// Scales UVs, then turns them, then shifts them, as KHR_texture_transform does.
struct UvTransform {
    Vec2 offset{0};
    float radians = 0;
    Vec2 scale{1};
};

struct Material {
    std::string name;
    LinearColor color{0.57F, 0.6F, 0.67F, 1};  ///< times the texture, times the vertex colours
    std::shared_ptr<const Texture> texture;
    UvTransform uv;
    std::array<Wrap, 2> wrap{};  ///< across and down
    bool is_sharp = false;       ///< its texels are squares when they are magnified
    bool is_lit = true;
    Alpha alpha = Alpha::opaque;
    float cutoff = 0.5F;

    /// The names of the value tracks that would replace those values.
    struct Tracks {
        std::string color;
        std::string offset;
        std::string radians;
        std::string scale;
    } tracks;

    // A bake keeps these, and pictures don't show them. The textures lie as `texture` does.
    Vec3 emission{0};
    std::shared_ptr<const Texture> emission_texture;
    std::shared_ptr<const Texture> normal_texture;
    float roughness = 1;
};

/// `normals`, `uvs` and `colors` are each empty, or have all the rows.
struct SurfaceLook {
    /// For each triangle, the rows of its corners. Empty if there is a row for each vertex.
    std::vector<std::array<std::uint32_t, 3>> rows;
    std::vector<Vec3> normals;
    std::vector<Vec2> uvs;  ///< from the texture's top left corner
    std::vector<LinearColor> colors;
    std::vector<Material> materials;  ///< one for each that the triangles name
};

}  // namespace animstep
