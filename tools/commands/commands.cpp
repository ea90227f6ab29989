#include "commands/commands.hpp"

namespace animstep::cli {

std::vector<Command> all_commands() {
    std::vector<Command> commands{inspect_command(), sample_command(),   bake_command(),      check_command(),
                                  lint_command(),    stress_command(),   trace_command(),     simulate_command(),
                                  strip_command(),   diff_command(),     init_command(),      test_command(),
                                  merge_command(),   textconv_command(), completion_command()};
    for (Command& command : commands) {
        const bool is_for_programs = command.name == "textconv" || command.name == "completion";
        if (!is_for_programs) command.options.push_back({"--json", "", "Print the result as one JSON object"});
        command.options.push_back({"-j", "N", "Threads (default: one for each core)"});
    }
    return commands;
}

}  // namespace animstep::cli
