// Real exports, against the poses and vertices that ufbx gives for them.
#include <fmt/format.h>
#include <animstep/base/transform.hpp>
#include <animstep/formats/asset.hpp>
#include <animstep/io/files.hpp>
#include <animstep/sequence/pose.hpp>
#include <nlohmann/json.hpp>

#include "helpers.hpp"

namespace animstep {
namespace {

Vec3 point_in(const nlohmann::json& numbers, std::size_t first = 0) {
    return {numbers[first], numbers[first + 1], numbers[first + 2]};
}

double size_of(const nlohmann::json& take) {
    double size = 0;
    for (const auto& sample : take["samples"]) {
        for (const auto& node : sample["nodes"]) {
            size = std::max(size, distance_between(point_in(node["world_position"]), {}));
            for (const auto& vertex : node.value("vertices", nlohmann::json::object()))
                size = std::max(size, distance_between(point_in(vertex), {}));
        }
    }
    return size;
}

void expect_sample(const Sequence& clip, const nlohmann::json& sample, double size, bool checks_visibility) {
    const double time = snap_to_frame(clip.rate, seconds(sample["time"])).seconds();
    const Pose pose = pose_at(clip, time);
    const std::vector<Affine> world = world_transforms(clip, pose);
    for (const auto& node : sample["nodes"]) {
        const std::string name = node["name"];
        SCOPED_TRACE(fmt::format("{} at {}", name, time));
        const EntityId entity = find_entity(clip, name);
        ASSERT_NE(entity, no_entity);
        ASSERT_LE(distance_between(world[entity][3], point_in(node["world_position"])), 1e-4 * size);
        for (int axis = 0; axis < 3; ++axis) {
            const Vec3 expected = point_in(node["world_axes"], 3 * axis);
            ASSERT_LE(distance_between(world[entity][axis], expected), 1e-4 * distance_between(expected, {}) + 1e-6);
        }
        ASSERT_EQ(pose.entities[entity].visible, !checks_visibility || node.value("visible", true));
        std::vector<float> weights;
        for (const auto& weight : node.value("weights", nlohmann::json::object())) weights.push_back(weight);
        ASSERT_THAT(pose.entities[entity].weights, testing::UnorderedPointwise(testing::FloatNear(1e-4), weights));
        if (!node.contains("vertices")) continue;
        const std::vector<Vec3> vertices = vertices_of(clip, name, time);
        for (const auto& vertex : node["vertices"].items())
            ASSERT_LE(distance_between(vertices.at(std::stoul(vertex.key())), point_in(vertex.value())), 1e-4 * size);
    }
}

TEST(FbxExports, EachMatchesItsExpectedPosesOnFramesAndBetween) {
    REQUIRE_CORPUS();
    int files = 0;
    for (const auto& entry : std::filesystem::directory_iterator(corpus("fbx"))) {
        const std::string path = entry.path().string();
        if (!path.ends_with(".fbx") || !std::filesystem::exists(path + ".expected.json")) continue;
        SCOPED_TRACE(path);
        ++files;
        const auto expected = nlohmann::json::parse(read_bytes(path + ".expected.json"));
        const Asset asset = load_asset(path, {.surfaces = true});
        ASSERT_EQ(asset.clips.size(), expected["clips"].size());
        // ufbx takes an unkeyed visibility channel for 0 where these files say 1, and so hides a cube that is always
        // shown.
        const bool checks_visibility = path.find("maya_anim_layers") == std::string::npos;
        for (const Sequence& clip : asset.clips) {
            const auto& take = expected["clips"][clip.index];
            EXPECT_EQ(clip.name, take["name"]);
            EXPECT_NEAR(clip.timing.duration.seconds(), take["duration"], 1e-6);
            EXPECT_EQ(clip.rate.hz(), expected["rate"]);
            EXPECT_EQ(metres_per_unit(clip), expected["metres_per_unit"]);
            EXPECT_EQ(clip.up == Up::z ? "+z" : "+y", expected["up"]);
            const double size = size_of(take);
            for (const auto& sample : take["samples"]) expect_sample(clip, sample, size, checks_visibility);
        }
    }
    EXPECT_GE(files, 30);
}

TEST(FbxExports, VersionSixIsRefused) {
    REQUIRE_CORPUS();
    EXPECT_THAT(error_of([] { std::ignore = load_asset(corpus("fbx/maya_game_sausage_6100_binary_wiggle.fbx")); }),
                HasSubstr("FBX version 6.1"));
}

}  // namespace
}  // namespace animstep
