#include <animstep/base/text.hpp>
#include <animstep/formats/captures/capture.hpp>
#include <animstep/sequence/player.hpp>
#include <animstep/timestep/simulate/simulation.hpp>
#include <nlohmann/json.hpp>

#include "support/clips.hpp"

namespace animstep {
namespace {

using nlohmann::json;

void expect_lanes(std::span<const float> actual, const json& expected, double tolerance, double sign = 1) {
    ASSERT_EQ(actual.size(), expected.size());
    double size = 1;
    for (const json& lane : expected) size = std::max(size, std::abs(lane.get<double>()));
    for (std::size_t i = 0; i < actual.size(); ++i)
        ASSERT_NEAR(sign * actual[i], expected[i].get<double>(), tolerance * size);
}

void expect_pose(const Sequence& clip, const Pose& pose, const json& nodes, double tolerance) {
    const std::vector<Affine> world = world_transforms(clip, pose);
    for (const json& node : nodes) {
        const std::size_t index = node["index"];
        SCOPED_TRACE(clip.entities.at(index).id);
        const EntityState& state = pose.entities.at(index);
        const std::array<float, 10> lanes = write_lanes(state.local);
        const std::vector<float> rotation = node["rotation"];
        expect_lanes(std::span(lanes).first(3), node["position"], tolerance);
        expect_lanes(lanes_of(state.local.rotation), node["rotation"], tolerance,
                     glm::dot(state.local.rotation, quat_from(rotation.data())) < 0 ? -1 : 1);
        expect_lanes(std::span(lanes).last(3), node["scale"], tolerance);
        expect_lanes(std::span(&world[index][3].x, 3), node["world_position"], tolerance);
        if (node.contains("weights")) expect_lanes(state.weights, node["weights"], tolerance);
    }
}

void expect_poses(const std::string& name, const std::string& suffix, BvhPositions positions) {
    // The oracle doesn't normalise quantised quaternions. SOURCES.md gives these two tolerances.
    const double tolerance = name.starts_with("ByteRotation") ? 2e-3 : name == "Fox.meshopt.glb" ? 5e-4 : 1e-4;
    const Asset asset = load_asset(corpus("clips/" + name), {.bvh_positions = positions});
    const json clips = json::parse(read_bytes(corpus("clips/" + name + suffix)))["clips"];
    ASSERT_EQ(asset.clips.size(), clips.size()) << name;
    for (const json& expected : clips) {
        const Sequence& clip = asset.clips.at(expected["index"]);
        const double duration = expected["duration"];
        ASSERT_NEAR(clip.timing.duration.seconds(), duration, 2e-5 * duration) << name;
        // The oracle takes a BVH frame time of .0083333 as written, where it means 120 Hz.
        const double stretch = name.ends_with(".bvh") && duration > 0 ? clip.timing.duration.seconds() / duration : 1;
        for (const json& sample : expected["samples"]) {
            SCOPED_TRACE(name + "#" + clip.name + " at " + sample["time"].dump());
            ASSERT_NO_FATAL_FAILURE(
                expect_pose(clip, pose_at(clip, stretch * sample["time"].get<double>()), sample["nodes"], tolerance));
        }
    }
}

TEST(Corpus, EveryClipSamplesToItsExpectedPoses) {
    REQUIRE_CORPUS();
    ASSERT_GE(corpus_clips().size(), 16);
    for (const std::string& name : corpus_clips())
        expect_poses(name, ".expected.json", name.starts_with("makehuman") ? BvhPositions::add : BvhPositions::replace);
    expect_poses("makehuman_tpose.bvh", ".offset-replaced.json", BvhPositions::replace);
    expect_poses("robot_walk_6ch.bvh", ".offset-added.json", BvhPositions::add);
}

TEST(Corpus, TheWrongReadingOfBvhPositionsGetsAWarning) {
    REQUIRE_CORPUS();
    const auto warnings = [](const char* name, BvhPositions mode) {
        return lines_of(load_asset(corpus("clips") / name, {mode}).diagnostics);
    };
    EXPECT_THAT(warnings("makehuman_tpose.bvh", BvhPositions::replace), ElementsAre(HasSubstr("--bvh-positions add")));
    EXPECT_THAT(warnings("makehuman_tpose.bvh", BvhPositions::add), IsEmpty());
    EXPECT_THAT(warnings("robot_walk_6ch.bvh", BvhPositions::add), ElementsAre(HasSubstr("--bvh-positions replace")));
    EXPECT_THAT(warnings("robot_walk_6ch.bvh", BvhPositions::replace), IsEmpty());
}

void expect_stream(Capture& capture, const json& select, const json& expected) {
    StreamChoice choice;
    if (!select.is_null())
        choice = {select["process"].get<std::string>(), select["pid"].get<int>(),
                  try_address(select["swap_chain"].get<std::string>())};
    const std::vector<Time>& deltas = choose_stream(capture, choice).trace.deltas;
    double total = 0;
    for (const Time delta : deltas) total += delta.milliseconds();
    EXPECT_EQ(deltas.size(), expected["frames"].get<std::size_t>()) << capture.file;
    EXPECT_NEAR(total, expected["total_ms"].get<double>(), 1e-4) << capture.file;
    EXPECT_NEAR(std::ranges::max(deltas).milliseconds(), expected["max_ms"].get<double>(), 1e-5) << capture.file;
}

TEST(Corpus, EveryCaptureHasItsExpectedFrames) {
    REQUIRE_CORPUS();
    const json captures = json::parse(read_bytes(corpus("traces/expected.json")));
    ASSERT_GE(captures.size(), 16);
    for (const json& expected : captures) {
        Capture capture = load_capture((corpus("traces") / expected["file"].get<std::string>()).string());
        EXPECT_EQ(capture.format, expected["format"].get<std::string>());
        EXPECT_EQ(capture.sampled, expected.value("sampled", false)) << capture.file;
        expect_stream(capture, expected["select"], expected);
        for (const json& other : expected.value("other_streams", json::array())) expect_stream(capture, other, other);
    }
}

TEST(Corpus, TheVariableClockReproducesPresentMonsAnimationError) {
    REQUIRE_CORPUS();
    const std::string text = read_bytes(corpus("traces/presentmon-current.csv"));
    const std::vector<std::string_view> header = split(split(text, '\n')[0], ',');
    const auto column = std::ranges::find(header, "MsAnimationError") - header.begin();
    std::vector<std::optional<double>> expected;
    for (const std::string_view line : split(text, '\n')) {
        if (line.starts_with("PresentBench.exe,24892,0x2A70D2CAC00"))
            expected.push_back(try_number(split(line, ',')[column]));
    }
    Capture capture = parse_capture(text, "capture.csv");
    int compared = 0;
    std::ignore = simulate(take_trace(capture, {}), parse_clock("variable"), {}, nullptr, {},
                           [&](const Frame& frame, std::optional<double> error, const Picture*) {
                               if (!error) return;
                               EXPECT_NEAR(*error, expected.at(frame.index).value_or(1e9), 0.001)
                                   << "frame " << frame.index;
                               ++compared;
                           });
    EXPECT_GE(compared, std::ranges::count_if(expected, [](const auto& each) { return each.has_value(); }) - 1);
}

}  // namespace
}  // namespace animstep
