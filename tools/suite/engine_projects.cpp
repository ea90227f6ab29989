#include "suite/engine_projects.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/formats/readers.hpp>

namespace animstep::cli {
namespace {

bool is_unity_project(const Path& folder) {
    std::error_code ignored;
    return is_directory(folder / "Assets", ignored) &&
           (is_directory(folder / "ProjectSettings", ignored) || is_directory(folder / "Library", ignored));
}

bool is_godot_project(const Path& folder) {
    std::error_code ignored;
    return exists(folder / "project.godot", ignored);
}

/// The length of the first part of `file` that names such a project, with its slash.
std::optional<std::size_t> project_prefix(const Path& folder, const std::string& file,
                                          bool (*is_project)(const Path&)) {
    for (std::size_t length = 0;;) {
        if (is_project(folder / file.substr(0, length))) return length;
        const std::size_t slash = file.find('/', length);
        if (slash == std::string::npos) return {};
        length = slash + 1;
    }
}

}  // namespace

bool is_engine_output(const Path& folder, const std::string& file) {
    constexpr std::array<std::string_view, 5> outputs{"library", "temp", "logs", "obj", "usersettings"};
    const auto is_output = [&](std::string_view name) { return std::ranges::count(outputs, lower(name)) > 0; };
    if (std::ranges::none_of(split(file, '/'), is_output)) return false;
    const auto prefix = project_prefix(folder, file, is_unity_project);
    return prefix && is_output(split(std::string_view(file).substr(*prefix), '/')[0]);
}

bool is_in_engine_project(const Path& folder, const std::string& file) {
    return project_prefix(folder, file, is_unity_project) || project_prefix(folder, file, is_godot_project);
}

std::string top_folder(const Path& folder, const std::string& file) {
    const std::size_t project = project_prefix(folder, file, is_unity_project).value_or(0);
    const std::size_t slash = file.find('/', project);
    return file.substr(0, slash == std::string::npos ? project : slash + 1);
}

bool is_still_scene(const Path& file) {
    const Format* format = format_of_extension(file);
    try {
        return format != nullptr && format->mostly_still &&
               !format->holds_animation(read_animation_bytes(*disk(), file));
    } catch (const Error&) {
        return false;  // its case will say why
    }
}

}  // namespace animstep::cli
