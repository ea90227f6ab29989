#include "suite/first_suite.hpp"

#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/parallel.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/readers.hpp>
#include <animstep/io/json.hpp>
#include <animstep/measure/scale_advice.hpp>
#include <animstep/system/files.hpp>

namespace animstep::cli {
namespace {

struct Found {
    std::string file;
    bool is_clip = false;
    std::string settings;  // the lines that its case needs
    bool may_be_inches = false;
};

void look_at(const Project& project, Found& found) {
    found.is_clip = project.holds_animation(found.file);
    if (!found.is_clip || project.has_engine(project.folder / found.file)) return;  // an engine says what its units are
    try {
        const Asset asset = load_asset(project.folder / found.file, {.source = project.source});
        const Sequence& clip = asset.clips[0];
        found.may_be_inches = !clip.units && may_be_in_inches(clip);
        if (found.may_be_inches) {
            found.settings =
                "    # units: cm or in? The size of the rig can't tell. Until you say, a unit counts as a metre.\n";
        } else if (const auto units = clip.units ? std::nullopt : suggested_units(clip, 1)) {
            found.settings = fmt::format("    units: {}  # from the size of the rig\n", units_name(*units));
        }
        if (asset.likely_bvh_positions == BvhPositions::add)
            found.settings += "    bvh_positions: add  # its position channels look like offsets\n";
    } catch (const Error&) {
        return;  // its case will say why
    }
}

std::string yaml_list(const std::vector<std::string>& names) {
    return names.size() == 1 ? Json(names[0]).one_line() : Json::array(names).one_line();
}

/// "assets/**/*.glb": the files of one kind under one top folder.
std::string pattern_for(const std::string& file) {
    const std::size_t slash = file.find('/');
    return (slash == std::string::npos ? "*" : file.substr(0, slash) + "/**/*") + extension_of(file);
}

/// One case for each set of settings, and a last for all else. Files that agree get a pattern, which new ones match
/// too.
std::string cases_for(std::span<const Found> files) {
    std::map<std::string, std::vector<const Found*>> by_pattern;
    for (const Found& found : files) by_pattern[pattern_for(found.file)].push_back(&found);
    std::map<std::string, std::vector<std::string>> by_settings;
    for (const auto& [pattern, group] : by_pattern) {
        const std::string& first = group[0]->settings;
        const bool agree = std::ranges::all_of(group, [&](const Found* each) { return each->settings == first; });
        for (const Found* each : std::span(group).first(agree ? 1 : group.size()))
            by_settings[each->settings].push_back(agree ? pattern : each->file);
    }
    by_settings.erase("");
    std::string text;
    std::vector<std::string> excluded;
    for (const auto& [settings, names] : by_settings) {
        text += fmt::format("  - inputs: {}\n{}", yaml_list(names), settings);
        excluded.insert(excluded.end(), names.begin(), names.end());
    }
    // Where builds usually put their copies and bakes, unless the project keeps clips there.
    for (const std::string folder : {"build", "dist", "out"}) {
        if (std::ranges::none_of(
                files, [&](const Found& each) { return each.is_clip && each.file.starts_with(folder + "/"); }))
            excluded.push_back(folder);
    }
    text += "  - inputs: .  # every animation file in this folder and below, new ones too\n";
    return excluded.empty() ? text : text + fmt::format("    exclude: {}\n", yaml_list(excluded));
}

std::string suite_text(const std::string& cases) {
    return R"(# An animstep suite. `animstep test --update` records the goldens, and `animstep test` compares with them.
# Paths are relative to this file. Commit it, and the goldens.
animstep: 1
goldens: goldens
tolerance: 1mm  # the largest change of pose that passes, through the hierarchy, at any time
lint: true  # fail on pops, sliding feet and the like; `animstep lint --list` has them all
strict: true  # fail on a new warning of lint's, and not only on an error

cases:
)" + cases +
           R"(
    # Any case may also have:
    # rules: [{clips: "walk*", count: footstep, is: 2}]
    # strip: {count: 8}                 # a golden picture
    # ignore: ["hair*"]                 # entities that may change
    # traces: [captures/*.csv]          # replay these frame times...
    # clocks: [capped, bevy]            # ...through these clocks...
    # limits: {animation_error_ms.p99: 4, dropped_ms: 0}
)";
}

}  // namespace

FirstSuite first_suite(const Project& project) {
    std::vector<Found> files;
    for (const std::string& file : project.assets(".")) files.push_back({file});
    parallel_for(files.size(), [&](std::size_t i) { look_at(project, files[i]); });
    const auto count = static_cast<std::size_t>(std::ranges::count(files, true, &Found::is_clip));
    FirstSuite first{suite_text(cases_for(files)), count};
    for (const Found& found : files) {
        if (found.may_be_inches)
            warn(first.warnings, {found.file},
                 "the size of the rig can't tell centimetres from inches; set `units` for it in the suite");
    }
    return first;
}

}  // namespace animstep::cli
