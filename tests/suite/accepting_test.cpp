// One update gets back to green, and what it records excuses nothing else.
#include <fmt/format.h>

#include "support/workspace.hpp"

namespace animstep {
namespace {

using Accepting = Faults;

TEST_F(Accepting, DeletingThePatternsLastFileIsAChangeLikeAnyOther) {
    write("art/a/door.yaml", read("door.yaml"));
    for (const std::string inputs : {"'art/**/*.yaml'", "art/a/door.yaml", "art", "'art/**/*.yaml', logo.yaml"}) {
        write("art/a/door.yaml", read("door.yaml"));
        accept("cases: [{inputs: [" + inputs + "]}]");
        remove(path("art/a/door.yaml"));
        EXPECT_THAT(run("test", 1).out, HasSubstr("door.json")) << inputs;
        run("test --update --prune");
        run("test");
        write("shard.out", run("test --shard 1/1 --json").out);
        run("merge shard.out");
    }
    edit("animstep.yaml", "logo.yaml", "lgoo.yaml");
    EXPECT_THAT(run("test --update --prune", 2).errors, HasSubstr("lgoo.yaml"));
}

TEST_F(Accepting, ABrokenRuleTakesAcceptErrorsAndTheNextOneFailsAgain) {
    accept("cases: [{inputs: door.yaml}]");
    edit("animstep.yaml", "}", ", rules: [{count: footstep, is: 2}]}");
    EXPECT_THAT(run("test --update --prune", 1).out, HasSubstr("--accept-errors"));
    run("test --accept-errors", 2);
    run("test --update --accept-errors");
    run("test --no-cache");
    edit("animstep.yaml", "2}", "2}, {count: creak, is: 2}");
    const auto problems = run("test --json", 1).json()["cases"][0]["problems"];
    ASSERT_THAT(problems, SizeIs(1));
    EXPECT_EQ(problems[0]["check"], "count");
    EXPECT_EQ(problems[0]["event"], "creak");
    edit("animstep.yaml", "count: creak, is: 2", "count: footstep, is: 5");
    EXPECT_THAT(run("test --update --json", 1).json()["cases"][0]["problems"], SizeIs(1));
}

TEST_F(Accepting, ASlipThatMakesAClipUnlikeOneIsBadInputAndNoDeletion) {
    write("game/door.yaml", read("door.yaml"));
    run("init game");
    run("test --update game");
    edit("game/door.yaml", "tracks:", "trakcs:");
    EXPECT_THAT(run("test --update --prune --accept-errors game", 2).out, HasSubstr("did you mean \"tracks\""));
    EXPECT_TRUE(exists(path("game/goldens/door.yaml/door.json")));
}

TEST_F(Accepting, ANewUnreadableFileAndADamagedRecordTakeAcceptErrors) {
    accept("cases: [{inputs: bake}]");
    write("bake/bad.glb", "junk");
    run("test --update", 2);
    run("test --update --accept-errors");
    EXPECT_THAT(run("test").out, HasSubstr("only its own bytes are compared"));
    write("goldens/bake/metres.yaml/@known.json", "<<<<<<< ours\n");
    run("test", 2);
    run("test --update");
    run("test");
}

TEST_F(Accepting, NoShardPrunesTheGoldenOfAFileThatAnotherWillFindRenamed) {
    accept("cases: [{inputs: bake}]");
    std::string old_name = "bake/mixed-units.yaml";
    for (const std::string name : {"bake/a.yaml", "bake/b.yaml", "bake/c.yaml"}) {
        rename(path(std::exchange(old_name, name)), path(name));
        const std::string out =
            shell("for i in 1 2 3; do animstep test --update --prune --shard $i/3 || echo red; done").out;
        EXPECT_THAT(out, testing::AllOf(Not(HasSubstr("red\n")), Not(HasSubstr("pruned"))));
        run("test");
    }
}

TEST_F(Accepting, ANewGapFailsUntilAnUpdateRecordsIt) {
    write("knight.tscn", read_bytes(fixture("godot/knight.tscn")));
    accept("cases: [{inputs: knight.tscn}]");
    edit("knight.tscn", "name=\"Shape\"", "name=\"Box\"");
    EXPECT_THAT(run("test", 1).out, HasSubstr("new, and not checked"));
    run("test --update");
    EXPECT_THAT(run("test --strict").out, HasSubstr("not checked: what the tracks"));
    remove(path("goldens/knight.tscn/@known.json"));
    run("test", 1);
}

TEST_F(Accepting, AnUpdateMendsADamagedGoldenButWritesNoneThatItCouldNotCompare) {
    accept("cases: [{inputs: door.yaml, strip: {count: 1}}]");
    const std::string golden = read("goldens/door.yaml/door.json");
    write("goldens/door.yaml/door.json", golden.substr(0, 200));
    EXPECT_THAT(run("test", 2).out, HasSubstr("if the golden is damaged"));
    run("test --update");
    edit("door.yaml", "value: -95", "value: -90");
    edit("animstep.yaml", "strip", "ignore: '*', strip");
    run("test --update", 2);
    EXPECT_EQ(read("goldens/door.yaml/door.json"), golden);
}

TEST_F(Accepting, InitCoversFoldersThatComeLaterButNotABuildsCopies) {
    write("game/hero/door.yaml", read("door.yaml"));
    run("init game");
    run("test --update game");
    for (const char* folder : {"out", "cmake-debug"})
        write(fmt::format("game/{}/door.yaml", folder), read("door.yaml"));
    write("game/cmake-debug/CMakeCache.txt", "");
    write("game/report.json", run("test --json game").out);
    write("game/inspected.json", run("inspect --json door.yaml").out);
    run("test game");
    write("game/enemy/walk.yaml", read("walk.yaml"));
    EXPECT_THAT(run("test game", 1).out, HasSubstr("enemy/walk.yaml"));
}

TEST_F(Accepting, NoReportSaysThatRulesHoldBesideABrokenOne) {
    for (const std::string command : {"check", "stress"}) {
        EXPECT_THAT(run(command + " door.yaml --crossing closed", 1).out, Not(HasSubstr("rules hold"))) << command;
        EXPECT_TRUE(run(command + " door.yaml --crossing closed --json", 1).json()["guaranteed_fps"].is_null());
    }
}

}  // namespace
}  // namespace animstep
