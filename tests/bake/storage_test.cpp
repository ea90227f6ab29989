#include <animstep/bake/quantise.hpp>
#include <animstep/base/random.hpp>
#include <animstep/measure/branches.hpp>
#include <animstep/sequence/channel.hpp>
#include <nlohmann/json.hpp>

#include "support/bakes.hpp"

namespace animstep {
namespace {

std::string packed_file(std::span<const Sequence> clips, KeyForm form, bool binary = true) {
    Diagnostics warnings;
    return write_gltf(clips, nullptr, binary, warnings, {.compress = form == KeyForm::meshopt, .omit_rest = true});
}

Sequence baked_for(KeyForm form, const Sequence& clip, double tolerance = 0.001) {
    Bake result = bake(clip, {.tolerance = tolerance, .float_times = true, .form = form});
    EXPECT_TRUE(result.within_tolerance);
    return std::move(result.sequence);
}

std::size_t keys_of(const Sequence& clip, EntityId first, EntityId end) {
    std::size_t keys = 0;
    for (const Track& track : clip.tracks) keys += track.target >= first && track.target < end ? track.size() : 0;
    return keys;
}

TEST(Quantise, RoundedQuaternionsPackExactlyAndOthersDont) {
    Random random(1);
    std::vector<float> exact{0.5F, 0.5F, -0.5F, 0.5F, 0, 0.70710678F, 0, -0.70710678F};  // lanes that tie for largest
    for (int i = 0; i < 200; ++i) {
        const auto lane = [&] { return static_cast<float>(random.unit() - 0.5); };
        std::ranges::copy(lanes_of(normalised({lane(), lane(), lane(), lane()})), std::back_inserter(exact));
    }
    EXPECT_FALSE(as_shorts(exact));
    EXPECT_FALSE(as_filtered(exact));
    for (const double step : {1e-2, 1e-3, 1e-4, 5e-5}) {
        std::vector<float> rounded = exact;
        round_to_filtered(rounded, step);
        EXPECT_THAT(rounded, testing::Pointwise(testing::FloatNear(1.5 * step + 2e-5), exact));
        EXPECT_TRUE(as_filtered(rounded)) << step;
        EXPECT_TRUE(as_shorts(rounded)) << step;
    }
}

TEST(Quantise, StepsAreAMantissaAndAnExponent) {
    std::vector values{0.26F, -1.0F, 0.0F};
    round_to_steps(values, 0.3);
    EXPECT_THAT(as_steps(values), testing::Optional(ElementsAre(0xFE000001, 0xFEFFFFFC, 0xFE000000)));
    EXPECT_FALSE(as_steps(std::array{1e-3F, 1e3F}));
}

TEST(SmallBake, TheFileHoldsTheVeryKeysThatWereVerified) {
    const Sequence rig = swaying_rig({.chains = 2, .joints = 6, .seconds = 2});
    std::vector<std::size_t> sizes;
    for (const KeyForm form : {KeyForm::floats, KeyForm::gltf, KeyForm::meshopt}) {
        const Sequence baked = baked_for(form, rig);
        const std::string file = packed_file({&baked, 1}, form);
        const Sequence read = parse_asset(file, "a.glb").clips[0];
        EXPECT_EQ(PoseComparer(Sampler(baked), Sampler(read), pair_by_index(rig, 0.1)).everywhere(0, 0).worst.distance,
                  0);
        EXPECT_LE(dense_error(rig, read, 0.1), 0.001);
        sizes.push_back(file.size());
    }
    EXPECT_LT(sizes[1], sizes[0]);
    EXPECT_LT(sizes[2], sizes[1]);
}

TEST(SmallBake, RotationsStayFloatsWhereSixteenBitsWouldBreakTheBound) {
    const Sequence rig = swaying_rig({.chains = 1, .joints = 3, .seconds = 1});
    for (const KeyForm form : {KeyForm::gltf, KeyForm::meshopt}) {
        const Sequence coarse = baked_for(form, rig);
        const Sequence fine = baked_for(form, rig, 3e-6);
        EXPECT_THAT(packed_file({&coarse, 1}, form), HasSubstr("normalized"));
        EXPECT_THAT(packed_file({&fine, 1}, form), Not(HasSubstr("normalized")));
        EXPECT_LE(dense_error(rig, parse_asset(packed_file({&fine, 1}, form), "a.glb").clips[0], 0.1), 3e-6);
    }
}

TEST(SmallBake, ARestChannelGoesOnlyIfNoClipMovesItsJoint) {
    const auto clip = [](const std::string& last) {
        return baked_for(KeyForm::gltf, yaml(R"(
entities: [{name: a, position: [1, 0]}, {name: b}]
tracks:
- {kind: position, target: a, keys: [{time: 0, value: [1, 0]}, {time: 1, value: [1.0000001, 0]}]}
- {kind: position, target: b, keys: [{time: 0, value: [0, 0]}, {time: 1, value: )" +
                                             last + "}]}"));
    };
    const std::array clips{clip("[0, 0]"), clip("[0, 2]"), clip("[0, 2]")};
    const auto file = nlohmann::json::parse(packed_file(clips, KeyForm::gltf, false));
    for (const auto& animation : file["animations"]) {
        ASSERT_THAT(animation["channels"], SizeIs(1));
        EXPECT_EQ(animation["channels"][0]["target"]["node"], 1);
    }
    EXPECT_THAT(file["accessors"], SizeIs(3));  // 0 and 1 s, b at rest, b moving
}

TEST(SmallBake, ANodeFarFromTheOriginLeavesTheOthersReduced) {
    const Sequence rig = swaying_rig({.chains = 1, .joints = 4, .seconds = 2});
    const std::size_t alone = count_keys(baked_for(KeyForm::floats, rig));
    ASSERT_LT(alone, count_keys(rig) / 2);

    Sequence parked = rig;
    parked.entities.push_back({.name = "sun", .id = "sun", .rest = {{1e5F, 0, 0}}});
    EXPECT_EQ(count_keys(baked_for(KeyForm::floats, parked)), alone);

    Sequence leaving = parked;
    leaving.tracks.push_back({.kind = TrackKind::position, .target = 5, .lanes = 3});
    for (int key = 0; key < 3; ++key)
        add_key(leaving.tracks.back(), seconds(key), std::array{1e5F * static_cast<float>(key), 0.1F, 0.0F});
    const Sequence baked = baked_for(KeyForm::floats, leaving);
    EXPECT_EQ(keys_of(baked, 0, 5), alone);
    EXPECT_EQ(baked.tracks.back().values, leaving.tracks.back().values);

    // Under the swaying root, any change to the root's turn would be magnified a million times.
    parked.entities.back().parent = 0;
    const Sequence swung = baked_for(KeyForm::meshopt, parked);
    EXPECT_EQ(swung.tracks[1].values, rig.tracks[1].values);
    EXPECT_LE(dense_error(parked, swung, 0.1), 0.001);
    EXPECT_LT(keys_of(baked_for(KeyForm::floats, parked), 1, 5), keys_of(rig, 1, 5) / 2);
}

TEST(SmallBake, ARigFarFromTheOriginIsReducedAsItIsNearIt) {
    Sequence near = swaying_rig({.chains = 1, .joints = 4, .seconds = 2});
    near.entities.push_back({.name = "place", .id = "place"});
    near.entities[0].parent = 5;
    Sequence far = near;
    far.entities[5].rest.position = {5e4F, 0, 0};
    Sequence baked = baked_for(KeyForm::gltf, far);
    EXPECT_EQ(baked.entities[5].rest.position.x, 5e4F);
    EXPECT_EQ(count_keys(baked), count_keys(baked_for(KeyForm::gltf, near)));
    baked.entities[5].rest.position = {};
    EXPECT_LE(dense_error(near, baked, 0.1), 0.001);
}

TEST(LargeRig, MeasuringInGroupsGivesTheBitsOfEachPairAlone) {
    Sequence before = swaying_rig({.chains = 42, .joints = 5, .seconds = 3});
    before.entities[100].parent = no_entity;
    before.entities[100].follow = 180;
    Sequence after = bake(before, {.rate = Rate{24}}).sequence;
    after.tracks.erase(after.tracks.begin() + 301);
    const Sampler ours(before);
    const Sampler theirs(after);
    const std::vector<EntityPair> pairs = pair_by_index(before, 0.1);
    const std::vector<Time> times = frame_times({25}, seconds(3));
    const ErrorProfile all = PoseComparer(ours, theirs, pairs).at(times);
    for (const std::size_t index : {0, 31, 32, 100, 103, 210}) {
        const PoseError alone = PoseComparer(ours, theirs, {pairs[index]}).at(times).worst;
        EXPECT_GT(alone.distance, 0);
        EXPECT_EQ(std::pair(all.by_pair[index].distance, all.by_pair[index].time),
                  std::pair(alone.distance, alone.time));
    }
}

TEST(SmallBake, JointsWithTheirOwnKeyTimesAreReducedBranchByBranch) {
    const Sequence rig = with_own_key_times(swaying_rig({.chains = 40, .joints = 2, .seconds = 2}));
    ASSERT_GT(split_into_branches(rig).size(), 10);
    std::array<Sequence, 2> baked;
    with_threads(1, [&] { baked[0] = baked_for(KeyForm::meshopt, rig); });
    with_threads(4, [&] { baked[1] = baked_for(KeyForm::meshopt, rig); });
    EXPECT_TRUE(packed_file({baked.data(), 1}, KeyForm::meshopt) == packed_file({&baked[1], 1}, KeyForm::meshopt));
    EXPECT_LT(count_keys(baked[0]), count_keys(rig) / 2);
    const double error = dense_error(rig, baked[0], 0.1);
    EXPECT_LE(error, 0.001);
    EXPECT_NEAR(worst_by_branch(Sampler(rig), Sampler(baked[0]), pair_by_index(rig, 0.1), 1, 0).distance, error, 2e-5);
}

}  // namespace
}  // namespace animstep
