#include "support/frames.hpp"

namespace animstep {
namespace {

Trace read_trace(const Path& path) {
    Capture capture = load_capture(path.string());
    return take_trace(capture, {});
}

TEST(Clocks, MatchTheEnginesTables) {
    REQUIRE_CORPUS();
    int tables = 0;
    for (const auto& entry : std::filesystem::directory_iterator(corpus("clocks/expected"))) {
        const std::string name = entry.path().stem().string();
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

}  // namespace
}  // namespace animstep
