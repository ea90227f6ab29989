// `animstep init`: writes a suite that covers a project, and records what the project already has wrong.
#include <algorithm>
#include <animstep/base/parallel.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/readers.hpp>
#include <animstep/measure/scale_advice.hpp>
#include <animstep/system/files.hpp>

#include "cli/console.hpp"
#include "commands/commands.hpp"
#include "suite/runner.hpp"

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

/// Returns how many findings and gaps the suite now knows.
std::size_t record_known(const Path& path, Diagnostics& warnings) {
    Suite suite = parse_suite(read_bytes(path), path);
    suite.project.unreadable = &warnings;
    std::size_t count = 0;
    for (const CaseResult& each :
         run_suite(suite, {.job = {.accepts = Accepting::bad_input, .compares = false}}).cases) {
        for (const Finding& finding : each.verdict.findings) {
            if (finding.check == checks::bad_input)
                warn(warnings, finding.where, "{} is compared as bytes until it can be read: {}", printable(each.name),
                     finding.message);
        }
        count += std::ranges::count(each.verdict.findings, true, &Finding::known) +
                 std::ranges::count(each.verdict.evidence.gaps, true, &Finding::known);
    }
    return count;
}

int init_main(const Arguments& arguments) {
    const Path folder = arguments.text("FOLDER");
    const Path path = folder / "animstep.yaml";
    if (!disk()->has_folder(folder)) fail_at({path_text(folder)}, "there is no such folder");
    if (exists(path) && !arguments.has("--force"))
        fail_at({path_text(path)}, "the suite is there already; pass --force to replace it");

    Diagnostics warnings;  // of folders that can't be read, which the suite's own search tells again
    const Project project{disk(), folder, {folder / "goldens"}, &warnings};
    std::vector<Found> files;
    for (const std::string& file : project.assets(".")) files.push_back({file});
    parallel_for(files.size(), [&](std::size_t i) { look_at(project, files[i]); });
    const auto count = static_cast<std::size_t>(std::ranges::count(files, true, &Found::is_clip));
    if (count == 0)
        fail_at({folder.empty() ? "." : path_text(folder)}, "found no {} files in this folder", format_names());

    write_file(path, suite_text(cases_for(files)));
    warnings.clear();
    for (const Found& found : files) {
        if (found.may_be_inches)
            warn(warnings, {found.file},
                 "the size of the rig can't tell centimetres from inches; set `units` for it in the suite");
    }
    const std::size_t known = record_known(path, warnings);
    print_warnings(warnings);
    if (arguments.json()) {
        print_json(Json::object({{"suite", path_text(path)}, {"files", count}, {"known", known}}));
        return exit_ok;
    }
    print_line(fmt::format("wrote {}, for {}", printable(path_text(path)), counted(count, "file")));
    if (known > 0)
        print_line(fmt::format(
            "recorded {} that the project has today, as known; `animstep test` lists them, and fails on the next",
            counted(known, "finding or gap", "findings and gaps")));
    print_line(fmt::format("next: animstep test{} --update", folder.empty() ? "" : " " + shell_word(path_text(path))));
    return exit_ok;
}

}  // namespace

Command init_command() {
    return {"init",
            "Write a suite file for the clips in a folder",
            "animstep init && animstep test --update",
            {{"FOLDER", "", "Where to look, and to write animstep.yaml (default: here)"},
             {"--force", "", "Replace a suite file that is there"}},
            init_main};
}

}  // namespace animstep::cli
