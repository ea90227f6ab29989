#include <algorithm>
#include <animstep/formats/readers.hpp>
#include <animstep/project/engines.hpp>
#include <animstep/project/project.hpp>
#include <animstep/system/paths.hpp>
#include <set>

namespace animstep {
namespace {

/// The engine whose project a folder lies in.
struct Home {
    const Engine* engine = &all_engines().back();
    Path root;
};

/// `folder` is absolute, so that a project is known from any folder within it.
const Home& home_of(Source& source, const Path& folder, std::map<Path, Home>& homes) {
    if (const auto found = homes.find(folder); found != homes.end()) return found->second;
    const auto engines = all_engines();
    const auto own =
        std::ranges::find_if(engines, [&](const Engine& each) { return each.has_root_at(source, folder); });
    if (own != engines.end()) return homes[folder] = {&*own, folder};
    const bool is_top = folder.parent_path() == folder;
    return homes[folder] = is_top ? Home{} : home_of(source, folder.parent_path(), homes);
}

FolderRules rules_of(const Project& project) {
    std::set<Path> left_out;
    for (const Path& folder : project.left_out) left_out.insert(project.source->identity(folder));
    return {[&project, left_out](const Path& folder) { return left_out.contains(project.source->identity(folder)); },
            project.unreadable};
}

}  // namespace

std::vector<std::string> Project::files(const std::string& pattern) const {
    return source->find(folder, pattern, rules_of(*this));
}

std::vector<std::string> Project::assets(const std::string& under) const {
    std::map<Path, Home> homes;
    FolderRules rules = rules_of(*this);
    rules.skips = [&, is_left_out = rules.skips](const Path& found) {
        const Path within = path_from(absolute_path(found), {}).parent_path();
        const Home& home = home_of(*source, within.parent_path(), homes);
        return is_left_out(found) || home.engine->passes_over(*source, home.root, within);
    };
    std::vector<std::string> names = source->find(folder, under + "/**", rules);
    std::erase_if(names, [](const std::string& name) { return format_of_extension(name) == nullptr; });
    return names;
}

bool Project::holds_animation(const std::string& file) const {
    return animstep::holds_animation(source, folder / file);
}

bool Project::is_still(const std::string& file) const {
    const Format* format = format_of_extension(file);
    return format != nullptr && format->mostly_still && !holds_animation(file);
}

}  // namespace animstep
