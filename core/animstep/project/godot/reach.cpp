// Which of a Godot project's files a change can reach.
#include <algorithm>
#include <animstep/base/limits.hpp>
#include <animstep/base/parallel.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/data_builder.hpp>
#include <animstep/formats/godot/resource_file.hpp>
#include <animstep/project/godot/index.hpp>

namespace animstep::godot {
namespace {

/// A path may be relative or stale, so only its last part counts.
std::string last_name(std::string_view path) { return lower(path.substr(path.rfind('/') + 1)); }

/// The uids and names of the files that this one refers to.
std::vector<std::string> names_in(const Path& file, Source& source) {
    std::vector<std::string> names;
    try {
        std::string bytes = source.read(file, limits::text_bytes);
        if (extension_of(file) == ".import") {
            for (const std::string_view text : split(bytes, '"')) {
                if (text.starts_with("res://") || text.starts_with("uid://"))
                    names.push_back(text[0] == 'u' ? std::string(text) : last_name(text));
            }
            return names;
        }
        const auto resource = parse_resource(std::move(bytes), "");
        for (const auto& [id, section] : resource->exts)
            names.insert(names.end(), {section->attribute("uid"), last_name(section->attribute("path"))});
    } catch (const Error&) {
        names.clear();  // then it is compared as bytes, and depends on nothing
    }
    return names;
}

/// What `FILE.import` and `FILE.uid` belong to.
std::string owner_of(const std::string& file) {
    return is_among(".import, .uid", extension_of(file)) ? file.substr(0, file.rfind('.')) : file;
}

}  // namespace

std::set<std::string> ProjectIndex::reach_of(std::span<const std::string> changed) {
    std::set<std::string> reached;
    for (const std::string& file : changed) reached.insert(owner_of(file));
    std::unique_lock lock(mutex_);
    std::vector<std::string> holders = files();
    std::multimap<std::string, std::string> users;
    if (std::ranges::any_of(reached, [](const std::string& file) { return file.ends_with(".gd"); })) {
        const std::map<std::string, std::string>& bases = classes().bases;
        for (const auto& [heir, base] : bases) users.emplace(last_name(base), heir);
        for (std::string file : std::set(reached)) {
            while (bases.contains(file) && reached.insert(bases.at(file)).second) file = bases.at(file);
        }
    }
    lock.unlock();

    std::erase_if(holders, [](const std::string& file) {
        return !is_among(
            "*.tscn, *.tres, *.escn, *.res, *.scn, *.anim, *.glb.import, *.gltf.import, *.fbx.import, *.blend.import, "
            "*.dae.import",
            lower(file));
    });
    std::vector<std::vector<std::string>> named(holders.size());
    parallel_for(holders.size(), [&](std::size_t i) { named[i] = names_in(root_.folder / holders[i], *root_.source); });
    for (std::size_t i = 0; i < holders.size(); ++i) {
        for (std::string& name : named[i]) users.emplace(std::move(name), owner_of(holders[i]));
    }
    users.erase("");
    for (std::vector waiting(reached.begin(), reached.end()); !waiting.empty();) {
        const std::string file = std::move(waiting.back());
        waiting.pop_back();
        for (const std::string& name : {last_name(file), uid_of(root_.folder / file, *root_.source)}) {
            for (auto [user, end] = users.equal_range(name); user != end; ++user) {
                if (reached.insert(user->second).second) waiting.push_back(user->second);
            }
        }
    }
    return reached;
}

}  // namespace animstep::godot
