// `bake` as a step of a build: many files, trimming, and results that are never larger.
#include <animstep/base/text.hpp>

#include "support/workspace.hpp"

namespace animstep {
namespace {

TEST_F(Program, ManyFilesGoIntoAFolderAndABadOneStopsNoOther) {
    write("art/props/door.yaml", read("door.yaml"));
    write("broken.yaml", "tracks: 3");
    const Outcome outcome = run("bake limp.yaml broken.yaml art --tolerance 1cm -o out/ --depfile out.d --json", 2);
    EXPECT_THAT(outcome.errors, HasSubstr("broken.yaml:1"));
    const auto files = outcome.json()["files"];
    ASSERT_THAT(files, SizeIs(3));
    EXPECT_EQ(files[1]["ok"], false);
    EXPECT_EQ(files[2]["output"], "out/props/door.glb");
    EXPECT_EQ(files[2]["bytes"], read("out/props/door.glb").size());
    EXPECT_FALSE(exists(path("out/broken.glb")));
    EXPECT_EQ(read("out.d"),
              "out/limp.glb: limp.yaml walk.yaml\nlimp.yaml:\nwalk.yaml:\n"
              "out/props/door.glb: art/props/door.yaml\nart/props/door.yaml:\n");
    run("bake art/props/door.yaml --tolerance 1cm -o alone.glb");
    EXPECT_TRUE(read("alone.glb") == read("out/props/door.glb"));
}

TEST_F(Program, AFolderOfBakesReplacesNoOtherKindOfFileAndNoResultTwice) {
    write("other/door.yaml", read("logo.yaml"));
    write("out/menu.glb", "These are somebody's notes.");
    const Outcome outcome = run("bake door.yaml other/door.yaml menu.yaml --rate 30 -o out", 2);
    EXPECT_THAT(outcome.errors, HasSubstr(R"("door.yaml" is baked to "out/door.glb" too)"));
    EXPECT_THAT(outcome.out, HasSubstr("wrote 1 of 3 files"));
    EXPECT_EQ(read("out/menu.glb"), "These are somebody's notes.");
    EXPECT_THAT(run("bake door.yaml menu.yaml -o both.glb", 2).errors, HasSubstr("end its name with /"));
}

TEST_F(Program, AFolderOfBakesNeverReplacesItsInputs) {
    run("bake walk.yaml --rate 60 -o art/");
    const std::string source = read("art/walk.glb");
    EXPECT_THAT(run("bake art --tolerance 1cm -o art/", 2).errors, HasSubstr("also an input"));
    EXPECT_TRUE(read("art/walk.glb") == source);
}

TEST_F(Program, AFolderInsideTheInputIsNotBakedAgain) {
    write("art/door.yaml", read("door.yaml"));
    for (int pass = 0; pass < 2; ++pass)
        EXPECT_THAT(run("bake art --rate 30 -o art/out/ --json").json()["files"], SizeIs(1));
    EXPECT_THAT(run("bake art/door.yaml --rate 2 --tolerance 1mm -o art/out/", 1).errors, HasSubstr("can't be met"));
}

TEST_F(Program, TrimmingCarriesEventsRangesAndHoldsAlong) {
    write("a.yaml", R"(
entities: [{name: a}, {name: b}]
tracks:
  - {kind: position, target: a, keys: [{time: 0, value: [0, 0]}, {time: 4, value: [8, 0]}]}
  - {kind: parent, target: b, keys: [{time: 0.5, value: a}]}
  - kind: event
    keys: [{time: 0.5, name: early}, {time: 0.5, until: 1.5, name: open}, {time: 2, name: hit}, {time: 3.5, name: late}]
rules: [{count: hit, is: 1}, {count: late, is: 1}]
)");
    write("part.yaml", R"(
name: a
entities: [{name: a}, {name: b}]
tracks:
  - {kind: position, target: a, keys: [{time: 0, value: [2, 0]}, {time: 2, value: [6, 0]}]}
  - {kind: parent, target: b, keys: [{time: 0, value: a}]}
  - {kind: event, keys: [{time: 0, until: 0.5, name: open}, {time: 1, name: hit}]}
rules: [{count: hit, is: 1}]
)");
    for (const std::string out : {"cut.json", "cut.glb"}) {
        run("bake a.yaml --from 1s --to 90f -o " + out);
        run("diff part.yaml " + out);
        run("check " + out);
    }
    EXPECT_THAT(run("bake a.yaml --from 5 -o cut.json", 2).errors, HasSubstr("which lasts 4 s"));
}

TEST_F(Program, AnInputThatNoBakeBeatsIsCopied) {
    write("a.gltf",
          R"({"asset":{"version":"2.0"},"nodes":[{}],"animations":[{"channels":[{"sampler":0,"target":{"node":0,)"
          R"("path":"translation"}}],"samplers":[{"input":0,"output":1}]}],"accessors":[{"bufferView":0,)"
          R"("componentType":5126,"count":1,"type":"SCALAR","min":[0],"max":[0]},{"bufferView":0,)"
          R"("componentType":5126,"count":1,"type":"VEC3"}],"bufferViews":[{"buffer":0,"byteLength":12}],)"
          R"("buffers":[{"byteLength":12,"uri":"data:application/gltf-buffer;base64,AAAAAAAAgD8AAAAA"}]})");
    EXPECT_THAT(run("bake a.gltf --tolerance 1mm -o b.gltf").out, HasSubstr("it is a copy"));
    EXPECT_EQ(read("b.gltf"), read("a.gltf"));
}

TEST_F(Program, APackedInputStaysPackedAndGetsNoLarger) {
    run("bake walk.yaml --tolerance 1mm --compress -o packed.glb");
    run("bake packed.glb -o lossless.glb");
    run("bake packed.glb --tolerance 0.1mm -o again.glb");
    for (const char* name : {"lossless.glb", "again.glb"})
        EXPECT_THAT(read(name), HasSubstr("EXT_meshopt_compression"));
    EXPECT_LE(read("again.glb").size(), std::min(read("packed.glb").size(), read("lossless.glb").size()));
}

}  // namespace
}  // namespace animstep
