#include "cli/inputs.hpp"

#include <animstep/base/parallel.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/readers.hpp>
#include <animstep/measure/scale_advice.hpp>
#include <animstep/system/files.hpp>

#include "cli/console.hpp"
#include "cli/settings.hpp"

namespace animstep::cli {

Options load_options() { return options_of({"clip"}) + options_of(Group::loading); }

void pick_clips(const Arguments& arguments, const ClipPath& path, Asset& asset) {
    print_warnings(asset.diagnostics);
    if (!path.clip && !arguments.has("--clip")) return;
    const auto index = &find_clip(asset, path.clip.value_or(arguments.text("--clip"))) - asset.clips.data();
    std::swap(asset.clips[0], asset.clips[index]);
    asset.clips.resize(1);
}

Wanted with_character(const Arguments& arguments, Wanted wanted) {
    const CaseSettings settings = read_settings(arguments);
    wanted.character = settings.rig;
    wanted.map = settings.diff.map;
    return wanted;
}

std::vector<std::string> files_named(const Project& project, const std::string& text) {
    if (!project.source->has_folder(text)) return {text};
    Project within = project;
    within.folder = text == "." ? "" : text;
    std::vector<std::string> files = within.assets(".");
    parallel_for(files.size(), [&](std::size_t i) {
        files[i] = within.holds_animation(files[i]) ? path_text(within.folder / files[i]) : "";
    });
    std::erase(files, "");
    if (files.empty()) fail_at({text}, "found no {} files in this folder", format_names());
    return files;
}

Content open_content(const Arguments& arguments, const Project& project, const std::string& text,
                     const LoadOptions& options, const Wanted& wanted) {
    const ClipPath path = split_clip_path(text);
    Content content = project.read(path.file, options, wanted);
    put_on_rigs(content);
    pick_clips(arguments, path, content);
    return content;
}

Asset open_asset(const Arguments& arguments, const LoadOptions& options, Wanted wanted) {
    wanted.whole_scene = true;
    Content content = open_content(arguments, {}, arguments.text("FILE"), options, wanted);
    if (content.clips.empty())
        fail_at({content.file}, "the file has no clip of its own; `animstep inspect` shows what it has");
    return std::move(static_cast<Asset&>(content));
}

const Sequence& only_scene(const Sequence& clip, const std::string& name) {
    std::vector<std::string> names;
    for (const Sequence& scene : scenes_of(clip)) {
        if (scene.name == name || (name.empty() && scenes_of(clip).size() == 1)) return scene;
        names.push_back(scene.name);
    }
    fail_at({clip.file}, "moves play one scene; pick it with --scene{}", suggestion(name, names));
}

Diagnostics units_warnings(const Sequence& clip) {
    const double metres = metres_per_unit(clip);
    const auto better = suggested_units(clip, metres);
    if (!better) return {};
    const std::string remedy =
        may_be_in_inches(clip)
            ? "its size can't tell centimetres from inches, so pass --units cm, --units in, or metres as a number"
            : fmt::format("if its units are {0}, pass --units {0}", units_name(*better));
    return {{Severity::warning,
             {clip.file},
             fmt::format("the rig is {:.3g} units across, which makes it {}; {}", rig_size(clip),
                         describe_distance(rig_size(clip), metres), remedy)}};
}

void warn_of_units(const Sequence& clip) { print_warnings(units_warnings(clip)); }

}  // namespace animstep::cli
