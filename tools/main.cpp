#include <animstep/base/parallel.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/io/unfinished.hpp>
#include <animstep/system/program.hpp>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "reports/old_reports.hpp"

namespace {

using namespace animstep;
using namespace animstep::cli;

int run(const std::vector<std::string>& words) {
    const std::vector<Command> commands = all_commands();
    const Invocation invocation = parse_command_line(commands, words);
    int code = exit_ok;
    if (invocation.command != nullptr) {
        check_outputs(invocation.arguments);
        if (!invocation.arguments.has("--list")) mark_reports_unfinished(words);
        const auto threads = invocation.arguments.get("-j", parse_integer, 1, 256).value_or(0);
        with_threads(static_cast<int>(threads), [&] { code = invocation.command->run(invocation.arguments); });
    }
    flush_output();
    return code;
}

}  // namespace

int main(int argc, char** argv) {
    const std::vector<std::string> words = os::start_program(argc, argv, abandon_unfinished);
    std::string message;
    try {
        return run(words);
    } catch (const Error& error) {
        message = error.what();
    } catch (const std::bad_alloc&) {
        message = "error: out of memory; try a shorter clip or trace, or fewer threads with -j";
    } catch (const std::exception& error) {
        message = std::string("error: ") + error.what();
    }
    print_error_line(message);
    mark_reports_failed(words, message);
    return exit_bad_input;
}
