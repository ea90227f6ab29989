// Sprite2D, AnimatedSprite2D and Polygon2D, their like in Godot 3 and in three dimensions, and their textures.
#include <animstep/base/trig.hpp>
#include <animstep/formats/godot/catalogue.hpp>
#include <animstep/formats/godot/placement.hpp>
#include <animstep/formats/godot/props.hpp>
#include <animstep/formats/png/texture.hpp>
#include <animstep/sequence/triangulate.hpp>
#include <numeric>

namespace animstep::godot {

Dial NodeDials::operator()(const std::string& name, const glm::vec4& usual) const {
    Dial dial{usual, track(name)};
    const Variant value = value_of(properties, name);
    if (value.is_number() || value.type == Variant::Type::boolean) dial.saved.x = static_cast<float>(value.number);
    for (std::size_t i = 0; value.type == Variant::Type::call && i < std::min<std::size_t>(value.items.size(), 4); ++i)
        dial.saved[static_cast<int>(i)] = static_cast<float>(value.items[i].number);
    for (int i = 0; i < 4; ++i) {
        if (!(std::abs(dial.saved[i]) < limits::magnitude)) dial.saved[i] = usual[i];
    }
    return dial;
}

std::vector<Vec3> points_in_array(const Variant& array, std::size_t lanes) {
    std::vector<Vec3> points(array.items.size() / lanes, Vec3(0));
    for (std::size_t i = 0; i < points.size() * lanes; ++i) {
        const double number = array.items[i].number;
        points[i / lanes][static_cast<int>(i % lanes)] =
            std::abs(number) < limits::magnitude ? static_cast<float>(number) : 0;
    }
    return points;
}

Sprite SpriteCutter::sprite(const Variant& value, const ResourceFile& file, std::size_t depth) {
    if (!is_resource(value) || depth > limits::source_depth) return {};
    const Section& declared = declaration(value, file);
    if (declared.tag != "ext_resource") return sprite_of_resource(declared, depth);
    const std::string written = declared.attribute("path");
    const std::string name = written.substr(written.rfind('/') + 1);
    try {
        if (is_resource_extension(extension_of(name))) {
            const Section* inner = resources_->resource(value, file);
            return inner != nullptr ? sprite_of_resource(*inner, depth) : Sprite{missing_texture(name)};
        }
        const auto [sheet, is_new] = sheets_.try_emplace(resources_->path_of(declared));
        if (is_new) sheet->second = open_texture(resources_->options().source, sheet->first);
        return {sheet->second};
    } catch (const Error& error) {
        return {missing_texture(name, "can't be read: " + error.message())};
    }
}

Sprite SpriteCutter::sprite(const Properties& properties, std::string_view name) {
    const auto found = properties.find(name);
    return found == properties.end() ? Sprite{} : sprite(found->second.value(), *found->second.file);
}

Sprite SpriteCutter::sprite_of_resource(const Section& texture, std::size_t depth) {
    const NodeDials dials{texture.properties};
    for (const char* name : {"atlas", "diffuse_texture", "frame_0/texture"}) {
        if (!texture.properties.contains(name)) continue;
        Sprite cut = sprite(value_of(texture.properties, name), *texture.file, depth + 1);
        if (texture.type() != "AtlasTexture") return cut;
        cut.region = dials("region").saved + glm::vec4(cut.region.x, cut.region.y, 0, 0);
        cut.margin = dials("margin").saved;
        return cut;
    }
    const glm::vec4 size = dials("size", {dials("width").saved.x, dials("height").saved.x, 0, 0}).saved;
    return {.sheet = missing_texture(texture.type(), "is made by Godot as the game runs"),
            .region = {0, 0, size.x, size.y},
            .is_effect = is_among("Gradient*, Noise*", texture.type())};
}

std::shared_ptr<const Flipbooks> SpriteCutter::flipbooks(const Section& frames) {
    if (flipbooks_.contains(&frames)) return flipbooks_.at(&frames);
    const auto books = std::make_shared<Flipbooks>();
    for (const Variant& animation : value_of(frames.properties, "animations").items) {
        const Variant* name = animation.find("name");
        const Variant* pages = animation.find("frames");
        if (name == nullptr || pages == nullptr) continue;
        std::vector<Sprite>& book = (*books)[spell(*name, *frames.file)];
        for (const Variant& page : pages->items) {
            const Variant* texture = page.find("texture");
            book.push_back(sprite(texture != nullptr ? *texture : page, *frames.file));
        }
    }
    return flipbooks_[&frames] = books;
}

SpriteView sprite_view_of(const SceneNode& node, const std::string& path, SceneTree& tree, SpriteCutter& cutter) {
    const NodeDials dials{node.properties, path};
    const bool is_solid = node.type.ends_with("3D");
    SpriteView view{.sprite = cutter.sprite(node.properties, "texture"),
                    .track = dials.track("texture"),
                    .crops = dials("region_enabled"),
                    .crop = dials("region_rect"),
                    .columns = dials("hframes", glm::vec4(1)),
                    .rows = dials("vframes", glm::vec4(1)),
                    .frame = dials("frame"),
                    .cell_track = dials.track("frame_coords"),
                    .is_centred = dials("centered", glm::vec4(1)),
                    .offset = dials("offset"),
                    .scale = is_solid ? dials("pixel_size", glm::vec4(0.01F)).saved.x : 1,
                    .y_is_up = is_solid,
                    .flips_x = dials("flip_h"),
                    .flips_y = dials("flip_v"),
                    .flips_in_place = true};
    const Property* listed = frames_property(node);
    if (const Section* frames =
            listed != nullptr ? tree.resources().resource(listed->value(), *listed->file) : nullptr) {
        const std::string name = value_of(node.properties, "animation").name();
        view.flipbooks = cutter.flipbooks(*frames);
        view.flipbook = spell({.type = Variant::Type::string, .text = name.empty() ? "default" : name}, *frames->file);
        view.flipbook_track = dials.track("animation");
    }
    return view;
}

PolygonView polygon_view_of(const SceneNode& node, const std::string& path, SpriteCutter& cutter) {
    const NodeDials dials{node.properties, path};
    PolygonView view{.sprite = cutter.sprite(node.properties, "texture"),
                     .offset = dials("offset"),
                     .uv_offset = dials("texture_offset"),
                     .uv_scale = dials("texture_scale", glm::vec4(1)).saved,
                     .repeats = dials("texture_repeat").saved.x >= 2};
    for (const Vec3& point : points_in_array(value_of(node.properties, "polygon"), 2)) view.points.emplace_back(point);

    const std::vector<Vec3> uvs = points_in_array(value_of(node.properties, "uv"), 2);
    const double degrees = node.properties.contains("texture_rotation_degrees")
                               ? dials("texture_rotation_degrees").saved.x
                               : dials("texture_rotation").saved.x * 180 / portable::pi;
    const auto [sin, cos] = portable::sincos_degrees(degrees);
    for (std::size_t i = 0; i < view.points.size(); ++i) {
        const Vec2 uv = uvs.size() == view.points.size() ? Vec2(uvs[i]) : view.points[i] + Vec2(view.offset.saved);
        view.uvs.push_back(Vec2(uv.x * cos - uv.y * sin, uv.x * sin + uv.y * cos) * view.uv_scale);
    }

    const Variant polygons = value_of(node.properties, "polygons");
    const auto count = static_cast<double>(view.points.size());
    for (const Variant& polygon : polygons.items) {
        std::vector<std::uint32_t> ring;
        for (const Variant& index : polygon.items) {
            if (index.number >= 0 && index.number < count) ring.push_back(static_cast<std::uint32_t>(index.number));
        }
        triangulate(view.points, std::move(ring), view.triangles);
    }
    if (polygons.items.empty()) {
        const double inner = std::clamp<double>(dials("internal_vertex_count").saved.x, 0, count);
        std::vector<std::uint32_t> ring(static_cast<std::size_t>(count - inner));
        std::iota(ring.begin(), ring.end(), 0);
        triangulate(view.points, std::move(ring), view.triangles);
    }
    return view;
}

}  // namespace animstep::godot
