#include "support/workspace.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cli/console.hpp>
#include <cstdlib>

namespace animstep {

Workspace::Workspace() {
    for (const auto& entry : std::filesystem::directory_iterator(fixture(""))) {
        if (entry.is_regular_file() && entry.path().filename() != "animstep.yaml")
            write(entry.path().filename(), read_bytes(entry.path()));
    }
}

Outcome Workspace::shell(const std::string& script) const {
    const std::string command =
        fmt::format("cd {} && PATH={}:$PATH CORPUS={} bash -c {} >../out 2>../errors </dev/null",
                    cli::shell_word(path("").string()), cli::shell_word(ANIMSTEP_PROGRAMS),
                    cli::shell_word(corpus("").string()), cli::shell_word(script));
    const int status = std::system(command.c_str());
    return {WEXITSTATUS(status), read("../out"), read("../errors")};
}

Outcome Workspace::run(const std::string& arguments, int code) {
    Outcome outcome = shell("animstep " + arguments);
    EXPECT_EQ(outcome.code, code) << "animstep " << arguments << "\n" << outcome.out.substr(0, 2000) << outcome.errors;
    return outcome;
}

}  // namespace animstep
