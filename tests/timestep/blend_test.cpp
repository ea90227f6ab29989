#include <animstep/timestep/body.hpp>
#include <animstep/timestep/generators.hpp>
#include <animstep/timestep/simulation.hpp>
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

/// What is drawn at alpha 0.5 after `steps` steps of one second, all within one frame.
DrawnPose drawn_after(int steps, const Sequence& clip, BlendMode mode = BlendMode::guarded,
                      const LoopOptions& options = {}) {
    const Trace trace{{seconds(steps + 0.5)}};
    FrameLoop loop(trace, parse_clock("uncapped,hz=1"), options);
    loop.next();
    return Stage(clip, {mode}).play(loop).drawn;
}

float drawn_x(int steps, const Sequence& clip, BlendMode mode = BlendMode::guarded) {
    return drawn_after(steps, clip, mode).world.back()[3].x;
}

const std::string ramp = "{time: 0, value: [0, 0]}, {time: 8, value: [8, 0]}";

TEST(Drawn, IsOneStepBehindFromTheSecondStepOn) {
    const Sequence clip = one_track("position", ramp);
    EXPECT_EQ(drawn_x(0, clip), 0);
    EXPECT_EQ(drawn_x(1, clip), 1);
    EXPECT_EQ(drawn_x(2, clip), 1.5);
    EXPECT_EQ(drawn_x(2, clip, BlendMode::none), 2);
}

TEST(Drawn, AnEntityThatDoesntInterpolateIsAtItsSteppedPose) {
    Sequence clip = one_track("position", ramp);
    clip.entities[0].interpolate = false;
    EXPECT_EQ(drawn_x(3, clip), 3);
}

TEST(Drawn, ATeleportIsDrawnWhereItEnds) {
    const Sequence clip =
        one_track("position", "{time: 0, value: [-30, 0]}, {time: 3, value: [30, 0], teleport: true}", "duration: 9");
    EXPECT_EQ(drawn_x(3, clip), 30);
    EXPECT_EQ(drawn_x(3, clip, BlendMode::plain), 0);
}

TEST(Drawn, ANewEntityIsDrawnWhereItAppears) {
    const Sequence clip = yaml(
        "{duration: 9, entities: [{name: a, position: [5, 0], visible: false}], tracks: [{kind: visible, target: a, "
        "keys: [{time: 3, value: true}]}]}");
    EXPECT_EQ(drawn_x(3, clip), 5);
    EXPECT_EQ(drawn_x(3, clip, BlendMode::unseeded), 2.5);
}

TEST(Drawn, AChangeOfParentLeavesItWhereItIs) {
    const Sequence clip = yaml(R"(
duration: 9
entities: [{name: near}, {name: far, position: [100, 0]}, {name: a, parent: near}]
tracks:
  - {kind: parent, target: a, keys: [{time: 3, name: far}]}
  - {kind: position, target: a, keys: [{time: 0, value: [10, 0], curve: step}, {time: 3, value: [-90, 0]}]})");
    EXPECT_EQ(drawn_x(3, clip), 10);
    EXPECT_EQ(drawn_x(3, clip, BlendMode::plain), 60);
}

TEST(Drawn, OnlyASeamThatPopsIsDrawnAsItIs) {
    EXPECT_EQ(drawn_x(8, one_track("position", ramp, "loop: loop")), 0);
    EXPECT_EQ(
        drawn_x(8, one_track("position", "{time: 0, value: [0, 0]}, {time: 4, value: [4, 0]}, {time: 8, value: [0, 0]}",
                             "loop: loop")),
        0.5);
}

TEST(Drawn, TheQuarterViewRuleIsInWorldSpaceAndNeedsAStatedView) {
    const auto with_view = [](const std::string& view) {
        return drawn_x(3, yaml(view +
                               "\nentities: [{name: big, scale: 2}, {name: a, parent: big}]\ntracks: [{kind: position, "
                               "target: a, keys: [" +
                               ramp + "]}]"));
    };
    EXPECT_EQ(with_view(""), 5);
    EXPECT_EQ(with_view("view: [8.01, 4]"), 5);
    EXPECT_EQ(with_view("view: [8, 4]"), 5);
    EXPECT_EQ(with_view("view: [7.99, 4]"), 6);
}

TEST(Drawn, ValueTracksGoThroughTheBlend) {
    const auto value = [](const std::string& kind, const std::string& from, const std::string& to) {
        return drawn_after(
                   3, one_track(kind, "{time: 2, value: " + from + "}, {time: 3, value: " + to + "}", "duration: 9"))
            .pose.values.at("v")
            .lanes;
    };
    EXPECT_THAT(value("number", "1", "2"), ElementsAre(1.5));
    EXPECT_EQ(std::fmod(value("angle", "358", "2")[0], 360.0F), 0);
    EXPECT_THAT(value("point", "[0, 0]", "[2, 4]"), ElementsAre(1, 2));
    EXPECT_THAT(value("color", "'#000000'", "'#ff0000'"), ElementsAre(0.5, 0, 0, 1));
}

TEST(Drawn, APausedFrameIsDrawnAsItIs) {
    const Sequence clip = one_track("position", ramp);
    const Trace trace{{seconds(3.5), seconds(0.25), seconds(1), seconds(1)}};
    FrameLoop loop(trace, parse_clock("uncapped,hz=1"),
                   {.controls = {parse_control("pause@3.6"), parse_control("step@4"), parse_control("rewind=3@5")}});
    Stage stage(clip, {});
    std::vector<float> drawn;
    while (loop.next()) drawn.push_back(stage.play(loop).drawn.world[0][3].x);
    EXPECT_THAT(drawn, ElementsAre(2.5, 3, 4, 1));
}

TEST(Drawn, AFadedSceneStartsOnTheFirstStepBoundaryAfterItsFade) {
    const Sequence clip = one_track("position", ramp, "fade_in: 2.5");
    EXPECT_EQ(drawn_x(3, clip), 0);
    EXPECT_EQ(drawn_x(4, clip), 1);
}

TEST(Drawn, ALoopAfter100HoursHasThePosesOfItsFirstLap) {
    const Sequence walk = load_asset(fixture("walk.yaml")).clips[0];
    StepSampler sampler(walk, walk.timing);
    const auto pose = [&](std::int64_t step) {
        return sampler.step(frame_time({60}, step - 1), frame_time({60}, step), false).after;
    };
    for (int step = 1; step < 60; ++step) EXPECT_EQ(pose(step), pose(100 * 3600 * 60 + step));
}

struct Fault {
    std::string file;
    DrawOptions setting;
    std::string artifact;
    std::string entity;
};

TEST(Artifacts, EachFixtureIsCleanByDefaultAndItsFaultIsNamed) {
    const Trace trace = generate_trace("vsync,hz=144,frames=500");
    for (const Fault& fault :
         std::vector<Fault>{{"teleport.yaml", {BlendMode::plain}, "streak", "hero"},
                            {"spawn.yaml", {BlendMode::unseeded}, "origin-drag", "gem"},
                            {"reparent.yaml", {BlendMode::plain}, "streak", "crate"},
                            {"needle.yaml", {BlendMode::plain}, "long-turn", "heading"},
                            {"follow.yaml", {.camera_phase = CameraPhase::early}, "camera-judder", "chase"},
                            {"intro.yaml", {BlendMode::none}, "stall", "mark"}}) {
        const Sequence clip = load_asset(fixture(fault.file)).clips[0];
        EXPECT_THAT(simulate(trace, {}, {}, &clip, {}).artifacts.listed, IsEmpty()) << fault.file;
        const std::vector<Artifact> found = simulate(trace, {}, {}, &clip, fault.setting).artifacts.listed;
        ASSERT_THAT(found, Not(IsEmpty())) << fault.file;
        EXPECT_EQ(to_string(found[0].kind), fault.artifact) << fault.file;
        EXPECT_EQ(found[0].entity, fault.entity) << fault.file;
    }
}

TEST(Artifacts, PointsAndTheChildrenOfATurnedOrScaledEntityStreakToo) {
    const Trace trace = generate_trace("vsync,hz=144");
    const std::string arm = "entities: [{name: a}, {name: b, parent: a, position: [5, 0]}]\n";
    for (const std::string track :
         {"{kind: point, name: b, keys: [{time: 0, value: [-30, 0]}, {time: 0.5, value: [30, 0], teleport: true}]}",
          "{kind: rotation, target: a, keys: [{time: 0, value: 0}, {time: 0.5, value: 170, teleport: true}]}",
          "{kind: scale, target: a, keys: [{time: 0, value: 1}, {time: 0.5, value: 10, teleport: true}]}"}) {
        const Sequence clip = yaml(std::string(arm).append("tracks: [").append(track).append("]"));
        EXPECT_THAT(simulate(trace, {}, {}, &clip, {}).artifacts.listed, IsEmpty()) << track;
        const std::vector<Artifact> found = simulate(trace, {}, {}, &clip, {BlendMode::plain}).artifacts.listed;
        ASSERT_THAT(found, Not(IsEmpty())) << track;
        EXPECT_EQ(to_string(found[0].kind), "streak");
        EXPECT_EQ(found[0].entity, "b");
    }
}

}  // namespace
}  // namespace animstep
