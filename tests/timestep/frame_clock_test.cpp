#include "support/frames.hpp"

namespace animstep {
namespace {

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

}  // namespace
}  // namespace animstep
