// Reads a Godot project's files as the engine sees them.
#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/godot/binary_file.hpp>
#include <animstep/formats/godot/clip_list.hpp>
#include <animstep/formats/readers.hpp>
#include <animstep/project/godot/model.hpp>
#include <animstep/project/godot/scene.hpp>
#include <animstep/system/files.hpp>

namespace animstep {
namespace godot {
namespace {

bool is_model_file(const Path& file) { return is_among(".glb, .gltf, .fbx, .blend, .dae", extension_of(file)); }

/// Whether a scene that has no animation may still change how another's is played.
bool may_hold_setup(std::string_view text) {
    for (const std::string_view sign :
         {"type=\"AnimationTree", "type=\"AnimationPlayer\"", "type=\"AnimatedSprite", "type=\"AnimatedTexture\"",
          "type=\"Skeleton", "type=\"BoneAttachment", "[editable ", "\nspeed_scale", "\nautoplay",
          "\nanimation =", "\nplaying =", "\nplayback_", "\nparameters/"}) {
        if (contains(text, sign)) return true;
    }
    // One that inherits another has an instance for its root, and overrides a node of it.
    const std::string_view nodes = text.substr(std::min(text.find("[node "), text.size()));
    return contains(nodes.substr(0, nodes.find('\n')), "instance=") && nodes.rfind("[node ") > 0;
}

std::string name_of_root(const Path& scene, Source& source) {
    constexpr std::string_view heading = "[node name=\"";
    try {
        const std::string text = source.read(scene, limits::text_bytes);
        const std::size_t start = text.find(heading);
        const std::string rest = start == std::string::npos ? "" : text.substr(start + heading.size(), 200);
        return printable(rest.substr(0, rest.find('"')));
    } catch (const Error&) {
        return "";  // reading it says what is wrong
    }
}

class GodotProject final : public ProjectReader {
public:
    explicit GodotProject(ProjectRoot root) : index_(std::move(root)) {}

    bool holds_animation(const Path& file) override {
        const std::shared_ptr<Source>& source = index_.root().source;
        if (is_model_file(file)) return is_animated_model(file, *source);
        if (!is_resource_extension(extension_of(file)))
            return format_of_extension(file) != nullptr && animstep::holds_animation(source, file);
        try {
            const std::string bytes = read_animation_bytes(*source, file);
            // Other programs' files end in .res and .scn too.
            if (is_among(".res, .scn", extension_of(file)) && !is_binary_resource(bytes))
                return bytes.starts_with("version https://git-lfs");
            return holds_godot_animation(bytes) || may_hold_setup(bytes);
        } catch (const Error&) {
            return true;
        }
    }

    /// Godot 3 has no uids, and a file that is moved outside the editor may get a new one. So a scene is also known by
    /// its root, and any other file by its name.
    std::vector<std::string> ids_of(const Path& file) override {
        Source& source = *index_.root().source;
        const std::string uid = index_.uid_of(file, source);
        const std::string root = extension_of(file) == ".tscn" ? name_of_root(file, source) : "";
        std::vector<std::string> ids{uid,
                                     uid.empty() || root.empty() ? "file " + lower(path_text(file.filename())) : "",
                                     root.empty() ? "" : "root " + root};
        std::erase(ids, "");
        return ids;
    }

    Content read(const Path& file, const LoadOptions& options, const Wanted& wanted) override {
        if (is_model_file(file)) return read_imported_model(file, options, index_);
        if (!is_godots(file, *options.source)) return {load_asset(file, options)};
        Content content{{.file = path_text(file)}};
        located({content.file}, [&] { read_scene(file, options, wanted, content); });
        settle_clips(options, content);
        return content;
    }

    std::optional<std::set<std::string>> affected_by(std::span<const std::string> changed) override {
        // A glTF's buffer is named by no resource, and a .gdignore may hide any.
        const auto is_untraced = [](const std::string& file) {
            return file.ends_with(".bin") || file.ends_with(".gdignore");
        };
        return std::ranges::any_of(changed, is_untraced) ? std::nullopt : std::optional(index_.reach_of(changed));
    }

    std::map<std::string, Sprite> sprites_among(const References& assets,
                                                const std::shared_ptr<Source>& source) override {
        return sprites_of_ids(assets, index_.root().folder, source);
    }

    std::string answer(const std::string& question) override { return index_.answer(question); }

private:
    /// One .anim may be Godot's, and another Unity's.
    static bool is_godots(const Path& file, Source& source) {
        const std::string extension = extension_of(file);
        return is_resource_extension(extension) &&
               (extension != ".anim" || is_binary_resource(source.read(file, limits::text_bytes)));
    }

    void read_scene(const Path& file, const LoadOptions& options, const Wanted& wanted, Content& content) {
        Scene scene(file, options, index_);
        for (const Opened* library : wanted.faults ? std::vector<const Opened*>{} : scene.catalogue.missing)
            warn(content.diagnostics, library->declared->where(), "{} {}", quote(library->path), library->problem);
        wanted.whole_scene ? add_whole_scene_clips(scene.tree, scene.catalogue, content)
                           : add_dependent_clips(scene, content);
        add_player_items(scene, content.setup);
        add_node_items(scene, content.setup);
        add_machines(scene, wanted, content);
        if (!content.setup.items.empty()) {
            for (const auto& [path, section] : scene.file().nodes) {
                if (section->type().empty() || section->type().starts_with("Animat"))
                    content.setup.objects.insert(shown_path(path));
            }
        }
        wanted.faults ? add_scene_faults(scene, content) : content.faults.clear();
    }

    ProjectIndex index_;
};

}  // namespace
}  // namespace godot

std::unique_ptr<ProjectReader> open_godot_project(ProjectRoot root) {
    return std::make_unique<godot::GodotProject>(std::move(root));
}

}  // namespace animstep
