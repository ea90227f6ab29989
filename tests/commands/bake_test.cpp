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

TEST_F(Program, CompressHoldsTheBoundAndIsLosslessWithoutOne) {
    for (const std::string out : {"a.glb", "a.gltf"}) {
        run("bake walk.yaml --tolerance 1mm --compress -o " + out);
        EXPECT_THAT(read(out), HasSubstr(R"("extensionsRequired":["EXT_meshopt_compression"])"));
        EXPECT_LE(run("diff walk.yaml --json " + out).json()["max_error"], 0.001);
    }
    run("bake walk.yaml --rate 60 -o plain.glb");
    run("bake plain.glb --compress -o packed.glb");
    EXPECT_EQ(run("diff plain.glb packed.glb --json").json()["max_error"], 0);
    EXPECT_THAT(run("bake walk.yaml --compress -o a.json", 2).errors, HasSubstr("write .glb or .gltf"));
}

TEST_F(Program, KnightAndACaptureAreAsSmallAsPromisedOnAnyThreadCount) {
    REQUIRE_CORPUS();
    const std::string knight = "bake --tolerance 1mm --compress " + corpus("characters/Knight.glb").string();
    run(knight + " -j 1 -o one.glb");
    run(knight + " -j 3 -o three.glb");
    EXPECT_TRUE(read("one.glb") == read("three.glb"));
    run("bake --units 0.056 --tolerance 1mm --compress -o capture.glb " + corpus("clips/cmu_01_01.bvh").string());
    EXPECT_LE(read("capture.glb").size(), 243'000);
}

TEST_F(Program, OneClipOfSeveralKeepsItsRestChannels) {
    REQUIRE_CORPUS();
    run("bake --tolerance 1mm --clip Idle -o idle.glb " + corpus("characters/Knight.glb").string());
    EXPECT_EQ(load_asset(path("idle.glb")).clips[0].tracks.size(), 123);
}

TEST_F(Program, ABakeThatCantKeepItsPromiseWritesNothing) {
    run("bake door.yaml -o a.json");
    const std::string old = read("a.json");
    EXPECT_THAT(run("bake walk.yaml --rate 4 --tolerance 1mm -o a.json", 1).errors, HasSubstr("can't be met"));
    EXPECT_EQ(read("a.json"), old);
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
    EXPECT_EQ(read("a.d"), "a\\ b.json: limp.yaml walk.yaml\nlimp.yaml:\nwalk.yaml:\n");
}

TEST_F(Program, MakeAndNinjaFollowADepfileAndSurviveADeletedInput) {
    const std::string command = "animstep bake top.yaml -o out.json --depfile out.d";
    write("Makefile", "out.json: top.yaml\n\t" + command + "\n-include out.d\n");
    write("build.ninja", "rule bake\n  command = " + command + "\n  depfile = out.d\nbuild out.json: bake top.yaml\n");
    for (const std::string tool : {"env -u MAKEFLAGS make", "ninja"}) {
        for (const std::string odd : {" ", "#", "$", ":", "%", "(", "\xC3\xA9", "=", ";", "|", "*"}) {
            const std::string name = "a" + odd + "b.yaml";
            const auto bakes = [&] {
                const Outcome outcome = shell(tool);
                EXPECT_EQ(outcome.code, 0) << tool << " " << name << outcome.errors << outcome.out;
                return contains(outcome.out, "wrote");
            };
            write(name, read("logo.yaml"));
            write("top.yaml", "source: '" + name + "'");
            std::ignore = shell("rm -f out.*; touch -d '1 hour ago' *.yaml");
            EXPECT_TRUE(bakes());
            EXPECT_EQ(bakes(), tool == "ninja" && contains("=;|*", odd)) << tool << " " << name;
            last_write_time(path(name), last_write_time(path("out.json")) + std::chrono::seconds(2));
            EXPECT_TRUE(bakes()) << tool << " " << name;
            remove(path(name));
            write("top.yaml", "source: logo.yaml");
            EXPECT_TRUE(bakes()) << tool << " " << name;
        }
    }
}

TEST_F(Faults, EachSceneOfAChainIsBakedInItsOwnUnits) {
    EXPECT_LE(run("bake bake/mixed-units.yaml --tolerance 1mm --json -o a.json").json()["max_error"],
              1);  // millimetres
    run("diff bake/mixed-units.yaml a.json");
}

}  // namespace
}  // namespace animstep
