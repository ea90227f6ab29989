#include <animstep/formats/png/png.hpp>

#include "support/workspace.hpp"

namespace animstep {
namespace {

TEST_F(Program, DiffNamesTheJointAndWritesEachReport) {
    const auto report = run("diff walk.yaml limp.yaml --json --image a.png --html a.html --markdown a.md", 1).json();
    EXPECT_EQ(report["worst"]["entity"], "right-foot");
    EXPECT_NEAR(report["worst"]["time"], 7.0 / 30, 1e-3);
    EXPECT_EQ(report["changes"][0]["entity"], "right-knee");
    EXPECT_TRUE(is_png(read("a.png")));
    EXPECT_THAT(read("a.md"), HasSubstr("right-knee"));
    EXPECT_THAT(read("a.html"), Not(HasSubstr("http:")));
    run("diff walk.yaml limp.yaml --ignore 'right-*'");
}

TEST_F(Program, DiffOfStripsNamesTheFrames) {
    run("strip walk.yaml --count 5 -o a.png");
    run("strip limp.yaml --count 5 --framing a.png -o b.png");
    run("strip walk.yaml --count 4 -o c.png");
    EXPECT_EQ(run("diff a.png a.png --json").json()["pixels"], 0);
    EXPECT_THAT(run("diff a.png b.png --image d.png", 1).out, HasSubstr("in frame 1 (0.25 s)"));
    run("diff a.png b.png --max-pixels 100000");
    EXPECT_THAT(run("diff a.png c.png", 1).out, HasSubstr("differ in size"));
}

TEST_F(Program, GitShowsWhatMovedThroughTextconv) {
    run("bake teleport.yaml -o a.glb");
    edit("teleport.yaml", "[4, 0]}", "[5, 0]}");
    run("bake teleport.yaml -o b.glb");
    EXPECT_THAT(shell("cp b.glb no-extension; diff <(animstep textconv a.glb) <(animstep textconv no-extension)").out,
                HasSubstr("> teleport: hero position at 1 s: 5 0 0"));
}

}  // namespace
}  // namespace animstep
