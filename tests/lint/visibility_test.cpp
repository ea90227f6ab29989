// Lint speaks when a player would see the fault: by how far it moves the body, against how fast that is moving.
#include "support/workspace.hpp"
#include "walker.hpp"

namespace animstep {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

/// The walker's first pose, with its arms swaying by a few degrees.
Sequence standing_walker() {
    Sequence clip = walking({.lap = 2, .stride = 0, .root_share = 0});
    clip.name = "Idle";
    for (Track& track : clip.tracks) {
        const bool sways = contains(clip.entities[track.target].name, "Arm");
        for (std::size_t key = 1; key < track.size(); ++key) {
            for (std::size_t lane = 0; lane < track.lanes; ++lane) {
                float& value = track.values[key * track.lanes + lane];
                value = track.values[lane] + (sways ? 0.05F * (value - track.values[lane]) : 0);
            }
        }
    }
    return clip;
}

struct SpoiltIdle : Spoilt {
    SpoiltIdle() { plot.clip = standing_walker(); }
};

TEST(LintVisibility, TheSameTurnIsAnErrorOnAnArmAndUnseenOnAFingerWhateverTheyAreCalled) {
    for (const std::string name : {"finger", "arm"}) {
        SpoiltIdle idle;
        Sequence& clip = idle.plot.clip;
        clip.entities.push_back({.name = name,
                                 .id = "tip",
                                 .parent = find_entity(clip, "LeftHand"),
                                 .rest = {Vec3(0, -0.08, 0)},
                                 .tip = Vec3(0, -0.04, 0)});
        clip.entities[find_entity(clip, "RightArm")].name = "Earl:" + name;
        idle.at("tip").turn(12, {0, 0, 25});
        EXPECT_THAT(idle.lint(), IsEmpty());
        idle.at("RightArm").turn(30, {0, 0, 25});
        EXPECT_THAT(idle.lint(), ElementsAre("pop error RightArm 30"));
    }
}

TEST(LintVisibility, ALargerPopRanksHigherAndALowerLimitFindsASmallerOne) {
    const auto rank = [](double degrees, const LintSettings& settings = {}) {
        SpoiltIdle idle;
        idle.at("LeftForeArm").turn(12, {degrees, 0, 0});
        const Verdict verdict = lint_clip(idle.plot.clip, settings);
        return verdict.findings.empty() ? 0 : verdict.findings[0].excess;
    };
    EXPECT_NEAR(rank(60) / rank(30), 2, 0.1);
    EXPECT_EQ(rank(3), 0);
    EXPECT_GT(rank(3, {.limits = {{"pop", {1}}}}), 1);
}

TEST(LintVisibility, AGlitchOnBothArmsIsOneFindingAndNoExcuse) {
    SpoiltIdle twitch;
    SpoiltIdle jump;
    for (const char* joint : {"LeftArm", "RightArm", "LeftForeArm", "RightForeArm"}) {
        twitch.at(joint).turn(20, {0, 0, 18});
        for (std::int64_t key = 20; key <= 60; ++key) jump.at(joint).turn(key, {0, 0, 45});
    }
    EXPECT_THAT(twitch.lint(), ElementsAre(StartsWith("pop error")));
    EXPECT_THAT(jump.lint(), ElementsAre(StartsWith("pop warning")));
}

TEST(LintVisibility, AWingBeatIsNoJitterButASmallFlickerIs) {
    for (const double degrees : {2.0, 30.0}) {
        SpoiltIdle idle;
        for (std::int64_t key = 0; key <= 60; ++key)
            idle.at("LeftArm").turn(key, {key % 2 == 0 ? degrees : -degrees, 0, 0});
        EXPECT_EQ(idle.lint({.only = {"jitter"}}).size(), degrees < 10 ? 1 : 0);
    }
}

TEST(LintVisibility, AnArmAtRestIsFrozenOnlyIfTheOtherLimbsSwing) {
    SpoiltIdle wave;
    planting::hold_limb(wave.at("RightArm"), 0, 60);
    for (std::int64_t key = 0; key <= 60; ++key)
        wave.at("LeftArm").turn(key, {40 * portable::sincos_degrees(12.0 * key).sin, 0, 0});
    EXPECT_THAT(wave.lint(), IsEmpty());
    Spoilt walk;
    planting::hold_limb(walk.at("RightArm"), 0, 30);
    EXPECT_THAT(walk.lint(), ElementsAre("frozen warning RightArm 0"));
}

TEST(LintVisibility, FeetInTheAirDoNotSlide) {
    for (const double height : {0.0, 0.5}) {
        SpoiltIdle idle;
        idle.plot.shift([&](std::int64_t key) { return glm::dvec3(0.005 * key, height, 0); });
        EXPECT_EQ(idle.lint({.only = {"foot-slide"}}).size(), height == 0 ? 1 : 0);
    }
}

TEST(LintVisibility, AStretchOfManyTimesIsGivenAsADistance) {
    SpoiltIdle idle;
    for (float& lane : idle.track(TrackKind::position, "LeftHand").values) lane *= 5;
    const Verdict verdict = lint_clip(idle.plot.clip, {.only = {"bone-length"}});
    ASSERT_THAT(said(verdict), ElementsAre("bone-length warning LeftHand 0"));
    EXPECT_THAT(verdict.findings[0].message, testing::AllOf(HasSubstr("1.04 m further"), Not(HasSubstr("%"))));
}

TEST(LintVisibility, APartThatIsSquashedFlatBlinksButOneThatVanishesPops) {
    for (const float across : {1.0F, 0.02F}) {
        SpoiltIdle idle;
        std::ranges::copy(std::array{across, 0.02F, across}, &idle.track(TrackKind::scale, "Head").values[3 * 20UL]);
        EXPECT_THAT(idle.lint({.only = {"pop"}}),
                    ElementsAre(across == 1 ? "pop note Head 20" : "pop warning Head 20"));
    }
}

TEST(LintVisibility, AJointThatEasesToRestAndSnapsBackOnTheLastFrameIsAStrayPose) {
    SpoiltIdle idle;
    for (std::int64_t key = 0; key < 60; ++key) {
        const double left = 1 - std::min(1.0, static_cast<double>(key) / 30);
        idle.at("LeftUpLeg").turn(key, {70 * (1 - left * left), 0, 0});
    }
    EXPECT_THAT(idle.lint({.only = {"pop", "frozen"}}), ElementsAre("pop warning LeftUpLeg 60"));
}

TEST(LintNames, MatchWholeWordsInAnyOfTheirForms) {
    for (const char* name :
         {"Lie_Down", "lying", "FallLoop", "Falling_Idle", "sitting", "Flies", "Hero|Dying2", "dropped"})
        EXPECT_TRUE(Words(name).has(Hint::placed)) << name;
    for (const char* name : {"Lieutenant_Idle", "Diesel", "Fallow", "Situps", "Flyn", "Fall:Idle", ""})
        EXPECT_FALSE(Words(name).has(Hint::placed)) << name;
}

TEST(LintNames, WhatANameExcusesIsSaid) {
    Spoilt sunk({.feet = {"bone7", "bone12"}});
    sunk.plot.shift([](std::int64_t) { return glm::dvec3(0, -0.17, 0); });
    sunk.plot.clip.name = "Lieutenant";
    EXPECT_THAT(sunk.lint(), ElementsAre(StartsWith("ground warning bone")));
    sunk.plot.clip.name = "Falling";
    ASSERT_THAT(sunk.lint(), ElementsAre(StartsWith("ground note bone")));
    EXPECT_THAT(lint_clip(sunk.plot.clip).findings[0].message, HasSubstr("the name has \"falling\""));
    EXPECT_THAT(sunk.lint({.floor = 0}), ElementsAre(StartsWith("ground warning bone")));
}

class LintOfEditorClips : public Workspace {
protected:
    /// Of a looping Unity clip that moves a sprite along Y, with a value for each of those sixtieths of a second.
    std::string lint(const std::string& name, const std::vector<std::pair<int, double>>& keys, const std::string& flags,
                     int code) {
        std::string text =
            "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!74 &1\nAnimationClip:\n  m_Name: " + name +
            "\n  m_SampleRate: 60\n  m_AnimationClipSettings: {m_LoopTime: 1, m_StopTime: 1}\n"
            "  m_PositionCurves:\n  - path: sprite\n    curve:\n      m_Curve:\n";
        for (const auto& [frame, y] : keys)
            text += "      - {time: " + std::to_string(frame / 60.0) + ", value: {x: 0, y: " + std::to_string(y) +
                    ", z: 0}, inSlope: {x: 0, y: 0, z: 0}, outSlope: {x: 0, y: 0, z: 0}}\n";
        write("a.anim", text);
        return run("lint --strict a.anim " + flags, code).out;
    }
};

TEST_F(LintOfEditorClips, AClipThatGoesOneWayWasLeftLoopingUnlessSomeoneSaysThatItLoops) {
    EXPECT_THAT(lint("Banner", {{0, 0}, {60, 2}}, "", 0), HasSubstr("goes one way"));
    EXPECT_THAT(lint("Banner", {{0, 0}, {60, 2}}, "--loop Banner", 1), HasSubstr("error: loop-seam"));
    EXPECT_THAT(lint("Idle", {{0, 0}, {60, 2}}, "", 1), HasSubstr("error: loop-seam"));
}

TEST_F(LintOfEditorClips, ACycleThatMissesItsStartIsAnError) {
    EXPECT_THAT(lint("Bob", {{0, 0}, {30, 2}, {60, 0.5}}, "", 1), HasSubstr("error: loop-seam"));
    EXPECT_THAT(lint("Death", {{0, 0}, {30, 2}, {60, 0.5}}, "", 0), HasSubstr("the name has \"death\""));
}

TEST_F(LintOfEditorClips, ABumpOfFourKeysIsMeant) {
    EXPECT_THAT(lint("Bump", {{0, 0}, {10, 0}, {12, 0.5}, {14, 0}}, "", 0), Not(HasSubstr("warning")));
}

}  // namespace
}  // namespace animstep
