#include "platform/git_source.hpp"

#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/formats/data_builder.hpp>
#include <animstep/system/files.hpp>
#include <animstep/system/paths.hpp>

namespace animstep::cli {

GitSource::GitSource(const Path& top, GitFiles files) : top_(real_path(top)), files_(std::move(files)) {}

std::string GitSource::folder_name(const Path& folder) {
    const std::scoped_lock lock(mutex_);
    const auto [known, is_new] = folders_.try_emplace(folder.string());
    if (!is_new) return known->second;
    std::string name = (real_path(folder).lexically_relative(top_) / "").lexically_normal().generic_string();
    return known->second = name == "." || name == "./" ? "" : name.ends_with('/') ? name : name + "/";
}

std::string GitSource::name_of(const Path& path) { return folder_name(path.parent_path()) + path.filename().string(); }

/// Starting git takes longer than reading a small file, so those that lie beside assets are fetched many at a time.
std::string GitSource::object_of(GitFiles::const_iterator file) {
    constexpr std::size_t batch = 2000;
    const auto is_small = [](const std::string& name) { return is_among(".meta, .import, .uid", extension_of(name)); };
    const GitFile& wanted = file->second.value();
    if (!is_small(file->first)) return std::move(read_git_objects(wanted.repository, std::array{wanted.object})[0]);
    const std::scoped_lock lock(fetching_);
    if (small_objects_.contains(wanted.object)) return small_objects_.at(wanted.object);
    std::vector<std::string> objects;
    for (auto next = file; next != files_.end() && objects.size() < batch; ++next) {
        const std::optional<GitFile>& each = next->second;
        if (each && each->repository == wanted.repository && is_small(next->first) &&
            !small_objects_.contains(each->object))
            objects.push_back(each->object);
    }
    std::vector<std::string> contents = read_git_objects(wanted.repository, objects);
    for (std::size_t i = 0; i < objects.size(); ++i) small_objects_[objects[i]] = std::move(contents[i]);
    return small_objects_.at(wanted.object);
}

std::string GitSource::read_named(const Path& path, std::size_t limit, std::size_t links) {
    const auto file = files_.empty() ? files_.end() : files_.find(name_of(path));
    const bool is_gits = file != files_.end();
    if (links > limits::source_depth) fail_at({path_text(path)}, "the links lead round in a circle");
    if (is_gits && !file->second) fail_at({path_text(path)}, "the revision has no such file");
    std::error_code ignored;
    if (!is_gits && !files_.empty() && is_symlink(path, ignored))
        return read_named(path.parent_path() / read_symlink(path, ignored), limit, links + 1);

    std::string bytes = is_gits ? "" : disk()->read(path, limit);
    try {
        if (is_gits) bytes = object_of(file);
        if (is_lfs_pointer(bytes)) {
            const Path folder = is_gits ? file->second->repository : path.parent_path();
            bytes = read_through_lfs(folder, is_gits ? file->first : path.filename().string(), bytes,
                                     is_gits ? file->second->commit : "HEAD");
        }
    } catch (const Error& error) {
        const std::scoped_lock lock(mutex_);
        if (!failure_ || path_text(path) < failure_->where().file) failure_ = Error({path_text(path)}, error.message());
        throw;
    }
    if (is_gits && file->second->is_link) return read_named(path.parent_path() / bytes, limit, links + 1);
    if (bytes.size() > limit) fail_at({path_text(path)}, "the file is larger than the limit of {} MiB", limit >> 20);
    return bytes;
}

std::string GitSource::read(const Path& path, std::size_t limit) { return read_named(path, limit, 0); }

bool GitSource::has_file(const Path& path) {
    const auto file = files_.empty() ? files_.end() : files_.find(name_of(path));
    return file != files_.end() ? file->second.has_value() : disk()->has_file(path);
}

bool GitSource::has_folder(const Path& path) {
    if (disk()->has_folder(path)) return true;
    const std::string start = folder_name(path);
    for (auto file = files_.lower_bound(start); file != files_.end() && file->first.starts_with(start); ++file) {
        if (file->second) return true;
    }
    return false;
}

std::vector<std::string> GitSource::find(const Path& folder, const std::string& pattern, const FolderRules& rules) {
    std::vector<std::string> names = disk()->find(folder, pattern, rules);
    const Path start = top_ / folder_name(folder);
    if (folder_name(folder).starts_with("..")) return names;  // a scratch folder
    std::set<std::string> absent;
    for (const auto& [path, file] : files_) {
        std::string name = (top_ / path).lexically_relative(start).generic_string();
        if (!file) absent.insert(name);
        if (file && is_found_by(folder, pattern, rules, name)) names.push_back(std::move(name));
    }
    std::erase_if(names, [&](const std::string& name) { return absent.contains(name); });
    if (!std::ranges::is_sorted(names)) std::ranges::stable_sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    return names;
}

std::string GitSource::hash(const Path& path) {
    if (!files_.contains(name_of(path))) return disk()->hash(path);
    return has_file(path) ? hash_of(read(path, limits::file_bytes)) : "";
}

void GitSource::require_all_read() const {
    const std::scoped_lock lock(mutex_);
    if (failure_) throw Error(*failure_);
}

}  // namespace animstep::cli
