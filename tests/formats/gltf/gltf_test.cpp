#include <animstep/bake/bake.hpp>
#include <animstep/formats/gltf/writer.hpp>
#include <animstep/io/encoding.hpp>
#include <animstep/sequence/geometry.hpp>
#include <cmath>
#include <nlohmann/json.hpp>

#include "support/clips.hpp"

namespace animstep {
namespace {

using nlohmann::json;

std::string data_uri(const std::vector<float>& floats) {
    return "data:application/octet-stream;base64," +
           encode_base64({reinterpret_cast<const char*>(floats.data()), 4 * floats.size()});
}

/// A node that moves from 0 to 4 in a second, with one JSON pointer set to another value.
std::string gltf(const std::string& pointer = "/asset/generator", const json& value = "test") {
    json root =
        json::parse(R"({"asset": {"version": "2.0"}, "nodes": [{"name": "a", "children": [1]}, {"name": "a"}, {}],
        "buffers": [{"byteLength": 32}], "bufferViews": [{"buffer": 0, "byteLength": 32}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR"},
                      {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"}],
        "animations": [{"samplers": [{"input": 0, "output": 1}],
                        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]})");
    root["buffers"][0]["uri"] = data_uri({0, 1, 0, 0, 0, 4, 0, 0});
    root[json::json_pointer(pointer)] = value;
    return root.dump();
}

TEST(Gltf, UnnamedAndSameNamedNodesGetIds) {
    const Sequence clip = parse_asset(gltf(), "a.gltf").clips[0];
    EXPECT_EQ(world_position(clip, "a#2", seconds(0.25)).x, 1);
    EXPECT_EQ(clip.entities[2].id, "node2");
}

TEST(Gltf, ItsOwnNameAndKeysWinOverStaleExtras) {
    json root = json::parse(gltf("/animations/0/name", "Jog"));
    for (const double duration : {0.5, 3.0}) {
        root["animations"][0]["extras"]["animstep"] = {{"name", "Walk"}, {"duration", duration}, {"rate", 30}};
        const Asset asset = parse_asset(root.dump(), "a.gltf");
        EXPECT_EQ(asset.clips[0].name, "Jog");
        EXPECT_EQ(asset.clips[0].timing.duration, seconds(1));
        EXPECT_THAT(lines_of(asset.diagnostics), ElementsAre(HasSubstr("out of date")));
    }
}

TEST(Gltf, ARepeatedClipNameIsPickedByIndex) {
    json root = json::parse(gltf("/animations/0/name", "c"));
    root["animations"].push_back(json(root["animations"][0]));
    const Asset asset = parse_asset(root.dump(), "a.gltf");
    EXPECT_THAT(error_of([&] { std::ignore = find_clip(asset, "c"); }), HasSubstr("by its index"));
    EXPECT_EQ(find_clip(asset, "1").index, 1);
}

TEST(Gltf, EachFaultHasItsOwnMessage) {
    const std::vector<std::tuple<std::string, json, std::string>> faults{
        {"/nodes/1/children", {0}, "cycle"},
        {"/nodes/0/children", {9}, "nodes[0].children[0]: index 9 is out of range"},
        {"/animations/0/samplers/0/output", 7, "index 7 is out of range"},
        {"/accessors/1/count", 3, "past the end"},
        {"/accessors/0/count", 2147483648, "limit"},
        {"/buffers/0/byteLength", 64, "cut off"},
        {"/buffers/0/uri", data_uri({1, 0, 0, 0, 0, 4, 0, 0}), "out of order"},
        {"/asset/minVersion", "2.1", "needs glTF 2.1"},
        {"/buffers/0/uri", data_uri({0, 1, 0, 0, 0, NAN, 0, 0}), "NaN"},
        {"/buffers/0/uri", "https://example.invalid/a.bin", "never uses the network"},
        {"/buffers/0/uri", "../a.bin", "--allow-outside"},
        {"/buffers/0/uri", "%2e%2e/a.bin", "--allow-outside"},
        {"/buffers/0/uri", "missing.bin", "no file"},
        {"/extensionsRequired", {"ACME_constraints"}, "ACME_constraints"},
        {"/animations/0/channels/0/target/path", "skew", "\"skew\" is not supported"},
        {"/asset/version", "1.0", "glTF 2.0"},
    };
    for (const auto& [pointer, value, message] : faults)
        EXPECT_THAT(load_error(gltf(pointer, value), "a.gltf"), HasSubstr(message)) << pointer;
}

TEST(Gltf, EveryTruncationOfAGlbIsAnError) {
    const Asset asset = parse_asset(gltf(), "a.gltf");
    Diagnostics warnings;
    const std::string glb = write_gltf(asset.clips, asset.gltf.get(), true, warnings);
    EXPECT_EQ(load_error(glb, "a.glb"), "no error");
    for (std::size_t size = 4; size < glb.size(); ++size)
        ASSERT_THAT(load_error(glb.substr(0, size), "a.glb"), HasSubstr("cut off")) << size;
}

TEST(Gltf, UnknownExtensionsPassThroughABake) {
    const Asset asset = parse_asset(gltf("/nodes/2/extensions/ACME_sound/volume", 11), "a.gltf");
    Diagnostics warnings;
    const json baked = json::parse(write_gltf(asset.clips, asset.gltf.get(), false, warnings));
    EXPECT_EQ(baked["nodes"][2]["extensions"]["ACME_sound"]["volume"], 11);
    EXPECT_EQ(baked["buffers"][0]["byteLength"], 32);  // the old keys are gone
}

TEST(Gltf, FreedAccessorsAreClosedUpUnlessAnUnknownExtensionMayCountOnTheirPlaces) {
    json file = json::parse(R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}, {}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 3}, "mode": 0}]}],
        "animations": [{"samplers": [{"input": 0, "output": 1}, {"input": 0, "output": 2}], "channels": [
            {"sampler": 0, "target": {"node": 0, "path": "scale"}}, {"sampler": 1, "target": {"node": 1, "path": "scale"}}]}],
        "buffers": [{"byteLength": 40}]})");
    file["buffers"][0]["uri"] = data_uri({1, 2, 2, 2, 2, 2, 2, 7, 8, 9});
    for (const int view : {0, 1, 2, 3}) {
        file["bufferViews"].push_back(
            {{"buffer", 0}, {"byteOffset", std::max(0, 12 * view - 8)}, {"byteLength", view == 0 ? 4 : 12}});
        file["accessors"].push_back(
            {{"bufferView", view}, {"componentType", 5126}, {"count", 1}, {"type", view == 0 ? "SCALAR" : "VEC3"}});
    }
    for (const bool known : {true, false}) {
        file["extensionsUsed"] = {known ? "KHR_materials_unlit" : "ACME_outline"};
        const Asset asset = parse_asset(file.dump(), "a.gltf");
        Diagnostics warnings;
        const std::string text = write_gltf(asset.clips, asset.gltf.get(), false, warnings);
        const json baked = json::parse(text);
        EXPECT_EQ(baked["meshes"][0]["primitives"][0]["attributes"]["POSITION"], known ? 2 : 3);
        EXPECT_THAT(baked["bufferViews"], SizeIs(known ? 2 : 4));
        EXPECT_THAT(baked["animations"][0]["samplers"], SizeIs(1));
        const Sequence clip = parse_asset(text, "a.gltf", {.surfaces = true}).clips[0];
        EXPECT_THAT(clip.geometry->meshes[0][0].positions, ElementsAre(Vec3(7, 8, 9)));
        EXPECT_EQ(pose_at(clip, 0).entities[1].local.scale, Vec3(2));
    }
}

TEST(Gltf, AJumpInALinearChannelIsTwoAdjacentFloats) {
    const Sequence clip = one_track(
        "position", "{time: 0, value: [0, 0]}, {time: 1, value: [1, 0]}, {time: 2, value: [9, 0], teleport: true}");
    Diagnostics warnings;
    const json baked = json::parse(write_gltf(std::span(&clip, 1), nullptr, false, warnings));
    const std::string uri = baked["buffers"][0]["uri"];
    std::array<float, 4> times{};
    decode_base64(uri.substr(uri.find(',') + 1)).copy(reinterpret_cast<char*>(times.data()), sizeof times);
    EXPECT_THAT(times, ElementsAre(0, 1, std::nextafter(2.0F, 0.0F), 2));
}

TEST(Gltf, MotionThatOtherPlayersWontShowGetsAWarning) {
    const Sequence clip = load_asset(fixture("spawn.yaml")).clips[0];
    Diagnostics warnings;
    std::ignore = write_gltf(std::span(&clip, 1), nullptr, true, warnings);
    EXPECT_THAT(lines_of(warnings), ElementsAre(HasSubstr("different motion")));
}

TEST(Gltf, TheRateIsInferredAndKeysOffItStayWhereTheyAre) {
    const std::string text = gltf("/buffers/0/uri", data_uri({1.0F / 24, 5.0F / 24, 0, 0, 0, 4, 0, 0}));
    const Sequence clip = parse_asset(text, "a.gltf").clips[0];
    EXPECT_EQ(clip.rate, Rate{24});
    EXPECT_EQ(clip.tracks[0].times[1], frame_time({24}, 5));
    EXPECT_EQ(parse_asset(text, "a.gltf", {.source_rate = Rate{10}}).clips[0].tracks[0].times[1], seconds(5.0F / 24));
}

}  // namespace
}  // namespace animstep
