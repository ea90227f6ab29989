#include "support/bakes.hpp"

namespace animstep {
namespace {

void expect_true_bound(const Sequence& source, double tolerance, double reach) {
    const Bake baked = bake(source, {.tolerance = tolerance, .reach = reach});
    const double measured = dense_error(source, baked.sequence, reach);
    EXPECT_TRUE(baked.within_tolerance) << source.file << "#" << source.name;
    EXPECT_LE(measured, tolerance) << source.file << "#" << source.name;
    EXPECT_LE(measured, baked.pose_error.size + 0.02 * tolerance)
        << "the reported error is too low for " << source.file << "#" << source.name;
    EXPECT_EQ(baked.sequence.timing.duration, source.timing.duration);
}

TEST(ToleranceBake, ASpinSurvives) {
    const Sequence spin = one_track("rotation",
                                    "{time: 0, value: 0}, {time: 1, value: 90}, {time: 2, value: 180}, {time: 3, "
                                    "value: 270}, {time: 4, value: 360}");
    for (const Sequence& source : {spin, bake(spin, {.rate = Rate{1}}).sequence}) {
        EXPECT_NEAR(degrees_about_z(pose_at(bake(source, {.tolerance = 0.001}).sequence, 2).entities[0].local.rotation),
                    180, 0.6);
    }
}

TEST(ToleranceBake, ASlowSwaySurvives) {
    Sequence sway = one_track("position", "{time: 0, value: [0, 0]}", "duration: 10");
    for (int frame = 1; frame <= 600; ++frame)
        add_key(sway.tracks[0], frame_time({60}, frame),
                std::array{0.01F * std::sin(static_cast<float>(frame) * 6.2831853F / 600), 0.0F, 0.0F});
    const Sequence baked = bake(sway, {.tolerance = 0.0001}).sequence;
    EXPECT_NEAR(world_position(baked, "a", seconds(2.5)).x, 0.01, 0.0001);
    EXPECT_LT(count_keys(baked), 30);
}

TEST(ToleranceBake, ALeafThatOnlyScalesIsKept) {
    const Sequence baked =
        bake(one_track("scale", "{time: 0, value: [1, 1, 1]}, {time: 1, value: [2, 2, 2]}"), {.tolerance = 0.001})
            .sequence;
    EXPECT_EQ(pose_at(baked, 1).entities[0].local.scale, Vec3(2));
    EXPECT_EQ(pose_at(baked, 0).entities[0].local.scale, Vec3(1));
}

TEST(ToleranceBake, ValuesHaveAToleranceOfTheirOwn) {
    const Sequence source = one_track("number", "{time: 0, value: 0, curve: ease-in-quad}, {time: 1, value: 1}");
    const Sequence baked = bake(source, {.tolerance = 100, .value_tolerance = 0.01}).sequence;
    for (int i = 0; i <= 100; ++i)
        EXPECT_NEAR(pose_at(baked, i / 100.0).values.at("v").lanes[0], i * i / 10'000.0, 0.01);
    EXPECT_LT(count_keys(baked), 10);
}

TEST(ToleranceBake, WithARateKeysStayOnFramesOrItSaysThatTheyCant) {
    const Sequence source =
        one_track("position", "{time: 0, value: [0, 0], curve: ease-in-out}, {time: 1, value: [1, 0]}");
    const Bake baked = bake(source, {.rate = Rate{24}, .tolerance = 0.01});
    EXPECT_TRUE(baked.within_tolerance);
    for (const Time time : baked.sequence.tracks[0].times) EXPECT_EQ(time, frame_time({24}, nearest_frame({24}, time)));
    EXPECT_FALSE(bake(source, {.rate = Rate{3}, .tolerance = 0.001}).within_tolerance);
}

TEST(ToleranceBake, HoldsAt997HzOnEveryFixtureAndADeepRig) {
    for (const char* name : {"walk", "door", "teleport", "spawn", "reparent", "needle", "follow", "logo", "menu"})
        expect_true_bound(load_asset(fixture(std::string(name) + ".yaml")).clips[0], 0.001, 0.1);
    expect_true_bound(swaying_rig({.chains = 2, .seconds = 3}), 0.001, 0.1);
}

TEST(ToleranceBake, HoldsOnAWideRig) {
    const Sequence rig = swaying_rig({.chains = 50, .seconds = 4});
    expect_true_bound(rig, 0.001, 0.1);
    EXPECT_LT(count_keys(bake(rig, {.tolerance = 0.001}).sequence), count_keys(rig) / 2);
}

TEST(ToleranceBake, PartsOfARigGiveTheSameBitsOnOneThreadOrSeveral) {
    const Sequence rig = swaying_rig({.chains = 100, .joints = 1, .seconds = 40});
    std::array<std::string, 2> baked;
    with_threads(1, [&] { baked[0] = write_sequence_json(bake(rig, {.tolerance = 0.001}).sequence); });
    with_threads(4, [&] { baked[1] = write_sequence_json(bake(rig, {.tolerance = 0.001}).sequence); });
    EXPECT_TRUE(baked[0] == baked[1]);
}

TEST(ToleranceBake, HoldsAt997HzOnEveryCorpusClip) {
    REQUIRE_CORPUS();
    ASSERT_GE(corpus_clips().size(), 16);
    for (const std::string& name : corpus_clips()) {
        const double scale = name.starts_with("Fox") || name.ends_with(".bvh") ? 100 : 1;
        for (const Sequence& clip : load_asset(corpus("clips/" + name)).clips)
            expect_true_bound(clip, 0.001 * scale, 0.1 * scale);
    }
}

TEST(ToleranceBake, KeepsFewerKeysOfCesiumManThanGltf2ozzAtItsRealError) {
    REQUIRE_CORPUS();
    const Sequence source = corpus_clip("CesiumMan.gltf");
    EXPECT_LE(count_keys(bake(source, {.tolerance = 0.00134}).sequence), 644);
    expect_true_bound(source, 0.00134, 0.1);
}

}  // namespace
}  // namespace animstep
