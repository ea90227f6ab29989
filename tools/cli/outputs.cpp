#include "cli/outputs.hpp"

#include <algorithm>
#include <animstep/formats/asset.hpp>
#include <animstep/system/command_line.hpp>
#include <animstep/system/files.hpp>
#include <animstep/system/paths.hpp>

#include "platform/process.hpp"

namespace animstep::cli {

namespace {

bool writes_file(const Path& path) {
    std::error_code ignored;
    return !path.empty() && path != "-" && !is_other(status(path, ignored));
}

[[noreturn]] void fail_to_replace(const Arguments& arguments, const std::string& option, std::string_view user) {
    fail_at({arguments.text(option)}, "{} would replace this file, which is also {}; pick another name", option, user);
}

}  // namespace

bool is_same_file(const Path& a, const Path& b) {
    std::error_code ignored;
    if (exists(a, ignored) || exists(b, ignored)) return equivalent(a, b, ignored);
    const Path resolved = real_path(a);
    return !resolved.empty() && resolved == real_path(b);
}

std::vector<Path> files_read(const Arguments& arguments) {
    std::vector<Path> files;
    for (const auto& [path, state] : arguments.source->reads()) {
        if (!state.hash.empty()) files.push_back(path);
    }
    return files;
}

void keep_outputs_off(const Arguments& arguments, std::span<const Path> inputs) {
    for (const std::string& option : arguments.outputs) {
        const Path output = arguments.text(option);
        for (const Path& input : writes_file(output) ? inputs : std::span<const Path>()) {
            // A bake may reduce its own file in place, and says for itself when that would lose something.
            const bool in_place = option == "-o" && arguments.command == "bake" &&
                                  is_same_file(input, split_clip_path(arguments.text("FILE")).file);
            if (!in_place && is_same_file(output, input)) fail_to_replace(arguments, option, "an input");
        }
    }
}

void check_output_names(const Command& command, const Arguments& arguments) {
    std::vector<Path> inputs;
    for (const Option& option : command.options) {
        for (const std::string& value : arguments.all(option.name)) {
            if (option.positional() || option.name == "--trace" || option.name == "--moves" || option.name == "--log" ||
                option.name == "--game-log")
                inputs.push_back(split_clip_path(value).file);
            if (option.value == "CMD")
                std::ranges::copy(located({option.name}, [&] { return os::split_words(value); }),
                                  std::back_inserter(inputs));
        }
    }
    keep_outputs_off(arguments, inputs);

    std::vector<std::string> earlier;
    for (const Option& option : command.options) {
        const Path path = arguments.text(option.name);
        if (std::ranges::count(arguments.outputs, option.name) == 0 || !writes_file(path)) continue;
        for (const std::string& other : earlier) {
            if (is_same_file(path, arguments.text(other)))
                fail_to_replace(arguments, option.name, "written by " + other);
        }
        earlier.push_back(option.name);
        constexpr std::array other_pictures{".jpg", ".jpeg", ".gif", ".svg", ".webp", ".bmp", ".pdf"};
        if (option.value == "OUT.png" && std::ranges::count(other_pictures, extension_of(path)) > 0)
            fail_at({path_text(path)}, "{} writes a PNG; end the name in .png", option.name);
    }
}

}  // namespace animstep::cli
