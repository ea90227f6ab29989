#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/project/engines.hpp>
#include <animstep/system/paths.hpp>

namespace animstep {
namespace {

bool is_unity_root(Source& source, const Path& folder) {
    return source.has_folder(folder / "Assets") &&
           (source.has_folder(folder / "ProjectSettings") || source.has_folder(folder / "Library"));
}

bool is_made_by_unity(Source& /*source*/, const Path& root, const Path& folder) {
    constexpr std::array<std::string_view, 5> made{"library", "temp", "logs", "obj", "usersettings"};
    const std::string name = lower(folder.filename().string());
    return name.ends_with('~') || (folder.parent_path() == root && std::ranges::count(made, name) > 0);
}

/// Each file and folder of a package, or of an Assets folder on its own, has a .meta beside it.
std::optional<Path> unity_assets_around(Source& source, const Path& file) {
    Path top = file;
    while (top.has_filename() && source.has_file(Path(top) += ".meta")) top = top.parent_path();
    return top == file ? std::nullopt : std::optional(top);
}

bool is_godot_root(Source& source, const Path& folder) { return source.has_file(folder / "project.godot"); }

/// What Godot makes for itself is in hidden folders, which no search enters.
bool is_ignored_by_godot(Source& source, const Path& /*root*/, const Path& folder) {
    return source.has_file(folder / ".gdignore");
}

bool is_build_folder(Source& source, const Path& /*root*/, const Path& folder) {
    return source.has_file(folder / "CACHEDIR.TAG") ||
           (source.has_file(folder / "CMakeCache.txt") && !source.has_file(folder / "CMakeLists.txt"));
}

constexpr std::array engine_rows{
    Engine{is_unity_root, is_made_by_unity,
           ".controller .overridecontroller .mask .playable .prefab .unity .asset .blend .dae .ma .mb .max .3ds .ase "
           ".aseprite .fbx.meta",
           open_unity_project, unity_assets_around},
    Engine{is_godot_root, is_ignored_by_godot, ".tscn .tres .escn .res .scn .blend .dae", open_godot_project},
    Engine{[](Source& /*source*/, const Path& /*folder*/) { return false; }, is_build_folder},
};

}  // namespace

std::string ProjectRoot::name_of(const Path& file) const {
    // Nearly every path is the root's with a plain name after it.
    const std::string start = folder.empty() ? "" : folder.generic_string() + "/";
    const std::string whole = file.generic_string();
    const std::string_view rest = std::string_view(whole).substr(std::min(start.size(), whole.size()));
    if (whole.starts_with(start) && file.is_absolute() == folder.is_absolute() && !rest.empty() &&
        !contains(rest, "./") && !contains(rest, "//") && !rest.ends_with('.') && !rest.ends_with('/'))
        return std::string(rest);
    const Path way_down = path_from(absolute_path(file), ".").lexically_relative(path_from(absolute_path(folder), "."));
    std::string name = way_down.generic_string();
    if (name.ends_with('/')) name.pop_back();
    return name;
}

void ProjectRoot::note(Source& user, const std::string& question, const std::string& answer) const {
    user.note({.answers = {{{folder, question}, hash_of(answer)}}});
}

std::span<const Engine> all_engines() { return engine_rows; }

}  // namespace animstep
