#include <cli/command.hpp>

#include "support/workspace.hpp"

namespace animstep {
namespace {

TEST_F(Program, EveryCommandsHelpHasAnExample) {
    for (const cli::Command& command : cli::all_commands()) {
        EXPECT_THAT(run(command.name + " --help").out, HasSubstr("Example:"));
        EXPECT_THAT(run("completion bash").out, HasSubstr(command.name + ") words"));
    }
    EXPECT_THAT(run("--version").out, testing::MatchesRegex("animstep [0-9.]+\n"));
    EXPECT_EQ(shell("source <(animstep completion bash); COMP_WORDS=(animstep bake --tol); COMP_CWORD=2; _animstep; "
                    "echo ${COMPREPLY[@]}")
                  .out,
              "--tolerance\n");
}

TEST_F(Program, BadUsageIsExit2WithARemedy) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "a command is needed"},
        {"bkae", "did you mean \"bake\""},
        {"bake walk.yaml --tolerence 1 -o a.json", "did you mean \"--tolerance\""},
        {"bake walk.yaml -o a.fbx", ".glb"},
        {"bake walk.yaml --rate 1e9 -o a.json", "limit"},
        {"strip walk.yaml --count 1000000 -o a.png", "from 1 to 1000"},
        {"sample walk.yaml --at soon", "--at"},
        {"sample nowhere.yaml --at 0", "nowhere.yaml"},
        {"sample . --at 0", "folder"},
        {"simulate --trace stutter.csv --limit droped_ms=0", "did you mean \"dropped_ms\""},
        {"simulate --trace gen:steady,frames=1e12", "frames"},
        {"simulate --trace stutter.csv --hz 0", "--hz"},
    };
    for (const auto& [arguments, message] : cases) {
        const Outcome outcome = run(arguments, 2);
        EXPECT_THAT(outcome.errors, HasSubstr(message)) << arguments;
        EXPECT_EQ(outcome.out, "") << arguments;
    }
}

}  // namespace
}  // namespace animstep
