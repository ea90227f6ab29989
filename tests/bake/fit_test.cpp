#include <animstep/bake/resample.hpp>
#include <animstep/sequence/channel.hpp>
#include <nlohmann/json.hpp>

#include "support/bakes.hpp"

namespace animstep {
namespace {

/// One entity whose position is `path` of the time, keyed at `hz` for two seconds.
Sequence moving_along(const std::function<Vec3(float)>& path, int hz) {
    Sequence clip = yaml("{duration: 2, entities: [{name: a}]}");
    clip.rate = {hz};
    Track& track = clip.tracks.emplace_back(Track{.kind = TrackKind::position, .target = 0, .lanes = 3});
    for (int frame = 0; frame <= 2 * hz; ++frame) {
        const Vec3 at = path(static_cast<float>(frame) / static_cast<float>(hz));
        add_key(track, frame_time({hz}, frame), std::array{at.x, at.y, at.z});
    }
    return clip;
}

Sequence small_for_gltf(const Sequence& clip, std::optional<Rate> rate = {}) {
    const Bake baked = bake(clip, {.rate = rate, .tolerance = 0.001, .float_times = true, .form = KeyForm::gltf});
    EXPECT_TRUE(baked.within_tolerance);
    return through_glb(baked.sequence);
}

TEST(FittedKeys, ADenselyKeyedCubicBecomesOneStretch) {
    const Sequence source = moving_along([](float t) { return Vec3(t * t * t - 2 * t * t, t, 0); }, 120);
    const Sequence baked = small_for_gltf(source);
    ASSERT_EQ(baked.tracks[0].size(), 2);
    EXPECT_NEAR(baked.tracks[0].in_tangents[3], 4, 0.01);  // 3 t t - 4 t, at 2 s
    EXPECT_LE(dense_error(source, baked, 0.1), 0.001);
}

// A chord of length h is a h h / 8 from a parabola. With its ends on the curve, 1 mm takes 2 / sqrt(0.004) = 31.6 of
// them.
TEST(FittedKeys, WithARateTheyAreLinearAndMovedOffTheCurve) {
    const Sequence source = moving_along([](float t) { return Vec3(t * t, 0, 0); }, 240);
    const Sequence baked = small_for_gltf(source, Rate{240});
    EXPECT_THAT(baked.tracks[0].styles, testing::IsEmpty());
    EXPECT_LE(baked.tracks[0].size(), 31);
    EXPECT_LE(dense_error(source, baked, 0.1), 0.001);
}

TEST(FittedKeys, ALoopStillCloses) {
    const Sequence source = moving_along([](float t) { return Vec3(t * (2 - t) * std::abs(t - 0.7F), 1, 0); }, 60);
    const Track track = small_for_gltf(source).tracks[0];
    EXPECT_LT(track.size(), 60);
    EXPECT_THAT(track.value(0), ElementsAre(0, 1, 0));
    EXPECT_THAT(track.value(track.size() - 1), ElementsAre(0, 1, 0));
}

TEST(FittedKeys, FewCubicKeysStayAsTheyAre) {
    const Sequence source = one_track("position",
                                      "{time: 0, value: [0, 0], curve: cubic}, {time: 1, value: [3, 0], curve: cubic}, "
                                      "{time: 2, value: [0, 5], curve: cubic}, {time: 3, value: [1, 1]}");
    const Sequence baked = small_for_gltf(source);
    EXPECT_EQ(baked.tracks[0].size(), 4);
    EXPECT_LE(dense_error(source, baked, 0.1), 1e-5);
}

TEST(FittedKeys, AnExactHalfTurnGoesTheSameWayRound) {
    const Sequence source = one_track(
        "rotation", "{time: 0, value: [0, 0, 0, -1]}, {time: 1, value: [0, 0, 0, 1]}, {time: 2, value: [1, 0, 0, 0]}");
    EXPECT_LE(dense_error(source, small_for_gltf(source), 0.1), 0.001);
    EXPECT_LE(dense_error(source, bake(source, {.rate = Rate{1}}).sequence, 0.1), 1e-6);
}

TEST(FittedKeys, PosesThatDifferByNoiseShareAnAccessor) {
    std::string text = "entities: [{name: e0}, {name: e1}, {name: e2}]\ntracks:\n";
    for (int i = 0; i < 3; ++i)
        text += fmt::format("- {{kind: position, target: e{0}, keys: [{{time: 0, value: [1.0000{0}, 2]}}]}}\n", i);
    const Sequence baked = small_for_gltf(yaml(text));
    EXPECT_EQ(baked.tracks[0].values, baked.tracks[1].values);
    EXPECT_EQ(baked.tracks[0].values, baked.tracks[2].values);
}

TEST(FittedKeys, HoldAlongALongChain) {
    const Sequence chain = swaying_rig({.chains = 1, .joints = 60, .seconds = 1});
    const Sequence baked = small_for_gltf(chain);
    EXPECT_LT(count_keys(baked), count_keys(chain) * 2 / 3);
    EXPECT_LE(dense_error(chain, baked, 0.1), 0.001);
}

}  // namespace
}  // namespace animstep
