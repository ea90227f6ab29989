#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <animstep/sequence/player.hpp>
#include <animstep/sequence/timeline.hpp>

#include "support/clips.hpp"

namespace animstep {
namespace {

double number_at(const std::string& keys, double time) {
    return pose_at(one_track("number", keys), time).values.at("v").lanes[0];
}

TEST(Curve, ShapesTheStretchAfterItsKey) {
    const auto at_quarter = [](const std::string& curve) {
        return number_at("{time: 0, value: 0, curve: " + curve + "}, {time: 4, value: 1}", 1);
    };
    EXPECT_EQ(at_quarter("linear"), 0.25);
    EXPECT_EQ(at_quarter("step"), 0);
    EXPECT_NEAR(at_quarter("ease-in-quad"), 1.0 / 16, 1e-7);
    EXPECT_NEAR(at_quarter("ease-out-cubic"), 1 - 27.0 / 64, 1e-7);
    EXPECT_NEAR(at_quarter("smoothstep"), 3.0 / 16 - 2.0 / 64, 1e-7);
    // With x controls at thirds, x is the Bézier's own parameter, and y is t cubed.
    EXPECT_NEAR(at_quarter("[0.33333333, 0, 0.66666667, 0]"), 1.0 / 64, 1e-6);
}

TEST(Curve, CubicTangentsAreChangeASecond) {
    // Half way, Hermite gives the mean of the values plus length * (out - in) / 8.
    EXPECT_NEAR(number_at("{time: 0, value: 0, curve: cubic, out: 3}, {time: 2, value: 1, in: -1}", 1),
                0.5 + 2 * 4.0 / 8, 1e-6);
}

TEST(Curve, TheEarlierValueHoldsUntilATeleport) {
    const std::string keys = "{time: 0, value: 1}, {time: 1, value: 9, teleport: true}";
    EXPECT_EQ(number_at(keys, 0.999), 1);
    EXPECT_EQ(number_at(keys, 1), 9);
}

TEST(Rotation, DegreesBlendAsNumbersAndQuaternionsTheShortWay) {
    const auto half_way = [](const std::string& to) {
        return degrees_about_z(pose_at(one_track("rotation", to), 0.5).entities[0].local.rotation);
    };
    EXPECT_NEAR(half_way("{time: 0, value: 0}, {time: 1, value: 360}"), 180, 1e-4);
    EXPECT_NEAR(half_way("{time: 0, value: [0, 0, 0, 1]}, {time: 1, value: [0, 0, -0.182235525, -0.983254908]}"), 10.5,
                1e-4);
}

}  // namespace
}  // namespace animstep
