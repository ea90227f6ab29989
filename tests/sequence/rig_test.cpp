#include <animstep/formats/asset.hpp>

#include "support/clips.hpp"

namespace animstep {
namespace {

TEST(SharedRig, AnEditNeverShowsInACopy) {
    Rig original{{.name = "hips"}};
    const Rig early = original;
    EXPECT_EQ(early.data(), original.read().data());

    Entity& held = original[0];
    const Rig late = original;
    held.name = "pelvis";
    original.push_back({.name = "spine"});
    EXPECT_EQ(original[0].name, "pelvis");
    for (const Rig* copy : {&early, &late}) EXPECT_THAT(*copy, ElementsAre(Entity{.name = "hips"}));
}

/// As many nodes as clips, which are all one animation.
std::string crowd_scene(int count) {
    std::string clips;
    std::string nodes;
    for (int i = 0; i < count; ++i) {
        clips += (i > 0 ? ", \"c" : "\"c") + std::to_string(i) + R"(": SubResource("a"))";
        nodes += "[node name=\"n" + std::to_string(i) + "\" type=\"Node2D\" parent=\".\"]\n";
    }
    return "[gd_scene format=3]\n[sub_resource type=\"Animation\" id=\"a\"]\n"
           "[sub_resource type=\"AnimationLibrary\" id=\"l\"]\n_data = {" +
           clips + "}\n[node name=\"R\" type=\"Node2D\"]\n" + nodes +
           "[node name=\"P\" type=\"AnimationPlayer\" parent=\".\"]\nlibraries = {\"\": SubResource(\"l\")}\n";
}

TEST(SharedRig, AFilesClipsHaveOneRig) {
    const std::string fbx =
        "; FBX 7.5.0\nFBXHeaderExtension: {\nFBXVersion: 7500\n}\nObjects: {\n"
        "Model: 1, \"Model::a\", \"Null\" {\n}\nAnimationStack: 2, \"AnimStack::b\", \"\" {\n}\n"
        "AnimationStack: 3, \"AnimStack::c\", \"\" {\n}\n}\nConnections: {\n}\n";
    const std::string gltf =
        R"({"asset": {"version": "2.0"}, "nodes": [{}], "animations": [{"name": "a"}, {"name": "b"}]})";
    for (const auto& [bytes, name] : {std::pair(fbx, "a.fbx"), {gltf, "a.gltf"}, {crowd_scene(2), "a.tscn"}}) {
        const Asset asset = parse_asset(bytes, name);
        ASSERT_THAT(asset.clips, SizeIs(2)) << name;
        EXPECT_EQ(asset.clips[0].entities.data(), asset.clips[1].entities.data()) << name;
    }
}

TEST(SharedRig, ASceneWithTooManyClipsAndNodesIsRefused) {
    EXPECT_THAT(load_error(crowd_scene(2400), "a.tscn"), HasSubstr("more than the limit of 50000000 keys"));
}

}  // namespace
}  // namespace animstep
