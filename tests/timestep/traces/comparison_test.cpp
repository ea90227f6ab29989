#include <animstep/base/random.hpp>
#include <animstep/formats/captures/capture.hpp>
#include <animstep/timestep/traces/comparison.hpp>

#include "support/workspace.hpp"

namespace animstep {
namespace {

/// About 17 ms a frame, with spells of up to 120 slow ones.
Trace trace_with_slow_spells(Random& random) {
    Trace trace;
    for (std::int64_t left = 0; trace.deltas.size() < 3000; --left) {
        if (left <= 0 && random.chance(0.003)) left = random.between(5, 120);
        trace.deltas.push_back(nanoseconds(random.between(16'000'000, 18'000'000) * (left > 0 ? 3 : 1)));
    }
    return trace;
}

Trace slowed_by(Trace trace, int percent) {
    for (Time& delta : trace.deltas) delta = scaled(delta, 100 + percent, 100);
    return trace;
}

TEST(TraceComparison, SpellsOfSlowFramesAreNoiseAndATenthMoreOnEveryFrameIsNot) {
    Random random(5);
    int alarms = 0;
    int found = 0;
    for (int pair = 0; pair < 20; ++pair) {
        const Trace before = trace_with_slow_spells(random);
        const Trace after = trace_with_slow_spells(random);
        alarms += compare_traces(before, after).passes(false) ? 0 : 1;
        found += compare_traces(before, slowed_by(before, 10)).passes(false) ? 0 : 1;
    }
    EXPECT_EQ(alarms, 0);
    EXPECT_EQ(found, 20);
}

TEST(TraceComparison, AThirdOfARouteThatGotSlowerIsWorse) {
    const Trace before = load_capture("gen:vsync,jitter=1ms,frames=3000").streams[0].trace;
    Trace after = load_capture("gen:vsync,jitter=1ms,frames=3000,seed=2").streams[0].trace;
    for (Time& delta : std::span(after.deltas).last(1000)) delta = scaled(delta, 5, 4);
    EXPECT_FALSE(compare_traces(before, after).passes(false));
    EXPECT_TRUE(compare_traces(after, before).passes(false));
}

TEST(TraceComparison, HalvesOfRealCapturesRaiseFewAlarmsAndFourPercentMoreIsFound) {
    if (!has_corpus()) GTEST_SKIP() << "ANIMSTEP_CORPUS is not set";
    int pairs = 0;
    int alarms = 0;
    for (const auto& file : std::filesystem::directory_iterator(corpus("traces"))) {
        const std::string name = file.path().filename().string();
        if (name == "expected.json" || name.starts_with("LICENSE") || name.ends_with(".md")) continue;
        Capture capture = load_capture(file.path().string());
        const Trace whole{choose_stream(capture, {}).trace.deltas};
        if (capture.sampled || whole.deltas.size() < 2 * fewest_frames_compared) continue;
        const auto middle = whole.deltas.begin() + std::ssize(whole.deltas) / 2;
        const std::array halves{Trace{{whole.deltas.begin(), middle}}, Trace{{middle, whole.deltas.end()}}};
        for (const int first : {0, 1}) alarms += compare_traces(halves[first], halves[1 - first]).passes(false) ? 0 : 1;
        pairs += 2;
        EXPECT_FALSE(compare_traces(whole, slowed_by(whole, 4)).passes(false)) << name;
    }
    EXPECT_GE(pairs, 26);
    EXPECT_LE(alarms * 10, pairs);
}

using CaptureGates = Workspace;

TEST_F(CaptureGates, DiffFailsOnlyWhatGotWorse) {
    run("trace gen:vsync,jitter=1ms,frames=3000 -o monday.csv");
    run("trace gen:vsync,jitter=1ms,frames=2000,seed=2 -o tuesday.csv");
    run("trace gen:hitches,frames=3000 -o hitchy.csv");
    run("diff monday.csv tuesday.csv --image both.png");
    EXPECT_THAT(run("diff monday.csv hitchy.csv", 1).out, HasSubstr("hitches in 1,000 frames went from 0.0"));
    EXPECT_THAT(run("diff hitchy.csv - <monday.csv").out, HasSubstr("better"));
    EXPECT_THAT(run("diff monday.csv gen:steady,frames=31", 2).errors, HasSubstr("at least 32"));
    EXPECT_THAT(run("diff monday.csv logo.yaml", 2).errors, HasSubstr("two of a kind"));
    EXPECT_THAT(run("diff monday.csv hitchy.csv --tolerance 1mm", 2).errors, HasSubstr("can't apply"));
}

TEST_F(CaptureGates, ABudgetHoldsInTraceInSimulateAndInASuite) {
    write("frames.csv", "dt_ms\n10\n10\n10\n50\n");  // 50 fps
    for (const char* kept : {"frame_ms.p99=50", "p50_ms=10ms", "hitches=1", "mean_fps=50", "frames=4"})
        run(fmt::format("trace frames.csv --limit {}", kept));
    for (const char* broken :
         {"frame_ms.p99=49", "frame_ms.mean=19", "hitches=0", "mean_fps=51", "low_fps=21", "never_shown=0"}) {
        run(fmt::format("trace frames.csv --limit {}", broken), 1);
        run(fmt::format("simulate --trace frames.csv --limit {}", broken), 1);
    }
    EXPECT_THAT(run("trace frames.csv --limit dropped_ms=0", 2).errors, HasSubstr("simulate"));
    write("animstep.yaml", "cases: [{traces: frames.csv, limits: {frame_ms.max: 50, max_steps: 3}}]");
    run("test");
    write("frames.csv", "dt_ms\n10\n80\n");
    EXPECT_THAT(run("test", 1).out, testing::AllOf(HasSubstr("frame_ms.max is 80"), HasSubstr("max_steps")));
}

TEST_F(CaptureGates, ClocksThatOneHitchTellsApartTieAndNoRateFollowsFromHitches) {
    const auto report =
        run("simulate --json --trace gen:suspend,length=200ms --clock capped --clock bevy --clock variable").json();
    EXPECT_THAT(report["verdict"]["tied"], testing::UnorderedElementsAre("capped", "bevy"));
    EXPECT_TRUE(report["verdict"]["clock"].is_null());
    EXPECT_EQ(report["runs"][2]["rank"], 3);
    EXPECT_EQ(run("simulate --json --clock all --trace gen:hitches,chance=0.05,length=900ms").json()["verdict"]["hz"],
              60);
    EXPECT_TRUE(run("simulate --json --clock all --trace gen:steady,hz=12").json()["verdict"]["hz"].is_null());
}

}  // namespace
}  // namespace animstep
