#include "cli/outputs.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/formats/asset.hpp>
#include <animstep/io/files.hpp>

namespace animstep::cli {
namespace {

bool is_output(const Option& option) { return option.name == "-o" || contains(option.value, "OUT."); }

/// Not a bake's own input, since reducing a file in place is a fair thing to ask.
bool is_kept_input(const Command& command, const Option& option) {
    return (option.positional() && command.name != "bake") || option.name == "--trace" || option.name == "--moves";
}

}  // namespace

void check_output_names(const Command& command, const Arguments& arguments) {
    std::map<Path, std::string> users;
    std::error_code ignored;
    for (const Option& option : command.options) {
        if (!is_kept_input(command, option)) continue;
        for (const std::string& name : arguments.all(option.name))
            users.emplace(weakly_canonical(absolute(split_clip_path(name).file, ignored), ignored), "an input");
    }
    for (const Option& option : command.options) {
        const Path path = arguments.text(option.name);
        if (!is_output(option) || path.empty() || path == "-" || is_other(status(path, ignored))) continue;
        const auto [user, added] =
            users.emplace(weakly_canonical(absolute(path, ignored), ignored), "written by " + option.name);
        if (!added && !user->first.empty())
            fail_at({path.string()}, "{} would replace this file, which is also {}; pick another name", option.name,
                    user->second);
        constexpr std::array other_pictures{".jpg", ".jpeg", ".gif", ".svg", ".webp", ".bmp", ".pdf"};
        if (option.value == "OUT.png" && std::ranges::count(other_pictures, extension_of(path)) > 0)
            fail_at({path.string()}, "{} writes a PNG; end the name in .png", option.name);
    }
}

}  // namespace animstep::cli
