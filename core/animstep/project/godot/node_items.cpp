// What clips depend on besides their keys and their nodes' places: a sheet's grid, a skeleton's flags, a skin's
// weights.
#include <fmt/format.h>

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/project/godot/fields.hpp>
#include <animstep/project/godot/scene.hpp>

namespace animstep::godot {
namespace {

/// They pose bones after the clips have.
constexpr std::string_view modifier_types =
    "*Modifier3D, SkeletonIK*, SpringBone*, *IK3D, *Constraint3D, BoneTwistDisperser3D";

class NodeItems {
public:
    NodeItems(Scene& scene, Setup& setup)
        : scene_(&scene), tree_(&scene.tree), setup_(&setup), namer_(scene.assets.namer(setup.references)) {
        for (const auto& [path, properties] : scene.keyed) {
            if (tree_->at(path).type == "Bone2D") moves_2d_bones_ = true;
            if (tree_->at(path).type.starts_with("PathFollow")) followed_.insert(parent_of(path));
        }
    }

    void run() {
        std::set<std::string> paths;
        for (const auto& [path, section] : scene_->file().nodes) {
            // Looking at an instance opens its scene.
            if (!section->attributes.contains("instance") || scene_->keyed.contains(path)) paths.insert(path);
            add_attachment(path, *section);
            add_script_resources(path, *section);
        }
        for (const auto& keyed : scene_->keyed) {
            if (scene_->has_own_animations) paths.insert(keyed.first);
        }
        for (const std::string& path : paths) add_node(path);
        for (const Section& section : scene_->file().sections) {
            if (section.tag.ends_with("resource") && section.tag != "ext_resource" && section.tag != "gd_resource" &&
                section.type() == "AnimatedTexture")
                add_animated_texture(section);
        }
    }

private:
    struct Part {
        const char* kind = nullptr;
        Settings fields;
        bool is_plain = false;  // as any node of its type is
    };

    void add_node(const std::string& path) {
        const SceneNode& node = tree_->at(path);
        Part part = part_of(path, node);
        if (part.kind == nullptr) return;
        const bool is_played_here = scene_->has_own_animations && scene_->keyed.contains(path);
        if (node.inherited && !is_played_here) {
            // A variant with another skin plays the same.
            Part before = part_of(path, as_inherited(node));
            for (Part* each : {&before, &part}) each->fields.erase("texture");
            return add_override(path, before.fields, part.fields, *setup_);
        }
        if (!part.is_plain || is_played_here) setup_->items.push_back({part.kind, shown_path(path), part.fields});
    }

    void add_field(const std::string& path, const SceneNode& node, const char* property, const char* field,
                   const char* usual, Settings& fields) const {
        if (scene_->keys(path, property)) return;  // then it is saved as the editor last showed it
        const auto found = node.properties.find(property);
        fields[field] =
            found == node.properties.end() ? usual : field_text(found->second.value(), *found->second.file, namer_);
    }

    Part part_of(const std::string& path, const SceneNode& node) {
        Part part;
        const auto add = [&](const char* property, const char* field, const char* usual) {
            add_field(path, node, property, field, usual, part.fields);
        };
        if (node.type.starts_with("Sprite") && (scene_->keys(path, "frame") || scene_->keys(path, "frame_coords"))) {
            part.kind = "sheet of";
            add("hframes", "Hframes", "1");
            add("vframes", "Vframes", "1");
            add("texture", "texture", "none");
            if (value_of(node.properties, "region_enabled").number != 0) add("region_rect", "region", "0 0 0 0");
        } else if (node.type == "Skeleton3D" || node.type == "Skeleton" ||
                   (node.type.empty() && (node.name.ends_with("Skeleton3D") || node.name.ends_with("Skeleton")))) {
            part.kind = "skeleton";
            add("motion_scale", "motion scale", "1");
            add("show_rest_only", "Show Rest Only setting", "off");
            add_disabled_bones(node, part.fields);
            part.is_plain = part.fields == Settings{{"motion scale", "1"}, {"Show Rest Only setting", "off"}};
        } else if (node.type == "Bone2D" && moves_2d_bones_) {
            part.kind = "bone";
            add("rest", "rest", "0 0 0 0 0 0");
        } else if (node.type == "Polygon2D" && moves_2d_bones_) {
            part.kind = "skin";
            add_weights(path, node, part.fields);
            part.is_plain = part.fields.empty();
        } else if (followed_.contains(path)) {
            part.kind = "path";
            add("curve", "curve", "none");
        } else if (node.type == "Skeleton2D" || is_among(modifier_types, node.type)) {
            part.kind = "modifier";
            add_other_properties(node.properties, "transform, position, rotation*, scale, visible, z_*, *modulate",
                                 namer_, part.fields);
            std::erase_if(part.fields, [&](const auto& field) { return scene_->keys(path, field.first); });
            part.is_plain = node.type == "Skeleton2D" && !part.fields.contains("modification_stack");
        }
        return part;
    }

    /// A model's bones go by Godot's numbers, which ours may not be.
    static void add_disabled_bones(const SceneNode& node, Settings& fields) {
        for (const auto& [name, property] : node.properties) {
            if (!is_among("bones/*/enabled", name) || property.value().number != 0) continue;
            const std::string prefix = name.substr(0, name.rfind('/'));
            const std::string bone = node.model != nullptr ? "" : value_of(node.properties, prefix + "/name").name();
            fields["bone " + (bone.empty() ? prefix.substr(prefix.find('/') + 1) : bone)] = "disabled";
        }
    }

    void add_weights(const std::string& path, const SceneNode& node, Settings& fields) const {
        const std::string skeleton = value_of(node.properties, "skeleton").name();
        const Variant bones = value_of(node.properties, "bones");
        for (std::size_t i = 0; !skeleton.empty() && i + 1 < bones.items.size(); i += 2) {
            const Variant& weights = bones.items[i + 1];
            if (std::ranges::any_of(weights.items, [](const Variant& weight) { return weight.number != 0; }))
                fields["weighting to " + bones.items[i].name()] = field_text(weights, scene_->file());
        }
        if (!fields.empty()) fields["skeleton"] = shown_path(tree_->follow(path, skeleton));
    }

    /// What this scene hangs on the moving parts of a model, whose clips are in the model's own file.
    void add_attachment(const std::string& path, const Section& section) {
        if (path.empty() || (section.type().empty() && !section.attributes.contains("instance"))) return;
        const std::string parent = parent_of(path);
        const bool is_on_model = tree_->is_overridden(parent) && tree_->at(parent).is_inside_model &&
                                 !tree_->at(parent).model->model()->is_still();
        const bool holds_bone = section.type().starts_with("BoneAttachment");
        if (!(is_on_model || attached_.contains(parent) || holds_bone) || starts_afresh(tree_->at(path))) return;
        attached_.insert(path);
        const SceneNode& node = tree_->at(path);
        SetupItem item{.kind = "attachment", .name = path, .presence = Presence::incidental};
        if (holds_bone) {
            item.fields["bone"] = value_of(node.properties, "bone_name").name();
        } else if (!scene_->keyed.contains(path)) {
            const auto numbers = [](std::span<const double> lanes) {
                std::vector<std::string> words;
                for (const double lane : lanes) words.push_back(trimmed_decimals(lane, 3));
                return join(words, " ");
            };
            const Placement placement = placement_of(node);
            const glm::dvec3 degrees = to_euler(placement.rotation(), placement.order);
            item.fields["position"] =
                numbers(std::array{placement.position.x, placement.position.y, placement.position.z});
            item.fields["rotation"] = fmt::format("{:.1f} {:.1f} {:.1f}", degrees.x, degrees.y, degrees.z);
            item.fields["scale"] = numbers(std::array{placement.scale.x, placement.scale.y, placement.scale.z});
        }
        setup_->items.push_back(std::move(item));
    }

    /// A script's variable that is given animations from another file.
    void add_script_resources(const std::string& path, const Section& section) {
        for (const auto& [name, property] : section.properties) {
            if (!contains(property.text, "ExtResource") || property.text.size() > 200 ||
                is_among("libraries*, anims/*", name) || !property.value().is_call("ExtResource"))
                continue;
            const Section& declared = declaration(property.value(), *property.file);
            if (!is_among("SpriteFrames, AnimationLibrary, Animation", declared.type()) ||
                tree_->at(path).type.starts_with("AnimatedSprite"))
                continue;
            setup_->items.push_back({.kind = "variable",
                                     .name = shown_path(path) + ":" + name,
                                     .fields = {{"value", namer_(declared).value_or("")}},
                                     .presence = section.type().empty() ? Presence::scenery : Presence::placed,
                                     .object = shown_path(path)});
        }
    }

    void add_animated_texture(const Section& texture) {
        SetupItem item{.kind = "AnimatedTexture"};
        add_other_properties(texture.properties, "current_frame, flags", namer_, item.fields);
        setup_->items.push_back(std::move(item));
    }

    Scene* scene_;
    SceneTree* tree_;
    Setup* setup_;
    ResourceNamer namer_;
    bool moves_2d_bones_ = false;
    std::set<std::string> followed_;
    std::set<std::string> attached_;
};

}  // namespace

void add_node_items(Scene& scene, Setup& setup) { NodeItems(scene, setup).run(); }

}  // namespace animstep::godot
