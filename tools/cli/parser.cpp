#include <CLI/CLI.hpp>
#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/formats/readers.hpp>
#include <animstep/io/files.hpp>
#include <animstep/io/source.hpp>
#include <animstep/system/files.hpp>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/outputs.hpp"

namespace animstep::cli {
namespace {

void declare(const Option& option, CLI::App& app) {
    using Times = Option::Times;
    if (!option.positional() && option.value.empty()) {
        app.add_flag(option.name, option.help);
        return;
    }
    const bool many = option.times == Times::any || option.times == Times::some;
    CLI::Option* declared = app.add_option(option.name == "-o" ? "-o,--output" : option.name)
                                ->description(option.help)
                                ->type_name(option.value);
    declared->required(option.times == Times::once || option.times == Times::some);
    if (many) declared->take_all();
    if (many && option.positional()) declared->expected(1, -1)->allow_extra_args();
}

/// --markdown's file may be left out, so the word after it may be an input, which must never be written over.
bool names_markdown_file(const std::string& word) {
    const std::string extension = extension_of(word);
    if (word == "-" || extension == ".md" || extension == ".markdown" || is_step_summary(word)) return true;
    if (word.empty() || word.starts_with('-') || contains(word, "#") || extension == ".png" ||
        format_of_extension(word) != nullptr)
        return false;
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(word, ignored))
        return !std::filesystem::exists(word, ignored) || word.starts_with("/dev/std");
    return is_of_kind(word, FileKind::markdown) || std::filesystem::file_size(word, ignored) == 0;
}

/// Options that all commands share may come first.
void normalise(std::vector<std::string>& words) {
    std::size_t first = 0;
    while (first < words.size() && (words[first] == "--json" || words[first].starts_with("-j")))
        first += words[first] == "-j" ? 2 : 1;
    const auto command = words.begin() + static_cast<std::ptrdiff_t>(std::min(first, words.size()));
    if (command != words.end()) std::rotate(words.begin(), command, command + 1);
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (words[i] == "--markdown" && (i + 1 == words.size() || !names_markdown_file(words[i + 1]))) words[i] += "=-";
    }
}

/// `--update=false` is no `--update`, and `--update=$UNSET` is neither.
void settle_switches(const Command& command, std::vector<std::string>& words) {
    constexpr std::array<Named<bool>, 8> answers{{{"true", true},
                                                  {"false", false},
                                                  {"yes", true},
                                                  {"no", false},
                                                  {"on", true},
                                                  {"off", false},
                                                  {"1", true},
                                                  {"0", false}}};
    for (std::size_t i = 0; i < words.size() && words[i] != "--"; ++i) {
        const std::string name = words[i].substr(0, words[i].find('='));
        const auto option = std::ranges::find(command.options, name, &Option::name);
        if (name == words[i] || option == command.options.end() || option->positional() || !option->value.empty())
            continue;
        const bool on = located({name}, [&] { return choose("value", words[i].substr(name.size() + 1), answers); });
        words[i] = on ? name : name + "=false";
    }
}

/// Windows's shells leave wildcards to the program. A word that matches nothing stays, to be reported as missing.
std::vector<std::string> expand_wildcards(std::span<const std::string> words) {
    std::vector<std::string> files;
    for (const std::string& word : words) {
        const std::string text = path_text(word);
        const std::size_t wildcard = text.find_first_of("*?");
        const std::string folder = text.substr(0, text.rfind('/', wildcard) + 1);
        std::error_code ignored;
        const bool is_name = wildcard == std::string::npos || std::filesystem::exists(word, ignored);
        const auto found = is_name ? std::vector<std::string>() : disk()->find(folder, text.substr(folder.size()), {});
        for (const std::string& name : found) files.push_back(folder + name);
        if (found.empty()) files.push_back(word);
    }
    return files;
}

/// CLI11 would report a misspelt option as a missing or an extra argument.
void check_spelling(const Command& command, std::span<const std::string> words) {
    std::vector<std::string> known{"--help", "--output"};
    for (const Option& option : command.options) {
        if (!option.positional()) known.push_back(option.name);
    }
    for (const std::string& word : words) {
        if (word == "--") return;
        const std::string name = word.substr(0, word.find('='));
        if (name.starts_with("--") && std::ranges::find(known, name) == known.end()) {
            fail("`animstep {}` has no option {}{}", command.name, quote(name),
                 suggestion(name, std::span(known).subspan(2)));
        }
    }
}

}  // namespace

Invocation parse_command_line(std::span<const Command> commands, std::vector<std::string> words) {
    normalise(words);
    const std::string name = words.empty() ? "" : words[0];
    const auto chosen = std::ranges::find(commands, name, &Command::name);
    std::vector<std::string> names;
    for (const Command& command : commands) names.push_back(command.name);
    if (chosen != commands.end()) check_spelling(*chosen, words);
    if (chosen != commands.end()) settle_switches(*chosen, words);
    if (chosen == commands.end() && !name.starts_with('-')) {
        fail("{}{}\nRun `animstep --help` to see what each does.",
             words.empty() ? "a command is needed" : "unknown command " + quote(name), suggestion(name, names));
    }

    CLI::App app("animstep: regression testing for motion", "animstep");
    app.set_version_flag("--version", "animstep " ANIMSTEP_VERSION);
    app.footer(
        "Exit codes: 0 fine, 1 a difference or a broken rule, 2 bad usage or input.\nRun `animstep COMMAND --help` for "
        "options and an example.");
    app.require_subcommand(1);
    app.allow_windows_style_options(false);  // or there a path that starts with a slash would be an option
    app.get_formatter()->column_width(32);
    for (const Command& command : commands) {
        CLI::App* sub = app.add_subcommand(command.name, command.summary)->footer("Example:\n  " + command.example);
        for (const Option& option : command.name == name ? command.options : Options{}) declare(option, *sub);
    }
    try {
        std::ranges::reverse(words);
        app.parse(words);
    } catch (const CLI::CallForHelp&) {
        print(app.help());
        return {};
    } catch (const CLI::CallForVersion& version) {
        print(std::string(version.what()) + "\n");
        return {};
    } catch (const CLI::ParseError& error) {
        fail("{}\nRun `animstep {}--help` for the options and an example.", printable(error.what()),
             chosen == commands.end() ? "" : name + " ");
    }
    if (chosen == commands.end()) fail("the command comes first, as in `animstep inspect FILE`");

    Invocation invocation{&*chosen, {chosen->options}};
    for (const Option& option : chosen->options) {
        std::vector<std::string>& values = invocation.arguments.typed[option.name] =
            app.get_subcommand(name)->get_option(option.name)->results();
        if (!option.positional() && option.value.empty() && !values.empty() && values.back() == "false") values.clear();
        const bool single = option.times == Option::Times::optional || option.times == Option::Times::once;
        if (single && !option.value.empty() && values.size() > 1)
            fail("{} is given more than once; keep one", option.name);
        if (!single && option.positional()) values = expand_wildcards(values);
    }
    return invocation;
}

void warn_of_unused(const Arguments& arguments, const Options& options, std::string_view reason) {
    for (const Option& option : options) {
        if (arguments.has(option.name))
            print_error_line(fmt::format("warning: {} is not used {}", option.name, reason));
    }
}

}  // namespace animstep::cli
