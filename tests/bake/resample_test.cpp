#include <animstep/bake/resample.hpp>

#include "support/bakes.hpp"

namespace animstep {
namespace {

TEST(RateBake, KeysAreOnFramesAndAtTheExactEnd) {
    const Sequence baked =
        bake(one_track("position", "{time: 0, value: [0, 0]}, {time: 0.1, value: [1, 0]}"), {.rate = Rate{15}})
            .sequence;
    EXPECT_THAT(baked.tracks[0].times, ElementsAre(Time{}, frame_time({15}, 1), milliseconds(100)));
    EXPECT_EQ(baked.timing.duration, milliseconds(100));
}

TEST(RateBake, OneKeyIsAConstantWhateverItsTangents) {
    const Sequence source = one_track("position", "{time: 0, value: [1, 0], curve: cubic, out: [1, 0]}", "duration: 1");
    EXPECT_THAT(bake(source, {.rate = Rate{30}}).sequence.tracks[0].values, ElementsAre(1, 0, 0));
}

TEST(RateBake, InAChainTheWorstErrorNamesItsScene) {
    EXPECT_EQ(
        bake(yaml("scenes: [{name: still, duration: 1}, {source: walk.yaml}]"), {.rate = Rate{5}}).pose_error.scene,
        "walk");
}

TEST(RateBake, AStepKeepsItsOwnTime) {
    const Sequence source =
        one_track("number", "{time: 0, value: 0}, {time: 8f, value: 1, curve: step}, {time: 9f, value: 0}");
    for (const Rate rate : {Rate{30}, Rate{24}, Rate{7}}) {
        const Sequence baked = bake(source, {.rate = rate}).sequence;
        EXPECT_EQ(pose_at(baked, 8.5 / 30).values.at("v").lanes[0], 1);
        EXPECT_EQ(Poser(baked).at(frame_time({30}, 9)).values.at("v").lanes[0], 0);
    }
}

TEST(RateBake, SteppedFloatKeysStayOnTheirOwnFrames) {
    std::string keys;
    for (int frame = 1; frame <= 60; ++frame)
        keys += "{time: " + std::to_string(frame) + "f, curve: step, value: [" + std::to_string(frame) + ", 0]},";
    const Sequence baked = bake(through_glb(one_track("position", keys)), {.rate = Rate{30}}).sequence;
    for (int frame = 1; frame <= 60; ++frame) EXPECT_EQ(world_position(baked, "a", frame_time({30}, frame)).x, frame);
}

TEST(RateBake, AConstantChannelBecomesOneKey) {
    EXPECT_EQ(
        count_keys(bake(one_track("scale", "{time: 0, value: [2, 2]}, {time: 3, value: [2, 2]}"), {.rate = Rate{30}})
                       .sequence),
        1);
}

TEST(RateBake, QuaternionsKeepToOneHemisphere) {
    const Track track = bake(one_track("rotation", "{time: 0, value: 0}, {time: 1, value: 1000}"), {.rate = Rate{30}})
                            .sequence.tracks[0];
    ASSERT_EQ(track.size(), 31);
    for (std::size_t key = 1; key < 31; ++key)
        EXPECT_GT(glm::dot(quat_from(track.value(key - 1).data()), quat_from(track.value(key).data())), 0);
}

TEST(RateBake, ReportsTheErrorThatSamplingBrings) {
    // The peak falls between the frames at 0 and 1 s, which are both at 0.
    const Bake baked =
        bake(one_track("position", "{time: 0, value: [0, 0]}, {time: 0.3, value: [2, 0]}, {time: 1, value: [0, 0]}"),
             {.rate = Rate{1}});
    EXPECT_FLOAT_EQ(baked.pose_error.size, 2);
    EXPECT_EQ(baked.pose_error.time, milliseconds(300));
    EXPECT_EQ(baked.pose_error.subject, "a");
}

TEST(Bake, ARatePastTheLimitIsRefused) {
    const Sequence source = one_track("position", "{time: 0, value: [0, 0]}, {time: 1000, value: [1, 0]}");
    EXPECT_THAT(error_of([&] { std::ignore = bake(source, {.rate = Rate{1'000'000}}); }), HasSubstr("limit"));
}

TEST(Bake, MoreHalfTurnsThanTheLimitOfKeysAreRefusedFromTheAnglesAlone) {
    const auto as_quaternions = [](const std::string& keys) {
        return linearise(one_track("rotation", keys).tracks[0], milliseconds(1000), 1e-6, Rate{30});
    };
    EXPECT_THAT(error_of([&] { std::ignore = as_quaternions("{time: 0, value: 0}, {time: 1, value: 1e9}"); }),
                HasSubstr("a rotation of 1000000000 degrees"));
    EXPECT_EQ(as_quaternions("{time: 0, value: 0, curve: step}, {time: 1, value: 1e9}").size(), 2U);
}

}  // namespace
}  // namespace animstep
