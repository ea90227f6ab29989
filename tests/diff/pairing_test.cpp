// What a re-export renames is still the same joint or clip, and is still measured.
#include <fmt/format.h>

#include <animstep/bake/reframe.hpp>
#include <animstep/diff/diff.hpp>
#include <animstep/formats/sequence_file/writer.hpp>
#include <animstep/measure/lending.hpp>
#include <animstep/sequence/geometry.hpp>

#include "support/workspace.hpp"

namespace animstep {
namespace {

/// A trunk with four limbs of two joints, each of which sways in its own way.
Sequence swaying_figure(const std::string& prefix, double bend = 0, double length = 1) {
    Sequence clip{.name = "Sway", .timing = {seconds(length)}, .rate = Rate{30}};
    clip.entities.push_back({.name = prefix + "trunk", .rest = {{0, 1, 0}}});
    for (int limb = 0; limb < 4; ++limb) {
        const Vec3 way(limb % 2 == 0 ? 0.5F : -0.5F, limb < 2 ? 0.25F : -0.25F, 0);
        clip.entities.push_back({.name = fmt::format("{}upper{}", prefix, limb), .parent = 0, .rest = {way}});
        clip.entities.push_back({.name = fmt::format("{}lower{}", prefix, limb),
                                 .parent = static_cast<EntityId>(1 + 2 * limb),
                                 .rest = {way}});
    }
    assign_ids(clip.entities);
    for (EntityId joint = 1; joint < clip.entities.size(); ++joint) {
        Track& track = clip.tracks.emplace_back(Track{.kind = TrackKind::rotation, .target = joint, .lanes = 4});
        for (int key = 0; key < 4; ++key)
            add_key(track, seconds(length * key / 3),
                    lanes_of(Quat(about_axis(2, key * key * (3.0 + joint) + (joint == 1 ? bend : 0)))));
    }
    return clip;
}

/// The id and subject of each change that doesn't only follow from another.
std::multiset<std::string> causes_between(const Sequence& before, const Sequence& after,
                                          const DiffOptions& options = {}) {
    std::multiset<std::string> causes;
    for (const Finding& change : diff_clips(std::span(&before, 1), std::span(&after, 1), options).findings) {
        if (change.explained_by.empty())
            causes.insert(std::string(change.check.id) + (change.check == checks::pose ? " " + change.subject : ""));
    }
    return causes;
}

using Causes = std::multiset<std::string>;

TEST(Pairing, NamesPairAcrossANamespaceOrAPrefixThatSeveralExchange) {
    using Names = std::vector<std::string>;
    using Places = std::vector<std::optional<std::size_t>>;
    EXPECT_EQ(pair_names(Names{"Armature|Walk"}, Names{"Run", "Walk"}), Places{1});
    EXPECT_EQ(pair_names(Names{"Hero_Walk", "Hero_Run"}, Names{"Orc_Run", "Orc_Walk"}), (Places{1, 0}));
    EXPECT_EQ(pair_names(Names{"Slow_Walk"}, Names{"Fast_Walk"}), Places{std::nullopt});
    EXPECT_EQ(pair_names(Names{"Walk"}, Names{"Walk", "Stroll"}, {{"Walk", "Stroll"}}), Places{1});
}

TEST(Pairing, ANewPrefixIsOneChangeAndHidesNoOther) {
    EXPECT_EQ(causes_between(swaying_figure("rig:"), swaying_figure("rig1:")), Causes{"entity-renamed"});
    EXPECT_EQ(causes_between(swaying_figure("rig:"), swaying_figure("", 60)),
              (Causes{"entity-renamed", "pose rig:upper0"}));
}

TEST(Pairing, ARigWithAllNewNamesPairsByItsStructure) {
    Sequence after = swaying_figure("", 60);
    for (std::size_t joint = 0; joint < after.entities.size(); ++joint)
        after.entities[joint].id = after.entities[joint].name = fmt::format("b{}", 20 - joint);
    EXPECT_EQ(causes_between(swaying_figure(""), after), (Causes{"entity-renamed", "pose upper0"}));
}

TEST(Pairing, AMapPairsWhatNoRuleCan) {
    Sequence after = swaying_figure("");
    after.entities[2].id = after.entities[2].name = "claw";
    after.entities[2].rest.position.x += 1;
    EXPECT_EQ(causes_between(swaying_figure(""), after), (Causes{"entity-added", "entity-removed"}));
    EXPECT_EQ(causes_between(swaying_figure(""), after, {.map = {{"lower0", "claw"}}}),
              (Causes{"entity-renamed", "pose lower0"}));
}

TEST(Pairing, AWholeClipsChangeAndOneEditAreTwoCauses) {
    const Sequence before = swaying_figure("");
    EXPECT_EQ(causes_between(before, swaying_figure("", 60, 1.25)), (Causes{"retimed", "pose upper0"}));

    Sequence rolled = swaying_figure("", 60);
    reframe(std::span(&rolled, 1), {}, std::vector(rolled.entities.size(), Similarity{1, about_axis(0, 37)}));
    EXPECT_EQ(causes_between(before, rolled), (Causes{"reoriented", "pose upper0"}));

    Sequence large = swaying_figure("", 60);
    reframe(std::span(&large, 1), {100}, std::vector(large.entities.size(), Similarity{0.01}));
    EXPECT_EQ(causes_between(before, large), (Causes{"rescaled", "pose upper0"}));
}

TEST(Pairing, ALentMeshShowsWhatTheJointsAloneDoNot) {
    // A blade whose tip is 2 m from its joint, on which half a degree is 17.5 mm. At the joint's reach it is 0.87 mm.
    Sequence character = swaying_figure("rig:");
    character.entities.push_back({.name = "sword", .id = "sword", .parent = 2, .rest = {{1, 0, 0}}});
    character.geometry = std::make_shared<Geometry>(
        Geometry{.meshes = {{{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 0.1F, 0}}, .triangles = {{{0, 1, 2}}}}}},
                 .instances = {{9}}});
    std::array clips{swaying_figure(""), swaying_figure("")};
    for (std::size_t key = 0; key < 4; ++key)
        std::ranges::copy(lanes_of(quat_from(&clips[0].tracks[1].values[4 * key]) * Quat(about_axis(2, 0.5))),
                          &clips[1].tracks[1].values[4 * key]);
    EXPECT_EQ(causes_between(clips[0], clips[1]), Causes{});
    for (Sequence& clip : clips) clip.geometry = lend_meshes(character, clip);
    EXPECT_NEAR(diff_clips(std::span(clips).first(1), std::span(clips).last(1), {}).clips[0].surface.worst.distance,
                0.01745, 1e-4);
}

TEST_F(Program, AClipThatLostItsPrefixAndChangedIsMeasuredAgainstItsGolden) {
    Sequence clip = swaying_figure("");
    clip.name = "Armature|Sway";
    write("figure/sway.json", write_sequence_json(clip));
    write("figure/animstep.yaml", "cases: [{inputs: sway.json}]");
    run("test figure --update");
    write("figure/sway.json", write_sequence_json(swaying_figure("", 60)));
    const std::string out = run("test figure", 1).out;
    EXPECT_THAT(out, testing::AllOf(HasSubstr("renamed to \"Sway\""), HasSubstr("turned 60 degrees"),
                                    testing::Not(HasSubstr("stale"))));
    run("test figure --update");
    run("test figure");
}

TEST_F(Faults, ARigIsLentToEachCommand) {
    auto bare = nlohmann::json::parse(read("surface/arm.gltf"));
    bare.erase("meshes");
    for (auto& node : bare["nodes"]) {
        node.erase("mesh");
        node.erase("skin");
    }
    write("surface/bare.gltf", bare.dump());
    const std::string rig = " --rig surface/arm.gltf";
    EXPECT_TRUE(run("diff surface/bare.gltf surface/bare.gltf --json").json()["surface_error"].is_null());
    EXPECT_EQ(run("diff surface/bare.gltf surface/bare.gltf --json" + rig).json()["surface_error"], 0);
    EXPECT_TRUE(
        run("bake surface/bare.gltf --tolerance 1mm -o small.glb --json" + rig).json()["surface_error"].is_number());
    run("strip surface/bare.gltf -o bones.png");
    run("strip surface/bare.gltf -o body.png" + rig);
    run("diff bones.png body.png", 1);
    run("lint surface/bare.gltf" + rig);
    EXPECT_THAT(run("lint door.yaml" + rig, 2).errors, HasSubstr("--map"));
}

TEST(PackedKeys, AGoldensCubicKeysReadBackBitForBit) {
    Sequence clip{.name = "a", .timing = {seconds(2)}, .rate = Rate{30}};
    Track& track = clip.tracks.emplace_back(Track{.kind = TrackKind::point, .name = "p", .lanes = 2});
    for (int key = 0; key < 40; ++key) {
        const auto x = static_cast<float>(key) / 7;
        add_key(track, nanoseconds(std::int64_t{41'000'001} * key), std::array{x, -x * x},
                {{key == 5 ? CurveKind::step : CurveKind::cubic}, key == 9});
        track.in_tangents.insert(track.in_tangents.end(), {x / 3, 1e-9F * x});
        track.out_tangents.insert(track.out_tangents.end(), {x / 3, 5 - x});
    }
    const std::string golden = write_sequence_json(clip, {"a", golden_version});
    EXPECT_LT(golden.size(), write_sequence_json(clip).size() / 2);
    EXPECT_EQ(write_sequence_json(parse_asset(golden, "a.json").clips[0]), write_sequence_json(clip));
    EXPECT_THROW(std::ignore = parse_asset(replaced(golden, "\"keys\":40", "\"keys\":41"), "a.json"), Error);
}

}  // namespace
}  // namespace animstep
