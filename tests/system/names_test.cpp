#include "support/workspace.hpp"

namespace animstep {
namespace {

TEST_F(Program, InputsThatDifferOnlyByCaseGetGoldensThatDoNot) {
    write("clips/walk.yaml", read("door.yaml"));
    write("animstep.yaml", "cases: [{inputs: clips/*.yaml}]");
    run("test --update");
    write("clips/Walk.yaml", read("spawn.yaml"));
    run("test --update");
    EXPECT_EQ(shell("LC_ALL=C ls goldens/clips/*/*").out,
              "goldens/clips/Walk.yaml@2/spawn.json\ngoldens/clips/walk.yaml/door.json\n");
    run("test --strict");

    // As an earlier release left them.
    std::filesystem::rename(path("goldens/clips/Walk.yaml@2"), path("goldens/clips/Walk.yaml"));
    run("test --strict --no-cache");
}

}  // namespace
}  // namespace animstep
