#include <animstep/timestep/body.hpp>
#include <animstep/timestep/simulate/simulation.hpp>
#include <animstep/timestep/traces/generators.hpp>
#include <cmath>

#include "support/clips.hpp"

namespace animstep {
namespace {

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

}  // namespace
}  // namespace animstep
