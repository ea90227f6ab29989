#include "support/workspace.hpp"

namespace animstep {
namespace {

TEST_F(Program, Inspect) {
    const auto clip = run("inspect teleport.yaml --json").json()["clips"][0];
    EXPECT_EQ(clip["name"], "teleport");
    EXPECT_EQ(clip["duration"], 1);
    EXPECT_EQ(clip["keys"], 4);
}

TEST_F(Program, SampleGoesThroughLapsFadesAndCameras) {
    const auto at = [&](const std::string& arguments) {
        return run("sample --json " + arguments).json()["samples"][0];
    };
    EXPECT_EQ(at("follow.yaml --at 15f")["entities"][4]["world_position"], nlohmann::json({2, 0.5, 10.5}));
    EXPECT_EQ(at("follow.yaml --at 1500ms")["camera"], "wide");
    EXPECT_EQ(at("needle.yaml --at 2.5")["values"]["heading"], 180);
    EXPECT_EQ(at("intro.yaml --at 0.25")["fade"], 127);
    EXPECT_EQ(at("spawn.yaml --at 0.4")["entities"][1]["visible"], false);
}

TEST_F(Program, ACycleOfSourcesIsAnError) {
    write("a.yaml", "source: b.yaml");
    write("b.yaml", "source: a.yaml");
    EXPECT_THAT(run("inspect a.yaml", 2).errors, HasSubstr("a.yaml -> b.yaml -> a.yaml"));
}

TEST_F(Program, AGltfMayLeaveItsFolderOnlyWithAFlag) {
    write("keys.bin", std::string(16, '\0'));
    write("in/a.gltf",
          R"({"asset": {"version": "2.0"}, "nodes": [{}], "buffers": [{"uri": "link.bin", "byteLength": 16}],
        "bufferViews": [{"buffer": 0, "byteLength": 16}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 1, "type": "SCALAR"}, {"bufferView": 0, "componentType": 5126, "count": 1, "type": "VEC3"}],
        "animations": [{"samplers": [{"input": 0, "output": 1}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}]}]})");
    ASSERT_EQ(shell("ln -s ../keys.bin in/link.bin").code, 0);
    EXPECT_THAT(run("inspect in/a.gltf", 2).errors, HasSubstr("--allow-outside"));
    run("inspect in/a.gltf --allow-outside");
}

TEST_F(Program, AWorldTransformThatOverflowsIsAnError) {
    write("big.yaml",
          "entities: [{name: a, scale: 1e15}, {name: b, parent: a, scale: 1e15}, {name: c, parent: b, scale: 1e15}]");
    for (const char* command : {"sample big.yaml --at 0", "diff big.yaml big.yaml", "strip big.yaml -o a.png"})
        EXPECT_THAT(run(command, 2).errors, HasSubstr("\"c\" overflows"));
}

}  // namespace
}  // namespace animstep
