#include "cli/outputs.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/formats/asset.hpp>
#include <animstep/system/command_line.hpp>
#include <animstep/system/files.hpp>
#include <animstep/system/paths.hpp>

#include "cli/console.hpp"

namespace animstep::cli {
namespace {

struct KindRow {
    FileKind kind;
    std::string_view value;  // as help names it
    std::string_view noun;
    std::string_view starts;  // patterns for a file's first bytes, with | between
};

constexpr std::array kind_rows{
    KindRow{FileKind::picture, "OUT.png", "a PNG picture", "\x89PNG*"},
    KindRow{FileKind::film, "OUT.png|gif", "a GIF", "GIF8*"},
    KindRow{FileKind::page, "OUT.html", "one of animstep's pages",
            "<!doctype html>*default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'*"},
    KindRow{FileKind::junit, "OUT.xml", "one of animstep's JUnit reports", "<?xml*<testsuites name=\"animstep\"*"},
    KindRow{FileKind::markdown, "[OUT.md]", "one of animstep's Markdown reports",
            "### animstep: *|### Animation *changed*|### Animation not judged*|### Picture *changed*"},
    KindRow{FileKind::depfile, "OUT.d", "a bake's depfile", "*.glb: *|*.gltf: *|*.json: *|*.csv: *"},
    KindRow{FileKind::moves, "REPRO", "a file of moves", "{\"op\"*"},
    KindRow{FileKind::frames, "OUT.csv", "a simulation's table of frames", "frame,steps,alpha,*"},
    KindRow{FileKind::deltas, "OUT.csv", "a dt_ns column", "dt_ns\n*|dt_ns\r*"},
    KindRow{FileKind::sequence, "OUT.json", "a baked sequence",
            "{*\"animstep\": *\"duration\"*|{*\"animstep\": *\"scenes\"*"},
    KindRow{FileKind::lanes, "OUT.csv", "a bake to CSV", "frame,time,*|frame,time\n*|frame,time\r*"},
    KindRow{FileKind::gltf, "OUT", "a glTF", "glTF*|{*\"asset\"*|{*\"accessors\"*|{*\"extensionsUsed\"*"},
};

const KindRow& row_of(FileKind kind) { return *std::ranges::find(kind_rows, kind, &KindRow::kind); }

std::string first_bytes(const Path& path, std::size_t count) {
    const OpenFile file(disk()->has_file(path) ? os::open_file(path, os::Access::read) : nullptr);
    std::string head(count, '\0');
    head.resize(file ? std::fread(head.data(), 1, count, file.get()) : 0);
    return head;
}

/// A bake's kind goes by its name, and so does a picture's that may play.
FileKind kind_written(const Option& option, const Path& path) {
    if (option.writes == FileKind::film && extension_of(path) != ".gif") return FileKind::picture;
    if (option.writes != FileKind::gltf) return option.writes;
    return extension_of(path) == ".json"  ? FileKind::sequence
           : extension_of(path) == ".csv" ? FileKind::lanes
                                          : FileKind::gltf;
}

/// Those that name a file, and not a device, a pipe or stdout.
std::vector<std::pair<const Option*, Path>> outputs_of(const Arguments& arguments) {
    std::vector<std::pair<const Option*, Path>> outputs;
    for (const Option& option : arguments.options) {
        const Path path = option.writes == FileKind::none ? "" : arguments.text(option.name);
        std::error_code ignored;
        if (!path.empty() && !(path == "-" && option.writes == FileKind::markdown) && !is_other(status(path, ignored)))
            outputs.emplace_back(&option, path);
    }
    return outputs;
}

/// A bake may reduce its own file in place, and says for itself when that would lose something.
bool bakes_in_place(const Arguments& arguments, const Option& option) {
    return option.writes == FileKind::gltf &&
           is_same_file(arguments.text(option.name), split_clip_path(arguments.text("FILE")).file);
}

/// A build may leave a word in an output's place, too few to be a picture, a model or a document. Any text can be
/// Markdown or a table.
bool holds_something(const Path& path, FileKind kind) {
    constexpr std::array structured{".png", ".glb", ".gltf", ".json", ".xml", ".html"};
    const bool is_named_so = std::ranges::count(structured, extension_of(path)) > 0 &&
                             (kind == FileKind::gltf || row_of(kind).value.ends_with(extension_of(path)));
    std::error_code ignored;
    const bool may_be_stub = is_named_so && first_bytes(path, 16).find_first_of("{[<") == std::string::npos;
    return is_regular_file(path, ignored) && file_size(path, ignored) > (may_be_stub ? 16 : 0);
}

[[noreturn]] void refuse_to_replace(std::string_view option, const Path& path, std::string_view why) {
    fail_at({path_text(path)}, "{} would replace this file, which is {}; name another file to write", option, why);
}

void keep_outputs_off(const Arguments& arguments, std::span<const Path> inputs) {
    for (const auto& [option, path] : outputs_of(arguments)) {
        for (const Path& input : bakes_in_place(arguments, *option) ? std::span<const Path>() : inputs) {
            if (is_same_file(path, input)) refuse_to_replace(option->name, path, "also an input");
        }
    }
}

std::vector<Path> named_inputs(const Arguments& arguments) {
    std::vector<Path> inputs;
    for (const Option& option : arguments.options) {
        for (const std::string& value : arguments.all(option.name)) {
            if (option.positional() || option.value == "TRACE" || option.value == "FILE")
                inputs.push_back(split_clip_path(value).file);
            if (option.value == "CMD")
                std::ranges::copy(located({option.name}, [&] { return os::split_words(value); }),
                                  std::back_inserter(inputs));
        }
    }
    return inputs;
}

}  // namespace

Option output_option(std::string name, FileKind kind, std::string help, Option::Times times) {
    return {std::move(name), std::string(row_of(kind).value), std::move(help), times, kind};
}

void check_outputs(const Arguments& arguments) {
    keep_outputs_off(arguments, named_inputs(arguments));
    const auto outputs = outputs_of(arguments);
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        const auto& [option, path] = outputs[i];
        for (const auto& [other, others_path] : std::span(outputs).first(i)) {
            if (is_same_file(path, others_path))
                refuse_to_replace(option->name, path, "also written by " + other->name);
        }
        if (is_golden(path))
            refuse_to_replace(option->name, path, "a golden, and only `animstep test --update` writes those");
        const FileKind kind = kind_written(*option, path);
        const bool is_added_to = kind == FileKind::markdown && is_step_summary(arguments.text(option->name));
        if (holds_something(path, kind) && !is_added_to && !is_of_kind(path, kind) &&
            !bakes_in_place(arguments, *option))
            refuse_to_replace(option->name, path, fmt::format("not {}", row_of(kind).noun));
        constexpr std::array other_pictures{".jpg", ".jpeg", ".gif", ".svg", ".webp", ".bmp", ".pdf"};
        if (kind == FileKind::picture && std::ranges::count(other_pictures, extension_of(path)) > 0)
            fail_at({path_text(path)}, "{} writes a PNG{}; end the name in .png{}", option->name,
                    option->writes == FileKind::film ? " or a GIF" : "",
                    option->writes == FileKind::film ? " or .gif" : "");
    }
}

void check_output_in_folder(std::string_view option, const Path& path, FileKind kind, bool is_input) {
    if (is_input) refuse_to_replace(option, path, "also an input");
    if (holds_something(path, kind) && !is_of_kind(path, kind))
        refuse_to_replace(option, path, fmt::format("not {}", row_of(kind).noun));
}

Path output_path(const Arguments& arguments, std::string_view option) {
    std::vector<Path> files;
    for (const auto& [path, state] : arguments.source->reads().files) {
        if (!state.hash.empty()) files.push_back(path);
    }
    keep_outputs_off(arguments, files);
    return arguments.text(option);
}

void write_output(const Arguments& arguments, std::string_view option, std::string_view bytes) {
    const Path path = output_path(arguments, option);
    if (option != "--markdown") return write_file(path, bytes);
    if (path == "-") return print(bytes);
    const bool appends = is_step_summary(arguments.text(option)) && disk()->has_file(path);
    write_file(path, (appends ? read_bytes(path) : "").append(bytes));
}

bool is_of_kind(const Path& path, FileKind kind) {
    std::string head = first_bytes(path, 4096);
    // A Makefile's first rule may be a depfile's too, and has a recipe.
    if (kind == FileKind::depfile) head = contains(head, "\n\t") ? "" : lower(head.substr(0, head.find('\n')) + " ");
    return std::ranges::any_of(split(row_of(kind).starts, '|'),
                               [&](std::string_view pattern) { return matches_pattern(pattern, head); });
}

bool is_golden(const Path& path) {
    const std::string head = first_bytes(path, 96);
    return contains(head, "animstep") && contains(head, "\"golden_of\"");
}

bool is_same_file(const Path& a, const Path& b) {
    std::error_code ignored;
    if (exists(a, ignored) || exists(b, ignored)) return equivalent(a, b, ignored);
    const Path resolved = real_path(a);
    return !resolved.empty() && resolved == real_path(b);
}

}  // namespace animstep::cli
