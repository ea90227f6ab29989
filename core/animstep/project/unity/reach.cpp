#include <algorithm>
#include <animstep/base/parallel.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/data_builder.hpp>
#include <animstep/project/unity/reach.hpp>

namespace animstep {
namespace {

/// What decides where clips are played.
bool places_clips(const std::string& file) {
    return is_among(".controller, .overridecontroller, .playable, .prefab, .unity", extension_of(file));
}

/// Those of the files whose text passes the test.
std::vector<std::string> files_where(std::vector<std::string> files, UnityIndex& index,
                                     const std::function<bool(std::string_view)>& test) {
    parallel_for(files.size(), [&](std::size_t i) {
        try {
            if (!test(index.read(files[i], *index.root().source))) files[i].clear();
        } catch (const Error&) {
            return;  // it stays, and is reported if it is needed
        }
    });
    std::erase(files, "");
    return files;
}

/// Adds the scripts that may derive from those among the files.
void add_derived_scripts(std::set<std::string>& files, UnityIndex& index) {
    std::vector<std::string> names;
    for (const std::string& file : files) {
        if (file.ends_with(".cs")) names.push_back(Path(file).stem().string());
    }
    while (!names.empty()) {
        const std::set<std::string, std::less<>> bases(names.begin(), names.end());
        const auto derives = [&](std::string_view text) {
            for (std::size_t at = 0; (at = text.find("class ", at)) != std::string_view::npos; ++at) {
                const std::string_view head = text.substr(at, std::min(text.find('{', at) - at, std::size_t{400}));
                const std::string_view list = head.substr(std::min(head.find(':'), head.size()));
                if (std::ranges::any_of(bases, [&](const std::string& base) { return contains(list, base); }))
                    return true;
            }
            return false;
        };
        names.clear();
        for (const std::string& file : files_where(index.scripts_named("*", *index.root().source), index, derives)) {
            if (files.insert(file).second) names.push_back(Path(file).stem().string());
        }
    }
}

/// Follows `next` from each file, and from each that it adds.
void close_over(std::set<std::string>& files, const std::function<std::vector<std::string>(const std::string&)>& next) {
    for (std::vector waiting(files.begin(), files.end()); !waiting.empty();) {
        const std::string file = std::move(waiting.back());
        waiting.pop_back();
        for (std::string& other : next(file)) {
            if (files.insert(other).second) waiting.push_back(std::move(other));
        }
    }
}

}  // namespace

std::optional<std::set<std::string>> reach_of(std::span<const std::string> changed, UnityIndex& index) {
    Source& source = *index.root().source;
    const auto users_of = [&](const std::string& file) { return index.users_of(index.guid_of(file, source), source); };
    std::set<std::string> edited;   // clips, whose users may have other findings now
    std::set<std::string> staging;  // what may change a clip's rig or receivers
    std::set<std::string> guids;    // of what may have come, gone or been sliced anew
    for (const std::string& name : changed) {
        if (name == "Packages/manifest.json") return {};
        const std::string file = name.ends_with(".meta") ? name.substr(0, name.size() - 5) : name;
        const bool is_there = source.has_file(index.path_of(file));
        const std::string extension = extension_of(file);
        const bool may_add_script =
            extension == ".cs" && is_there && contains(index.read(file, source), "AddComponent");
        if (may_add_script) return {};
        const bool is_renewed = file != name || !is_there;
        if (extension == ".fbx") edited.insert(file + ".meta");  // which stands for a model that git doesn't have
        if (is_renewed) guids.insert(index.guid_of(file, source));
        if (places_clips(file) || extension == ".cs" || extension == ".fbx") staging.insert(file);
        if (is_renewed || is_among(".anim, .mask, .asset, .blend, .dae, .ma, .mb, .max, .3ds, .ase*", extension))
            edited.insert(file);
    }
    add_derived_scripts(staging, index);
    // A controller has a say only in its own clips, and not in the others of each scene that has it.
    std::set<std::string> reached;
    std::erase_if(staging, [&](const std::string& file) {
        return places_clips(file) && !is_prefab_or_scene(file) && reached.insert(*edited.insert(file).first).second;
    });
    close_over(staging, users_of);
    reached.merge(staging);
    close_over(reached, [&](const std::string& file) {
        const bool leads_on = places_clips(file) && source.has_file(index.path_of(file));
        return leads_on ? index.used_by(file) : std::vector<std::string>{};
    });
    close_over(edited, users_of);
    reached.merge(edited);

    guids.erase("");
    if (guids.empty()) return reached;
    std::vector<std::string> holders = index.assets_of(AssetKind::animation);
    std::ranges::copy(index.assets_of(AssetKind::prefab_or_model), std::back_inserter(holders));
    for (std::string& file : holders) {
        if (extension_of(file) == ".fbx")
            file += ".meta";
        else if (extension_of(file) != ".anim")
            file.clear();
    }
    std::erase(holders, "");
    const auto refers = [&](std::string_view text) {
        return std::ranges::any_of(guids_in(text), [&](const std::string& guid) { return guids.contains(guid); });
    };
    for (const std::string& file : files_where(std::move(holders), index, refers))
        reached.insert(file.ends_with(".meta") ? file.substr(0, file.size() - 5) : file);
    return reached;
}

}  // namespace animstep
