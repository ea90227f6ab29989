#include <animstep/base/parallel.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/diff/diff.hpp>
#include <animstep/system/files.hpp>
#include <animstep/system/paths.hpp>
#include <atomic>

#include "cli/console.hpp"
#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "cli/progress.hpp"
#include "cli/settings.hpp"
#include "commands/bake_file.hpp"
#include "commands/commands.hpp"
#include "reports/depfile.hpp"
#include "reports/findings.hpp"

namespace animstep::cli {
namespace {

/// A file, and the error that stopped it if one did.
struct BakeOutcome {
    FileBake file;
    std::string error;

    [[nodiscard]] bool ok() const { return error.empty() && file.summary.ok(); }
};

Json bake_json(const FileBake& file) {
    const BakeSummary& summary = file.summary;
    const BakeError& pose = summary.pose;
    return Json::object({{"ok", summary.ok()},
                         {"keys_in", summary.keys_in},
                         {"keys_out", summary.keys_out},
                         {"max_error", pose.size},
                         {"surface_error", summary.surface ? Json(summary.surface->size) : Json()},
                         {"not_checked", Json::array(summary.evidence.not_checked())},
                         {"worst", Json::object({{"clip", pose.scene}, {"entity", pose.subject}, {"time", pose.time}})},
                         {"tolerance", file.options.tolerance},
                         {"max_value_error", summary.value.size},
                         {"value_tolerance", file.options.value_tolerance}});
}

void report_bake(const FileBake& file) {
    const BakeSummary& summary = file.summary;
    const BakeOptions& options = file.options;
    const double metres = file.metres;
    if (summary.ok())
        print_line(fmt::format("wrote {}: {} in, {} out{}", printable(path_text(file.output)),
                               counted(summary.keys_in, "key"), summary.keys_out,
                               file.is_copy ? "; it is a copy, since no bake is smaller" : ""));
    const auto describe_error = [&](const BakeError& error) {
        return describe_distance(error.size, metres) + (error.size == 0
                                                            ? ""
                                                            : fmt::format(", at {} at {} of {}", quote(error.subject),
                                                                          describe(error.time), quote(error.scene)));
    };
    const std::string bound =
        options.tolerance ? fmt::format(" (tolerance {})", describe_distance(*options.tolerance, metres)) : "";
    print_line("largest pose error: " + describe_error(summary.pose) + bound);
    if (summary.surface) print_line("largest surface error: " + describe_error(*summary.surface) + bound);
    print_evidence(summary.evidence);
    if (summary.value.size == 0) return;
    print_line(fmt::format("largest value error: {:.4g}, in the {} at {} of {}{}", summary.value.size,
                           summary.value.subject, describe(summary.value.time), quote(summary.value.scene),
                           options.tolerance ? fmt::format(" (tolerance {})", options.value_tolerance) : ""));
}

void report_folder(const Arguments& arguments, std::span<const BakeOutcome> outcomes) {
    const auto written = static_cast<std::size_t>(std::ranges::count_if(outcomes, &BakeOutcome::ok));
    if (arguments.json()) {
        const auto describe_file = [](const BakeOutcome& each) {
            Json json =
                each.error.empty() ? bake_json(each.file) : Json::object({{"ok", false}, {"error", each.error}});
            json.set("input", path_text(each.file.input.file))
                .set("output", each.ok() ? Json(path_text(each.file.output)) : Json());
            return json.set("bytes", each.file.bytes_out);
        };
        return print_json(
            Json::object({{"ok", written == outcomes.size()}, {"files", Json::array(outcomes, describe_file)}}));
    }
    std::vector<std::vector<std::string>> rows{{"file", "keys in", "keys out", "bytes", "largest error"}};
    std::string gaps;
    std::size_t bytes = 0;
    for (const BakeOutcome& each : outcomes) {
        const BakeSummary& summary = each.file.summary;
        const float error = std::max(summary.pose.size, summary.surface.value_or(BakeError{}).size);
        rows.push_back({printable(path_text(each.file.input.file)), "", "", "", "not written"});
        if (!each.ok()) continue;
        rows.back() = {rows.back()[0], std::to_string(summary.keys_in), std::to_string(summary.keys_out),
                       std::to_string(each.file.bytes_out), describe_distance(error, each.file.metres)};
        if (const std::size_t count = summary.evidence.not_checked().size(); count > 0) {
            gaps += fmt::format("not checked in {}: {}{}\n", rows.back()[0], *summary.evidence.not_checked().begin(),
                                count > 1 ? fmt::format("; and {} more, which --json lists", count - 1) : "");
        }
        bytes += each.file.bytes_out;
    }
    print(format_table(rows, "lrrrr") + gaps);
    print_line(fmt::format("wrote {} of {} to {}: {}", written, counted(outcomes.size(), "file"),
                           printable(arguments.text("-o")), counted(bytes, "byte")));
}

bool names_a_folder(const std::string& text) {
    return text.ends_with('/') || text.ends_with(Path::preferred_separator) || disk()->has_folder(text);
}

bool lies_in_folder(const Path& path, const Path& folder) {
    const Path within = path.lexically_relative(folder);
    return !within.empty() && *within.begin() != "..";
}

/// A GLB for each file. Those found in a folder keep their places in it.
std::vector<BakeOutcome> plan_folder(const Arguments& arguments, const Path& folder) {
    std::vector<BakeOutcome> outcomes;
    std::set<std::pair<Path, std::optional<std::string>>> seen;
    const Path results = real_path(folder);
    for (const std::string& text : arguments.all("FILE")) {
        const bool is_folder = disk()->has_folder(text);
        try {
            for (const std::string& name : files_named({}, text)) {
                const ClipPath input = split_clip_path(name);
                const Path real = real_path(input.file);
                const bool is_old_result =
                    is_folder && lies_in_folder(real, results) && !lies_in_folder(real_path(text), results);
                if (is_old_result || !seen.emplace(real, input.clip).second) continue;
                Path within = is_folder
                                  ? input.file.lexically_normal().lexically_relative(Path(text).lexically_normal())
                                  : input.file.filename();
                outcomes.push_back({{input, folder / within.replace_extension(".glb")}});
            }
        } catch (const Error& error) {
            outcomes.push_back({{{text}}, error.what()});
        }
    }
    // Some file systems take no notice of case.
    std::map<std::string, const FileBake*> writers;
    for (BakeOutcome& each : outcomes) {
        if (!each.error.empty()) continue;
        const auto [first, is_new] = writers.emplace(lower(path_text(each.file.output)), &each.file);
        if (is_new) continue;
        each.error =
            diagnostic({path_text(each.file.input.file)}, "error",
                       fmt::format("{} is baked to {} too; rename one, or bake it to another folder",
                                   quote(path_text(first->second->input.file)), quote(path_text(each.file.output))));
    }
    return outcomes;
}

/// Side by side. In a folder, an error stops only its own file.
void bake_all(const Arguments& arguments, std::span<BakeOutcome> outcomes, bool to_folder) {
    ProgressBar bar(std::chrono::milliseconds(500));
    std::atomic<std::size_t> millionths = 0;
    std::set<Path> inputs;
    for (const BakeOutcome& each : outcomes) inputs.insert(real_path(each.file.input.file));
    parallel_for(outcomes.size(), [&](std::size_t i) {
        FileBake& file = outcomes[i].file;
        std::atomic<std::size_t> told = 0;  // passes a million when a clip has to be tried again
        const auto advance = [&](double share) {
            const auto more = static_cast<std::size_t>(share * 1e6);
            const std::size_t left = 1'000'000 - std::min<std::size_t>(1'000'000, told.fetch_add(more));
            const std::size_t done = (millionths += std::min(more, left)) / outcomes.size();
            if (bar.is_on_terminal())
                bar.show(static_cast<double>(done) / 1e6, fmt::format("baking, {}%", done / 10'000));
        };
        if (!to_folder) return bake_file(arguments, file, advance);
        try {
            if (!outcomes[i].error.empty()) return;
            check_output_in_folder("-o", file.output, FileKind::gltf, inputs.contains(real_path(file.output)));
            bake_file(arguments, file, advance);
        } catch (const Error& error) {
            outcomes[i].error = error.what();
        }
        advance(1);
    });
}

int bake_main(const Arguments& arguments) {
    const Path output = arguments.text("-o");
    const bool to_folder = names_a_folder(arguments.text("-o"));
    if (!to_folder && (arguments.all("FILE").size() > 1 || disk()->has_folder(arguments.text("FILE"))))
        fail_at({path_text(output)}, "several files are baked into a folder; end its name with /");
    check_bake_options(arguments, to_folder ? output / "each.glb" : output);
    std::vector<BakeOutcome> outcomes =
        to_folder ? plan_folder(arguments, output)
                  : std::vector<BakeOutcome>{{{split_clip_path(arguments.text("FILE")), output}}};
    bake_all(arguments, outcomes, to_folder);

    int code = exit_ok;
    std::string depfile;
    for (const BakeOutcome& each : outcomes) {
        print_warnings(each.file.warnings);
        if (each.ok()) {
            depfile += depfile_text(each.file.output, each.file.files_read);
            continue;
        }
        const std::string why = each.error.empty() ? why_not_baked(each.file) : each.error;
        print_error_line(to_folder && each.error.empty() ? diagnostic({path_text(each.file.input.file)}, "error", why)
                                                         : why);
        code = std::max(code, each.error.empty() ? exit_found : exit_bad_input);
    }
    if (arguments.has("--depfile") && !depfile.empty()) write_output(arguments, "--depfile", depfile);
    if (to_folder) {
        report_folder(arguments, outcomes);
    } else {
        arguments.json() ? print_json(bake_json(outcomes[0].file)) : report_bake(outcomes[0].file);
    }
    return code;
}

}  // namespace

Command bake_command() {
    return {
        "bake", "Convert a clip, resample it, or reduce its keys within a true bound",
        "animstep bake hero.glb --tolerance 1mm -o small.glb",
        Options{{"FILE", "", "Animation files, or folders of them", Option::Times::some},
                output_option("-o", FileKind::gltf,
                              "The result: .json, .csv, .glb or .gltf; or FOLDER/, for a .glb of each file",
                              Option::Times::once),
                {"--rate", "RATE", "Put keys on the frames of this rate: 30, 29.97, 30000/1001"},
                {"--tolerance", "DISTANCE",
                 "Make it small, with the joints and every vertex within this at all times: 1mm, 0.001"},
                {"--compress", "", "Pack a .glb or .gltf with EXT_meshopt_compression, within the same bound"},
                {"--from", "TIME", "Leave out what comes before this, and start there at 0"},
                {"--to", "TIME", "Leave out what comes after this"},
                output_option("--depfile", FileKind::depfile, "List the files that were read, for Make and Ninja")} +
            options_of(Group::measuring) + options_of(Group::lending) + load_options(),
        bake_main};
}

}  // namespace animstep::cli
