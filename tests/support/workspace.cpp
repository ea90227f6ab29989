#include "support/workspace.hpp"

#include <fmt/format.h>

#include <animstep/system/command_line.hpp>
#include <animstep/system/program.hpp>
#include <cli/console.hpp>
#include <cstdlib>

namespace animstep {

Workspace::Workspace() {
    for (const auto& entry : std::filesystem::directory_iterator(fixture(""))) {
        if (entry.is_regular_file() && entry.path().filename() != "animstep.yaml")
            write(entry.path().filename().string(), read_bytes(entry.path()));
    }
}

Outcome Workspace::shell(const std::string& script) const {
    if (os::own_shell != os::Shell::posix) {
        [] { GTEST_SKIP() << "this needs bash; tests/systems runs the Windows program"; }();
        throw testing::AssertionException({testing::TestPartResult::kSkip, __FILE__, __LINE__, ""});
    }
    // Another system's programs are started through scripts that name their emulator.
    const std::string emulated = os::environment("ANIMSTEP_PROGRAMS");
    const std::string command = fmt::format(
        "cd {} && PATH={}:$PATH CORPUS={} bash -c {} >../out 2>../errors </dev/null",
        cli::shell_word(path("").string()), cli::shell_word(emulated.empty() ? ANIMSTEP_PROGRAMS : emulated),
        cli::shell_word(corpus("").string()), cli::shell_word(script));
    const int status = std::system(command.c_str());
    return {(status >> 8) & 0xFF, read("../out"), read("../errors")};
}

Outcome Workspace::run(const std::string& arguments, int code) {
    Outcome outcome = shell("animstep " + arguments);
    EXPECT_EQ(outcome.code, code) << "animstep " << arguments << "\n" << outcome.out.substr(0, 2000) << outcome.errors;
    return outcome;
}

}  // namespace animstep
