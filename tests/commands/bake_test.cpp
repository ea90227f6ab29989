#include <animstep/base/text.hpp>

#include "support/workspace.hpp"

namespace animstep {
namespace {

TEST_F(Program, ABakeDiffsTheSameAsItsSourceInEachFormat) {
    for (const std::string out : {"a.json", "a.glb", "a.gltf"}) {
        EXPECT_LE(run("bake walk.yaml --tolerance 1mm --json -o " + out).json()["max_error"], 0.001);
        EXPECT_EQ(run("diff walk.yaml --json " + out).json()["same"], true);
    }
}

TEST_F(Program, ABakeThatCantKeepItsPromiseWritesNothing) {
    write("a.json", "old");
    EXPECT_THAT(run("bake walk.yaml --rate 4 --tolerance 1mm -o a.json", 1).errors, HasSubstr("can't be met"));
    EXPECT_EQ(read("a.json"), "old");
}

TEST_F(Program, CsvHasARowAFrameAndNoFormulas) {
    write("a.yaml",
          "{entities: [{name: '=cmd()'}], tracks: [{kind: position, target: '=cmd()', keys: [{time: 0, value: [0, 0]}, "
          "{time: 1, value: [2, 0]}]}]}");
    run("bake a.yaml --rate 2 -o a.csv");
    EXPECT_THAT(split(read("a.csv"), '\n'),
                ElementsAre(Not(HasSubstr(",=")), "0,0,0,0,0", "1,0.5,1,0,0", "2,1,2,0,0", ""));
}

TEST_F(Program, ADepfileListsTheSources) {
    run("bake limp.yaml -o 'a b.json' --depfile a.d");
    EXPECT_EQ(read("a.d"), "a\\ b.json: limp.yaml walk.yaml\n");
}

}  // namespace
}  // namespace animstep
