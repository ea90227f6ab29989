// The closed world: what isn't understood is compared as data, and what has no effect on motion is not.
#include "support/workspace.hpp"

namespace animstep {
namespace {

using nlohmann::json;

class ClosedWorld : public Workspace {
protected:
    /// Hips with two arms, one of which slides by 1 in a second.
    static json avatar() {
        return json::parse(R"({"asset": {"version": "2.0"},
"nodes": [{"name": "hips", "children": [1, 2]}, {"name": "arm.l"}, {"name": "arm.r"}],
"buffers": [{"byteLength": 32, "uri": "data:application/octet-stream;base64,AAAAAAAAgD8AAAAAAAAAAAAAAAAAAIA/AAAAAAAAAAA="}],
"bufferViews": [{"buffer": 0, "byteLength": 32}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR"},
              {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"}],
"animations": [{"name": "wave", "samplers": [{"input": 0, "output": 1}], "extras": {"events": [{"timestamp": 0.25}]},
                "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}]}],
"extensionsUsed": ["VRMC_vrm"],
"extensions": {"VRMC_vrm": {"meta": {"name": "Ann"}, "humanoid": {"humanBones": {"leftUpperArm": {"node": 1}}}},
               "VRMC_springBone": {"springs": [{"joints": [{"node": 2, "stiffness": 0.4, "gravityDir": [0, -1, 0]}]}]}}})");
    }

    std::vector<std::string> changes(const std::string& a, const std::string& b, const std::string& flags = "") const {
        std::vector<std::string> messages;
        const json report = shell("animstep diff --json " + a + " " + b + " " + flags).json();
        for (const json& change : report["changes"]) messages.push_back(change["message"]);
        return messages;
    }

    std::vector<std::string> gltf_changes(const json& a, const json& b, const std::string& flags = "") const {
        write("a.gltf", a.dump());
        write("b.gltf", b.dump());
        return changes("a.gltf", "b.gltf", flags);
    }

    static json with(json file, const std::string& pointer, const json& value) {
        file[json::json_pointer(pointer)] = value;
        return file;
    }

    std::vector<std::string> after_setting(const std::string& pointer, const json& value) const {
        return gltf_changes(avatar(), with(avatar(), pointer, value));
    }

    std::vector<std::string> after_edit(const std::string& name, const std::string& text, const std::string& from,
                                        const std::string& to) const {
        write("old/" + name, text);
        write("new/" + name, replaced(text, from, to));
        return changes("old/" + name, "new/" + name);
    }
};

TEST_F(ClosedWorld, AGltfsUnreadPartsAreDataInPlainWords) {
    EXPECT_THAT(after_setting("/extensions/VRMC_vrm/humanoid/humanBones/leftUpperArm/node", 2),
                ElementsAre(R"(the humanoid bone leftUpperArm is now "arm.r", in place of "arm.l")"));
    EXPECT_THAT(after_setting("/extensions/VRMC_springBone/springs/0/joints/0/gravityDir/1", 1),
                ElementsAre("the spring 0/joints/0/gravityDir is now 0 1 0, in place of 0 -1 0"));
    EXPECT_THAT(after_setting("/extensions/VRMC_springBone", json()), ElementsAre("the spring 0 was removed"));
    EXPECT_THAT(after_setting("/nodes/2/extensions/ACME_wobble", {{"speed", 2}, {"size", 3}}),
                ElementsAre(R"(the extension ACME_wobble of "arm.r" was added)"));
    EXPECT_THAT(after_setting("/nodes/2/extras/mass", 3), ElementsAre(R"(the extra mass of "arm.r" was added, as 3)"));
    EXPECT_THAT(after_setting("/animations/0/extras/events/0/timestamp", 0.5),
                ElementsAre("the animation's extra events/0/timestamp is now 0.5, in place of 0.25"));
    EXPECT_THAT(after_setting("/animations/0/samplers/0/extensions/ACME_ease", json::object()), SizeIs(1));
    EXPECT_THAT(after_setting("/nodes/0/pivot", {1, 0, 0}), SizeIs(1));
}

TEST_F(ClosedWorld, AChannelThatIsNoTrackIsComparedByItsKeys) {
    const json odd = with(avatar(), "/animations/0/channels/1", {{"sampler", 0}, {"target", {{"path", "wind"}}}});
    EXPECT_THAT(gltf_changes(odd, odd), IsEmpty());
    EXPECT_THAT(gltf_changes(odd, with(odd, "/animations/0/samplers/0/interpolation", "STEP")),
                testing::Contains("the channel wind/interpolation is now STEP, in place of LINEAR"));
    EXPECT_THAT(gltf_changes(odd, with(odd, "/accessors/1/byteOffset", 4)),
                testing::Contains(HasSubstr("wind/values")));
}

TEST_F(ClosedWorld, WhatAReExportChangesIsNoChange) {
    EXPECT_THAT(after_setting("/asset/extras/date", "today"), IsEmpty());
    EXPECT_THAT(after_setting("/extensions/VRMC_vrm/meta/name", "Anne"), IsEmpty());
    EXPECT_THAT(after_setting("/materials/0/extensions/ACME_shader/tint", 1), IsEmpty());
    EXPECT_THAT(after_setting("/extensions/VRMC_springBone/springs/0/joints/0/stiffness", 0.4F), IsEmpty());

    // Nodes with no names are known by their places, and these have changed places.
    json before = avatar();
    before["nodes"][1] = {{"translation", {1, 0, 0}}, {"extras", {{"mass", 1}}}};
    before["nodes"][2] = {{"translation", {-1, 0, 0}}};
    json after = before;
    std::swap(after["nodes"][1], after["nodes"][2]);
    after["animations"][0]["channels"][0]["target"]["node"] = 2;
    after["extensions"]["VRMC_springBone"]["springs"][0]["joints"][0]["node"] = 1;
    EXPECT_THAT(gltf_changes(before, after), ElementsAre(HasSubstr("leftUpperArm")));
    after["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"]["leftUpperArm"]["node"] = 2;
    EXPECT_THAT(gltf_changes(before, after), IsEmpty());
}

TEST_F(ClosedWorld, APointerInAnExtensionNamesItsNode) {
    const json graph = with(avatar(), "/extensions/ACME_graph/sets", "/nodes/2/scale");
    EXPECT_THAT(gltf_changes(graph, with(graph, "/extensions/ACME_graph/sets", "/nodes/0/scale")),
                ElementsAre("the extension ACME_graph/sets is now /nodes/hips/scale, in place of /nodes/arm.r/scale"));
}

TEST_F(ClosedWorld, AHumanoidsRestPoseCountsWhereTheClipKeysIt) {
    json hips = with(avatar(), "/extensions/VRMC_vrm/humanoid/humanBones/hips/node", 0);
    hips["animations"][0]["channels"][0]["target"]["node"] = 0;
    EXPECT_THAT(gltf_changes(hips, with(hips, "/nodes/0/translation", {0, 2, 0})),
                ElementsAre(R"(the rest position of "hips" is now 0 2 0, in place of 0 0 0)"));
    EXPECT_THAT(after_setting("/nodes/1/translation", {0, 2, 0}), IsEmpty());

    const json turned = with(avatar(), "/nodes/1/rotation", {0, 1, 0, 0});
    EXPECT_THAT(gltf_changes(avatar(), turned),
                testing::Contains(R"(the rest rotation of "arm.l" was added, as 0 1 0 0)"));
    EXPECT_THAT(gltf_changes(turned, with(turned, "/nodes/1/rotation", {0, -1, 0, 1e-8})), IsEmpty());
}

TEST_F(ClosedWorld, AJointsNodesAreNamedAndLongWholeNumbersAreExact) {
    const json joint = with(avatar(), "/extensions/OMI_physics_joint/nodeA", 1);
    EXPECT_THAT(gltf_changes(joint, with(joint, "/extensions/OMI_physics_joint/nodeA", 2)),
                ElementsAre(HasSubstr(R"(nodeA is now "arm.r", in place of "arm.l")")));
    for (const char* place : {"/extras/id", "/extras/ids/0"}) {
        EXPECT_THAT(gltf_changes(with(avatar(), place, 9007199254740993), with(avatar(), place, 9007199254740992)),
                    SizeIs(1));
    }
}

TEST_F(ClosedWorld, AMeshCantLeaveAnAnimatedMaterialInSilence) {
    json before = with(avatar(), "/meshes/0/primitives/0", {{"attributes", {{"POSITION", 1}}}, {"mode", 0}});
    before["nodes"][0]["mesh"] = before["meshes"][0]["primitives"][0]["material"] = 0;
    before["materials"] = {{{"name", "glow"}}, {{"name", "dull"}}};
    before["animations"][0]["channels"][0]["target"] = {
        {"path", "pointer"}, {"extensions", {{"KHR_animation_pointer", {{"pointer", "/materials/0/emissiveFactor"}}}}}};
    json after = with(before, "/meshes/0/primitives/0/material", 1);
    EXPECT_THAT(gltf_changes(before, after), ElementsAre(HasSubstr(R"(animated material glow of "hips" was removed)")));
    std::swap(after["materials"][0], after["materials"][1]);
    after["animations"][0]["channels"][0]["target"]["extensions"]["KHR_animation_pointer"]["pointer"] =
        "/materials/1/emissiveFactor";
    EXPECT_THAT(gltf_changes(before, after), IsEmpty());
}

TEST_F(ClosedWorld, AnEndSiteCantComeOrGoInSilence) {
    const std::string end = "End Site { OFFSET 1 0 0 }\n";
    const std::string bvh = "HIERARCHY\nROOT hip { OFFSET 0 0 0 CHANNELS 1 Xposition\n" + end +
                            "}\nMOTION\nFrames: 1\nFrame Time: 0.1\n2\n";
    EXPECT_THAT(after_edit("a.bvh", bvh, end, "End Site { OFFSET 0 3 0 }\n" + end),
                ElementsAre(R"(the further End Site of "hip" was added, as 0 3 0)"));
    EXPECT_THAT(after_edit("a.bvh", bvh, end, ""), ElementsAre(HasSubstr(R"(the tip of "hip")")));
    EXPECT_THAT(changes("new/a.bvh", "old/a.bvh"), SizeIs(1));

    write("animstep.yaml", "cases: [{inputs: old/a.bvh}]");
    run("test --update");
    edit("old/a.bvh", end, "");
    run("test", 1);
}

TEST_F(ClosedWorld, ANodeThatOnlyHoldsAMeshCantComeInSilenceWithAConstraint) {
    json before = with(avatar(), "/meshes/0/primitives/0", {{"attributes", {{"POSITION", 1}}}, {"mode", 0}});
    json after = with(with(before, "/nodes/3", {{"name", "hat"}, {"mesh", 0}}), "/nodes/0/children/2", 3);
    before["nodes"][0]["mesh"] = 0;
    EXPECT_THAT(gltf_changes(before, after), IsEmpty());
    after["nodes"][3]["extensions"]["VRMC_node_constraint"]["constraint"]["aim"]["source"] = 1;
    EXPECT_THAT(gltf_changes(before, after), ElementsAre(R"(the constraint aim of "hat" was added)"));
}

TEST_F(ClosedWorld, GltfpackMayDropANodesExtrasAndNotAnAnimations) {
    const json tagged = with(avatar(), "/nodes/2/extras/mass", 3);
    const json packed = with(avatar(), "/asset/generator", "gltfpack 0.22");
    EXPECT_THAT(gltf_changes(tagged, avatar()), SizeIs(1));
    EXPECT_THAT(gltf_changes(tagged, avatar(), "--ignore arm.r"), IsEmpty());
    EXPECT_THAT(gltf_changes(tagged, packed), IsEmpty());
    EXPECT_THAT(gltf_changes(tagged, with(packed, "/animations/0/extras", json::object())), SizeIs(1));
}

TEST_F(ClosedWorld, BakesAndGoldensKeepTheData) {
    write("a.gltf", with(avatar(), "/nodes/2/extras/mass", 3).dump());
    for (const char* bake : {"a.gltf -o a.json", "a.gltf -o a.glb", "a.json -o again.glb"})
        run(std::string("bake ") + bake);
    for (const char* bake : {"a.json", "a.glb", "again.glb"}) EXPECT_THAT(changes("a.gltf", bake), IsEmpty()) << bake;

    write("animstep.yaml", "cases: [{inputs: a.gltf}]");
    run("test --update");
    run("test");
    edit("a.gltf", "0.4", "0.5");
    EXPECT_THAT(run("test", 1).out, HasSubstr("the spring 0/joints/0/stiffness is now 0.5, in place of 0.4"));
    EXPECT_THAT(changes("a.json", "a.gltf"), SizeIs(1));
    EXPECT_THAT(run("textconv a.gltf").out, HasSubstr("wave: spring 0/joints/0/stiffness: 0.5\n"));
}

TEST_F(ClosedWorld, AGoldenWithoutTheDataPassesWithANoteUntilItIsUpdated) {
    write("a.gltf", avatar().dump());
    write("animstep.yaml", "strict: true\ncases: [{inputs: a.gltf}]");
    run("test --update");
    json golden = json::parse(read("goldens/a.gltf/wave.json"));
    golden.erase("data");
    golden["golden_version"] = 2;
    write("goldens/a.gltf/wave.json", golden.dump());
    EXPECT_THAT(run("test").out, HasSubstr("`animstep test --update` adds that"));
    run("test --update");
    EXPECT_THAT(read("goldens/a.gltf/wave.json"), HasSubstr("leftUpperArm"));
}

TEST_F(ClosedWorld, AnOldGoldensNamesThatWereReadAsLatin1StillFit) {
    write("a.bvh",
          "HIERARCHY\nROOT H\xFC"
          "fte\n{\nOFFSET 0 0 0\nCHANNELS 1 Xposition\n}\nMOTION\nFrames: 1\nFrame Time: 0.1\n2\n");
    write("animstep.yaml", "cases: [{inputs: a.bvh}]");
    write("goldens/a.bvh/a.json",
          R"({"animstep": 1, "golden_of": "a.bvh", "golden_version": 2, "surface": false, "name": "a",
"entities": [{"name": "H\u00fcfte"}], "tracks": [["position", "H\u00fcfte", "0 2 0 0"]]})");
    run("test");
    edit("a.bvh", "fte", "ften");
    run("test", 1);
}

constexpr const char* plain_fbx = R"(; FBX 7.5.0 project file
FBXHeaderExtension: {
 FBXVersion: 7500
 Creator: "One"
}
GlobalSettings: {
 Properties70: {
  P: "UpAxisSign", "int", "", "",1
 }
}
Objects: {
 Model: 1, "Model::head", "LimbNode" {
  Properties70: {
   P: "MaxHandle", "int", "Integer", "UH",4
   P: "Damage", "Number", "", "A+U",5
   P: "RotationActive", "bool", "", "",1
   P: "RotationMax", "Vector3D", "Vector", "",45,50,0
   P: "RotationMaxX", "bool", "", "",1
  }
 }
 Model: 2, "Model::ball", "Null" {
 }
 Model: 3, "Model::bat", "Null" {
 }
 Constraint: 4, "Constraint::look", "Aim" {
  Properties70: {
   P: "AffectY", "bool", "", "",1
  }
 }
 Material: 5, "Material::skin", "" {
  Properties70: {
   P: "Opacity", "double", "", "",0.5
  }
 }
}
Connections: {
 C: "OP",1,4, "Constrained Object"
 C: "OP",2,4, "Aim At Object"
}
)";

TEST_F(ClosedWorld, AnFbxsUnreadPartsAreData) {
    const auto after = [&](const std::string& from, const std::string& to) {
        return after_edit("a.fbx", plain_fbx, from, to);
    };
    EXPECT_THAT(after("\"A+U\",5", "\"A+U\",6"),
                ElementsAre(R"(the property Damage of "head" is now 6, in place of 5)"));
    EXPECT_THAT(after("45,50", "30,50"), ElementsAre(R"(the limit RotationMaxX of "head" is now 30, in place of 45)"));
    EXPECT_THAT(after("\"OP\",2", "\"OP\",3"),
                ElementsAre(R"(the Aim constraint look/Aim At Object is now "bat", in place of "ball")"));
    EXPECT_THAT(after(R"("AffectY", "bool", "", "",1)", R"("AffectY", "bool", "", "",0)"), SizeIs(1));
    for (const auto& [from, to] :
         {std::pair("45,50", "45,60"), {"\"UH\",4", "\"UH\",9"}, {"0.5", "0.7"}, {"One", "Two"}})
        EXPECT_THAT(after(from, to), IsEmpty()) << to;
}

TEST_F(ClosedWorld, AFaceThatBecomesAHoleIsData) {
    const std::string mesh = R"(Geometry: 6, "Geometry::", "Mesh" {
  Vertices: *9 { a: 0,0,0,1,0,0,0,1,0 }
  PolygonVertexIndex: *3 { a: 0,1,-3 }
  LayerElementHole: 0 {
   Hole: *1 { a: 0 }
  }
 }
 Model: 3, "Model::bat", "Mesh")";
    const std::string fbx = replaced(replaced(plain_fbx, R"(Model: 3, "Model::bat", "Null")", mesh), "Connections: {",
                                     "Connections: {\n C: \"OO\",6,3");
    EXPECT_THAT(after_edit("a.fbx", fbx, "{ a: 0 }", "{ a: 1 }"),
                ElementsAre(R"(the list of faces that are holes of "bat" was added, as 1)"));
    EXPECT_THAT(after_edit("a.fbx", fbx, "Hole: *1 { a: 0 }", ""), IsEmpty());
}

TEST_F(ClosedWorld, AnOldGoldenKeepsTheFileNameThatLatin1GaveIt) {
    const std::string take = "AnimationStack: 9, \"AnimStack::Rig|Gr\u00fcn\", \"\" {\n}\n Model: 2";
    write("a.fbx", replaced(plain_fbx, "Model: 2", take));
    write("animstep.yaml", "cases: [{inputs: a.fbx}]");
    run("test --update");
    edit("a.fbx", "\u00fc", "\xFC");
    run("test");
}

TEST_F(ClosedWorld, AnFbxThatIsTurnedUpsideDownFailsItsGolden) {
    write("a.fbx", plain_fbx);
    write("animstep.yaml", "cases: [{inputs: a.fbx}]");
    run("test --update");
    for (const char* bake : {"a.json", "a.glb"}) {
        run(std::string("bake a.fbx -o ") + bake);
        EXPECT_THAT(changes("a.fbx", bake), IsEmpty()) << bake;
    }
    edit("a.fbx", R"("", "",1)", R"("", "",-1)");
    EXPECT_THAT(run("test", 1).out,
                HasSubstr("is now +X right, -Y up, +Z front, in place of +X right, +Y up, +Z front"));
}

constexpr const char* plain_anim = R"(%YAML 1.1
%TAG !u! tag:unity3d.com,2011:
--- !u!74 &7400000
AnimationClip:
  m_Name: Hit
  m_Legacy: 0
  m_FloatCurves:
  - curve:
      m_Curve:
      - {time: 0, value: 0, inSlope: Infinity, outSlope: Infinity}
      - {time: 0.2, value: 1, inSlope: Infinity, outSlope: Infinity}
      - {time: 0.36, value: 0, inSlope: Infinity, outSlope: Infinity}
      m_PostInfinity: 1
    attribute: m_Enabled
    path: Sword
    classID: 65
  m_PPtrCurves:
  - curve:
    - {time: 0, value: {fileID: 21, guid: ab}}
    attribute: m_Sprite
    path: Sword
    classID: 212
  m_Bounds: {x: 3}
  m_AnimationClipSettings:
    m_StopTime: 1
    m_LoopBlend: 1
  m_Events: []
)";

TEST_F(ClosedWorld, AUnityClipHasTypedValuesSettingsAndData) {
    const auto after = [&](const std::string& from, const std::string& to) {
        return after_edit("a.anim", plain_anim, from, to);
    };
    EXPECT_THAT(
        after("0.36", "0.22"),
        ElementsAre(R"(the switch "Sword:BoxCollider.m_Enabled" was on from 0.2 to 0.36 s, and now to 0.22 s)"));
    EXPECT_THAT(after("0.2,", "0.3,"), ElementsAre(HasSubstr("was on from 0.2 to 0.36 s, and now from 0.3 to 0.36 s")));
    EXPECT_THAT(after("value: 1", "value: 0"), ElementsAre(HasSubstr("was on from 0.2 to 0.36 s, and now never is")));
    EXPECT_THAT(after("fileID: 21", "fileID: 22"),
                ElementsAre(R"("Sword:SpriteRenderer.m_Sprite" shows "ab:22" at 0 s (frame 0), in place of "ab:21")"));
    EXPECT_THAT(after("m_LoopBlend: 1", "m_LoopBlend: 0"), ElementsAre("the setting loopBlend was removed; it was 1"));
    EXPECT_THAT(after("m_PostInfinity: 1", "m_PostInfinity: 0"), ElementsAre(HasSubstr("m_PostInfinity is now 0")));
    EXPECT_THAT(after("m_Legacy: 0", "m_Legacy: 1"), testing::Contains("the kind of clip was added, as legacy"));
    EXPECT_THAT(after("m_Legacy: 0", "m_Novel: 2"), ElementsAre("the field m_Novel was added, as 2"));
    EXPECT_THAT(after("m_Legacy: 0", "m_Novel: 0"), IsEmpty());
    EXPECT_THAT(after("{x: 3}", "{x: 4}"), IsEmpty());
}

TEST_F(ClosedWorld, TheTextTracksOfAnOldBakeAreSettings) {
    write("old.yaml", "tracks: [{kind: text, name: setting loopBlend, keys: [{time: 0, value: 1}]}]");
    write("new.yaml", "{duration: 0, settings: {loopBlend: 1}}");
    EXPECT_THAT(changes("old.yaml", "new.yaml"), IsEmpty());
    edit("new.yaml", "1", "2");
    EXPECT_THAT(changes("old.yaml", "new.yaml"), ElementsAre("the setting loopBlend is now 2, in place of 1"));
}

TEST_F(ClosedWorld, AShearThatGodotsPosesCantHoldIsData) {
    // The second axis is as long either way, and leans to the other side.
    const std::string leaning = R"([gd_resource type="Animation" format=3]
[resource]
tracks/0/type = "value"
tracks/0/path = NodePath("flag:transform")
tracks/0/keys = {"times": PackedFloat32Array(0), "values": [Transform2D(1, 0, 0.5, 1, 0, 0)]}
)";
    EXPECT_THAT(after_edit("a.tres", leaning, "0.5", "-0.5"), ElementsAre(HasSubstr("sheared key of flag:transform")));
}

TEST_F(ClosedWorld, WhatAGodotSceneLeansOnIsData) {
    write("project.godot", "");
    write("hero.gltf.import", "[params]\nimport_script/path=\"res://reshape.gd\"\n");
    write("hero.gltf", avatar().dump());
    write("a.tscn", R"([gd_scene format=3]
[ext_resource type="PackedScene" path="res://hero.gltf" id="2"]
[sub_resource type="Animation" id="a"]
tracks/0/type = "position_3d"
tracks/0/path = NodePath("Hero/Skeleton3D:hips")
tracks/0/keys = PackedFloat32Array(0, 1, 0, 0, 0, 1, 1, 1, 0, 0)
[sub_resource type="AnimationLibrary" id="l"]
_data = {"go": SubResource("a")}
[node name="Root" type="Node2D"]
skew = 0.1
[node name="Hero" parent="." instance=ExtResource("2")]
[node name="Player" type="AnimationPlayer" parent="."]
libraries = {"": SubResource("l")}
)");
    run("bake a.tscn -o a.json");
    write("hero.gltf", with(avatar(), "/asset/generator", "another").dump());
    EXPECT_THAT(changes("a.json", "a.tscn"), IsEmpty());
    write("hero.gltf", with(avatar(), "/nodes/1/translation", {0, 1, 0}).dump());
    edit("a.tscn", "0.1", "0.2");
    EXPECT_THAT(changes("a.json", "a.tscn"), testing::UnorderedElementsAre(HasSubstr("arm.l"), HasSubstr("skew")));
}

}  // namespace
}  // namespace animstep
