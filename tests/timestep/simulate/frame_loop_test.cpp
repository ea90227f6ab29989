#include "support/frames.hpp"

namespace animstep {
namespace {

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

}  // namespace
}  // namespace animstep
