#include <animstep/base/text.hpp>
#include <animstep/formats/capture.hpp>
#include <animstep/timestep/frame_clock.hpp>
#include <animstep/timestep/generators.hpp>
#include <animstep/timestep/simulation.hpp>
#include <sstream>

#include "support/clips.hpp"

namespace animstep {
namespace {

animstep::Run run(const Trace& trace, const std::string& clock, const LoopOptions& options = {},
                  const FrameSink& sink = {}) {
    return simulate(trace, parse_clock(clock), options, nullptr, {}, sink);
}

std::vector<std::int64_t> steps_of(const Trace& trace, const std::string& clock, const LoopOptions& options = {}) {
    std::vector<std::int64_t> steps;
    FrameLoop loop(trace, parse_clock(clock), options);
    while (loop.next()) steps.push_back(loop.frame().steps);
    return steps;
}

Trace read_trace(const Path& path) {
    Capture capture = load_capture(path);
    return take_trace(capture, {});
}

TEST(FrameClock, TheStepIsTheNearestNanosecondAndAtLeastOne) {
    EXPECT_EQ(FrameClock(60).step(), nanoseconds(16'666'667));
    EXPECT_EQ(FrameClock(30).step(), nanoseconds(33'333'333));
    EXPECT_EQ(FrameClock(4'000'000'000).step(), nanoseconds(1));
    EXPECT_THROW(FrameClock(0), Error);
}

TEST(FrameClock, BanksTicksAndResets) {
    FrameClock clock(100);
    clock.advance(milliseconds(25));
    const FrameClock copy = clock;
    EXPECT_TRUE(clock.tick());
    EXPECT_TRUE(clock.tick());
    EXPECT_FALSE(clock.tick());
    EXPECT_EQ(clock.alpha(), 0.5);
    EXPECT_NE(clock, copy);
    EXPECT_NE(testing::PrintToString(clock), testing::PrintToString(copy));
    clock.reset();
    EXPECT_EQ(clock, FrameClock(100));
    EXPECT_EQ(clock.advance(milliseconds(51)), milliseconds(1));
}

TEST(Clocks, MatchTheEnginesTables) {
    REQUIRE_CORPUS();
    int tables = 0;
    for (const auto& entry : std::filesystem::directory_iterator(corpus("clocks/expected"))) {
        const std::string name = entry.path().stem();
        const std::vector<std::string_view> parts = split(name, '.');
        const Trace trace = read_trace(corpus("clocks/traces/" + std::string(parts[2]) + ".csv"));
        FrameLoop loop(trace, parse_clock(parts[0], parse_rate(parts[1])));
        std::istringstream table(read_bytes(entry.path()));
        table.ignore(100, '\n');
        std::int64_t frame = 0;
        std::int64_t steps = 0;
        double alpha = 0;
        for (char comma = 0; table >> frame >> comma >> steps >> comma >> alpha;) {
            ASSERT_TRUE(loop.next()) << name;
            ASSERT_EQ(loop.frame().steps, steps) << name << ", frame " << frame;
            ASSERT_NEAR(loop.frame().alpha, alpha, 2e-9) << name << ", frame " << frame;
        }
        EXPECT_FALSE(loop.next()) << name;
        ++tables;
    }
    EXPECT_GE(tables, 65);
}

TEST(Clocks, NtscStepsOnA60HzDisplaySkipOneFrameIn1001) {
    EXPECT_EQ(run(steady_trace({60}, 10'010), "capped,hz=59.94").metrics.frames_without_step, 10);
}

TEST(Clocks, ATenSecondStall) {
    const Trace stall{{milliseconds(10'000)}};
    EXPECT_EQ(run(stall, "capped").metrics.steps, 5);
    EXPECT_EQ(run(stall, "capped,max-steps=8").metrics.steps, 8);
    EXPECT_EQ(run(stall, "capped").metrics.dropped, milliseconds(10'000) - nanoseconds(16'666'667) * 5);
    EXPECT_THAT(run(stall, "bevy,hz=60").metrics.steps, testing::AnyOf(14, 15));
    EXPECT_THAT(run(stall, "uncapped").metrics.steps, testing::AnyOf(599, 600));
    EXPECT_EQ(run(stall, "variable").metrics.steps, 1);
    EXPECT_EQ(run(stall, "unity").metrics.steps, 16);  // a third of a second at 50 Hz
}

TEST(Clocks, CostlyStepsSpiralUnlessTheyAreCapped) {
    const Trace trace = steady_trace({100}, 200);
    const LoopOptions costly{.step_cost = milliseconds(20)};
    const std::vector<std::int64_t> steps = steps_of(trace, "uncapped,hz=100", costly);
    ASSERT_LT(steps.size(), 30);
    for (std::size_t frame = 1; frame < steps.size(); ++frame) EXPECT_EQ(steps[frame], 2 * steps[frame - 1] + 1);
    EXPECT_TRUE(run(trace, "uncapped,hz=100", costly).spiralled);
    EXPECT_FALSE(run(trace, "capped,hz=100", costly).spiralled);
    EXPECT_EQ(steps_of(trace, "capped,hz=100", costly).back(), 5);
}

TEST(Controls, ResumingResetsTheClockUnlessToldNotTo) {
    const Trace trace = steady_trace({10}, 12);
    LoopOptions options{
        .controls = {parse_control("pause@0.25"), parse_control("step@0.45"), parse_control("resume@0.85")}};
    const std::vector<std::int64_t> steps = steps_of(trace, "uncapped,hz=10", options);
    EXPECT_THAT(std::vector(steps.begin(), steps.begin() + 8), ElementsAre(1, 1, 0, 0, 1, 0, 0, 0));
    EXPECT_EQ(std::ranges::max(steps), 1);
    options.reset_on_resume = false;
    EXPECT_GE(std::ranges::max(steps_of(trace, "uncapped,hz=10", options)), 6);
}

TEST(Metrics, AnimationErrorIsDrawnTimeLessDisplayTime) {
    const auto ms = [](std::initializer_list<int> values) {
        std::vector<Time> times;
        for (const int value : values) times.push_back(milliseconds(value));
        return times;
    };
    // The game measures 10, 13 and 7 ms between frames that a steady display shows 10 ms apart.
    const Trace trace{.deltas = ms({10, 10, 13, 7}), .shown = ms({10, 20, 30, 40})};
    const Metrics metrics = run(trace, "variable").metrics;
    EXPECT_NEAR(metrics.max_error, 3, 1e-9);
    EXPECT_NEAR(metrics.rms_error, std::sqrt(18.0 / 3), 1e-6);
    EXPECT_EQ(run({trace.deltas}, "variable").metrics.max_error, 0);
    EXPECT_THAT(broken_limits(run(trace, "variable"), std::array{make_limit("animation_error_ms.max", "3")}),
                IsEmpty());
    EXPECT_THAT(broken_limits(run(trace, "variable"), std::array{make_limit("animation_error_ms.max", "2.99")}),
                SizeIs(1));
}

TEST(Generators, TheSeedDecidesTheTrace) {
    for (const std::string name : {"vsync,jitter=1ms,missed=0.1", "vrr", "hitches"}) {
        EXPECT_EQ(generate_trace(name + ",seed=4").deltas, generate_trace(name + ",seed=4").deltas);
        EXPECT_NE(generate_trace(name + ",seed=4").deltas, generate_trace(name + ",seed=5").deltas);
    }
}

TEST(Generators, VsyncIsASteadyDisplayWithNoisyDeltas) {
    const Trace trace = generate_trace("vsync,hz=50,jitter=1ms,frames=500");
    ASSERT_THAT(trace.shown, SizeIs(500));
    for (std::size_t i = 1; i < 500; ++i) EXPECT_EQ(trace.shown[i] - trace.shown[i - 1], milliseconds(20));
    EXPECT_GT(std::ranges::max(trace.deltas), milliseconds(20) + nanoseconds(500'000));
}

TEST(Generators, EachKeepsToItsSettings) {
    EXPECT_GE(std::ranges::min(generate_trace("vrr,min=50,max=100").deltas), milliseconds(10));
    EXPECT_LE(std::ranges::max(generate_trace("vrr,min=50,max=100").deltas), milliseconds(20));
    EXPECT_EQ(generate_trace("ramp,from=100,to=10").deltas.back(), milliseconds(100));
    EXPECT_GE(std::ranges::max(generate_trace("suspend,length=7s").deltas), seconds(7));
    EXPECT_THAT(error_of([] { std::ignore = generate_trace("vsync,jiter=1ms"); }),
                HasSubstr("did you mean \"jitter\""));
}

}  // namespace
}  // namespace animstep
