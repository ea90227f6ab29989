#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <animstep/sequence/player.hpp>
#include <animstep/sequence/timeline.hpp>

#include "support/clips.hpp"

namespace animstep {
namespace {

Sequence busy_clip() {
    return yaml(R"(
duration: 2
entities: [{name: a}, {name: b, position: [7, 0]}, {name: idle}, {name: eye}]
tracks:
  - {kind: position, target: a, keys: [{time: 0.5, value: [1, 0], curve: ease-in}, {time: 1.5, value: [3, 2]}]}
  - {kind: rotation, target: a, keys: [{time: 0, value: 0}, {time: 2, value: 360}]}
  - {kind: scale, target: b, muted: true, keys: [{time: 0, value: [9, 9]}]}
  - {kind: position, target: b, keys: []}
  - {kind: visible, target: b, keys: [{time: 1, value: false}]}
  - {kind: parent, target: b, keys: [{time: 0.7, name: a}, {time: 1.8, name: null}]}
  - {kind: camera, keys: [{time: 0.25, name: eye}]}
  - {kind: number, name: health, keys: [{time: 0, value: 10}, {time: 2, value: 0}]}
  - {kind: event, keys: [{time: 1, name: second}, {time: 0.5, name: first}]}
  - {kind: audio, name: third, keys: [{time: 1}]}
)");
}

std::vector<std::string> names(std::span<const Signal> signals) {
    std::vector<std::string> all;
    for (const Signal& signal : signals) all.push_back(signal.name);
    return all;
}

class Player : public testing::Test {
protected:
    Sequence clip = busy_clip();
    Pose scene = rest_pose(clip);
    SequencePlayer player{clip, scene};
};

TEST_F(Player, SkipsMutedAndEmptyTracks) {
    EXPECT_EQ(player.apply(seconds(1)), 8);
    EXPECT_EQ(scene.entities[1].local, clip.entities[1].rest);
}

TEST_F(Player, ClampsToTheDuration) {
    player.apply(seconds(9));
    EXPECT_EQ(player.time(), seconds(2));
    player.apply(seconds(-1));
    EXPECT_EQ(player.time(), Time{});
}

TEST_F(Player, ValuesHoldOutsideTheirKeys) {
    EXPECT_EQ(pose_at(clip, 0).entities[0].local.position, Vec3(1, 0, 0));
    EXPECT_EQ(pose_at(clip, 2).entities[0].local.position, Vec3(3, 2, 0));
}

TEST_F(Player, HeldTracksUseTheLatestKeyAtOrBefore) {
    player.apply(seconds(0.25) - one_tick);
    EXPECT_EQ(player.camera(), no_entity);
    player.apply(seconds(0.25));
    EXPECT_EQ(player.camera(), 3);
    EXPECT_TRUE(pose_at(clip, 0.999).entities[1].visible);
    EXPECT_FALSE(pose_at(clip, 1).entities[1].visible);
    EXPECT_EQ(pose_at(clip, 0.7).entities[1].parent, 0);
    EXPECT_EQ(pose_at(clip, 1.8).entities[1].parent, no_entity);
}

TEST_F(Player, ReportsSignalsInTimeOrderThenFileOrder) {
    player.apply(seconds(1), Time{});
    EXPECT_THAT(names(player.signals()), ElementsAre("first", "second", "third"));
    EXPECT_EQ(player.signals()[2].track, 9);
    EXPECT_EQ(player.signals()[2].time, seconds(1));
}

TEST_F(Player, TheCrossingRulePicksTheEndsOfTheInterval) {
    const auto crossed = [&](Crossing rule) {
        player.apply(seconds(1), seconds(0.5), rule);
        return names(player.signals());
    };
    EXPECT_THAT(crossed(Crossing::to_inclusive), ElementsAre("second", "third"));
    EXPECT_THAT(crossed(Crossing::from_inclusive), ElementsAre("first"));
    EXPECT_THAT(crossed(Crossing::open), IsEmpty());
    EXPECT_THAT(crossed(Crossing::closed), ElementsAre("first", "second", "third"));
}

TEST_F(Player, ASeekOrAMoveBackwardsReportsNothing) {
    player.apply(seconds(2), Time{});
    player.apply(seconds(1));
    EXPECT_THAT(player.signals(), IsEmpty());
    player.apply(Time{}, seconds(2));
    EXPECT_THAT(player.signals(), IsEmpty());
}

TEST_F(Player, BeginRecordsTheNamedEntitiesOnce) {
    EXPECT_FALSE(player.active());
    const std::size_t recorded = player.begin();
    EXPECT_EQ(recorded, 2);
    player.apply(seconds(1));
    EXPECT_EQ(player.begin(), recorded);
    EXPECT_TRUE(player.active());
    scene.entities[2].local.position.x = 5;
    player.restore();
    EXPECT_EQ(scene.entities[0], rest_pose(clip).entities[0]);
    EXPECT_EQ(scene.entities[2].local.position.x, 5);
    EXPECT_FALSE(player.active());
}

TEST_F(Player, RestoreSkipsEntitiesThatHaveGone) {
    player.begin();
    player.apply(seconds(2));
    scene.entities[0].alive = false;
    player.restore();
    EXPECT_EQ(scene.entities[0].local.position, Vec3(3, 2, 0));
    EXPECT_TRUE(scene.entities[1].visible);
}

RC_GTEST_FIXTURE_PROP(Player, AnyOrderOfScrubbingGivesTheSameBits, (const std::vector<std::uint8_t>& visits)) {
    for (const std::uint8_t visit : visits) {
        const Time time = milliseconds(10) * visit;
        player.apply(time);
        RC_ASSERT(scene == Poser(clip).at(time));
    }
}

/// Each byte picks a track's kind and what it drives, and the bytes that follow it give its keys.
Sequence clip_from(const std::vector<std::uint8_t>& bytes) {
    Sequence clip = yaml("{duration: 3, entities: [{name: a}, {name: b, weights: [0.5]}, {name: holder}]}");
    constexpr std::array<std::size_t, 16> lanes{3, 4, 3, 10, 1, 1, 1, 2, 4, 1, 1, 0, 0, 0, 0, 0};
    for (std::size_t i = 0; i + 1 < bytes.size(); ++i) {
        const auto kind = static_cast<TrackKind>(bytes[i] % lanes.size());
        const EntityId choice = bytes[i] / lanes.size() % 2;
        Track track{kind, choice == 0 ? "health" : "mood", has_target(kind) ? choice : no_entity, false,
                    lanes[bytes[i] % lanes.size()]};
        track.times = {milliseconds(10) * bytes[i + 1]};
        track.values.assign(track.lanes,
                            kind == TrackKind::visible ? 0.0F : 1.0F + static_cast<float>(bytes[i + 1] % 200));
        if (kind == TrackKind::parent || kind == TrackKind::camera) track.entities = {2};
        if (is_signal(kind)) track.cues = {{"hit"}};
        if (kind == TrackKind::text) track.texts = {"idle"};
        clip.tracks.push_back(track);
    }
    return clip;
}

RC_GTEST_PROP(AnyPlayer, RestoreUndoesAllThatPlaybackChanged,
              (const std::vector<std::uint8_t>& bytes, const std::vector<std::uint8_t>& visits, bool visible,
               std::uint8_t x)) {
    const Sequence clip = clip_from(bytes);
    Pose scene = rest_pose(clip);
    scene.entities[1].visible = visible;
    scene.entities[1].parent = 0;
    scene.entities[0].local.position.x = x;
    scene.values = {{"health", {TrackKind::number, {7}}}, {"score", {TrackKind::number, {8}}}};
    scene.camera = 1;
    scene.fade = x;
    Pose expected = scene;

    SequencePlayer player(clip, scene);
    player.begin();
    for (const std::uint8_t visit : visits) player.apply(milliseconds(10) * visit, player.time());
    scene.values["score"].lanes = expected.values["score"].lanes = {9};  // the game's own doing, which stays
    player.restore();
    RC_ASSERT(scene == expected);
}

}  // namespace
}  // namespace animstep
