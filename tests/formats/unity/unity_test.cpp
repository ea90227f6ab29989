#include <animstep/formats/unity/model_meta.hpp>
#include <cmath>

#include "support/engines.hpp"

namespace animstep {
namespace {

std::string attack_text() { return read_bytes(fixture("unity/Assets/Animation/Attack.anim")); }

/// A clip of 2 s with one curve. Each key is the inside of a flow map.
std::string anim_text(const std::string& list, const std::vector<std::string>& keys, const std::string& rest) {
    std::string text = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!74 &7400000\nAnimationClip:\n  " + list +
                       ":\n  - curve:\n      m_Curve:\n";
    for (const std::string& key : keys) text += "      - {" + key + "}\n";
    return text + rest + "  m_AnimationClipSettings:\n    m_StopTime: 2\n";
}

Sequence anim_clip(const std::string& text) { return parse_asset(text, "test.anim").clips[0]; }

Sequence float_clip(const std::vector<std::string>& keys, const std::string& attribute = "x") {
    return anim_clip(
        anim_text("m_FloatCurves", keys, "    attribute: " + attribute + "\n    path:\n    classID: 95\n"));
}

TEST(Unity, ReadsHierarchyCurvesSpritesAndEvents) {
    const Sequence clip = anim_clip(attack_text());
    EXPECT_EQ(clip.name, "Attack");
    EXPECT_EQ(clip.timing.duration, seconds(0.6));
    // Half way, the arm is at (0.15, 1.35) and has turned to 45 degrees.
    EXPECT_NEAR(place_of(clip, "Sword", 0.2).x, 0.15 + 0.7 * std::sqrt(0.5), 1e-5);
    EXPECT_NEAR(place_of(clip, "Sword", 0.2).y, 1.35 + 0.7 * std::sqrt(0.5), 1e-5);
    EXPECT_EQ(value_at(clip, "Arm/Sword:BoxCollider.m_Enabled", 0.199), 0);
    EXPECT_EQ(value_at(clip, "Arm/Sword:BoxCollider.m_Enabled", 0.2), 1);
    EXPECT_THAT(track_named(clip, "SpriteRenderer.m_Sprite").texts,
                ElementsAre(testing::EndsWith("cdef:21300000"), testing::EndsWith("cdef:21300002")));
    EXPECT_THAT(cues_of(clip), ElementsAre("DealDamage@0.25(int 12)"));
    EXPECT_THAT(clip.not_checked, IsEmpty());
    EXPECT_EQ(anim_clip(replaced(attack_text(), "m_LoopTime: 0", "m_LoopTime: 1")).timing.loop, Loop::loop);
    const std::string legacy = replaced(attack_text(), "m_Legacy: 0", "m_Legacy: 1");
    EXPECT_EQ(anim_clip(replaced(legacy, "m_WrapMode: 0", "m_WrapMode: 4")).timing.loop, Loop::pingpong);
}

TEST(Unity, SlopesAreChangeASecond) {
    const Sequence cube =
        float_clip({"time: 0, value: 0, inSlope: 0, outSlope: 0", "time: 2, value: 8, inSlope: 12, outSlope: 0"});
    for (const double t : {0.3, 1.0, 1.7}) EXPECT_NEAR(value_at(cube, "x", t), t * t * t, 1e-5);
}

TEST(Unity, WeightsMakeABezierInTime) {
    const std::vector<std::string> keys{"time: 0, value: 0, inSlope: 0, outSlope: 1, weightedMode: 2, outWeight: 0.8",
                                        "time: 2, value: 1, inSlope: 0, outSlope: 0, weightedMode: 1, inWeight: 0.1"};
    const Sequence clip = float_clip(keys);
    for (const double s : {0.05, 0.15, 0.25, 0.35, 0.45, 0.55, 0.65, 0.75, 0.85, 0.95}) {
        const auto bezier = [&](double b, double c, double d) {
            return 3 * (1 - s) * (1 - s) * s * b + 3 * (1 - s) * s * s * c + s * s * s * d;
        };
        EXPECT_NEAR(value_at(clip, "x", bezier(1.6, 1.8, 2)), bezier(1.6, 1, 1), 3e-5);
    }
    // A weight counts only on the side that the mode names.
    const Sequence plain =
        float_clip({replaced(keys[0], "Mode: 2", "Mode: 0"), replaced(keys[1], "Mode: 1", "Mode: 0")});
    EXPECT_NEAR(value_at(plain, "x", 1), 0.75, 1e-6);
}

TEST(Unity, LanesStepOneByOne) {
    const std::string slopes = "inSlope: {x: 1, y: Infinity, z: 0}, outSlope: {x: 1, y: 0, z: 0}";
    const Asset asset = parse_asset(
        anim_text("m_PositionCurves",
                  {"time: 0, value: {x: 0, y: 0, z: 0}, " + slopes, "time: 1, value: {x: 1, y: 5, z: 0}, " + slopes},
                  "    path: a\n"),
        "test.anim");
    EXPECT_LT(distance_between(place_of(asset.clips[0], "a", 0.999), {0.999, 0, 0}), 1e-6);
    EXPECT_EQ(place_of(asset.clips[0], "a", 1), Vec3(1, 5, 0));
    expect_bakes_unchanged(asset);
}

TEST(Unity, EulerAnglesBlendByLaneAndApplyInTheirOrder) {
    const auto x_axis_at = [](const std::string& last, int order, double time) {
        const std::string slopes = ", inSlope: " + last + ", outSlope: " + last;
        const Sequence clip = anim_clip(anim_text(
            "m_EulerCurves", {"time: 0, value: {x: 0, y: 0, z: 0}" + slopes, "time: 1, value: " + last + slopes},
            "      m_RotationOrder: " + std::to_string(order) + "\n    path:\n"));
        return quat_from(sample_track(clip.tracks[0], std::array{seconds(time)}).data()) * Vec3(1, 0, 0);
    };
    // Z first takes X to Y, and X then takes that to Z. With X first, it ends on Y.
    EXPECT_LT(distance_between(x_axis_at("{x: 90, y: 0, z: 90}", 4, 1), {0, 0, 1}), 1e-5);
    EXPECT_LT(distance_between(x_axis_at("{x: 90, y: 0, z: 90}", 0, 1), {0, 1, 0}), 1e-5);
    for (const double time : {0.013, 0.37, 0.91}) {
        const double radians = time * 24 * std::numbers::pi;
        EXPECT_LT(
            distance_between(x_axis_at("{x: 0, y: 0, z: 4320}", 4, time), {std::cos(radians), std::sin(radians), 0}),
            3e-5);
    }
}

TEST(Unity, MusclesAreValuesAndTheirPosesAreNotChecked) {
    const std::vector<std::string> keys{"time: 0, value: 0.5, inSlope: 0, outSlope: 0"};
    const Sequence clip = float_clip(keys, "Left Arm Down-Up");
    EXPECT_EQ(value_at(clip, "Left Arm Down-Up", 1), 0.5);
    EXPECT_THAT(clip.not_checked, ElementsAre(HasSubstr("humanoid")));
    EXPECT_THAT(float_clip(keys, "Speed").not_checked, IsEmpty());
}

TEST(Unity, WhatIsNotSampledIsStillCompared) {
    const auto after = [](const std::string& from, const std::string& to) {
        return changes_between(attack_text(), replaced(attack_text(), from, to), "a.anim");
    };
    EXPECT_THAT(after("21300002", "21300004"), HasSubstr("m_Sprite"));
    EXPECT_THAT(after("m_Mirror: 0", "m_Mirror: 1"), HasSubstr("mirror"));
    EXPECT_THAT(after("classID: 65", "classID: 23"), HasSubstr("MeshRenderer.m_Enabled"));
    EXPECT_THAT(after("intParameter: 12", "intParameter: 13"), HasSubstr("int 13"));
    EXPECT_THAT(after("data: ", "data: \"\\u00E9p\\xE9e:\n      long\""), HasSubstr("string épée: long"));
    EXPECT_THAT(after("m_EditorCurves: []", "m_EditorCurves:\n  - curve: {"), IsEmpty());

    const std::string packed =
        replaced(attack_text(), "m_CompressedRotationCurves: []",
                 "m_CompressedRotationCurves:\n  - m_Path: Arm\n    m_Values:\n      m_Data: 0a0b");
    EXPECT_THAT(anim_clip(packed).not_checked, ElementsAre(HasSubstr("compressed")));
    EXPECT_THAT(changes_between(packed, replaced(packed, "0a0b", "0a0c"), "a.anim"), HasSubstr("compressed rotation"));
}

TEST(Unity, ReadsAFileAsWindowsSavesIt) {
    for (const std::string& text : as_windows_saves(attack_text()))
        EXPECT_EQ(write_sequence_json(parse_asset(text, "from-git").clips[0]),
                  write_sequence_json(anim_clip(attack_text())));
}

TEST(Unity, RefusesWhatItCannotRead) {
    const std::string text = attack_text();
    EXPECT_THAT(load_error(std::string("\0\0\0\x85\0\0\x10\0\0\0\0\x11", 12), "a.anim"), HasSubstr("Force Text"));
    EXPECT_THAT(load_error("animVersion 1.1;\n", "a.anim"), HasSubstr("Maya"));
    EXPECT_THAT(load_error(replaced(text, "!u!74", "!u!21"), "a.mat"), HasSubstr("no Unity AnimationClip"));
    EXPECT_THAT(load_error(replaced(text, "  m_Legacy", "<<<<<<< HEAD\n  m_Legacy"), "a.anim"),
                HasSubstr("a.anim:8: error: the file has a merge conflict"));
    EXPECT_THAT(load_error(replaced(text, "time: 0.4", "time: -1"), "a.anim"), HasSubstr("out of order"));
    EXPECT_THAT(load_error(replaced(text, "z: 120", "z: NaN"), "a.anim"), HasSubstr("a.anim:18"));
    for (std::size_t size = 1; size < text.find("m_Events"); size += 7)
        EXPECT_NE(load_error(text.substr(0, size), "a.anim"), "no error") << size;
}

TEST(Unity, AKeyThatIsNotTextIsRefusedAtItsLineAndMap) {
    for (const std::string key : {"{x: 0}", "[x]", "~"}) {
        const std::string damaged = replaced(attack_text(), "{x: 0, y: 0, z: 120}", "{? " + key + " : 0, y: [0]}");
        EXPECT_THAT(error_of([&] { anim_clip(damaged); }),
                    testing::AllOf(HasSubstr("test.anim:18"), HasSubstr("m_Curve[0].value: expected a single value")))
            << key;
    }
}

TEST(Unity, ReadsTheCorpus) {
    REQUIRE_CORPUS();
    for (const auto& entry : std::filesystem::directory_iterator(corpus("engines/unity"))) {
        if (entry.path().extension() == ".anim") expect_bakes_unchanged(load_asset(entry.path()));
    }
    const Sequence hand = load_asset(corpus("engines/unity/Move_R.anim")).clips[0];
    EXPECT_EQ(hand.timing.duration, frame_time({24}, 95));
    EXPECT_THAT(cues_of(hand), ElementsAre("Follow@0()", testing::StartsWith("MoveToTargetPosition@1.708333333")));
}

/// A take from frame 30 to frame 90 of its file, in which x is the cube of the time.
Asset cut_by(const std::string& clips) {
    Asset asset{.file = "hero.fbx"};
    asset.clips.push_back(
        one_track("position", "{time: 0, value: [0, 0, 0], curve: cubic}, {time: 2, value: [8, 0, 0], in: [12, 0, 0]}",
                  "name: Take 001"));
    cut_takes("fileFormatVersion: 2\nModelImporter:\n  animations:\n    clipAnimations:" + clips, "hero.fbx.meta",
              std::array{seconds(1)}, asset);
    return asset;
}

constexpr const char* run_entry = R"(
    - name: Run
      takeName: Take 001
      firstFrame: 45
      lastFrame: 74.99999
      loopTime: 1
      curves:
      - name: Grip
        curve:
          m_Curve:
          - {time: 0, value: 0, inSlope: 1, outSlope: 1}
          - {time: 1, value: 1, inSlope: 1, outSlope: 1}
      events:
      - time: 0.25
        functionName: Step
        data: left
        objectReferenceParameter: {instanceID: 0}
)";

TEST(UnityMeta, CutsClipsOnTheModelsOwnTimeline) {
    const Asset asset = cut_by(run_entry + replaced(replaced(run_entry, "Run", "Short"), "74.99999", "60"));
    ASSERT_THAT(asset.clips, SizeIs(2));
    const Sequence& run = asset.clips[0];
    EXPECT_EQ(run.name, "Run");
    EXPECT_EQ(run.timing.duration, seconds(1));
    EXPECT_EQ(run.timing.loop, Loop::loop);
    for (const double t : {0.0, 0.3, 1.0}) EXPECT_NEAR(place_of(run, "a", t).x, std::pow(0.5 + t, 3), 1e-5);
    // Events and curves count in shares of the clip.
    EXPECT_THAT(cues_of(asset.clips[1]), ElementsAre("Step@0.125(string left)"));
    EXPECT_NEAR(value_at(asset.clips[1], "Grip", 0.1), 0.2, 1e-6);
    EXPECT_THAT(asset.diagnostics, IsEmpty());
    expect_bakes_unchanged(asset);
}

TEST(UnityMeta, SaysWhatDoesNotFitTheModel) {
    EXPECT_EQ(cut_by(" []").clips[0].name, "Take 001");
    EXPECT_THAT(error_of([] { cut_by(replaced(run_entry, "Take 001", "Take 002")); }), HasSubstr("hero.fbx.meta:5"));
    EXPECT_THAT(error_of([] { cut_by(replaced(run_entry, "74.99999", "3")); }), HasSubstr("ends before"));
    const Asset early = cut_by(replaced(run_entry, "45", "0"));
    EXPECT_THAT(lines_of(early.diagnostics), ElementsAre(HasSubstr("outside the take")));
    EXPECT_EQ(place_of(early.clips[0], "a", 0.5).x, 0);
    EXPECT_NEAR(place_of(early.clips[0], "a", 2).x, 1, 1e-5);
}

}  // namespace
}  // namespace animstep
