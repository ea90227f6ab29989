#include <animstep/base/parallel.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/asset.hpp>
#include <animstep/measure/scale_advice.hpp>
#include <animstep/sequence/geometry.hpp>

#include <algorithm>
#include <animstep/base/finding.hpp>
#include <animstep/formats/readers.hpp>
#include <animstep/io/source.hpp>
#include <animstep/sequence/validate.hpp>
#include <animstep/system/files.hpp>
#include "cli/console.hpp"
#include "commands/commands.hpp"
#include "suite/engine_projects.hpp"
#include "suite/lint_baseline.hpp"

namespace animstep::cli {
namespace {

struct Found {
    std::string file;
    bool is_clip = false;
    std::string settings;  // the lines that its entry needs
    std::string problem;
    std::string doubt;
    LintBaseline lint;
    bool left_to_wildcard = false;  // a scene with no animation, which a pattern passes over by itself
    bool left_out = false;          // an engine's file that would fail
};

/// A whole project has to pass before anyone has looked at each file, so what can't is set apart, and named.
void judge_in_project(const Asset& asset, Found& found) {
    for (const Sequence& clip : asset.clips) {
        for (const Finding& fault : content_faults(clip))
            throw Error(fault.where.file.empty() ? Location{asset.file} : fault.where, fault.message);
        const auto& gaps = clip.not_checked.empty() && clip.geometry ? clip.geometry->not_checked : clip.not_checked;
        if (gaps.empty() || contains(found.settings, "strict")) continue;
        found.settings += "    strict: false  # part of these can't be checked, and every run says which\n";
        found.doubt = "its case is not strict, because this is not checked: " + gaps[0];
    }
}

void look_at(const Path& folder, Found& found) {
    const Format* format = format_of_extension(found.file);
    if (format == nullptr) return;
    const bool text = format->holds_animation != nullptr;
    const bool in_project = is_in_engine_project(folder, found.file);
    try {
        const std::string bytes = read_animation_bytes(*disk(), folder / found.file);
        // Other YAML and JSON files are none of our business, and so aren't reported when they don't load.
        if (text && !format->holds_animation(bytes)) {
            found.left_to_wildcard = format->mostly_still;
            return;
        }
        found.is_clip = !text || format->mostly_still ||
                        (contains(bytes, "tracks") && contains(bytes, "kind") && contains(bytes, "keys"));
        Asset asset = parse_asset(bytes, folder / found.file, {.surfaces = true});
        found.is_clip = true;
        const Sequence& clip = asset.clips[0];
        if (!clip.units && may_be_in_inches(clip)) {
            found.settings =
                "    # units: cm or in? The size of the rig can't tell. Until you say, a unit counts as a metre.\n";
            found.doubt = "the size of the rig can't tell centimetres from inches; set `units` for it in the suite";
        } else if (const auto units = clip.units ? std::nullopt : suggested_units(clip, 1)) {
            found.settings = fmt::format("    units: {}  # from the size of the rig\n", units_name(*units));
        }
        for (const Diagnostic& warning : asset.diagnostics) {
            if (contains(warning.message, "--bvh-positions add"))
                found.settings += "    bvh_positions: add  # its position channels look like offsets\n";
        }
        const bool from_editor = format->mostly_still || format->name == "Unity" || format->name == "FBX";
        if (in_project || from_editor) judge_in_project(asset, found);
        if (contains(found.settings, "bvh_positions"))
            asset = parse_asset(bytes, folder / found.file, {.bvh_positions = BvhPositions::add});
        const ExcusedErrors elsewhere = from_editor ? ExcusedErrors::of_effects : ExcusedErrors::none;
        found.lint = lint_baseline(asset, found.file, in_project ? ExcusedErrors::all : elsewhere);
    } catch (const Error& error) {
        found.problem = found.is_clip ? error.what() : "";
        found.left_out = found.is_clip && in_project;
        found.is_clip = found.is_clip && !in_project;
    }
}

/// "assets/**/*.glb": the files of one kind under one top folder.
std::string pattern_for(const Path& folder, const std::string& file) {
    const std::string top = top_folder(folder, file);
    return top +
           (file.find('/', top.size()) == std::string::npos && (top.empty() || is_directory(folder / top / "Assets"))
                ? "*"
                : "**/*") +
           extension_of(file);
}

std::string yaml_list(const std::vector<std::string>& names) {
    return names.size() == 1 ? Json(names[0]).one_line() : Json::array(names).one_line();
}

/// The commonest settings take the pattern, so that new files are picked up; the others are listed by name.
std::string entries_for(const std::string& pattern, std::span<const Found> files) {
    std::map<std::string, std::vector<std::string>> by_settings;
    for (const Found& found : files) {
        if (found.is_clip) by_settings[found.settings].push_back(found.file);
    }
    if (by_settings.empty()) return {};
    const auto usual = std::ranges::max_element(by_settings, {}, [](const auto& each) { return each.second.size(); });
    std::vector<std::string> excluded;
    for (const Found& found : files) {
        if (found.is_clip ? found.settings != usual->first : !found.left_to_wildcard) excluded.push_back(found.file);
    }
    std::string text = fmt::format("  - inputs: {}\n", yaml_list({pattern}));
    if (!excluded.empty()) text += fmt::format("    exclude: {}\n", yaml_list(excluded));
    text += usual->first;
    for (const auto& [settings, names] : by_settings) {
        if (settings != usual->first) text += fmt::format("  - inputs: {}\n{}", yaml_list(names), settings);
    }
    return text;
}

std::string suite_text(const LintBaseline& lint, const std::string& entries) {
    return
        R"(# An animstep suite. `animstep test --update` records the goldens, and `animstep test` compares with them.
# Paths are relative to this file. Commit it, and the goldens.
animstep: 1
goldens: goldens
strict: true  # fail on whatever can't be checked, and on the golden of a clip that has gone
tolerance: 1mm  # the largest change of pose that passes, through the hierarchy, at any time
)" + lint.text() +
        "\ncases:\n" + entries +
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

int init_main(const Arguments& arguments) {
    const Path folder = arguments.text("FOLDER");
    const Path path = folder / "animstep.yaml";
    if (!folder.empty() && !is_directory(folder)) fail_at({path_text(folder)}, "there is no such folder");
    if (exists(path) && !arguments.has("--force"))
        fail_at({path_text(path)}, "the suite is there already; pass --force to replace it");
    std::vector<Found> files;
    Diagnostics warnings;
    for (const std::string& file : disk()->find(folder, "**",
                                                {[&](const Path& each) {
                                                     std::error_code none;
                                                     return equivalent(each, folder / "goldens", none);
                                                 },
                                                 &warnings})) {
        if (file != "animstep.yaml" && !is_engine_output(folder, file)) files.push_back({file});
    }
    parallel_for(files.size(), [&](std::size_t i) { look_at(folder, files[i]); });

    std::map<std::string, std::vector<Found>> by_pattern;

    for (const Found& found : files) {
        if (!found.problem.empty())
            print_error_line((found.left_out ? "warning: left out of the suite until it is fixed: "
                                             : "warning: this will fail until it is fixed: ") +
                             found.problem);
        if (!found.doubt.empty()) warn(warnings, {found.file}, "{}", found.doubt);

        if (format_of_extension(found.file) != nullptr) by_pattern[pattern_for(folder, found.file)].push_back(found);
    }
    LintBaseline lint;
    for (const Found& found : files) lint.add(found.lint);
    if (!lint.advice().empty()) warn(warnings, {path_text(path)}, "{}", lint.advice());
    print_warnings(warnings);
    std::string entries;
    for (const auto& [pattern, group] : by_pattern) entries += entries_for(pattern, group);
    for (const Found& found : files) {
        if (found.left_out && !entries.empty())
            entries += "  # Left out until it is fixed: " + printable(found.problem) + "\n";
    }
    if (entries.empty())
        fail_at({folder.empty() ? "." : path_text(folder)}, "found no {} files in this folder", format_names());
    write_file(path, suite_text(lint, entries));

    const auto count = static_cast<std::size_t>(std::ranges::count(files, true, &Found::is_clip));

    if (arguments.json()) {
        print_json(Json::object({{"suite", path_text(path)}, {"files", count}}));
    } else {
        print_line(fmt::format("wrote {}, for {}\nnext: animstep test{} --update", printable(path_text(path)),
                               counted(count, "file"), folder.empty() ? "" : " " + shell_word(path_text(path))));
    }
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
