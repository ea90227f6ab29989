#include <animstep/base/text.hpp>
#include <animstep/formats/png/png.hpp>

#include "support/workspace.hpp"

namespace animstep {
namespace {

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

TEST_F(Program, AllClocksLeadWithAVerdictAndAreRanked) {
    // On a display that hides the jitter, a clock that snaps to it draws evenly, and a plain accumulator doesn't.
    const std::string command =
        "simulate --trace gen:vsync,hz=60,jitter=1ms --clock capped --clock variable --clock snapped";
    const auto report = run(command + " --json").json();
    EXPECT_THAT((std::vector{report["runs"][0]["rank"], report["runs"][1]["rank"], report["runs"][2]["rank"]}),
                ElementsAre(2, 3, 1));
    EXPECT_EQ(report["verdict"]["clock"], "snapped");
    EXPECT_EQ(report["verdict"]["hz"], 60);
    EXPECT_THAT(run(command + " --plot all.png").out, testing::StartsWith("snapped suits"));
    EXPECT_EQ(run("simulate --trace gen:steady,hz=40 --clock all --json").json()["verdict"]["hz"], 30);
}

}  // namespace
}  // namespace animstep
