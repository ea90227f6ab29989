#include <fmt/format.h>

#include "support/workspace.hpp"

namespace animstep {

namespace {

using Goldens = Faults;

TEST_F(Goldens, ASwitchSetToFalseIsOff) {
    accept("cases: [{inputs: [walk.yaml, door.yaml]}]");
    write("animstep.yaml", "cases: [{inputs: walk.yaml}]");
    edit("walk.yaml", "0.22", "0.32");
    run("test --update=false --prune=no", 1);
    EXPECT_THAT(run("test --update=", 2).errors, HasSubstr("--update"));
    EXPECT_TRUE(exists(path("goldens/door.yaml/door.json")));
    EXPECT_THAT(run("test --json=0", 1).out, HasSubstr("FAILED"));
    run("test --update=true --prune=on");
}

TEST_F(Goldens, NoCommandToAcceptIsOfferedWhileLintStandsInItsWay) {
    write("animstep.yaml", "{lint: {require: [tail]}, cases: [{inputs: walk.yaml}]}");
    EXPECT_THAT(run("test", 1).out, testing::AllOf(HasSubstr("is missing"), Not(HasSubstr("accept:"))));
}

TEST_F(Goldens, EachOfTwoSuitesPrunesOnlyItsOwn) {
    write("a.suite.yaml", "cases: [{inputs: [walk.yaml, logo.yaml]}]");
    write("b.suite.yaml", "cases: [{inputs: door.yaml}, {inputs: walk.yaml, strip: {count: 1}}]");
    write("far/away/c.yaml", "goldens: ../../goldens\ncases: [{inputs: own.yaml}]");
    write("far/away/own.yaml", read("teleport.yaml"));
    const std::array suites{"a.suite.yaml", "b.suite.yaml", "far/away/c.yaml"};
    for (const std::string suite : suites) run("test --update " + suite);
    edit("a.suite.yaml", ", logo.yaml", "");
    EXPECT_EQ(run("test --prune --json a.suite.yaml").json()["stale"], nlohmann::json({"goldens/logo.yaml/logo.json"}));
    for (const std::string suite : suites) run("test --prune " + suite);
    for (const std::string suite : suites) run("test --strict " + suite);
}

TEST_F(Goldens, ClipsWhoseNamesAFileSystemMightConfuseGetOneEach) {
    auto file = nlohmann::json::parse(read("gltf/fov-a.gltf"));
    const nlohmann::json clip = file["animations"][0];
    file["animations"].clear();
    for (const char* name : {"Walk", "walk", "walk@2", "\xC3\x89t\xC3\xA9", "e\xCC\x81t\xC3\xA9"}) {
        file["animations"].push_back(clip);
        file["animations"].back()["name"] = name;
    }
    write("a.gltf", file.dump());
    accept("cases: [{inputs: a.gltf}]");
    EXPECT_EQ(shell("LC_ALL=C ls goldens/a.gltf").out,
              "Walk.json\ne\xCC\x81t\xC3\xA9@2.json\nwalk@2.json\nwalk@3.json\n\xC3\x89t\xC3\xA9.json\n");
}

TEST_F(Goldens, AReleasedOneSaysWhatItLacksUntilItIsUpdated) {
    write("clips/fov-a.gltf", read("gltf/fov-a.gltf"));
    write("goldens/clips/fov-a.gltf/clip.json",
          read_bytes(fixture("../tests/released/0.1.0/goldens/clips/fov-a.gltf/clip.json")));
    write("animstep.yaml", "cases: [{inputs: clips/*.gltf}]");
    EXPECT_THAT(run("test").out, HasSubstr("not checked: cameras' lenses and pointer channels"));
    run("test --strict");
    EXPECT_EQ(run("test --update --json").json()["updated"], 1);
    EXPECT_THAT(run("test").out, Not(HasSubstr("earlier release")));
    write("clips/fov-a.gltf", read("gltf/fov-b.gltf"));
    run("test", 1);
}

TEST_F(Goldens, InitIsStrictAndDoesntGuessBetweenInchesAndCentimetres) {
    std::string rig = "entities:\n  - {name: j0}\n";
    for (int i = 1; i <= 10; ++i) rig += fmt::format("  - {{name: j{}, parent: j{}, position: [0, 7.5]}}\n", i, i - 1);
    write("rigs/man.yaml", rig);
    EXPECT_THAT(run("init rigs").errors, HasSubstr("can't tell centimetres from inches"));
    EXPECT_THAT(read("rigs/animstep.yaml"),
                testing::AllOf(HasSubstr("\nstrict: true"), Not(HasSubstr("\n    units:"))));
}

}  // namespace

}  // namespace animstep
