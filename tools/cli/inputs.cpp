#include "cli/inputs.hpp"

#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/measure/scale_advice.hpp>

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

Asset open_asset(const Arguments& arguments, const LoadOptions& options, std::string_view name) {
    const ClipPath path = split_clip_path(arguments.text(name));
    Asset asset = load_asset(path.file, options);
    pick_clips(arguments, path, asset);
    return asset;
}

const Sequence& only_scene(const Sequence& clip, const std::string& name) {
    std::vector<std::string> names;
    for (const Sequence& scene : scenes_of(clip)) {
        if (scene.name == name || (name.empty() && scenes_of(clip).size() == 1)) return scene;
        names.push_back(scene.name);
    }
    fail_at({clip.file}, "moves play one scene; pick it with --scene{}", suggestion(name, names));
}

void warn_of_units(const Sequence& clip) {
    const double metres = metres_per_unit(clip);
    const auto better = suggested_units(clip, metres);
    if (!better) return;
    if (may_be_in_inches(clip)) {
        return print_warnings(
            {{Severity::warning,
              {clip.file},
              fmt::format("the rig is {:.3g} units across, which makes it {}; its size can't tell centimetres from "
                          "inches, so pass --units cm, --units in, or metres as a number",
                          rig_size(clip), describe_distance(rig_size(clip), metres))}});
    }
    print_error_line(diagnostic(
        {clip.file}, "warning",
        fmt::format("the rig is {:.3g} units across, which makes it {}; if its units are {}, pass --units {}",
                    rig_size(clip), describe_distance(rig_size(clip), metres), units_name(*better),
                    units_name(*better))));
}

}  // namespace animstep::cli
