#include "support/workspace.hpp"

namespace animstep {
namespace {

TEST_F(Program, AFullDiskOrAClosedPipeIsACleanFailure) {
    EXPECT_THAT(run("inspect walk.yaml >/dev/full", 2).errors, HasSubstr("No space left"));
    EXPECT_EQ(
        shell("animstep bake walk.yaml --rate 500 -o a.json && animstep textconv a.json | true; exit ${PIPESTATUS[0]}")
            .code,
        2);
    write("b.json", "old");
    const std::string files_before = shell("ls -A").out;
    EXPECT_EQ(shell("ulimit -f 4; animstep bake a.json -o b.json").code, 2);
    EXPECT_EQ(read("b.json"), "old");
    EXPECT_EQ(shell("ls -A").out, files_before);
}

TEST_F(Program, AnOutputReplacesNoInputAndNoOtherOutput) {
    const std::string capture = read("stutter.csv");
    run("trace stutter.csv -o ./stutter.csv", 2);
    run("simulate --trace stutter.csv --frames stutter.csv", 2);
    EXPECT_EQ(read("stutter.csv"), capture);
    run("simulate --trace stutter.csv --frames same.png --plot same.png", 2);
    EXPECT_THAT(run("trace stutter.csv --plot a.jpg", 2).errors, HasSubstr(".png"));
    run("bake door.yaml -o door.json");
    run("bake door.json --rate 10 -o door.json");
}

}  // namespace
}  // namespace animstep
