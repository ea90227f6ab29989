// The file that is being read, and the other files that it refers to.
#pragma once

#include <animstep/formats/asset.hpp>
#include <animstep/formats/data_builder.hpp>
#include <animstep/formats/godot/resource_file.hpp>
#include <animstep/io/source.hpp>

namespace animstep::godot {

/// Of a scene or a resource, as text or in binary.
[[nodiscard]] inline bool is_resource_extension(std::string_view extension) {
    return is_among(".tscn, .tres, .escn, .res, .scn, .anim", extension);
}

/// A scene or resource, or the scene that Godot imports from any other file.
[[nodiscard]] std::shared_ptr<const ResourceFile> load_resource(const Path& path, const LoadOptions& options);

/// What an `ExtResource` leads to.
struct Opened {
    std::shared_ptr<const ResourceFile> file;  ///< null if it is missing
    std::string path;                          ///< as written
    std::string problem;                       ///< why not all of it is known, in words that follow its path
    const Section* declared = nullptr;         ///< the first `[ext_resource]` for it

    [[nodiscard]] const Model* model() const { return file && file->model ? &*file->model : nullptr; }
    [[nodiscard]] std::string file_name() const { return path.substr(path.rfind('/') + 1); }
};

/// Its file's name and content, but not its folder.
void add_unread_file(const Opened& opened, DataBuilder& data);

/// What a project knows, and a file that is read alone doesn't.
struct ProjectFiles {
    /// The file with that uid, or else `written`.
    std::function<Path(const std::string& uid, const Path& written)> find;
    /// As `load_resource`, and once for all who ask.
    std::function<std::shared_ptr<const ResourceFile>(const Path&)> load;
};

class ResourceFiles {
public:
    /// The options have a source, and outlive this.
    ResourceFiles(std::shared_ptr<const ResourceFile> main, const LoadOptions& options, ProjectFiles project = {});

    [[nodiscard]] const ResourceFile& main() const { return *main_; }
    [[nodiscard]] const LoadOptions& options() const { return *options_; }

    /// The file may be missing.
    [[nodiscard]] Path path_of(const Section& ext_resource) const;
    [[nodiscard]] Path path_of(const std::string& written, const ResourceFile& from) const;

    [[nodiscard]] const Opened& open(const Section& ext_resource);

    /// What a `Resource("uid://...", "res://...")` in the main file leads to, or null. It may have just one of the two.
    [[nodiscard]] std::shared_ptr<const ResourceFile> open_named(const Variant& call) const;

    /// The resource that a value names, in whichever file. Null for a value that is none, a missing file and a model.
    [[nodiscard]] const Section* resource(const Variant& reference, const ResourceFile& file);

private:
    std::shared_ptr<const ResourceFile> main_;
    const LoadOptions* options_;
    ProjectFiles project_;
    Path root_;  // the folder with project.godot, if there is one
    std::map<Path, Opened> opened_;
    std::map<const Section*, const Opened*> by_section_;
};

}  // namespace animstep::godot
