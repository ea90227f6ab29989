#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/godot/model_scene.hpp>
#include <animstep/formats/godot/resource_files.hpp>
#include <animstep/system/files.hpp>
#include <animstep/system/paths.hpp>

namespace animstep::godot {
namespace {

/// The file's folder and those above it, in the form in which the file was named.
std::vector<Path> folders_above(const Path& file) {
    const Path whole = absolute_path(file).lexically_normal();
    std::vector<Path> folders{file.parent_path().empty() ? "." : file.parent_path()};
    while (std::ssize(folders) + 1 < std::distance(whole.begin(), whole.end()))
        folders.push_back(path_from(folders.back(), ".."));
    return folders;
}

}  // namespace

std::shared_ptr<const ResourceFile> load_resource(const Path& path, const LoadOptions& options) {
    if (!is_resource_extension(extension_of(path))) return scene_of_model(path, options);
    return parse_resource(options.source->read(path, limits::text_bytes), path_text(path));
}

void add_unread_file(const Opened& opened, DataBuilder& data) {
    const std::string name = "file " + opened.file_name();
    if (opened.model() == nullptr) return data.add({"", name + "/content"}, {"none"});
    for (const auto& [key, value] : opened.model()->content) data.add({"", name + key.path}, value);
}

ResourceFiles::ResourceFiles(std::shared_ptr<const ResourceFile> main, const LoadOptions& options, ProjectFiles project)
    : main_(std::move(main)), options_(&options), project_(std::move(project)) {
    for (const Path& folder : folders_above(main_->name)) {
        if (root_.empty() && options.source->has_file(folder / "project.godot")) root_ = folder;
    }
}

Path ResourceFiles::path_of(const std::string& written, const ResourceFile& from) const {
    constexpr std::string_view scheme = "res://";
    const Path home = root_.empty() ? Path(main().name).parent_path() : root_;
    FileReference reference{Path(from.name).parent_path(), written, home, true};
    if (written.starts_with(scheme)) {
        reference.name = written.substr(scheme.size());
        reference.folder = home;
        // With no project.godot, the root is the nearest folder that has the file.
        for (const Path& folder : root_.empty() ? folders_above(main().name) : std::vector<Path>{}) {
            if (!options_->source->has_file(folder / reference.name)) continue;
            reference.fence = reference.folder = folder;
            break;
        }
    }
    if (options_->outside_files) reference.fence.reset();
    return path_from({}, options_->source->resolve(reference));
}

Path ResourceFiles::path_of(const Section& ext_resource) const {
    const Path written =
        located(ext_resource.where(), [&] { return path_of(ext_resource.attribute("path"), *ext_resource.file); });
    const std::string uid = ext_resource.attribute("uid");
    return project_.find && !uid.empty() ? project_.find(uid, written) : written;
}

const Opened& ResourceFiles::open(const Section& ext_resource) {
    if (const auto known = by_section_.find(&ext_resource); known != by_section_.end()) return *known->second;
    const Path path = path_of(ext_resource);
    if (!opened_.contains(path)) {
        Opened opened{.path = ext_resource.attribute("path"), .declared = &ext_resource};
        if (!options_->source->has_file(path)) {
            opened.problem = root_.empty() ? "is missing, and no folder above has a project.godot" : "is missing";
        } else {
            opened.file = project_.load ? project_.load(path) : load_resource(path, *options_);
            if (opened.file->model) opened.problem = "is a model that Godot imports";
        }
        opened_.emplace(path, std::move(opened));
    }
    return *(by_section_[&ext_resource] = &opened_.at(path));
}

std::shared_ptr<const ResourceFile> ResourceFiles::open_named(const Variant& call) const {
    if (call.items.empty()) return nullptr;
    const std::string uid = call.items[0].name().starts_with("uid://") ? call.items[0].name() : "";
    const std::string written = call.items.back().name();
    // A search by uid goes by the extension.
    for (const std::string& each :
         written == uid ? std::vector<std::string>{"uid.tres", "uid.res"} : std::vector{written}) {
        Path path = located({main_->name, call.line}, [&] { return path_of(each, *main_); });
        if (project_.find && !uid.empty()) path = project_.find(uid, path);
        if (options_->source->has_file(path)) return load_resource(path, *options_);
    }
    return nullptr;
}

const Section* ResourceFiles::resource(const Variant& reference, const ResourceFile& file) {
    if (!is_resource(reference)) return nullptr;
    const Section& declared = declaration(reference, file);
    if (declared.tag != "ext_resource") return &declared;
    const Opened& opened = open(declared);
    return opened.file ? opened.file->resource : nullptr;
}

}  // namespace animstep::godot
