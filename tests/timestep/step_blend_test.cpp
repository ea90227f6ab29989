#include <animstep/timestep/body.hpp>
#include <animstep/timestep/simulate/simulation.hpp>
#include <animstep/timestep/traces/generators.hpp>
#include <cmath>

#include "support/clips.hpp"

namespace animstep {
namespace {

const StepBlend half(0.5, 7, 16.0F);

TEST(StepBlend, BlendsNumbersPointsAndColours) {
    EXPECT_TRUE(half.is_between());
    EXPECT_EQ(half.between(2.0F, 4.0F), 3);
    EXPECT_EQ(half.between(Vec2(0, 0), Vec2(2, 1)), Vec2(1, 0.5));
    EXPECT_EQ(half.between(Color{0, 0, 1, 1}, Color{1, 0, 0, 0}), (Color{0.5, 0, 0.5, 0.5}));
    EXPECT_FALSE(StepBlend::as_is().is_between());
    EXPECT_EQ(StepBlend::as_is().between(0.1F, 0.7F), 0.7F);
}

TEST(StepBlend, APointBlendsUpToExactlyAQuarterOfTheView) {
    for (const float x : {3.99999F, 4.0F}) {
        EXPECT_EQ(half.between(Vec3(0), Vec3(x, 0, 0)).x, x / 2);
        EXPECT_EQ(half.between(Vec2(0), Vec2(0, x)).y, x / 2);
    }
    const float over = 4.00001F;
    EXPECT_EQ(half.between(Vec3(0), Vec3(over, 0, 0)).x, over);
    EXPECT_EQ(half.between(Vec2(0), Vec2(0, over)).y, over);
    EXPECT_EQ(StepBlend(0.5, 7).between(Vec3(0), Vec3(1000, 0, 0)).x, 500);
}

TEST(StepBlend, AnAngleBlendsTheShortWayUpToExactly90) {
    EXPECT_EQ(std::fmod(half.turn(358, 2), 360.0F), 0);
    for (const float angle : {89.9999F, 90.0F}) EXPECT_EQ(half.turn(0, angle), angle / 2);
    EXPECT_EQ(half.turn(0, 90.0001F), 90.0001F);
    const auto turned = [](double degrees) {
        return degrees_about_z(half.turn(Quat(1, 0, 0, 0), Quat(about_axis(2, degrees))));
    };
    EXPECT_NEAR(turned(89.99), 44.995, 1e-4);
    EXPECT_NEAR(turned(90), 45, 1e-4);
    EXPECT_NEAR(turned(90.01), 90.01, 1e-4);
}

TEST(StepBlend, NarrowedToAnotherStepItIsAsIs) {
    EXPECT_EQ(half.for_step(7).amount(), 0.5);
    EXPECT_EQ(half.for_step(6).amount(), 1);
}

TEST(StepBlend, AJumpInTheLastStepCoversDescendants) {
    const Pose pose = rest_pose(yaml("entities: [{name: root}, {name: arm, parent: root}, {name: hand, parent: arm}]"));
    Jumps jumps;
    jumps.mark(0, 6);
    jumps.mark(1, 7);
    EXPECT_TRUE(half.for_entity(0, pose, jumps).is_between());
    EXPECT_FALSE(half.for_entity(1, pose, jumps).is_between());
    EXPECT_FALSE(half.for_entity(2, pose, jumps).is_between());
}

TEST(Smoothed, RemembersTheStartOfTheStepThatChangedIt) {
    Smoothed<float> value(0);
    value.set(1, 6);
    EXPECT_EQ(half.of(value), 1);
    value.set(50, 7);
    value.set(2, 7);
    EXPECT_EQ(half.of(value), 1.5);
    Smoothed<float> heading(358);
    heading.set(2, 7);
    EXPECT_EQ(std::fmod(half.turn_of(heading), 360.0F), 0);
}

TEST(Body, StartsWhereItIsMadeAndIsNeverFedWhatWasDrawn) {
    static_assert(!std::is_default_constructible_v<Body>);
    Body body({{5, 0, 0}});
    EXPECT_EQ(body.drawn(half).position.x, 5);
    body.step_to({{6, 0, 0}});
    EXPECT_EQ(body.drawn(half).position.x, 5.5);
    EXPECT_EQ(body.stepped().position.x, 6);
    body.teleport_to({{7, 0, 0}});
    EXPECT_EQ(body.drawn(half).position.x, 7);
}

}  // namespace
}  // namespace animstep
