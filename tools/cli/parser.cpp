#include <CLI/CLI.hpp>
#include <animstep/base/text.hpp>

#include "cli/command.hpp"
#include "cli/console.hpp"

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

/// Options that all commands share may come first, and --markdown's file may be left out.
void normalise(std::vector<std::string>& words) {
    std::size_t first = 0;
    while (first < words.size() && (words[first] == "--json" || words[first].starts_with("-j")))
        first += words[first] == "-j" ? 2 : 1;
    const auto command = words.begin() + static_cast<std::ptrdiff_t>(std::min(first, words.size()));
    if (command != words.end()) std::rotate(words.begin(), command, command + 1);
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string next = i + 1 < words.size() ? lower(words[i + 1]) : "";
        if (words[i] == "--markdown" && !next.ends_with(".md") && !next.ends_with(".markdown") && next != "-")
            words[i] += "=-";
    }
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

    Invocation invocation{&*chosen};
    for (const Option& option : chosen->options) {
        const std::vector<std::string>& values = invocation.arguments.typed[option.name] =
            app.get_subcommand(name)->get_option(option.name)->results();
        const bool single = option.times == Option::Times::optional || option.times == Option::Times::once;
        if (single && !option.value.empty() && values.size() > 1)
            fail("{} is given more than once; keep one", option.name);
    }
    return invocation;
}

}  // namespace animstep::cli
