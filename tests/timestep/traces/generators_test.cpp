#include "support/frames.hpp"

namespace animstep {
namespace {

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
