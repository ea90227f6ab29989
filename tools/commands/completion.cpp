#include <animstep/base/text.hpp>

#include <animstep/system/command_line.hpp>

#include "cli/console.hpp"
#include "commands/commands.hpp"

namespace animstep::cli {
namespace {

std::string bash_script() {
    std::string names;
    std::string cases;
    for (const Command& command : all_commands()) {
        names += command.name + " ";
        cases += "        " + command.name + ") words=\"--help";
        for (const Option& option : command.options) cases += option.positional() ? "" : " " + option.name;
        cases += "\" ;;\n";
    }
    return fmt::format(R"(_animstep() {{
    local current=${{COMP_WORDS[COMP_CWORD]}} words=
    if [[ $COMP_CWORD -eq 1 ]]; then
        words="{}--help --version"
    elif [[ $current == -* ]]; then
        case ${{COMP_WORDS[1]}} in
{}        esac
    fi
    COMPREPLY=($(compgen -W "$words" -- "$current"))
}}
complete -o default -F _animstep animstep
)",
                       names, cases);
}

std::string zsh_script() { return "autoload -U +X bashcompinit && bashcompinit\n" + bash_script(); }

std::string fish_script() {
    std::string script;
    for (const Command& command : all_commands()) {
        script += fmt::format("complete -c animstep -n __fish_use_subcommand -f -a {} -d {}\n", command.name,
                              os::pasted_word(command.summary, os::Shell::posix));
        for (const Option& option : command.options) {
            if (option.positional()) continue;
            script +=
                fmt::format("complete -c animstep -n '__fish_seen_subcommand_from {}' {} {}{} -d {}\n", command.name,
                            option.name[1] == '-' ? "-l" : "-s", option.name.substr(option.name.find_first_not_of('-')),
                            option.value.empty() ? "" : " -r", os::pasted_word(option.help, os::Shell::posix));
        }
    }
    return script;
}

int completion_main(const Arguments& arguments) {
    constexpr std::array<Named<std::string (*)()>, 3> shells{
        {{"bash", bash_script}, {"zsh", zsh_script}, {"fish", fish_script}}};
    print(choose("shell", arguments.text("SHELL", "bash"), shells)());
    return exit_ok;
}

}  // namespace

Command completion_command() {
    return {"completion",
            "Print a shell's completion script",
            "source <(animstep completion bash)",
            {{"SHELL", "", "bash (default), zsh or fish"}},
            completion_main};
}

}  // namespace animstep::cli
