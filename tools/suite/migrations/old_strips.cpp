#include "suite/migrations/old_strips.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/render/texels.hpp>
#include <animstep/sequence/geometry.hpp>
#include <cstring>

namespace animstep {
namespace {

/// A glTF's triangle had the texel at its centre, unless its UVs were transformed. No other texture was read.
LinearColor old_triangle_color(const SurfaceLook& look, const Material& material,
                               const std::array<std::uint32_t, 3>& rows, bool is_gltf) {
    const bool was_unread =
        material.texture && (!is_gltf || (!material.tracks.offset.empty() && material.color == LinearColor(1)));
    if (was_unread || contains(material.tracks.color, "SpecularGlossiness")) return Material{}.color;
    const Image* image = material.texture ? material.texture->texels().image.get() : nullptr;
    if (image == nullptr || look.uvs.empty() || !material.tracks.offset.empty()) return material.color;

    Point centre(0);
    for (const std::uint32_t row : rows) centre += Point(look.uvs[row]) / 3.0;
    centre = (centre - glm::floor(centre)) * Point(image->width(), image->height());
    const glm::vec4 texel = TexelWindow{image, {0, 0, image->width(), image->height()}}.at(centre.x, centre.y, true);
    const Color tint = to_display(material.color);
    return to_linear({tint.r * texel.x, tint.g * texel.y, tint.b * texel.z});
}

}  // namespace

Sequence as_old_strips_drew(const Asset& asset, Sequence clip) {
    clip.scenery = nullptr;
    if (!clip.geometry) return clip;
    const auto geometry = std::make_shared<Geometry>(*clip.geometry);
    for (std::vector<Surface>& mesh : geometry->meshes) {
        for (Surface& surface : mesh) {
            if (!surface.look) continue;
            const SurfaceLook& look = *surface.look;
            auto flat = std::make_shared<SurfaceLook>(SurfaceLook{.materials = {{.color = LinearColor(1)}}});
            for (Triangle& triangle : surface.triangles) {
                const std::size_t index = flat->colors.size();
                flat->rows.emplace_back().fill(static_cast<std::uint32_t>(index));
                flat->colors.push_back(old_triangle_color(look, look.materials[std::exchange(triangle.material, 0)],
                                                          look.rows.empty() ? triangle.corners : look.rows[index],
                                                          asset.gltf != nullptr));
            }
            surface.look = std::move(flat);
        }
    }
    clip.geometry = geometry;
    return clip;
}

void take_old_words(const Image& golden, std::span<const PanelPlace> places, DrawnSheet& sheet) {
    const auto is_same_place = [&](const PanelPlace& old, const PanelPlace& now) {
        return old.area.x == now.area.x && old.area.y == now.area.y && old.area.width == now.area.width &&
               old.area.x + old.area.width <= golden.width();
    };
    if (golden.channels() != 3 || golden.height() != sheet.image.height() ||
        !std::ranges::equal(places, sheet.places, is_same_place))
        return;
    Image mixed(golden.width(), golden.height());
    std::memcpy(mixed.pixel(0, 0), golden.pixel(0, 0), golden.bytes().size());
    for (const auto& [area, time] : sheet.places) {
        for (int y = area.y; y < area.y + sheet.picture_height; ++y)
            std::memcpy(mixed.pixel(area.x, y), sheet.image.pixel(area.x, y), 3 * static_cast<std::size_t>(area.width));
    }
    sheet.image = std::move(mixed);
}

}  // namespace animstep
