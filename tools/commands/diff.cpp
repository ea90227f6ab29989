#include <animstep/base/parallel.hpp>
#include <animstep/base/text.hpp>
#include <animstep/diff/setups.hpp>
#include <animstep/formats/common_frame.hpp>
#include <animstep/formats/data_builder.hpp>
#include <animstep/formats/gif/gif.hpp>
#include <animstep/formats/png/png.hpp>
#include <animstep/formats/readers.hpp>
#include <animstep/io/files.hpp>
#include <animstep/render/curve_sheet.hpp>
#include <animstep/render/diff_sheet.hpp>
#include <animstep/render/strip.hpp>
#include <animstep/sequence/binding.hpp>
#include <animstep/sequence/scenery.hpp>
#include <animstep/system/files.hpp>
#include <animstep/system/paths.hpp>

#include "cli/console.hpp"
#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "cli/settings.hpp"
#include "commands/commands.hpp"
#include "commands/diff_captures.hpp"
#include "reports/diff_report.hpp"
#include "reports/escape.hpp"
#include "reports/findings.hpp"
#include "reports/next_steps.hpp"
#include "reports/page.hpp"
#include "reports/suite_report.hpp"
#include "suite/versions.hpp"

namespace animstep::cli {
namespace {

struct Side {
    std::string typed;
    ClipPath path;
    std::string bytes;
};

/// Markdown on stdout takes the place of the text.
void print_lines(const Arguments& arguments, bool same, std::span<const std::string> lines) {
    if (arguments.text("--markdown") == "-") return;
    const std::size_t word = lines[0].find(':');
    print_line(toned(lines[0].substr(0, word), same ? Tone::good : Tone::bad) +
               lines[0].substr(std::min(word, lines[0].size())));
    for (const std::string& line : lines.subspan(1)) print_line("  " + line);
}

/// The same comparison, with a page in place of whatever it wrote.
std::string command_to_show(const Arguments& arguments) {
    std::vector<std::string> words{"animstep", "diff", arguments.all("FILE")[0], arguments.all("FILE")[1]};
    for (const Option& option :
         options_of(Group::comparing) + options_of(Group::measuring) + options_of(Group::lending) + load_options()) {
        for (const std::string& value : arguments.all(option.name)) {
            words.push_back(option.name);
            if (!option.value.empty()) words.push_back(value);
        }
    }
    words.insert(words.end(), {"--html", "diff.html"});
    return command_line(words);
}

int diff_pictures(const Arguments& arguments, const std::array<Side, 2>& sides) {
    arguments.refuse(
        {"--tolerance", "--rate", "--reach", "--value-tolerance", "--ignore", "--html", "--layout", "--entity"},
        "is for animations; for pictures see --threshold and --max-pixels");
    const StripSettings settings = read_settings(arguments).strip;
    if (extension_of(arguments.text("--image")) == ".gif")
        fail("two pictures give a PNG; end the name of the --image in .png");
    const int threshold = settings.threshold.value_or(0);
    const bool identical = sides[0].bytes == sides[1].bytes;
    std::array<PngFile, 2> files;
    std::array<Image, 2> images;
    parallel_for(identical && !arguments.has("--image") ? 1 : 2, [&](std::size_t i) {
        files[i] = open_png(sides[i].bytes, path_text(sides[i].path.file));
        if (!identical) require_comparable(files[i]);
        if (!identical || arguments.has("--image")) images[i] = decode_png(files[i]);
    });
    const std::vector<PanelPlace>& places = files[files[0].note.places.empty() ? 1 : 0].note.places;
    const ImageDiff diff = identical ? ImageDiff{} : compare_images(images[0], images[1], threshold, places);
    const bool same = diff.same_size && diff.pixels <= settings.max_pixels;
    if (arguments.has("--image"))
        write_output(arguments, "--image", encode_png(highlight_differences(images[0], images[1], threshold)));

    const std::string sentence = image_diff_sentence(diff, images[0], images[1], places);
    if (arguments.has("--markdown"))
        write_output(arguments, "--markdown",
                     fmt::format("### Picture {}\n\n{}\n", same ? "unchanged" : "changed", escape_markdown(sentence)));
    if (arguments.json()) {
        print_json(Json::object({{"same", same},
                                 {"pixels", diff.pixels},
                                 {"same_size", diff.same_size},
                                 {"largest_change", diff.largest},
                                 {"message", sentence},
                                 {"not_checked", Json::array()},
                                 {"frames", Json::array(diff.frames, [&](std::size_t index) {
                                      return Json::object({{"index", index}, {"time", places[index].time}});
                                  })}}));
    } else {
        print_lines(arguments, same, std::array{(same ? "same: " : "different: ") + sentence});
    }
    return same ? exit_ok : exit_found;
}

/// Within a Godot project, a scene and its bake are not, nor are a model and a copy that has no import settings.
bool are_of_one_kind(const std::array<Side, 2>& sides) {
    const auto kind_of = [](const Side& side) {
        return std::pair(recognise_format(side.bytes, side.path.file).name == "Godot",
                         disk()->has_file(Path(side.path.file) += ".import"));
    };
    return kind_of(sides[0]) == kind_of(sides[1]);
}

/// Only what both files have can be compared, so one is read as its engine sees it only if the other can be. A rig is
/// only measured on, and serves for both.
std::array<Content, 2> read_sides(std::array<Side, 2>& sides, const LoadOptions& load) {
    const Project project;
    const std::array has_engine{project.has_engine(sides[0].path.file), project.has_engine(sides[1].path.file)};
    const bool as_engines = has_engine[0] && has_engine[1] && are_of_one_kind(sides);
    std::array<Content, 2> contents;
    parallel_for(2, [&](std::size_t i) {
        contents[i] = as_engines ? project.read(sides[i].path.file, load, {.rigs = true})
                                 : Content{parse_asset(std::move(sides[i].bytes), sides[i].path.file, load)};
    });
    std::map<std::string, Rig> rigs;
    for (const std::size_t i : {0, 1}) {
        const bool is_read_alone = has_engine[i] && !has_engine[1 - i] && contents[i].clips[0].left_handed;
        const Content in_project = is_read_alone ? project.read(sides[i].path.file, load, {.rigs = true}) : Content{};
        const Content& owner = is_read_alone ? in_project : contents[i];
        for (std::size_t clip = 0; clip < owner.rigs.size(); ++clip) {
            if (!owner.rigs[clip].empty())
                rigs[owner.clips.size() == 1 ? "" : owner.clips[clip].name] = owner.rigs[clip];
        }
    }
    const auto is_engines_own = [](const Content& content) {
        return std::ranges::all_of(content.clips, &Sequence::left_handed);
    };
    for (std::size_t i = 0; i < 2 && !rigs.empty() && std::ranges::all_of(contents, is_engines_own); ++i) {
        std::vector<Sequence>& clips = contents[i].clips;
        for (Sequence& clip : clips) clip = bind_to_rig(clip, rigs[clips.size() == 1 ? "" : clip.name]);
    }
    return contents;
}

/// The page draws its sprites, and of a mesh only the error.
bool is_read_by_engine(const Side& side) {
    return is_among("Godot, Unity", recognise_format(side.bytes, side.path.file).name);
}

std::string picture_of_change(const Arguments& arguments, const ClipDiff& diff) {
    const StripOptions options = read_settings(arguments).strip.options;
    const bool plays = extension_of(arguments.text("--image")) == ".gif";
    if (plays) arguments.refuse({"--layout", "--entity"}, "is for a PNG; a GIF shows before beside after");
    if (options.layout == Layout::curves) return encode_png(draw_curves(diff, arguments.all("--entity")));
    if (options.layout != Layout::grid) fail("a diff's --layout is grid or curves");
    arguments.refuse({"--entity"}, "needs --layout curves");
    for (const std::string& problem : texture_problems(with_props(*diff.after)))
        print_error_line(diagnostic({diff.after->file}, "warning", problem));
    return plays ? encode_gif(draw_diff_film(diff, options.request)) : encode_png(draw_diff(diff, options.request));
}

int diff_animations(const Arguments& arguments, std::array<Side, 2>& sides) {
    arguments.refuse({"--threshold", "--max-pixels"}, "is for pictures; for animations see --tolerance");
    if (!arguments.has("--image"))
        warn_of_unused(arguments, {{"--view"}, {"--draw"}, {"--layout"}, {"--entity"}}, "without --image");
    DiffOptions options = read_settings(arguments).diff;
    const FramingRequest request = read_settings(arguments).strip.options.request;
    LoadOptions load = read_settings(arguments).load;
    load.meshes = (arguments.has("--image") && request.parts != Parts::skeleton) ||
                  (arguments.has("--html") && is_read_by_engine(sides[1]));
    load.surfaces = options.surface;
    std::array<Content, 2> assets = read_sides(sides, load);
    const std::array counts{assets[0].clips.size(), assets[1].clips.size()};
    for (std::size_t i = 0; i < 2; ++i) {
        // --clip picks from a file of several, so that a clip can be held against its own bake whatever that is called.
        const bool keeps_its_clip = counts[i] == 1 && counts[1 - i] > 1;
        Arguments picking = arguments;
        if (keeps_its_clip) picking.typed.erase("--clip");
        pick_clips(picking, sides[i].path, assets[i]);
    }
    if (counts[0] > 0 && counts[1] > 0) {
        const double metres = metres_per_unit(assets[0].clips[0]);
        if (put_in_common_frame(assets[0], assets[1])) {
            options.tolerance = options.tolerance.in_metres(metres);
            options.reach = options.reach.in_metres(metres);
        }
        warn_of_units(assets[0].clips[0]);
    }
    for (Content& content : assets) {
        if (arguments.has("--rig")) content.character = nullptr;
        Project{}.lend(content, load, with_character(arguments, {}));
        content.rigs.clear();
    }
    for (const std::size_t i : {1, 0}) {
        if (!assets[1 - i].character) assets[1 - i].character = assets[i].character;
    }
    for (Content& content : assets) put_on_rigs(content);
    Diff diff = diff_clips(assets[0].clips, assets[1].clips, options);
    if (!sides[0].path.clip && !sides[1].path.clip && !arguments.has("--clip"))
        add_setups(assets[0].setup, assets[1].setup, diff);
    for (const std::string& pattern : unused_patterns(diff, options))
        print_error_line("warning: --ignore " + quote(pattern) + " matches no entity");

    if (arguments.has("--image") && diff.worst() == nullptr)
        print_error_line("warning: the files have no clip in common, so there is no picture");
    if (arguments.has("--image") && diff.worst() != nullptr)
        write_output(arguments, "--image", picture_of_change(arguments, *diff.worst()));
    const auto short_name = [&](std::size_t i) {
        const bool alike =
            sides[0].path.file.filename() == sides[1].path.file.filename() && !sides[i].path.file.is_absolute();
        return alike ? sides[i].typed
                     : sides[i].path.file.filename().string() +
                           (sides[i].path.clip ? "#" + sides[i].path.clip.value_or("") : "");
    };
    if (arguments.has("--html"))
        write_output(arguments, "--html",
                     diff_page(diff, {&assets[0].setup, &assets[1].setup}, short_name(0) + " → " + short_name(1),
                               is_strict(arguments)));
    if (arguments.has("--markdown"))
        write_output(arguments, "--markdown", diff_markdown(diff, short_name(0), short_name(1)));
    arguments.json() ? print_json(diff_json(diff)) : print_lines(arguments, diff.same(), diff_lines(diff, 12));
    const bool ok = diff.passes(is_strict(arguments));
    if (!arguments.json() && arguments.text("--markdown") != "-") {
        for (const Finding& gap : diff.evidence.gaps) print_line("  " + toned(finding_text(gap), Tone::notice));
        if (diff.same()) print_line("  checked: " + checked_text(diff.evidence));
        if (!diff.findings.empty() && !arguments.has("--html") && !arguments.has("--image"))
            print_line("  show: " + command_to_show(arguments));
        if (diff.same() && !ok)
            print_line(fmt::format("{}: {}", toned("failed", Tone::bad), why_unproven(diff.evidence)));
    }
    return ok ? exit_ok : exit_found;
}

int diff_versions(const Arguments& arguments) {
    arguments.refuse({"--image", "--clip", "--threshold", "--max-pixels", "--view", "--draw", "--layout", "--entity"},
                     "is for two files; --html shows every change");
    for (const Option& option : options_of(Group::tracing)) arguments.refuse({option.name}, "is for two captures");
    const std::span<const std::string> paths = arguments.all("FILE");
    const bool has_base = arguments.has("--against");
    const Path suite = has_base ? nearest_suite() : Path(paths[1]) / "animstep.yaml";
    VersionOptions options{.run = {.job = {.pictures = arguments.has("--html")}}};
    options.adjust = [&](SuiteEntry& entry) {
        lay_flags_over(arguments, entry);
        if (arguments.has("--rig"))
            entry.rig = path_text(real_path(entry.rig).lexically_relative(real_path(suite.parent_path())));
    };
    SuiteResult result = has_base ? compare_with_base(suite, arguments.text("--against"), paths, options)
                                  : compare_folders(paths[0], paths[1], options);
    if (has_base) result.suite_words = {"--against=" + arguments.text("--against")};
    for (const std::string& path : paths) result.suite_words.push_back(path.starts_with('-') ? "./" + path : path);
    write_reports(arguments, result);
    return result.exit_code();
}

int diff_main(const Arguments& arguments) {
    if (arguments.json() && arguments.text("--markdown") == "-")
        fail("--json and --markdown would both print; give --markdown a file, such as diff.md");
    const std::span<const std::string> files = arguments.all("FILE");
    if (arguments.has("--against")) return diff_versions(arguments);
    if (files.size() != 2) fail("name two files or folders, the one before and the one after; or pass --against REV");
    if (disk()->has_folder(files[0]) && disk()->has_folder(files[1])) return diff_versions(arguments);
    arguments.refuse({"--junit", "--github"}, "is for --against, and for two folders");
    if (are_captures(arguments)) return diff_captures(arguments);
    std::array<Side, 2> sides{{{files[0]}, {files[1]}}};
    parallel_for(2, [&](std::size_t i) {
        sides[i].path = split_clip_path(sides[i].typed);
        sides[i].bytes = read_animation_bytes(*arguments.source, sides[i].path.file);
    });
    const auto is_picture = [](const Side& side) {
        return is_png(side.bytes) || extension_of(side.path.file) == ".png";
    };
    if (is_picture(sides[0]) != is_picture(sides[1]))
        fail("one file is a picture and the other isn't; compare two animations or two PNGs");
    return is_picture(sides[0]) ? diff_pictures(arguments, sides) : diff_animations(arguments, sides);
}

}  // namespace

Command diff_command() {
    return {
        "diff", "Say what changed since a git revision, or between two animations, folders, PNGs or captures",
        "animstep diff old.glb new.glb --image changed.png",
        Options{{"FILE", "", "The file or folder before, and the one after; with --against, the paths that count",
                 Option::Times::any},
                {"--against", "REV", "Compare the working tree with the commit at which it left this revision"}} +
            options_of(Group::lending) + options_of(Group::comparing) + options_of(Group::measuring) +
            options_of(Group::judging) +
            Options{output_option("--image", FileKind::film,
                                  "Draw before, after and both at the worst moments, or play them in a GIF; for PNGs, "
                                  "mark the pixels"),
                    {"--entity", "PATTERN", "With --layout curves: the joints to plot (default: where a change starts)",
                     Option::Times::any},
                    output_option("--html", FileKind::page, "Write one offline page that plays both versions"),
                    output_option("--markdown", FileKind::markdown,
                                  "Write a pull-request comment, to stdout if no file is named"),
                    output_option("--junit", FileKind::junit, "For a revision or folders: write JUnit XML"),
                    {"--github", "", "For a revision or folders: print GitHub Actions annotations"}} +
            options_of({"strip.view", "strip.layout", "strip.draw", "strip.threshold", "strip.max_pixels"}) +
            load_options() + options_of(Group::tracing),
        diff_main};
}

}  // namespace animstep::cli
