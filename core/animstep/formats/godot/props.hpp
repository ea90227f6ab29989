// What one node draws, and the shape that it collides with.
#pragma once

#include <animstep/formats/godot/scene_tree.hpp>
#include <animstep/sequence/scenery.hpp>

namespace animstep::godot {

/// Opens each sheet and SpriteFrames once.
class SpriteCutter {
public:
    explicit SpriteCutter(ResourceFiles& resources) : resources_(&resources) {}

    /// Of a value that names a texture. Any other gives no picture.
    [[nodiscard]] Sprite sprite(const Variant& value, const ResourceFile& file, std::size_t depth = 0);
    [[nodiscard]] Sprite sprite(const Properties& properties, std::string_view name);
    [[nodiscard]] std::shared_ptr<const Flipbooks> flipbooks(const Section& frames);

private:
    [[nodiscard]] Sprite sprite_of_resource(const Section& texture, std::size_t depth);

    ResourceFiles* resources_;
    std::map<Path, std::shared_ptr<const Texture>> sheets_;
    std::map<const Section*, std::shared_ptr<const Flipbooks>> flipbooks_;
};

[[nodiscard]] inline std::string track_name_of(const std::string& path, const std::string& property) {
    return path.empty() ? property : path + ":" + property;
}

/// Reads a node's properties, each with the name that a track for it would have.
struct NodeDials {
    const Properties& properties;
    std::string path;

    [[nodiscard]] std::string track(const std::string& name) const { return track_name_of(path, name); }
    [[nodiscard]] Dial operator()(const std::string& name, const glm::vec4& usual = glm::vec4(0)) const;
};

[[nodiscard]] SpriteView sprite_view_of(const SceneNode& node, const std::string& path, SceneTree& tree,
                                        SpriteCutter& cutter);

/// Without its bones.
[[nodiscard]] PolygonView polygon_view_of(const SceneNode& node, const std::string& path, SpriteCutter& cutter);

[[nodiscard]] Collider collider_of(const SceneNode& node, const std::string& path, SceneTree& tree);

/// Of a value that names a shape, or lists a polygon's corners, on the node at `path`.
[[nodiscard]] ColliderShape collider_shape_of(const Variant& value, const ResourceFile& file, const std::string& path,
                                              ResourceFiles& resources);

/// Of a packed array of vectors with that many lanes.
[[nodiscard]] std::vector<Vec3> points_in_array(const Variant& array, std::size_t lanes);

}  // namespace animstep::godot
