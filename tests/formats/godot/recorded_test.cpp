#include <animstep/base/text.hpp>
#include <cmath>
#include <numeric>

#include "support/engines.hpp"

// Godot 4 played these scenes, and the corpus has what it showed.
namespace animstep {
namespace {

using nlohmann::json;

std::vector<double> lanes_in(const json& value) {
    if (value.is_array()) return value;
    return {value.is_boolean() ? (value.get<bool>() ? 1.0 : 0.0) : value.get<double>()};
}

/// Godot turns about Y, then X, then Z.
std::vector<double> euler_angles_near(std::span<const double> quaternion, std::span<const double> near) {
    const auto [x, y, z, w] = std::array{quaternion[0], quaternion[1], quaternion[2], quaternion[3]};
    const double half_turn = std::acos(-1.0);
    std::vector<double> angles{std::asin(2 * (w * x - y * z)), std::atan2(2 * (x * z + w * y), 1 - 2 * (x * x + y * y)),
                               std::atan2(2 * (x * y + w * z), 1 - 2 * (x * x + z * z))};
    if (std::cos(near[0]) < 0) angles = {half_turn - angles[0], angles[1] + half_turn, angles[2] + half_turn};
    for (std::size_t i = 0; i < 3; ++i) angles[i] = near[i] + std::remainder(angles[i] - near[i], 2 * half_turn);
    return angles;
}

/// What `sample` says of a track's path, in the form that Godot has for it.
std::vector<double> as_godot_shows(const json& sample, const std::string& path, std::span<const double> expected) {
    if (sample["values"].contains(path)) return lanes_in(sample["values"][path]);
    const bool is_3d = contains(path, "@");
    const std::size_t end = is_3d ? path.find('@') : path.find(':');
    const std::vector<std::string_view> property = split(std::string_view(path).substr(end + 1), ':');
    for (const json& entity : sample["entities"]) {
        const std::string node = path.substr(0, end);
        if (entity["id"] != node && entity["name"] != node.substr(node.find_last_of(":/") + 1)) continue;
        std::vector<double> lanes = lanes_in(entity.at(std::string(property[0])));
        if (property[0] == "rotation" && expected.size() == 3) return euler_angles_near(lanes, expected);
        if (property[0] == "rotation" && !is_3d) {
            const double radians = 2 * std::atan2(lanes[2], lanes[3]);
            return {expected[0] + std::remainder(radians - expected[0], 4 * std::acos(0.0))};
        }
        if (property[0] == "rotation" && std::inner_product(lanes.begin(), lanes.end(), expected.begin(), 0.0) < 0) {
            for (double& lane : lanes) lane = -lane;
        }
        if (property.size() > 1) return {lanes.at(property[1][0] - 'x')};
        lanes.resize(expected.size());
        return lanes;
    }
    return {};
}

TEST_F(Program, SamplesGodot4sScenesAsTheEngineDid) {
    REQUIRE_CORPUS();
    std::size_t compared = 0;
    for (const char* name :
         {"value_types", "cubic_and_angle", "bezier", "update_modes", "loop_modes", "transform_3d"}) {
        const std::string scene = std::string("engines/godot4-recorded/") + name;
        const json recorded = json::parse(read_bytes(corpus(scene + ".expected.json")));
        for (const json& clip : recorded["clips"]) {
            std::string command =
                "sample --json \"$CORPUS/" + scene + ".tscn#" + clip["name"].get<std::string>() + "\"";
            for (const json& sample : clip["samples"]) command += " --at " + sample["time"].dump();
            const json ours = run(command).json()["samples"];
            for (std::size_t i = 0; i < ours.size(); ++i) {
                for (const auto& [track, value] : clip["samples"][i]["values"].items()) {
                    const std::vector<double> expected = lanes_in(value);
                    EXPECT_THAT(as_godot_shows(ours[i], track, expected),
                                testing::Pointwise(DoubleNear(2e-4), expected))
                        << name << "#" << clip["name"] << " " << track << " at " << ours[i]["time"];
                    ++compared;
                }
            }
        }
    }
    EXPECT_GT(compared, 1000);
}

std::string scene_with_tracks(int loop_mode, int update, const std::string& first, const std::string& second) {
    std::string text =
        "[gd_scene format=3]\n[sub_resource type=\"Animation\" id=\"a\"]\nloop_mode = " + std::to_string(loop_mode) +
        "\n";
    for (const auto& [index, keys] : {std::pair("0", first), std::pair("1", second)}) {
        text += fmt::format(
            "tracks/{0}/type = \"value\"\ntracks/{0}/path = NodePath(\".:p{0}\")\ntracks/{0}/keys = {{\"update\": {1}, "
            "{2}}}\n",
            index, update, keys);
    }
    return text + R"([sub_resource type="AnimationLibrary" id="l"]
_data = {"clip": SubResource("a")}
[node name="Root" type="Node2D"]
p0 = 10.0
p1 = 20.0
[node name="Player" type="AnimationPlayer" parent="."]
libraries = {"": SubResource("l")}
)";
}

constexpr const char* late_keys = R"("times": [0.2, 0.6], "values": [1.0, 2.0])";
constexpr const char* later_keys = R"("times": [0.8, 1], "values": [4.0, 5.0])";

TEST_F(Program, ADiscreteTrackShowsTheKeyThatWasLastCrossed) {
    const auto shown = [&](int loop_mode) {
        write("a.tscn", scene_with_tracks(loop_mode, 1, late_keys, later_keys));
        std::vector<double> values;
        const json answer = run("sample a.tscn --json --at 0.1 --at 0.5 --at 1.1 --at 1.5 --at 1.9 --at 2.1").json();
        for (const json& sample : answer["samples"]) values.push_back(sample["values"]["p0"]);
        return values;
    };
    EXPECT_THAT(shown(1), ElementsAre(10, 1, 2, 1, 2, 2));
    EXPECT_THAT(shown(2), ElementsAre(10, 1, 2, 2, 1, 1));
}

TEST(Godot, ADiscreteTrackInAPingPongDiffersFromOneThatHolds) {
    const std::string discrete = scene_with_tracks(2, 1, late_keys, later_keys);
    const std::string holding = replaced(replaced(discrete, "\"update\": 1", "\"update\": 0"), "tracks/0/keys",
                                         "tracks/0/interp = 0\ntracks/0/keys");
    EXPECT_THAT(changes_between(discrete, holding, "a.tscn"), HasSubstr("update mode"));
}

TEST(Godot, CaptureTracksShareOneBlend) {
    const Sequence clip = parse_asset(scene_with_tracks(0, 2, late_keys, later_keys), "a.tscn").clips[0];
    // Half way to 0.8 s, the first track's own keys give 1.5.
    EXPECT_NEAR(value_at(clip, "p0", 0.4), (10 + 1.5) / 2, 1e-4);
    EXPECT_NEAR(value_at(clip, "p1", 0.4), (20 + 4) / 2.0, 1e-4);
    EXPECT_NEAR(value_at(clip, "p0", 0.9), 2, 1e-4);
}

}  // namespace
}  // namespace animstep
