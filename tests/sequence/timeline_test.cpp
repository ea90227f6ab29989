#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <animstep/sequence/player.hpp>
#include <animstep/sequence/timeline.hpp>

#include "support/clips.hpp"

namespace animstep {
namespace {

TEST(Timeline, ALoopWrapsButShowsItsLastPoseAtExactlyItsDuration) {
    const Sequence looping = yaml("{duration: 1, loop: loop}");
    EXPECT_EQ(moment_at(looping, seconds(2.5)).time, seconds(0.5));
    EXPECT_EQ(moment_at(looping, seconds(1)).time, seconds(1));
    EXPECT_EQ(moment_at(looping, seconds(100 * 3600) + frame_time({60}, 7)).time, frame_time({60}, 7));
    EXPECT_EQ(moment_at(yaml("{duration: 1, loop: pingpong}"), seconds(1.25)).time, seconds(0.75));
}

}  // namespace
}  // namespace animstep
