#include <animstep/base/trig.hpp>
#include <animstep/io/files.hpp>
#include <animstep/lint/motion/rig.hpp>
#include <animstep/lint/sets.hpp>

#include "faults.hpp"
#include "walker.hpp"

namespace animstep {
namespace {

using testing::AnyOf;
using testing::StartsWith;

void keep_keys(Track& track, std::size_t from, std::size_t end) {
    const Track whole = std::exchange(track, without_keys(track));
    for (std::size_t key = from; key < std::min(end, whole.size()); ++key)
        add_key(track, whole.times[key], whole.value(key));
}

TEST(Lint, ASoundWalkHasNoFindings) {
    for (const std::int64_t hz : {24, 30, 60, 120}) {
        for (const double share : {0.0, 1.0})
            EXPECT_THAT(said(lint_clip(walking({.hz = hz, .root_share = share}), {.loop = true})), IsEmpty())
                << hz << " " << share;
    }
}

TEST(Lint, KeysOfASlowerRateBakedAtAFasterOneAreNotJitter) {
    for (const std::int64_t hz : {60, 120})
        EXPECT_THAT(said(lint_clip(planting::baked(walking(), hz, {}, seconds(1)))), IsEmpty());
}

TEST(Lint, APopIsBlamedOnceOnTheJointThatStartsIt) {
    for (const std::int64_t hz : {30, 120}) {
        Spoilt walk({.hz = hz});
        walk.at("LeftArm").turn(12, {20, 0, 0});
        EXPECT_THAT(walk.lint(), ElementsAre("pop error LeftArm 12"));
        EXPECT_NEAR(lint_clip(walk.plot.clip).findings.at(0).size.value_or(0), 20, 1);
        EXPECT_THAT(walk.lint({.limits = {{"pop", {25}}}}), IsEmpty());
        EXPECT_THAT(walk.lint({.known = {{{.check = checks::pop, .subject = "Left*"}, true, true}}}), IsEmpty());
        EXPECT_THAT(walk.lint({.known = {{{.check = checks::pop, .subject = "Right*"}, true, true}}}), SizeIs(1));
    }
}

TEST(Lint, PopsThatAreCloseTogetherDoNotHideEachOther) {
    for (const std::int64_t gap : {2, 3}) {
        Spoilt walk;
        for (const std::int64_t key : {std::int64_t{12}, 12 + gap}) walk.at("LeftArm").turn(key, {30, 0, 0});
        EXPECT_THAT(walk.lint(), ElementsAre("pop error LeftArm 12", "pop error LeftArm " + std::to_string(12 + gap)));
    }
}

TEST(Lint, AStrayPoseOfThreeFramesIsAnErrorAndOfFiveAWarning) {
    for (const auto& [frames, finding] : {std::pair{3, "pop error LeftArm 12"}, {5, "pop warning LeftArm 12"}}) {
        Spoilt walk;
        for (int key = 12; key < 12 + frames; ++key) walk.at("LeftArm").turn(key, {70, 0, 0});
        EXPECT_THAT(walk.lint(), ElementsAre(finding));
    }
}

TEST(Lint, AFrameOfAnotherPoseInTheWholeBodyIsAnError) {
    Spoilt walk;
    for (const char* joint : {"LeftArm", "RightArm", "LeftForeArm", "RightForeArm", "Spine"})
        walk.at(joint).turn(12, {0, 0, 60});
    EXPECT_THAT(walk.lint(), testing::Contains(StartsWith("pop error")));
}

TEST(Lint, TheNodeThatHoldsACharacterMayNotPopInScale) {
    Spoilt walk;
    Sequence& clip = walk.plot.clip;
    clip.entities[0].parent = static_cast<EntityId>(clip.entities.size());
    clip.entities.push_back({.name = "Armature", .id = "Armature"});
    for (int lane = 0; lane < 3; ++lane) walk.track(TrackKind::scale, "Armature").values[3 * 12 + lane] = 3;
    EXPECT_THAT(walk.lint(), testing::Contains("pop error Armature 12"));
}

TEST(Lint, HalfATurnForOneFrameIsOnePop) {
    Spoilt walk;
    walk.at("LeftForeArm").turn(9, {0, 180, 0});
    EXPECT_THAT(walk.lint(), ElementsAre("pop error LeftForeArm 9"));
}

TEST(Lint, AStrikeIsNotAPop) {
    Spoilt walk;
    const std::array swing{-10.0, -25.0, -30.0, 20.0, 95.0, 110.0, 100.0};
    for (std::int64_t key = 8; key <= 30; ++key)
        walk.at("RightArm").turn(key, {0, 0, swing[std::min<std::int64_t>(key - 8, 6)]});
    EXPECT_THAT(walk.lint(), IsEmpty());
}

TEST(Lint, NoiseIsJitterAndNotPops) {
    Spoilt walk;
    for (std::int64_t key = 0; key <= 30; ++key)
        walk.at("Spine").turn(key, 1.5 * glm::dvec3{walk.plot.noise(), walk.plot.noise(), walk.plot.noise()});
    EXPECT_THAT(walk.lint(), ElementsAre(StartsWith("jitter warning Spine")));
}

TEST(Lint, ABurstOfNoiseIsPlacedAtBothItsEnds) {
    for (const std::int64_t hz : {30, 120}) {
        Spoilt walk({.hz = hz, .lap = 2});
        for (std::int64_t key = 17; key <= 45; ++key)
            walk.at("LeftArm").turn(key, {walk.plot.noise(), walk.plot.noise(), walk.plot.noise()});
        const Verdict verdict = lint_clip(walk.plot.clip);
        ASSERT_THAT(said(verdict), ElementsAre(StartsWith("jitter warning LeftArm")));
        EXPECT_NEAR(verdict.findings[0].frame.value_or(0), 17, 2);
        EXPECT_NEAR(nearest_frame({hz}, verdict.findings[0].until.value_or(Time{})), 45, 2);
        EXPECT_NEAR(verdict.findings[0].size.value_or(0), std::sqrt(3.0), 0.6);
    }
}

TEST(Lint, AJointThatJumpsAndStaysIsAPop) {
    Spoilt walk;
    for (std::int64_t key = 14; key <= 30; ++key) walk.at("Spine").turn(key, {30, 0, 0});
    EXPECT_THAT(walk.lint(), ElementsAre("pop warning Spine 14"));
}

TEST(Lint, FindsTheLongWayRoundInKeysAndInFrames) {
    EXPECT_THAT(
        said(lint_clip(one_track(
            "rotation",
            "{time: 0, value: 170}, {time: 0.5, value: 179}, {time: 0.6, value: -179}, {time: 1, value: -170}"))),
        ElementsAre("flip error a 15"));
    EXPECT_THAT(said(lint_clip(one_track("rotation", "{time: 0, value: 0}, {time: 1, value: 360}"))), IsEmpty());
    Spoilt walk;
    for (const int key : {1, 2}) walk.at("LeftForeArm").turn(10 + key, {0, 120 * key, 0});
    EXPECT_THAT(walk.lint(), ElementsAre("flip error LeftForeArm 11"));
}

TEST(Lint, AClipThatIsOneQuickSpinIsNoFlip) {
    const Sequence spin =
        one_track("rotation", "{time: 0, value: 0}, {time: 0.1, value: 180}, {time: 0.2, value: 360}");
    EXPECT_THAT(said(lint_clip(planting::baked(spin, 60, {}, milliseconds(200)))),
                testing::Not(testing::Contains(StartsWith("flip"))));
}

TEST(Lint, FindsAStretchedAndAScaledBone) {
    Spoilt walk;
    for (float& lane : walk.track(TrackKind::position, "LeftForeArm").values) lane *= 1.1F;
    for (std::int64_t key = 0; key <= 30; ++key) walk.track(TrackKind::scale, "Neck").values[3 * key] = 1.2F;
    EXPECT_THAT(walk.lint(), ElementsAre("bone-length warning LeftForeArm 0", "scale warning Neck 0"));
}

TEST(Lint, FindsAFrozenJoint) {
    Spoilt walk;
    keep_keys(walk.track(TrackKind::rotation, "RightForeArm"), 0, 1);
    EXPECT_THAT(walk.lint(), ElementsAre("frozen warning RightForeArm 0"));
    EXPECT_THAT(said(lint_clip(walking(), {.must_move = {"Spine", "Neck"}})), ElementsAre("frozen error Neck 0"));
}

TEST(Lint, ALimbThatStallsIsBlamedOnceAtItsTop) {
    for (const std::int64_t until : {21, 30}) {
        Spoilt walk;
        planting::hold_limb(walk.at("LeftArm"), 9, until);
        EXPECT_THAT(walk.lint(), ElementsAre("frozen warning LeftArm 9")) << until;
    }
}

TEST(Lint, FindsChannelsThatStartLateOrEndEarly) {
    Spoilt walk;
    keep_keys(walk.track(TrackKind::rotation, "LeftArm"), 6, 99);
    keep_keys(walk.track(TrackKind::rotation, "RightArm"), 0, 22);
    EXPECT_THAT(walk.lint(), ElementsAre("late-start warning LeftArm 6", "early-end warning RightArm 21"));
    EXPECT_THAT(said(lint_clip(one_track("position", "{time: 0.5, value: [0, 0]}, {time: 1, value: [1, 0]}"))),
                ElementsAre("late-start warning a 15"));
}

TEST(Lint, ARepeatedFirstPoseIsALateStart) {
    Spoilt walk;
    ASSERT_TRUE(planting::pad_start(walk.plot));
    EXPECT_THAT(walk.lint(), ElementsAre("late-start warning Hips 3"));
}

TEST(Lint, AFrozenLegIsNotAlsoASlide) {
    Spoilt walk;
    planting::hold_limb(walk.at("LeftUpLeg"), 0, 30);
    EXPECT_THAT(walk.lint(), ElementsAre("frozen warning LeftUpLeg 0"));
    EXPECT_THAT(walk.lint({.skip = {"frozen"}}), testing::Contains(StartsWith("foot-slide warning LeftFoot")));
}

TEST(Lint, FindsAKeyBetweenFramesAndAnEmptyClip) {
    Spoilt walk;
    walk.track(TrackKind::rotation, "Spine").times[10] += milliseconds(12);
    EXPECT_THAT(walk.lint(), ElementsAre("off-grid warning Spine 10"));
    walk.plot.clip.tracks.clear();
    EXPECT_THAT(walk.lint(), ElementsAre("empty warning "));
}

TEST(Lint, FindsQuaternionsOfTheWrongLengthAndOnRequestSignsAndConstants) {
    Spoilt walk;
    walk.track(TrackKind::scale, "Head");
    for (int lane = 0; lane < 4; ++lane) walk.track(TrackKind::rotation, "Spine").values[20 + lane] *= -1;
    EXPECT_THAT(walk.lint(), IsEmpty());
    EXPECT_THAT(walk.lint({.only = {"quaternion-sign", "constant-track"}}),
                ElementsAre("quaternion-sign note Spine 5", "constant-track note Head"));
    walk.track(TrackKind::rotation, "Spine").values[23] *= 1.2F;
    EXPECT_THAT(walk.lint(), ElementsAre("quaternion error Spine 5"));
}

TEST(Lint, ASeamIsJudgedOnlyInALoop) {
    Spoilt walk;
    for (std::int64_t key = 0; key <= 30; ++key) walk.at("LeftForeArm").turn(key, {0.5 * key, 0, 0});
    EXPECT_THAT(walk.lint(), IsEmpty());
    EXPECT_THAT(walk.lint({.loop = true}), ElementsAre("loop-seam error LeftForeArm 30"));
}

TEST(Lint, ASeamThatBouncesChangesVelocity) {
    Spoilt walk;
    for (std::int64_t key = 0; key <= 30; ++key)
        walk.at("Neck").turn(key, {40 * portable::sincos_degrees(6.0 * key).sin, 0, 0});
    EXPECT_THAT(walk.lint({.loop = true}), ElementsAre("loop-seam warning Neck 30"));
}

TEST(Lint, RootMotionIsNoSeamButARiseIs) {
    Spoilt walk;
    walk.plot.shift([](std::int64_t key) { return glm::dvec3(0, 0.002 * key, 0); });
    EXPECT_THAT(walk.lint({.only = {"loop-seam"}, .loop = true}), ElementsAre("loop-seam error Hips 30"));
}

TEST(Lint, FindsAMissingAndADoubledEndFrame) {
    Sequence cut = walking();
    Sequence doubled = walking();
    for (Track& track : cut.tracks) keep_keys(track, 0, 30);
    cut.timing.duration = frame_time(cut.rate, 29);
    doubled.timing.duration = frame_time(cut.rate, 31);
    for (Track& track : doubled.tracks)
        add_key(track, doubled.timing.duration, std::vector(track.value(30).begin(), track.value(30).end()));
    EXPECT_THAT(said(lint_clip(cut, {.loop = true})), ElementsAre(StartsWith("loop-frame warning")));
    EXPECT_THAT(said(lint_clip(doubled, {.loop = true})), ElementsAre("loop-frame warning  31"));
}

TEST(Lint, ARootThatOutrunsTheStrideSlides) {
    const Verdict verdict = lint_clip(walking({.root_share = 1.3}));
    ASSERT_THAT(said(verdict), ElementsAre(AnyOf(StartsWith("foot-slide warning LeftFoot"),
                                                 StartsWith("foot-slide warning RightFoot"))));
    // 30% of 0.8 m a second, for the 0.6 s of a stance less a frame at each end.
    EXPECT_NEAR(verdict.findings[0].size.value_or(0), 0.24 * (0.6 - 2 / 30.0), 0.02);
}

TEST(Lint, AFootThatDriftsSidewaysInPlaceSlides) {
    Spoilt walk({.root_share = 0});
    walk.plot.shift([](std::int64_t key) { return glm::dvec3(0, 0, 0.015 * std::clamp<std::int64_t>(key - 5, 0, 8)); });
    EXPECT_THAT(walk.lint(), ElementsAre("foot-slide warning LeftFoot 5"));
}

TEST(Lint, FindsSinkingAndFloatingUnlessTheFloorIsThere) {
    for (const double height : {-0.15, 0.15}) {
        Spoilt walk;
        walk.plot.shift([&](std::int64_t) { return glm::dvec3(0, height, 0); });
        EXPECT_THAT(walk.lint(), ElementsAre(StartsWith("ground warning")));
        EXPECT_THAT(walk.lint({.floor = height}), IsEmpty());
    }
}

TEST(Lint, FindsFeetThatSinkOrHoverForAWhile) {
    for (const double height : {-0.15, 0.15}) {
        Spoilt walk({.lap = 3});
        walk.plot.shift([&](std::int64_t key) { return glm::dvec3(0, key >= 20 && key < 40 ? height : 0, 0); });
        EXPECT_THAT(walk.lint({.only = {"ground"}}), ElementsAre("ground warning LeftFoot 20")) << height;
    }
}

TEST(Lint, ACameraFarAwayDoesNotHideASlide) {
    Sequence clip = walking({.root_share = 1.3});
    clip.entities.push_back({.name = "Camera", .id = "Camera", .rest = {Vec3(0, 100, 300)}});
    EXPECT_THAT(said(lint_clip(clip)), ElementsAre(StartsWith("foot-slide warning")));
}

TEST(Lint, ASeamThatUnityClosesIsANote) {
    Spoilt walk;
    for (std::int64_t key = 0; key <= 30; ++key) walk.at("LeftForeArm").turn(key, {0.5 * key, 0, 0});
    walk.plot.clip.settings["loopBlend"] = "1";
    EXPECT_THAT(walk.lint({.loop = true}), ElementsAre("loop-seam note LeftForeArm 30"));
}

TEST(Lint, FindsTheFeetOfTheUsualRigsAndOfOneWithNoNames) {
    for (const auto& feet : std::vector<std::array<std::string, 2>>{{"mixamorig:LeftFoot", "mixamorig:RightFoot"},
                                                                    {"foot_l", "foot_r"},
                                                                    {"Left_Foot", "Right_Foot"},
                                                                    {"DEF-foot.L", "DEF-foot.R"},
                                                                    {"lfoot", "rfoot"},
                                                                    {"Bip01 L Foot", "Bip01 R Foot"},
                                                                    {"bone7", "bone12"}}) {
        Sequence clip = walking({.feet = feet});
        clip.entities.push_back({.name = "ik_foot_l", .id = "ik_foot_l", .parent = 0});
        std::vector<std::string> found;
        for (const Foot& foot : make_rig(clip, {}).feet) found.push_back(clip.entities[foot.joint].name);
        EXPECT_THAT(found, ElementsAre(feet[0], feet[1]));
    }
}

TEST(Lint, AFootstepHasToBeNearItsOwnFootsLanding) {
    for (const std::int64_t hz : {30, 120}) {
        for (const double share : {0.0, 1.0}) {
            const auto with_event = [&](const std::string& name, double time) {
                Sequence clip = walking({.hz = hz, .root_share = share});
                clip.tracks.push_back({.kind = TrackKind::event, .times = {seconds(time)}, .cues = {{name}}});
                return said(lint_clip(clip));
            };
            for (const double time : {0.0, 0.05, 0.45, 0.5, 0.97})
                EXPECT_THAT(with_event("footstep", time), IsEmpty()) << time;
            EXPECT_THAT(with_event("footstep", 0.67), ElementsAre(StartsWith("event-contact warning RightFoot")));
            EXPECT_THAT(with_event("footstep", 0.33), ElementsAre(StartsWith("event-contact warning RightFoot")));
            EXPECT_THAT(with_event("FootL", 0.5), ElementsAre(StartsWith("event-contact warning LeftFoot")));
            EXPECT_THAT(with_event("swoosh", 0.25), IsEmpty());
        }
    }
}

TEST(Lint, HoldsAClipToItsContracts) {
    for (const double share : {0.0, 1.0}) {
        const Sequence clip = walking({.root_share = share});
        EXPECT_THAT(said(lint_clip(clip, {.required = {"*Hand"},
                                          .speed = Distance{0.8},
                                          .travel = share == 0 ? Travel::in_place : Travel::travelling})),
                    IsEmpty());
        EXPECT_THAT(said(lint_clip(clip, {.required = {"Tail"}, .speed = Distance{1}})),
                    ElementsAre("required-joint error Tail", "root-speed error Hips"));
        EXPECT_THAT(said(lint_clip(
                        clip, {.only = {"root-motion"}, .travel = share == 0 ? Travel::travelling : Travel::in_place})),
                    ElementsAre("root-motion error Hips 30"));
    }
}

Sequence skinned_walker(const std::vector<Influence>& influences) {
    Sequence clip = walking();
    Geometry geometry{.meshes = {{{.positions = std::vector<Vec3>(influences.size()),
                                   .influences_each = 1,
                                   .influences = influences}}},
                      .skins = {{}},
                      .instances = {{3, 0, 0}}};
    for (EntityId joint = 0; joint < clip.entities.size(); ++joint) geometry.skins[0].joints.push_back(joint);
    geometry.skins[0].inverse_binds.assign(clip.entities.size(), Affine(1));
    clip.geometry = std::make_shared<Geometry>(geometry);
    return clip;
}

TEST(Lint, FindsBadSkins) {
    const LintSettings skins{.only = {"skin-weights", "skin-joints"}};
    EXPECT_THAT(said(lint_clip(skinned_walker({{0, 1}, {1, 0.995F}}), skins)), IsEmpty());
    EXPECT_THAT(said(lint_clip(skinned_walker({{0, 1}, {1, 0.7F}}), skins)), ElementsAre("skin-weights warning Head"));
    EXPECT_THAT(said(lint_clip(skinned_walker({{0, 1}, {1, 0}}), skins)), ElementsAre("skin-joints error Head"));
    EXPECT_THAT(said(lint_clip(skinned_walker({{99, 1}}), skins)), ElementsAre("skin-joints error Head"));
}

TEST(Lint, FindsAScaledSkeletonAndAClipForAnotherRig) {
    std::vector<Influence> influences;
    for (std::uint32_t joint = 0; joint < 16; ++joint) influences.push_back({joint, 1});
    Sequence clip = skinned_walker(influences);
    const LintSettings rest{.only = {"rest-scale", "bind-pose"}};
    EXPECT_THAT(said(lint_clip(clip, rest)), IsEmpty());
    for (Entity& entity : clip.entities) entity.rest.rotation = Quat(about_axis(0, 90));
    clip.entities[0].rest.scale = Vec3(0.01F);
    EXPECT_THAT(said(lint_clip(clip, rest)), ElementsAre("rest-scale note Hips", "bind-pose warning Spine 0"));
}

TEST(Lint, ComparesABlendSet) {
    const auto with = [](const Walker& other) {
        return said(
            check_blend_set(std::array{outline_clip(walking(), {}), outline_clip(walking(other), {})}, "set", {}));
    };
    EXPECT_THAT(with({.stride = 0.5, .root_share = 0}), IsEmpty());
    EXPECT_THAT(with({.lap = 0.8}), ElementsAre("blend-length error "));
    EXPECT_THAT(with({.phase = 0.5}), ElementsAre(StartsWith("blend-phase error")));
}

TEST(Lint, BlamesTheRigThatDiffersFromMost) {
    Sequence odd = walking();
    odd.file = "odd.yaml";
    odd.entities[find_entity(odd, "LeftHand")].rest.position *= 1.2F;
    const Verdict verdict = check_same_rig(
        std::array{outline_rig(odd), outline_rig(walking()), outline_rig(walking({.lap = 2}))}, true, {});
    ASSERT_THAT(said(verdict), ElementsAre("same-rig error LeftHand"));
    EXPECT_EQ(verdict.findings[0].where.file, "odd.yaml");
}

TEST(Lint, ACheckThatCannotRunIsAGapOnlyIfItWasNamed) {
    const Sequence door = one_track("rotation", "{time: 0, value: 0}, {time: 1, value: 90}");
    EXPECT_TRUE(lint_clip(door).passes(true));
    const Verdict named = lint_clip(door, {.only = {"foot-slide"}});
    EXPECT_THAT(named.evidence.not_checked(), ElementsAre(HasSubstr("no feet were found")));
    EXPECT_FALSE(named.passes(false));
    EXPECT_THAT(lint_clip(walking(), {.feet = {"LeftFot"}}).evidence.not_checked(),
                ElementsAre(HasSubstr("did you mean \"LeftFoot\"")));
}

TEST(Lint, EachCheckHasASectionOfTheDocs) {
    const std::string docs = read_bytes(fixture("../docs/lint.md"));
    for (const LintCheck& row : lint_checks())
        EXPECT_THAT(docs, HasSubstr("\n### " + std::string(row.check.id) + "\n"));
}

}  // namespace
}  // namespace animstep
