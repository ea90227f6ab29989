#include "support/workspace.hpp"

namespace animstep {
namespace {

TEST_F(Program, TheFoxGoesThroughEveryStage) {
    REQUIRE_CORPUS();
    const std::string fox = "$CORPUS/clips/Fox.glb";
    EXPECT_THAT(run("sample " + fox + " --at 0", 2).errors, HasSubstr("Survey"));
    EXPECT_THAT(run("inspect " + fox).errors, HasSubstr("--units cm"));
    run("bake " + fox + "#Walk --rate 24 -o walk.json");
    run("diff " + fox + "#Walk walk.json");
    run("diff " + fox + "#Run walk.json", 1);
    EXPECT_EQ(
        run("simulate walk.json --trace $CORPUS/traces/presentmon-current.csv --json").json()["runs"][0]["frames"],
        258);
    EXPECT_THAT(run("strip " + fox + " --clip 1 -o fox.png --json").json()["times"], SizeIs(8));
}

TEST_F(Program, EveryCorpusFileBakesToGlbWithNoChangeAndDraws) {
    REQUIRE_CORPUS();
    for (const std::string& name : corpus_clips()) {
        run("bake $CORPUS/clips/" + name + " -o a.glb");
        run("diff $CORPUS/clips/" + name + " a.glb");
        run("strip a.glb --clip 0 --count 2 -o a.png");
    }
}

}  // namespace
}  // namespace animstep
