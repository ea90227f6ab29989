#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/godot/catalogue.hpp>

namespace animstep::godot {
namespace {

/// Null for an empty slot, and for a model or a missing file, which the library then has.
const Section* resolve_in_library(const Variant& reference, const ResourceFile& file, std::string_view type,
                                  ResourceFiles& resources, Library& library) {
    if (reference.type == Variant::Type::null) return nullptr;
    if (const Section& declared = declaration(reference, file); declared.tag == "ext_resource") {
        const Opened& opened = resources.open(declared);
        if (!opened.file) library.missing.push_back(&opened);
        if (opened.model() != nullptr) library.model = &opened;
        if (!opened.problem.empty()) return nullptr;
    }
    const Section* section = resources.resource(reference, file);
    if (section == nullptr || section->type() != type) fail_at({file.name, reference.line}, "this is not an {}", type);
    return section;
}

void add_animation(const std::string& key, const Variant& reference, const ResourceFile& file, ResourceFiles& resources,
                   Library& library) {
    if (const Section* animation = resolve_in_library(reference, file, "Animation", resources, library))
        library.animations.emplace_back(key, animation);
}

void add_animations(const Section& resource, ResourceFiles& resources, Library& library) {
    const Variant data = value_of(resource.properties, "_data");
    for (std::size_t i = 0; i + 1 < data.items.size(); i += 2)
        add_animation(data.items[i].name(), data.items[i + 1], *resource.file, resources, library);
}

class Cataloguer {
public:
    explicit Cataloguer(SceneTree& tree) : tree_(&tree), file_(&tree.resources().main()) {}

    Catalogue run() {
        for (const std::string& path : tree_->own_paths()) {
            if (tree_->sets(path, "libraries, libraries/*, anims/*")) add_player(path);
        }
        add_sprites();
        if (file_->resource != nullptr) add_loose(*file_->resource, Path(file_->name).stem().string());
        // Those that only a script holds. Libraries go first, since they have the names.
        for (const char* type : {"AnimationLibrary", "Animation", "SpriteFrames"}) {
            for (const Section& each : file_->sections) {
                if (each.tag == "sub_resource" && each.type() == type) add_loose(each, each.attribute("id"));
            }
        }
        name_animations();
        return std::move(found_);
    }

private:
    void add(const Library& library, ListedAnimation owner) {
        owner.library = library.name;
        for (const auto& [key, animation] : library.animations) {
            owner.key = key;
            owner.animation = animation;
            seen_.insert(animation);
            found_.animations.push_back(owner);
            if (found_.animations.size() > limits::entities)
                fail("there are more clips than the limit of {}", limits::entities);
        }
        for (const Opened* file : library.missing) {
            if (missing_.insert(file).second) found_.missing.push_back(file);
        }
    }

    void add_player(const std::string& path) {
        for (const Library& library : libraries_of(tree_->at(path), tree_->resources()))
            add(library,
                {.root = root_of_player(path, *tree_), .player = path, .is_inherited = library.set_by != file_});
    }

    void add_sprites() {
        std::vector<std::pair<const Section*, std::string>> nodes;
        for (const auto& [path, section] : file_->nodes) {
            if (section->properties.contains("sprite_frames") || section->properties.contains("frames"))
                nodes.emplace_back(section, path);
        }
        std::ranges::stable_sort(nodes, {}, [](const auto& node) { return node.first->line; });
        for (const auto& [section, path] : nodes) {
            const Property* property = frames_property(tree_->at(path));
            if (property == nullptr) continue;
            const Section* frames = tree_->resources().resource(property->value(), *property->file);
            if (frames != nullptr && frames->type() == "SpriteFrames" && seen_.insert(frames).second)
                found_.sprite_frames.push_back({frames, path});
        }
    }

    void add_loose(const Section& resource, const std::string& otherwise) {
        if (!seen_.insert(&resource).second) return;
        Library library{value_of(resource.properties, "resource_name").name()};
        if (library.name.empty()) library.name = otherwise;
        if (resource.type() == "SpriteFrames") found_.sprite_frames.push_back({&resource});
        if (resource.type() == "Animation") add({.animations = {{library.name, &resource}}}, {});
        if (resource.type() != "AnimationLibrary") return;
        add_animations(resource, tree_->resources(), library);
        // Unless it is a player's, whose animations are all listed.
        if (!std::ranges::all_of(library.animations, [&](const auto& each) { return seen_.contains(each.second); }) ||
            &resource == file_->resource)
            add(library, {});
    }

    void name_animations() {
        for (int length = 0; length < 3; ++length) {
            const auto name_of = [&](const ListedAnimation& each) {
                std::string name = length == 0 || each.library.empty() ? each.key : each.library + "/" + each.key;
                if (length < 2 || !each.root) return name;
                return (each.player.empty() ? tree_->at("").name : each.player) + "/" + name;
            };
            std::map<std::string, int> uses;
            for (const ListedAnimation& each : found_.animations) ++uses[name_of(each)];
            for (ListedAnimation& each : found_.animations) {
                if (each.name.empty() && (length == 2 || uses[name_of(each)] == 1)) each.name = name_of(each);
            }
        }
    }

    SceneTree* tree_;
    const ResourceFile* file_;
    Catalogue found_;
    std::set<const Section*> seen_;
    std::set<const Opened*> missing_;
};

}  // namespace

std::vector<Library> libraries_of(const SceneNode& player, ResourceFiles& resources) {
    std::vector<Library> libraries;
    std::map<std::string, std::size_t> places;
    const auto named = [&](const std::string& name) -> Library& {
        if (places.emplace(name, libraries.size()).second) libraries.push_back({name});
        return libraries[places[name]];
    };
    const auto set = [&](const std::string& name, const Variant& reference, const ResourceFile& file) {
        Library& library = named(name) = {.name = name, .set_by = &file};
        if (const Section* resource = resolve_in_library(reference, file, "AnimationLibrary", resources, library))
            add_animations(*resource, resources, library);
    };
    if (player.is_inside_model && player.type == "AnimationPlayer" && !player.properties.contains("libraries"))
        named("").model = player.model;
    for (const auto& [name, property] : player.properties) {
        if (name != "libraries" && !name.starts_with("libraries/") && !name.starts_with("anims/")) continue;
        const Variant value = property.value();
        const std::string key = name.substr(name.find('/') + 1);
        if (name.starts_with("anims/")) {
            add_animation(key, value, *property.file, resources, named(""));
            if (named("").set_by != &resources.main()) named("").set_by = property.file;
        } else if (name != "libraries") {
            set(key, value, *property.file);
        } else if (value.type == Variant::Type::dictionary &&
                   (player.type.empty() || player.type.starts_with("Animation"))) {
            for (std::size_t i = 0; i < value.items.size(); i += 2)
                set(value.items[i].name(), value.items[i + 1], *property.file);
        }
    }
    return libraries;
}

std::string root_of_player(const std::string& player, SceneTree& tree) {
    const Variant root = value_of(tree.at(player).properties, "root_node");
    return tree.follow(player, root.type == Variant::Type::null ? ".." : root.name());
}

const Property* frames_property(const SceneNode& node) {
    if (!node.type.starts_with("AnimatedSprite")) return nullptr;
    auto found = node.properties.find("sprite_frames");
    if (found == node.properties.end()) found = node.properties.find("frames");
    return found == node.properties.end() ? nullptr : &found->second;
}

Catalogue catalogue_of(SceneTree& tree) { return Cataloguer(tree).run(); }

}  // namespace animstep::godot
