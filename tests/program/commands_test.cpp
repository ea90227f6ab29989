#include <animstep/base/text.hpp>
#include <animstep/formats/png.hpp>
#include <cli/command.hpp>

#include "support/workspace.hpp"

namespace animstep {
namespace {

using Program = Workspace;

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

TEST_F(Program, Inspect) {
    const auto clip = run("inspect teleport.yaml --json").json()["clips"][0];
    EXPECT_EQ(clip["name"], "teleport");
    EXPECT_EQ(clip["duration"], 1);
    EXPECT_EQ(clip["keys"], 4);
}

TEST_F(Program, SampleGoesThroughLapsFadesAndCameras) {
    const auto at = [&](const std::string& arguments) {
        return run("sample --json " + arguments).json()["samples"][0];
    };
    EXPECT_EQ(at("follow.yaml --at 15f")["entities"][4]["world_position"], nlohmann::json({2, 0.5, 10.5}));
    EXPECT_EQ(at("follow.yaml --at 1500ms")["camera"], "wide");
    EXPECT_EQ(at("needle.yaml --at 2.5")["values"]["heading"], 180);
    EXPECT_EQ(at("intro.yaml --at 0.25")["fade"], 127);
    EXPECT_EQ(at("spawn.yaml --at 0.4")["entities"][1]["visible"], false);
}

TEST_F(Program, ACycleOfSourcesIsAnError) {
    write("a.yaml", "source: b.yaml");
    write("b.yaml", "source: a.yaml");
    EXPECT_THAT(run("inspect a.yaml", 2).errors, HasSubstr("a.yaml -> b.yaml -> a.yaml"));
}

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

TEST_F(Program, AFullDiskOrAClosedPipeIsACleanFailure) {
    EXPECT_THAT(run("inspect walk.yaml >/dev/full", 2).errors, HasSubstr("No space left"));
    EXPECT_EQ(
        shell("animstep bake walk.yaml --rate 500 -o a.json && animstep textconv a.json | true; exit ${PIPESTATUS[0]}")
            .code,
        2);
    write("b.json", "old");
    EXPECT_EQ(shell("ulimit -f 4; animstep bake a.json -o b.json").code, 2);
    EXPECT_EQ(read("b.json"), "old");
    EXPECT_EQ(shell("ls -A | grep -c b.json").out, "1\n");
}

TEST_F(Program, AGltfMayLeaveItsFolderOnlyWithAFlag) {
    write("keys.bin", std::string(16, '\0'));
    write("in/a.gltf",
          R"({"asset": {"version": "2.0"}, "nodes": [{}], "buffers": [{"uri": "link.bin", "byteLength": 16}],
        "bufferViews": [{"buffer": 0, "byteLength": 16}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 1, "type": "SCALAR"}, {"bufferView": 0, "componentType": 5126, "count": 1, "type": "VEC3"}],
        "animations": [{"samplers": [{"input": 0, "output": 1}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}]}]})");
    create_symlink(path("keys.bin"), path("in/link.bin"));
    EXPECT_THAT(run("inspect in/a.gltf", 2).errors, HasSubstr("--allow-outside"));
    run("inspect in/a.gltf --allow-outside");
}

TEST_F(Program, TraceConvertsToAColumnThatReadsBack) {
    const auto report = run("trace gen:steady,hz=50,frames=10 -o a.csv --plot a.png --json").json();
    EXPECT_EQ(report["total_ms"], 200);
    EXPECT_EQ(read("a.csv"), "dt_ns\n" + repeated("20000000\n", 10));
    EXPECT_TRUE(is_png(read("a.png")));
    EXPECT_EQ(run("trace a.csv --json").json()["max_ms"], 20);
}

TEST_F(Program, SimulateWritesFramesAndWhatWasDrawn) {
    write("t.csv", "dt_ms\n250\n100\n");
    const auto report = run("simulate follow.yaml --trace t.csv --hz 10 --frames f.csv -o drawn.json --json").json();
    EXPECT_EQ(report["runs"][0]["steps"], 3);
    EXPECT_THAT(split(read("f.csv"), '\n'),
                ElementsAre(testing::StartsWith("frame,steps,alpha"), testing::StartsWith("0,2,0.500000000,"),
                            testing::StartsWith("1,1,0.500000000,"), ""));
    // The runner goes at 4 a second, and at 0.35 s is drawn one step behind.
    EXPECT_NEAR(run("sample drawn.json --at 0.35 --json").json()["samples"][0]["entities"][3]["position"][0], 1, 1e-6);
}

TEST_F(Program, SimulateComparesClocksAndGatesOnAnyFigure) {
    EXPECT_THAT(run("simulate --trace stutter.csv --clock all --plot a.png --json").json()["runs"], SizeIs(10));
    EXPECT_THAT(run("simulate --trace stutter.csv").out, HasSubstr("flatters"));
    run("simulate --trace stutter.csv --limit dropped_ms=0", 1);
    run("simulate --trace stutter.csv --limit dropped_ms=0 --clock capped,max-steps=8");
    run("simulate teleport.yaml --trace gen:vsync,hz=144 --limit streak=0");
    EXPECT_EQ(run("simulate teleport.yaml --trace gen:vsync,hz=144 --limit streak=0 --blend plain --json", 1)
                  .json()["runs"][0]["artifacts"][0]["kind"],
              "streak");
    EXPECT_THAT(run("simulate --trace gen:steady --clock uncapped --hz 100 --step-cost 20ms").out,
                HasSubstr("spiral of death"));
}

TEST_F(Program, TenMillionFramesSimulateInUnder400Megabytes) {
    if (ANIMSTEP_SANITIZED) GTEST_SKIP() << "sanitizers take memory of their own";
    write("long.csv", "dt_ms\n" + repeated("16.667\n", 10'000'000));
    const Outcome outcome = shell("ulimit -d 400000; animstep simulate --trace long.csv --json");
    EXPECT_EQ(outcome.json()["runs"][0]["frames"], 10'000'000);
}

TEST_F(Program, StripReportsItsSizeAndTimesInEachLayout) {
    for (const std::string more : {"", "--layout row", "--layout onion", "--layout trails --view top"}) {
        const auto report = run("strip door.yaml --count 3 --from 1 -o a.png --json " + more).json();
        EXPECT_EQ(report["times"], nlohmann::json({1, 1.5, 2}));
        EXPECT_EQ(report["width"], open_png(read("a.png"), "a.png").width);
    }
    EXPECT_EQ(run("strip intro.yaml --trace stutter.csv --clock capped --clock bevy -o a.png --json").json()["rows"],
              2);
}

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

TEST_F(Program, AWorldTransformThatOverflowsIsAnError) {
    write("big.yaml",
          "entities: [{name: a, scale: 1e15}, {name: b, parent: a, scale: 1e15}, {name: c, parent: b, scale: 1e15}]");
    for (const char* command : {"sample big.yaml --at 0", "diff big.yaml big.yaml", "strip big.yaml -o a.png"})
        EXPECT_THAT(run(command, 2).errors, HasSubstr("\"c\" overflows"));
}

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
