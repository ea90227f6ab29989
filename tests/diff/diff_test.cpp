#include <fmt/format.h>
#include <algorithm>
#include <animstep/diff/diff.hpp>
#include "support/rig.hpp"

#include "support/clips.hpp"

namespace animstep {
namespace {

Diff diff(const Sequence& a, const Sequence& b, const DiffOptions& options = {}) {
    return diff_clips(std::span(&a, 1), std::span(&b, 1), options);
}

std::vector<std::string> changes(const Sequence& a, const Sequence& b, const DiffOptions& options = {}) {
    std::vector<std::string> all;
    for (const Finding& change : diff(a, b, options).findings)
        all.push_back(std::string(change.check.id) + " " + change.subject);
    return all;
}

std::vector<std::string> changes_to(const std::string& file, const std::string& from, const std::string& to) {
    const std::string text = read_bytes(fixture(file));
    return changes(yaml(text), yaml(replaced(text, from, to)));
}

TEST(Diff, AHipOffByATenthOfADegreeShowsAtTheFoot) {
    const std::string leg = "entities: [{name: hip, rotation: 0}, {name: foot, parent: hip, position: [0, -0.9]}]";
    const Sequence before = yaml(leg);
    const Sequence after = yaml(replaced(leg, "rotation: 0", "rotation: 0.1"));
    const Diff result = diff(before, after);
    EXPECT_NEAR(result.clips[0].profile.worst.distance, 0.001745, 1e-6);
    EXPECT_NEAR(result.clips[0].worst_parts.position, 0.001571, 1e-6);
    EXPECT_NEAR(result.clips[0].worst_parts.degrees, 0.1, 1e-4);
    ASSERT_THAT(result.findings, SizeIs(1));
    EXPECT_EQ(result.findings[0].subject, "hip");
    EXPECT_THAT(result.findings[0].carried, ElementsAre("foot"));
    EXPECT_TRUE(diff(before, after, {.tolerance = {0.00175}}).same());
    EXPECT_FALSE(diff(before, after, {.tolerance = {0.00174}}).same());
    EXPECT_TRUE(diff(before, after, {.ignore = {"f*"}}).same());
}

TEST(Diff, AChangeInAParentDoesNotHideItsChildsAtAnotherTime) {
    const auto arm = [](int shoulder, int elbow) {
        return yaml(fmt::format(R"(
entities: [{{name: shoulder}}, {{name: elbow, parent: shoulder, position: [1, 0]}}, {{name: hand, parent: elbow, position: [1, 0]}}]
tracks:
  - {{target: shoulder, kind: rotation, keys: [{{time: 2, value: 0}}, {{time: 3, value: {}}}]}}
  - {{target: elbow, kind: rotation, keys: [{{time: 0, value: 0}}, {{time: 1, value: {}}}, {{time: 2, value: 0}}]}})",
                                shoulder, elbow));
    };
    const std::vector<Finding> found = diff(arm(0, 0), arm(40, 20)).findings;
    ASSERT_THAT(found, SizeIs(2));
    EXPECT_EQ(found[1].subject, "elbow");
    EXPECT_EQ(found[1].time, seconds(1));
    EXPECT_NEAR(found[1].parts.value_or(PoseParts{}).degrees, 20, 1e-3);
    EXPECT_THAT(found[1].carried, ElementsAre("hand"));
    EXPECT_THAT(changes(arm(0, 20), arm(40, 20)), ElementsAre("pose shoulder"));
}

TEST(Diff, WhatChangesNoSampledNumberIsStillSeen) {
    EXPECT_THAT(changes(yaml("{duration: 1}"), yaml("{duration: 1, units: cm}")), ElementsAre("setting units"));
    EXPECT_THAT(changes(one_track("position", "{time: 0, value: [0, 0]}, {time: 1, value: [9, 0], teleport: true}"),
                        one_track("position", "{time: 0, value: [0, 0], curve: step}, {time: 1, value: [9, 0]}")),
                ElementsAre("teleport a"));
}

TEST(Diff, APatternThatIgnoresNothingIsNamed) {
    const Sequence clip = yaml("entities: [{name: knee}, {name: hip}]");
    const DiffOptions options{.ignore = {"kn*", "kneee"}};
    EXPECT_THAT(unused_patterns(diff(clip, clip, options), options), ElementsAre("kneee"));
}

TEST(Diff, ALeafThatOnlyScalesIsSeen) {
    EXPECT_THAT(changes(one_track("scale", "{time: 0, value: [1, 1, 1]}, {time: 1, value: [2, 2, 2]}"),
                        one_track("scale", "{time: 1, value: [1, 1, 1]}")),
                ElementsAre("pose a"));
}

TEST(Diff, NegatedQuaternionsAndOtherKeysForTheSameMotionAreNoChange) {
    const Sequence turn = one_track("rotation", "{time: 0, value: 0}, {time: 1, value: 21}");
    EXPECT_THAT(
        changes(turn,
                one_track("rotation",
                          "{time: 0, value: [0, 0, 0, 1]}, {time: 1, value: [0, 0, -0.182235525, -0.983254908]}")),
        IsEmpty());
    EXPECT_THAT(
        changes(turn, one_track("rotation", "{time: 0, value: 0}, {time: 10f, value: 7}, {time: 1, value: 21}")),
        IsEmpty());
}

TEST(Diff, ReorderedEntitiesAreNoChange) {
    EXPECT_THAT(changes(yaml("entities: [{name: a, position: [1, 0]}, {name: b, parent: a}]"),
                        yaml("entities: [{name: b, parent: a}, {name: a, position: [1, 0]}]")),
                IsEmpty());
}

TEST(Diff, APopBetweenFramesIsFoundUnlessOnlyFramesAreAskedFor) {
    const Sequence still = one_track("position", "{time: 0, value: [0, 0]}", "duration: 60");
    const Sequence pop = one_track(
        "position", "{time: 41.001, value: [0, 0]}, {time: 41.002, value: [1, 0]}, {time: 41.003, value: [0, 0]}",
        "duration: 60");
    const Diff result = diff(still, pop);
    EXPECT_EQ(result.clips[0].profile.worst.time, milliseconds(41'002));
    ASSERT_THAT(result.clips[0].over_tolerance, SizeIs(1));
    EXPECT_NEAR(result.clips[0].over_tolerance[0].from.seconds(), 41.001, 1e-4);
    EXPECT_NEAR(result.clips[0].over_tolerance[0].to.seconds(), 41.003, 1e-4);
    EXPECT_TRUE(diff(still, pop, {.rate = Rate{30}}).same());
}

TEST(Diff, AChangeOfCurveBetweenEqualKeysIsMeasured) {
    // t - t * t peaks at a quarter.
    const std::string keys = "{time: 0, value: [0, 0], curve: linear}, {time: 1, value: [1, 0]}";
    const Sequence straight = one_track("position", keys);
    const Sequence eased = one_track("position", replaced(keys, "linear", "ease-in-quad"));
    EXPECT_NEAR(diff(straight, eased).clips[0].profile.worst.distance, 0.25, 0.0005);
}

TEST(Diff, NamesEachKindOfChange) {
    using testing::Contains;
    using testing::StartsWith;
    EXPECT_THAT(changes_to("door.yaml", "{time: 0.5, name: footstep}", "{time: 0.6, name: footstep}"),
                ElementsAre("event-moved footstep"));
    EXPECT_THAT(changes_to("door.yaml", "name: creak", "name: bang"),
                testing::UnorderedElementsAre("event-removed creak", "event-added bang"));
    EXPECT_THAT(changes_to("door.yaml", "duration: 2s", "duration: 3s"), ElementsAre(StartsWith("duration")));
    EXPECT_THAT(changes_to("door.yaml", "value: 40", "value: 41"), ElementsAre("value stamina"));
    EXPECT_THAT(changes_to("door.yaml", "name: sword", "name: axe"), ElementsAre(StartsWith("entity-renamed")));
    EXPECT_THAT(changes_to("door.yaml", "parent: hand", "parent: door"), Contains("entity-reparented sword"));
    EXPECT_THAT(changes_to("door.yaml", "entities:", "entities:\n  - {name: rat}"), ElementsAre("entity-added rat"));
    EXPECT_THAT(changes_to("walk.yaml", "loop: loop", "loop: once"), ElementsAre(StartsWith("loop")));
    EXPECT_THAT(changes_to("follow.yaml", "time: 1.5, name: wide", "time: 1.6, name: wide"),
                ElementsAre(StartsWith("cut")));
    EXPECT_THAT(changes_to("spawn.yaml", "time: 0.5, value: true", "time: 0.4, value: true"),
                ElementsAre("visibility gem"));
    EXPECT_THAT(changes_to("intro.yaml", "fade_out: 500ms", "fade_out: 1"), ElementsAre(StartsWith("fade")));
    EXPECT_THAT(
        changes(one_track("weights", "{time: 0, value: [0, 1]}"), one_track("weights", "{time: 0, value: [0, 0.9]}")),
        ElementsAre("weights a"));
}

void expect_planted_key_found(const Sequence& source, const std::string& joint, std::size_t key,
                              const DiffOptions& options = {}) {
    Sequence planted = source;
    const auto track = std::ranges::find_if(planted.tracks, [&](const Track& each) {
        return each.kind == TrackKind::rotation && each.target == find_entity(source, joint);
    });
    ASSERT_NE(track, planted.tracks.end()) << joint;
    std::ranges::copy(lanes_of(quat_from(track->value(key).data()) * Quat(about_axis(2, 2))), &track->values[4 * key]);
    const Diff result = diff(source, planted, options);
    ASSERT_THAT(result.findings, SizeIs(1)) << joint;
    EXPECT_EQ(result.findings[0].subject, joint);
    EXPECT_EQ(result.findings[0].time, track->times[key]);
    EXPECT_NEAR(result.findings[0].parts.value_or(PoseParts{}).degrees, 2, 0.01);
}

void expect_planted_shift_found(const Sequence& source) {
    Sequence planted = source;
    for (Track& track : planted.tracks) {
        for (Time& time : track.times) time += frame_time(source.rate, 3);
    }
    planted.timing.duration += frame_time(source.rate, 3);
    const std::vector<Finding> found = diff(source, planted).findings;
    const auto shift = std::ranges::find(found, checks::shift, &Finding::check);
    ASSERT_NE(shift, found.end()) << source.name;
    EXPECT_EQ(shift->size, 3);
    EXPECT_THAT(shift->message, HasSubstr("3 frames later"));
}

TEST(Diff, FindsChangesPlantedInAGeneratedRig) {
    const Sequence rig = swaying_rig({.chains = 3, .joints = 5, .seconds = 3});
    expect_planted_key_found(rig, "joint7", 40);
    expect_planted_shift_found(rig);
}

TEST(Diff, FindsChangesPlantedInCorpusClips) {
    REQUIRE_CORPUS();
    expect_planted_key_found(corpus_clip("CesiumMan.gltf"), "node5", 20);
    expect_planted_key_found(corpus_clip("Fox.glb#Walk"), "b_Tail01_012", 9);
    expect_planted_key_found(corpus_clip("cmu_01_01.bvh"), "LeftLeg", 50);
    for (const char* name : {"CesiumMan.gltf", "Fox.glb#Walk", "cmu_01_01.bvh"})
        expect_planted_shift_found(corpus_clip(name));
    const std::string text = "source: " + corpus("clips/Fox.glb").string() +
                             "\nclip: Walk\ntracks: [{kind: event, name: paw, keys: [{time: 6f}]}]";
    const Sequence before = yaml(text);
    const Sequence after = yaml(replaced(text, "time: 6f", "time: 8f"));
    EXPECT_THAT(changes(before, after), ElementsAre("event-moved paw"));
    EXPECT_EQ(diff(before, after).findings.at(0).time, frame_time({24}, 6));
}

TEST(Diff, OnlyTheSameMotionIsAShift) {
    const Sequence ramp = one_track("position", "{time: 0, value: [0, 0]}, {time: 1, value: [1, 0]}");
    EXPECT_THAT(changes(ramp, one_track("position", "{time: 0, value: [0.2, 0]}, {time: 1, value: [1.2, 0]}")),
                ElementsAre("pose a"));
    EXPECT_THAT(changes(ramp, one_track("position", "{time: 0.2, value: [0, 0]}, {time: 1, value: [0.8, 0]}")),
                ElementsAre("shift test", "pose a"));
}

TEST(Diff, ACrowdOfUnnamedSiblingsPairsInAnyOrder) {
    Sequence before;
    for (int i = 0; i < 3000; ++i) before.entities.push_back({.rest = {{i % 50, i / 50, 0}}});
    Sequence after = before;
    std::ranges::reverse(after.entities);
    for (Entity& entity : after.entities) entity.rest.position.z = 1e-5F;
    assign_ids(before.entities);
    assign_ids(after.entities);
    EXPECT_THAT(changes(before, after), IsEmpty());
}

TEST(Diff, TheRightJointIsBlamedAtAnyNumberOfMoments) {
    Sequence before{.timing = {seconds(301)}};
    for (EntityId i = 0; i < 300; ++i) {
        before.entities.push_back({.name = fmt::format("arm{}", i)});
        before.entities.push_back({.name = fmt::format("hand{}", i), .parent = 2 * i, .rest = {{1, 0, 0}}});
    }
    assign_ids(before.entities);
    Sequence after = before;
    for (EntityId i = 0; i < 300; ++i)
        after.tracks.push_back(
            {TrackKind::rotation, "", 2 * i, false, 1, {seconds(i), seconds(i + 0.5), seconds(i + 1)}, {0, 10, 0}});
    EXPECT_THAT(changes(before, after), testing::AllOf(SizeIs(300), testing::Each(testing::StartsWith("pose arm"))));
}

}  // namespace
}  // namespace animstep
