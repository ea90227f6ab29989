// The expected pictures follow from each engine's manual: where a pivot, an offset and a flip put a sprite.
#include "support/drawings.hpp"

namespace animstep {
namespace {

class GodotSprites : public Drawings {
protected:
    GodotSprites() {
        write("project.godot", "");
        write("a.png", texture_of({"rg", "by"}));
        write("white.png", texture_of({"ww", "ww"}));
    }

    /// The nodes hang from a root with a player, whose clip "a" has these tracks: a path, and its values at 0 and 0.5
    /// s.
    void scene(const std::string& nodes, const std::vector<std::pair<std::string, std::string>>& tracks = {},
               const std::string& resources = "") const {
        std::string text =
            "[gd_scene format=3]\n[ext_resource type=\"Texture2D\" path=\"res://a.png\" id=\"a\"]\n"
            "[ext_resource type=\"Texture2D\" path=\"res://white.png\" id=\"white\"]\n" +
            resources + "\n[sub_resource type=\"Animation\" id=\"clip\"]\n";
        for (std::size_t i = 0; i < tracks.size(); ++i) {
            text += fmt::format(
                "tracks/{0}/type = \"value\"\ntracks/{0}/path = NodePath(\"{1}\")\ntracks/{0}/keys = {{\"times\": "
                "PackedFloat32Array(0, 0.5), "
                "\"transitions\": PackedFloat32Array(1, 1), \"update\": 1, \"values\": [{2}]}}\n",
                i, tracks[i].first, tracks[i].second);
        }
        write("a.tscn",
              text +
                  "[sub_resource type=\"AnimationLibrary\" id=\"all\"]\n_data = {\"a\": SubResource(\"clip\")}\n"
                  "[node name=\"Root\" type=\"Node2D\"]\n[node name=\"Player\" type=\"AnimationPlayer\" parent=\".\"]\n"
                  "libraries = {\"\": SubResource(\"all\")}\n" +
                  nodes + "\n");
    }

    static std::string sprite(const std::string& name, const std::string& more = "", const std::string& parent = ".",
                              const std::string& sheet = "a") {
        return fmt::format("[node name=\"{}\" type=\"Sprite2D\" parent=\"{}\"]\ntexture = ExtResource(\"{}\")\n{}\n",
                           name, parent, sheet, more);
    }

    std::string at(const std::string& time) { return cells_of("a.tscn#a --from " + time); }
};

TEST_F(GodotSprites, AreCentredOffsetFlippedTurnedAndTinted) {
    for (const auto& [properties, cells] : std::vector<std::pair<std::string, std::string>>{
             {"", ".... .rg. .by. ...."},
             {"centered = false", ".... .... ..rg ..by"},
             {"offset = Vector2(1, -1)\nflip_h = true", "..gr ..yb .... ...."},
             {"flip_v = true", ".... .by. .rg. ...."},
             {"rotation = 1.5707964", ".... .br. .yg. ...."},
             {"modulate = Color(1, 0, 1, 1)", ".... .rk. .br. ...."},
             {"region_enabled = true\nregion_rect = Rect2(0, 1, 2, 1)\nscale = Vector2(1, 2)", ".... .by. .by. ...."},
             {"visible = false", ".... .... .... ...."}}) {
        scene(sprite("S", properties));
        EXPECT_EQ(at("0"), cells) << properties;
    }
}

TEST_F(GodotSprites, FollowTheirTracks) {
    const std::string cells = "hframes = 2\nvframes = 2\nscale = Vector2(2, 2)";
    scene(sprite("S", cells), {{"S:frame", "1, 2"}});
    EXPECT_EQ(at("0.4") + "/" + at("0.5"), ".... .gg. .gg. ..../.... .bb. .bb. ....");
    scene(sprite("S", cells), {{"S:frame_coords", "Vector2i(0, 0), Vector2i(1, 1)"}});
    EXPECT_EQ(at("0.5"), ".... .yy. .yy. ....");
    scene(sprite("S"), {{"S:texture", R"(ExtResource("a"), ExtResource("white"))"}, {":modulate:b", "1.0, 0.0"}});
    EXPECT_EQ(at("0.5"), ".... .yy. .yy. ....");
}

TEST_F(GodotSprites, AreDrawnByZIndexAndThenInTheOrderOfTheTree) {
    const std::string white = ".... .ww. .ww. ....";
    const std::string colored = ".... .rg. .by. ....";
    scene(sprite("Z") + sprite("A", "", ".", "white"));
    EXPECT_EQ(at("0"), white);
    scene(sprite("Z", "z_index = 1") + sprite("A", "", ".", "white"));
    EXPECT_EQ(at("0"), colored);
    scene(sprite("Z", "z_index = 1") + sprite("A", "", "Z", "white"));
    EXPECT_EQ(at("0"), white);
    scene(sprite("Z") + sprite("A", "show_behind_parent = true", "Z", "white"));
    EXPECT_EQ(at("0"), colored);
}

TEST_F(GodotSprites, SpriteFramesPlayTheirAtlasRegionsAloneAndUnderAPlayer) {
    const std::string frames = R"([sub_resource type="AtlasTexture" id="top"]
atlas = ExtResource("a")
region = Rect2(0, 0, 2, 1)
margin = Rect2(0, 1, 0, 1)
[sub_resource type="SpriteFrames" id="frames"]
animations = [{"name": &"run", "speed": 2.0, "frames": [{"texture": ExtResource("white")}, {"texture": SubResource("top")}]}])";
    scene("[node name=\"S\" type=\"AnimatedSprite2D\" parent=\".\"]\nsprite_frames = SubResource(\"frames\")",
          {{"S:animation", R"(&"none", &"run")"}, {"S:frame", "0, 1"}}, frames);
    EXPECT_EQ(cells_of("a.tscn#run"), ".... .ww. .ww. ....");
    EXPECT_EQ(cells_of("a.tscn#run --from 0.5"), ".... .... .rg. ....");
    EXPECT_EQ(at("0.5"), ".... .... .rg. ....");
}

TEST_F(GodotSprites, APolygonKeepsItsNotchAndFollowsItsBone) {
    scene(R"([node name="Rig" type="Skeleton2D" parent="."]
[node name="Bone" type="Bone2D" parent="Rig"]
position = Vector2(1, 0)
rest = Transform2D(1, 0, 0, 1, 1, 0)
[node name="Skin" type="Polygon2D" parent="."]
texture = ExtResource("a")
position = Vector2(-2, -2)
skeleton = NodePath("../Rig")
polygon = PackedVector2Array(2, 0, 2, 1, 1, 1, 1, 2, 0, 2, 0, 0)
bones = ["Bone", PackedFloat32Array(1, 1, 1, 1, 1, 1)])",
          {{"Rig/Bone:position", "Vector2(1, 0), Vector2(3, 1)"}});
    EXPECT_EQ(at("0") + "/" + at("0.5"), "rg.. b... .... ..../.... ..rg ..b. ....");
}

TEST_F(GodotSprites, ATextureThatCannotBeDrawnIsABoxAndAWarning) {
    scene(sprite("S"));
    const std::string huge = std::string("BM\0\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0\0\x75\0\0\0\x75\0\0\x01\0\x18\0", 30) +
                             std::string(40, '\0');
    for (const auto& [bytes, words] : {std::pair<std::string, std::string>("not a picture", "damaged"),
                                       {huge, "29952 x 29952 is outside the limits"},
                                       {"", "is missing"}}) {
        bytes.empty() ? void(std::filesystem::remove(path("a.png"))) : write("a.png", bytes);
        EXPECT_THAT(run("strip a.tscn -o out.png").errors, testing::AllOf(HasSubstr("\"a.png\""), HasSubstr(words)));
        EXPECT_GT(pixels_colored("out.png", {0x21, 0x29, 0x33}), 400);  // the box's words, in each frame
    }
}

TEST_F(Drawings, AHitboxIsRedOnlyWhileItIsLiveAndPixelArtKeepsItsColours) {
    copy_squire();
    for (const std::string clip : {"godot/before.tscn", "unity/Assets/Slash.anim"}) {
        for (const auto& [time, is_live] : {std::pair("0", false), {"0.2", true}, {"0.4", false}}) {
            run(fmt::format("strip {} --count 1 --from {} -o a.png", clip, time));
            EXPECT_EQ(pixels_colored("a.png", {0xD8, 0x1B, 0x1B}) > 100, is_live) << clip << " at " << time;
        }
    }
    edit("godot/before.tscn", "shape = SubResource(\"Shape_body\")", "");
    // The plume is five texels, and the framing gives each ten pixels a side.
    run("strip godot/before.tscn --count 1 --size 400x400 --framing front,10,14,40,40 -o a.png");
    EXPECT_EQ(pixels_colored("a.png", {0xD9, 0x41, 0x3A}), 500);
}

TEST_F(Drawings, AStripHasAFrameInAWindowThatEvenFramesWouldMiss) {
    copy_squire();
    edit("godot/before.tscn", "(0, 0.2, 0.4)", "(0, 0.2, 0.25)");
    EXPECT_THAT(run("strip godot/before.tscn -o a.png --json").json()["times"].get<std::vector<double>>(),
                testing::Contains(0.2));
}

TEST_F(Drawings, UnitySpritesHeedTheirRectPivotFlipAndOrder) {
    copy_squire();
    write("unity/Assets/squire.png", texture_of({"rgww", "byww"}));
    const std::string meta = read("unity/Assets/squire.png.meta");
    write("unity/Assets/squire.png.meta", meta.substr(0, meta.find("  spritePixels")) + R"(  spritePixelsToUnits: 1
  spriteSheet:
    sprites:
    - {name: whole, rect: {x: 0, y: 0, width: 2, height: 2}, alignment: 6, internalID: 100}
    - {name: top, rect: {x: 0, y: 1, width: 2, height: 1}, alignment: 9, pivot: {x: 0.5, y: 1}, internalID: 101}
    - {name: white, rect: {x: 2, y: 0, width: 2, height: 2}, alignment: 0, internalID: 102}
)");
    edit("unity/Assets/Squire.prefab", "x: 1, y: 1.125", "x: 20, y: 20");
    edit("unity/Assets/Slash.anim", "m_Color.g", "m_Other");
    const std::string clip = "unity/Assets/Slash.anim";
    EXPECT_EQ(cells_of(clip), "..rg ..by .... ....");
    EXPECT_EQ(cells_of(clip + " --from 0.1"), ".... .... .rg. ....");
    edit("unity/Assets/Squire.prefab", "m_FlipX: 0", "m_FlipX: 1");
    EXPECT_EQ(cells_of(clip), "gr.. yb.. .... ....");

    edit("unity/Assets/Squire.prefab", "x: 1, y: 0.875", "x: 0, y: 0");
    write("unity/Assets/Squire.prefab", read("unity/Assets/Squire.prefab") + R"(--- !u!212 &23
SpriteRenderer:
  m_GameObject: {fileID: 20}
  m_SortingOrder: -1
  m_Color: {r: 0, g: 1, b: 0, a: 1}
  m_Sprite: {fileID: 102, guid: 5c1e0000000000000000000000000001, type: 3}
)");
    EXPECT_EQ(cells_of(clip), "gr.. ybg. .gg. ....");
    edit("unity/Assets/Squire.prefab", "m_SortingOrder: -1", "m_SortingOrder: 1");
    EXPECT_EQ(cells_of(clip), "gr.. ygg. .gg. ....");
}

}  // namespace
}  // namespace animstep
