#include <animstep/timestep/body.hpp>
#include <animstep/timestep/simulate/simulation.hpp>
#include <animstep/timestep/traces/generators.hpp>
#include <cmath>

#include "support/clips.hpp"

namespace animstep {
namespace {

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

TEST(Artifacts, ATrackThatALaterOneOverridesCantStreak) {
    const Sequence clip = yaml(R"(entities: [{name: a}]
tracks:
  - {kind: position, target: a, keys: [{time: 0, value: [0, 0], curve: step}, {time: 0.5, value: [9, 0]}]}
  - {kind: position, target: a, keys: [{time: 0, value: [0, 0]}, {time: 1, value: [9, 0]}]})");
    EXPECT_THAT(simulate(generate_trace("vsync,hz=144"), {}, {}, &clip, {}).artifacts.listed, IsEmpty());
}

}  // namespace
}  // namespace animstep
