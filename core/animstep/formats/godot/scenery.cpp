#include <animstep/formats/godot/blending.hpp>
#include <animstep/formats/godot/scenery.hpp>
#include <animstep/formats/godot/track_keys.hpp>
#include <animstep/sequence/deform.hpp>

namespace animstep::godot {
namespace {

/// With Godot's own shear, which a Transform would lose.
Affine flat_matrix_of(const Variant& value) {
    const std::vector<Vec3> columns = points_in_array(value, 2);
    if (columns.size() != 3 || columns[0].x * columns[1].y == columns[0].y * columns[1].x) return Affine(1);
    return {columns[0], columns[1], Vec3(0, 0, 1), columns[2]};
}

}  // namespace

void SceneryReader::attempt(const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        if (!std::exchange(has_warned_, true))
            warn(*warnings_, error.where(), "{}; pictures leave this out", error.message());
    }
}

/// In the order that Godot makes them, which is the order that it draws them in.
void SceneryReader::list_nodes(const ResourceFile& file, const std::string& under, std::size_t depth,
                               std::set<std::string>& seen, Children& children) {
    std::map<const Section*, const std::string*> path_of;
    for (const auto& [path, section] : file.nodes) path_of[section] = &path;
    for (const Section& section : file.sections) {
        if (!path_of.contains(&section)) continue;
        if (++listed_ > most_props)
            fail_at({tree_->resources().main().name}, "the scene has more nodes than the limit of {} that are drawn",
                    most_props);
        const std::string path = path_under(under, *path_of.at(&section));
        if (!path.empty() && seen.insert(path).second) children[parent_of(path)].push_back(path);
        const auto instance = section.attributes.find("instance");
        if (instance == section.attributes.end() || depth >= limits::source_depth) continue;
        attempt([&] {
            const Section& scene = declaration(instance->second, file);
            if (scene.tag != "ext_resource" || !is_resource_extension(extension_of(scene.attribute("path")))) return;
            if (const auto& inner = tree_->resources().open(scene).file)
                list_nodes(*inner, path, depth + 1, seen, children);
        });
    }
}

Prop SceneryReader::read_prop(const std::string& path) {
    const SceneNode& node = tree_->at(path);
    const NodeDials dials{node.properties, path};
    Prop prop{.name = node.name,
              .rest = placement_of(node).transform(),
              .starts_afresh = starts_afresh(node),
              .visible = dials("visible", glm::vec4(1)).saved.x != 0,
              .tint = dials("modulate", glm::vec4(1)),
              .own_tint = dials("self_modulate", glm::vec4(1)),
              .order = dials("z_index"),
              .adds_parents_order = dials("z_as_relative", glm::vec4(1)).saved.x != 0,
              .is_behind_parent = dials("show_behind_parent").saved.x != 0};
    if (node.type == "CanvasLayer") {
        prop.layer = dials("layer", glm::vec4(1)).saved.x;
        prop.is_group = true;
    }
    if (is_among("Sprite, Sprite?D, AnimatedSprite*", node.type))
        prop.sprite = sprite_view_of(node, path, *tree_, cutter_);
    if (is_among("CollisionShape*, CollisionPolygon2D", node.type))
        prop.colliders.push_back(collider_of(node, path, *tree_));
    if (node.type == "Polygon2D") {
        prop.polygon = polygon_view_of(node, path, cutter_);
        prop.color = dials("color", glm::vec4(1));
    }
    return prop;
}

void SceneryReader::read_bones(const std::string& path, PolygonView& view) {
    const Properties& properties = tree_->at(path).properties;
    const std::string written = value_of(properties, "skeleton").name();
    const std::string skeleton = tree_->follow(path, written);
    if (written.empty() || !by_path_.contains(skeleton)) return;
    view.skeleton = by_path_.at(skeleton);

    const Variant listed = value_of(properties, "bones");
    for (std::size_t i = 0; i + 1 < listed.items.size(); i += 2) {
        const std::string bone = tree_->follow(skeleton, listed.items[i].name());
        if (!by_path_.contains(bone) || !(skeleton.empty() || bone.starts_with(skeleton + "/"))) continue;
        std::vector<float> weights;
        for (const Vec3& weight : points_in_array(listed.items[i + 1], 1)) weights.push_back(weight.x);
        if (weights.size() != view.points.size() || std::ranges::count(weights, 0.0F) == std::ssize(weights)) continue;
        Affine rest(1);
        for (std::string each = bone; each != skeleton; each = parent_of(each))
            rest = product(flat_matrix_of(value_of(tree_->at(each).properties, "rest")), rest);
        view.bones.push_back({by_path_.at(bone), Affine(glm::inverse(glm::mat4(rest))), std::move(weights)});
    }
}

void SceneryReader::read_props() {
    props_ = std::make_shared<std::vector<Prop>>();
    std::set<std::string> seen;
    Children children;
    attempt([&] { list_nodes(tree_->resources().main(), "", 0, seen, children); });
    // A scene may hang nodes from those of a model, which it doesn't list.
    for (std::string path : std::set(seen)) {
        for (path = parent_of(path); !path.empty() && seen.insert(path).second; path = parent_of(path))
            children[parent_of(path)].push_back(path);
    }

    for (std::vector<std::string> waiting{""}; !waiting.empty();) {
        const std::string path = std::move(waiting.back());
        waiting.pop_back();
        Prop prop;
        attempt([&] { prop = read_prop(path); });
        if (!path.empty()) prop.parent = by_path_.at(parent_of(path));
        by_path_[path] = props_->size();
        props_->push_back(std::move(prop));
        waiting.insert(waiting.end(), children[path].rbegin(), children[path].rend());
    }
    for (const auto& each : by_path_) {
        if (std::optional<PolygonView>& view = (*props_)[each.second].polygon)
            attempt([&] { read_bones(each.first, *view); });
    }
}

Scenery SceneryReader::scenery_at(const std::string& path) {
    if (!props_) read_props();
    return {.props = props_, .top = by_path_.contains(path) ? by_path_.at(path) : 0};
}

void SceneryReader::add_to(const ListedAnimation& listed, std::span<const SavedTrack> tracks, const RigBuilder& rig,
                           Sequence& clip) {
    if (!tree_->resources().options().meshes || !listed.root) return;
    Scenery scenery = scenery_at(*listed.root);
    for (const auto& [path, entity] : rig.by_path()) {
        if (by_path_.contains(path)) scenery.prop_of[clip.entities.read()[entity].id] = by_path_.at(path);
    }

    for (const SavedTrack& saved : tracks) {
        if (!is_among("texture, shape, polygon", saved.property)) continue;
        const std::string path = tree_->follow(*listed.root, saved.node);
        const auto texts = std::ranges::find(clip.tracks, track_name_of(path, saved.property), &Track::name);
        for (const SavedKey& key : saved.keys) {
            const Time time = clip_time(key.seconds, clip);
            if (texts == clip.tracks.end() || texts->kind != TrackKind::text || time > clip.timing.duration) break;
            const std::string& text = texts->texts[key_at(*texts, time).value_or(0)];
            attempt([&] {
                if (saved.property == "texture") {
                    scenery.sprites[text] = cutter_.sprite(key.value, *saved.file);
                } else {
                    scenery.shapes[text] = collider_shape_of(key.value, *saved.file, path, tree_->resources());
                }
            });
        }
    }
    clip.scenery = std::make_shared<Scenery>(std::move(scenery));
}

void SceneryReader::add_to(const ListedFrames& listed, std::span<const Variant> frames, Sequence& clip) {
    if (!tree_->resources().options().meshes) return;
    const Track& numbers = clip.tracks[0];
    const Track& pictures = clip.tracks[1];
    Scenery scenery;
    if (listed.sprite) {
        scenery = scenery_at(parent_of(*listed.sprite));
    } else {
        const SpriteView alone{.track = pictures.name, .frame = {.track = numbers.name}};
        scenery.props = std::make_shared<std::vector<Prop>>(1, Prop{.name = "sprite", .sprite = alone});
    }
    for (std::size_t i = 0; i < frames.size(); ++i) {
        const Variant* texture = frames[i].find("texture");
        attempt([&] {
            scenery.sprites[pictures.texts[key_at(pictures, numbers.times[i]).value_or(0)]] =
                cutter_.sprite(texture != nullptr ? *texture : frames[i], *listed.frames->file);
        });
    }
    clip.scenery = std::make_shared<Scenery>(std::move(scenery));
}

}  // namespace animstep::godot
