// Reads the animations in Godot's text scenes and resources.
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/godot/clip_builder.hpp>
#include <animstep/formats/readers.hpp>
#include <animstep/io/encoding.hpp>
#include <set>
#include <utility>

namespace animstep {
namespace godot {
namespace {

struct Listed {
    const Section* animation = nullptr;
    std::optional<std::string> root;   // where its player's tracks start
    std::array<std::string, 3> names;  // its key, then with its library, then with its player too
};

/// Finds every animation of a file, and who plays it.
class Catalogue {
public:
    Catalogue(ResourceFiles& resources, SceneTree& tree) : resources_(&resources) {
        for (const std::string& path : tree.own_paths()) add_player(path, tree);
        const ResourceFile& file = resources.main();
        if (file.resource != nullptr) add_loose(*file.resource, Path(file.name).stem().string());
        // Those that only a script holds. Libraries go first, since they have the names.
        for (const char* type : {"AnimationLibrary", "Animation"}) {
            for (const Section& each : file.sections) {
                if (each.tag == "sub_resource" && each.type() == type) add_loose(each, each.attribute("id"));
            }
        }
    }

    std::vector<Listed> listed;
    Diagnostics unread;
    DataBuilder unread_data;

private:
    /// Null for an empty slot, and for a file that we can't read, which is noted.
    const Section* resolve(const Variant& reference, const ResourceFile& file, std::string_view type) {
        if (reference.type == Variant::Type::null) return nullptr;
        const Section* section = &ResourceFiles::declaration(reference, file);
        if (section->tag == "ext_resource") {
            const Opened& opened = resources_->open(*section);
            if (opened.file == nullptr) {
                const std::string problem = fmt::format("the {} {} {}", type, quote(opened.path), opened.problem);
                if (opened.missing) fail_at(section->where(), "{}", problem);
                if (!seen_.insert(section).second) return nullptr;
                unread.push_back({Severity::warning, section->where(), problem});
                add_unread_file(opened, unread_data);
                return nullptr;
            }
            section = opened.file->resource;
        }
        if (section == nullptr || section->type() != type)
            fail_at({file.name, reference.line}, "this is not an {}", type);
        seen_.insert(section);
        return section;
    }

    void add(const Variant& reference, const ResourceFile& file, const std::string& key, Listed owner) {
        owner.animation = resolve(reference, file, "Animation");
        for (std::string& name : owner.names) name += key;
        if (owner.animation != nullptr) listed.push_back(std::move(owner));
    }

    void add_library(const Section* library, const std::string& name, Listed owner) {
        if (library == nullptr) return;
        for (std::string& prefix : std::span(owner.names).subspan(1)) prefix += name.empty() ? "" : name + "/";
        const Variant data = value_of(library->properties, "_data");
        for (std::size_t i = 0; i + 1 < data.items.size(); i += 2)
            add(data.items[i + 1], *library->file, data.items[i].name(), owner);
    }

    void add_player(const std::string& path, SceneTree& tree) {
        const SceneNode& node = tree.at(path);
        for (const auto& [name, property] : node.properties) {
            if (name != "libraries" && !name.starts_with("libraries/") && !name.starts_with("anims/")) continue;
            const Variant root = value_of(node.properties, "root_node");
            const Listed owner{.root = tree.follow(path, root.type == Variant::Type::null ? ".." : root.name()),
                               .names = {"", "", (path.empty() ? node.name : path) + "/"}};
            const Variant value = property.value();
            const std::string key = name.substr(name.find('/') + 1);
            if (name.starts_with("anims/")) {
                add(value, *property.file, key, owner);
            } else if (name != "libraries") {
                add_library(resolve(value, *property.file, "AnimationLibrary"), key, owner);
            } else if (value.type == Variant::Type::dictionary &&
                       (node.type.empty() || node.type.starts_with("Animation"))) {
                for (std::size_t i = 0; i < value.items.size(); i += 2)
                    add_library(resolve(value.items[i + 1], *property.file, "AnimationLibrary"), value.items[i].name(),
                                owner);
            }
        }
    }

    void add_loose(const Section& resource, const std::string& otherwise) {
        if (!seen_.insert(&resource).second) return;
        std::string name = value_of(resource.properties, "resource_name").name();
        if (name.empty()) name = otherwise;
        if (resource.type() == "AnimationLibrary") add_library(&resource, name, {});
        if (resource.type() == "Animation") listed.push_back({&resource, {}, {name, name, name}});
    }

    ResourceFiles* resources_;
    std::set<const Section*> seen_;
};

/// Each takes the shortest of its names that no other clip has.
std::vector<std::string> clip_names(std::span<const Listed> listed) {
    std::vector<std::string> names(listed.size());
    for (std::size_t length = 0; length < 3; ++length) {
        std::map<std::string, int> uses;
        for (const Listed& each : listed) ++uses[each.names[length]];
        for (std::size_t i = 0; i < listed.size(); ++i) {
            if (names[i].empty() && (length == 2 || uses[listed[i].names[length]] == 1))
                names[i] = listed[i].names[length];
        }
    }
    return names;
}

}  // namespace
}  // namespace godot

bool is_godot(std::string_view head, std::string_view bytes) {
    return head.starts_with("[gd_scene") || head.starts_with("[gd_resource") || godot::is_binary_resource(bytes);
}

bool holds_godot_animation(std::string_view bytes) {
    const std::string text = has_utf16_mark(bytes) ? decode_text(std::string(bytes), "") : "";
    const std::string_view all = text.empty() ? bytes : text;
    // One that is damaged counts, so that it is reported. A library in the file may be empty, so its animations decide.
    return !contains(all.substr(0, 4096), "[gd_") || contains(all, "type=\"Animation\"") ||
           contains(all, "ext_resource type=\"AnimationLibrary\"");
}

void read_godot(std::string&& bytes, const Reading& reading) {
    Asset& asset = reading.asset;
    if (godot::is_binary_resource(bytes))
        fail_at({asset.file}, "this is Godot's binary format (.res, .scn); save it from Godot as .tres or .tscn");
    godot::ResourceFiles resources(std::move(bytes), reading);
    godot::SceneTree tree(resources);
    godot::Catalogue catalogue(resources, tree);
    if (catalogue.listed.empty() && !catalogue.unread.empty())
        throw Error(catalogue.unread[0].where, catalogue.unread[0].message);
    if (catalogue.listed.empty())
        fail_at({asset.file}, "there is no Animation in this file; an instanced scene's are read from its own file");

    const godot::RigBuilder rig(tree);
    const std::vector<std::string> names = godot::clip_names(catalogue.listed);
    const std::shared_ptr<const DataLeaves> unread_data = catalogue.unread_data.finish();
    std::size_t keys = 0;
    const auto count = [&](std::size_t more) {
        if ((keys += more) > limits::keys) fail("the clips hold more than the limit of {} keys", limits::keys);
    };
    // Each clip has every node, and one animation may be listed any number of times.
    count(10 * rig.size() * names.size());
    std::map<const godot::Section*, std::size_t> uses;
    for (const godot::Listed& each : catalogue.listed) ++uses[each.animation];
    std::map<std::vector<Shape>, Rig> rigs;
    for (const godot::Listed& each : catalogue.listed) {
        Sequence clip = godot::build_clip(*each.animation, tree, rig, each.root, reading.options);
        clip.index = asset.clips.size();
        clip.name = names[clip.index];
        clip.file = asset.file;
        for (const Diagnostic& unread : catalogue.unread) clip.not_checked.push_back("other clips: " + unread.message);
        clip.data["Godot libraries"] = unread_data;
        count(std::exchange(uses[each.animation], 0) *
              (count_keys(clip) + 10 * (clip.tracks.size() + clip.entities.size() - rig.size())));
        std::vector<Shape> shapes;
        for (const Entity& entity : clip.entities.read()) shapes.push_back(entity.shape);
        if (const Rig& alike = rigs.try_emplace(std::move(shapes), clip.entities).first->second; alike == clip.entities)
            clip.entities = alike;
        asset.clips.push_back(std::move(clip));
    }
    asset.diagnostics.insert(asset.diagnostics.end(), catalogue.unread.begin(), catalogue.unread.end());
}

}  // namespace animstep
