#include <animstep/formats/png/png.hpp>
#include <animstep/project/project.hpp>
#include <numbers>

#include "project/godot/lamplighter.hpp"
#include "support/engines.hpp"

namespace animstep {
namespace {

TEST_F(GodotGame, SaysWhatChangedInTheEditorsWords) {
    record();
    EXPECT_THAT(after(keeper, "(0, 0.18, 0.36)", "(0, 0.18, 0.22)"),
                HasSubstr("was off from 0.18 to 0.36 s, and now to 0.22 s"));
    EXPECT_THAT(after(keeper, "Vector2(13, 0)", "Vector2(22, 0)"), HasSubstr("\"Hitbox\" moved 90 mm"));
    EXPECT_THAT(after(keeper, "switch_mode = 2\n", ""),
                HasSubstr("swing -> move is now Immediate, in place of At End"));
    EXPECT_THAT(after(keeper, "pos = 0.4", "pos = 0.85"), HasSubstr("walk is now 0.85, in place of 0.4"));
    EXPECT_THAT(after(keeper, "filter_enabled = true\n", ""), HasSubstr("Filter Enabled"));
    EXPECT_THAT(after(keeper, "", "active = false\n"),
                HasSubstr("Active setting of the node AnimationTree is now off"));
    EXPECT_THAT(after(keeper, "hframes = 4", "hframes = 8"), HasSubstr("Hframes of the sheet of Body/Sprite is now 8"));
    EXPECT_THAT(after(keeper, "tracks/5/enabled = true\ntracks/5/path = NodePath(\"Body:scale\")",
                      "tracks/5/enabled = false\ntracks/5/path = NodePath(\"Body:scale\")"),
                HasSubstr("the scale track of \"Body\" was removed"));
    EXPECT_THAT(after(frames, "\"speed\": 14.0", "\"speed\": 5.0"), HasSubstr("from 0.2857 s to 0.8 s"));
    EXPECT_THAT(after(frames, "Rect2(24, 12,", "Rect2(36, 12,"),
                HasSubstr("shows \"moth.png at 36 12 12 12\" at 0.2857 s"));
    EXPECT_THAT(after(gate, "autoplay = \"sway\"\n", ""),
                HasSubstr("autoplay of the player AnimationPlayer is now none"));
    EXPECT_THAT(after(gate, "&\"open\", 0.25", "&\"open\", 0.5"), HasSubstr("blend time from sway to open"));
    EXPECT_THAT(after(gate, "&\"\": Ext", "&\"gate\": Ext"), HasSubstr("library is now gate, in place of [Global]"));
    EXPECT_THAT(after("game/props/banner.tscn", "(1, 1, 0.5, 0, 0, 0.5)", "(1, 1, 1, 1, 1, 1)"),
                HasSubstr("skin Cloth"));
    EXPECT_THAT(after("game/props/banner.tscn", "1, 0, 20)", "1, 0, 25)"), HasSubstr("rest of the bone"));
    EXPECT_THAT(after(keeper, "Vector2(3, 1)", "Vector2(3, 1)\nskew = 0.2"), HasSubstr("skew"));
}

TEST_F(GodotGame, FollowsInheritanceInstancesAndOverrides) {
    record();
    EXPECT_THAT(after(iron_gate, "= 0.6", "= 1.8"),
                HasSubstr("speed scale of the override of AnimationPlayer is now 1.8"));
    EXPECT_THAT(after(iron_gate, "", "[node name=\"Latch\" parent=\"Hinge\"]\nposition = Vector2(9, 0)\n"),
                HasSubstr("iron_gate.tscn"));
    EXPECT_THAT(after(yard, "", "[node name=\"Wings\" parent=\"Moth\"]\nspeed_scale = 2.0\n[editable path=\"Moth\"]\n"),
                HasSubstr("yard.tscn"));
    expect_no_change(yard, "", "[node name=\"Wings\" parent=\"Moth\"]\nspeed_scale = 1.0\n[editable path=\"Moth\"]\n");
    EXPECT_THAT(after(iron_gate, "", "libraries = {}\n"), HasSubstr("library '': none"));
    EXPECT_THAT(after(companion, "", "[node name=\"Skeleton3D\" parent=\"Model/root\"]\nshow_rest_only = true\n"),
                HasSubstr("Show Rest Only"));

    write("game/lamp.tscn",
          "[gd_scene format=3]\n[node name=\"Lamp\" type=\"Node2D\"]\n"
          "[node name=\"Glow\" type=\"Sprite2D\" parent=\".\"]\nposition = Vector2(1, 0)\n"
          "[node name=\"Burn\" type=\"Area2D\" parent=\".\"]\nposition = Vector2(2, 0)\n"
          "[node name=\"Flame\" type=\"CollisionShape2D\" parent=\"Burn\"]\n");
    edit(keeper, "[sub_resource type=\"RectangleShape2D\"",
         "[ext_resource type=\"PackedScene\" path=\"res://lamp.tscn\" id=\"9\"]\n[sub_resource "
         "type=\"RectangleShape2D\"");
    write(keeper, read(keeper) + "[node name=\"Lamp\" parent=\"Body/Pole\" instance=ExtResource(\"9\")]\n");
    record();
    EXPECT_THAT(after("game/lamp.tscn", "Vector2(2, 0)", "Vector2(5, 0)"), HasSubstr("\"Burn\" moved 30 mm"));
    expect_no_change("game/lamp.tscn", "Vector2(1, 0)", "Vector2(5, 0)");
}

TEST_F(GodotGame, WhatNoClipDependsOnIsNoChange) {
    record();
    expect_no_change(keeper, "Vector2(0, -24)",
                     "Vector2(0, -40)\n[node name=\"Bubble\" type=\"Marker2D\" parent=\".\"]");
    expect_no_change(keeper, "name=\"Keeper\"", "name=\"Warden\"");
    expect_no_change(keeper, "Vector2(352, 96)", "Vector2(1352, 9)");
    expect_no_change(keeper, "", "parameters/current_position = 0.43\n");
    expect_no_change(keeper, "Vector2(3, 1)", "Vector2(3, 1)\nrotation = 0.9");  // a preview
    expect_no_change(keeper, "", "[node name=\"Glint\" type=\"Sprite2D\" parent=\"Body/Pole\"]\n");
    expect_no_change(keeper, "", "[node name=\"Camera\" type=\"Camera2D\" parent=\".\"]\n");  // as a merge leaves it
    expect_no_change(moth, "0.318204", "0.7\nframe = 2");
    expect_no_change(moth, "animation = &\"flutter\"", "animation = &\"burn\"");  // which autoplay replaces
    expect_no_change(moth, "name=\"Wings\"", "name=\"Sprite\"");
    expect_no_change(yard, "", "[node name=\"Moth2\" parent=\".\" instance=ExtResource(\"2_y2m6h\")]\n");
    expect_no_change(gate, "libraries = {\n&\"\": ExtResource(\"1_g5c0l\")\n}",
                     "libraries/ = ExtResource(\"1_g5c0l\")");
    expect_no_change(gate, "", "speed_scale = 1.0\nreset_on_save = false\n");
    expect_no_change(frames, "\"loop\": true", "\"loop\": 1");
    expect_no_change(import, "import_script/path", "animation/new_option=false\nimport_script/path");
    write("game/models/rock.gltf", R"({"asset": {"version": "2.0"}, "nodes": [{"name": "rock"}], "animations": []})");
    EXPECT_THAT(run("test game").out, testing::Not(HasSubstr("rock")));
}

TEST_F(GodotGame, AnUpdateTakesInANewNodeThatIsCarried) {
    record();
    write(keeper,
          read(keeper) + "[node name=\"Muzzle\" type=\"Marker2D\" parent=\"Body/Pole\"]\nposition = Vector2(7, 7)\n");
    record();
    EXPECT_THAT(after(keeper, "Vector2(7, 7)", "Vector2(7, 9)"), HasSubstr("\"Muzzle\" moved 20 mm"));
    expect_no_change(keeper, "name=\"Muzzle\"", "name=\"Tip\"");
}

TEST_F(GodotGame, ALevelMayBeDressedWithFramesThatAreTestedElsewhere) {
    write("game/grey.tres", replaced(read(frames), "uid://bcmv6qrnppd5a", "uid://cgrey"));
    edit(yard, "[node name=\"Yard\"",
         "[ext_resource type=\"SpriteFrames\" path=\"grey.tres\" id=\"5\"]\n[node name=\"Yard\"");
    const std::string grey = "sprite_frames = ExtResource(\"5\")\n";
    write(yard, read(yard) +
                    "[node name=\"Tiles\" type=\"TileMapLayer\" parent=\".\"]\n"
                    "[node name=\"Bat\" type=\"AnimatedSprite2D\" parent=\".\"]\nspeed_scale = 2.0\n" +
                    grey);
    record();
    expect_no_change(yard, "", "[node name=\"Fly\" type=\"AnimatedSprite2D\" parent=\".\"]\n" + grey);
    expect_no_change(yard, "", "[node name=\"Moth2\" parent=\".\" instance=ExtResource(\"2_y2m6h\")]\n" + grey);
    EXPECT_THAT(after(yard, "position = Vector2(170, 88)\n", grey), HasSubstr("Moth:sprite_frames"));
    EXPECT_THAT(after(yard, "speed_scale = 2.0", "speed_scale = 3.0"), HasSubstr("sprite Bat"));
    EXPECT_THAT(after(moth, "type=\"AnimatedSprite2D\"", "type=\"Sprite2D\""), HasSubstr("moth.tscn"));
}

TEST_F(GodotGame, ASavedPoseCountsOnlyWhereNoClipCouldHaveLeftIt) {
    const std::string tail = "position = Vector2(0, 20)";
    const std::string banner = "game/props/banner.tscn";
    edit(banner, "[sub_resource type=\"AnimationLibrary\"", R"([sub_resource type="Animation" id="lift"]
tracks/0/type = "value"
tracks/0/path = NodePath("Skeleton2D/Top:position")
tracks/0/keys = {"times": PackedFloat32Array(0), "values": [Vector2(0, -5)]}
[sub_resource type="AnimationLibrary")");
    edit(banner, "_data = {", "_data = {&\"lift\": SubResource(\"lift\"),");
    record();
    expect_no_change(banner, tail, tail + "\nrotation = 0.3");  // the wave goes from -0.35 to 0.35
    EXPECT_THAT(after(banner, tail, tail + "\nrotation = 1.0"), HasSubstr("\"Tail\" turned 57"));
}

TEST_F(GodotGame, AFileIsTheSameByItsUidOrByItsPath) {
    record();
    expect_no_change(frames, "uid://dqsbq3uyfanvx", "uid://cother");
    expect_no_change(gate, "uid://bhxa3v3mxem3", "uid://cother");
    // The files that name these keep their old paths.
    move("art/moth.png", "bugs/fly.png");
    move("art/moth.png.import", "bugs/fly.png.import");
    move("props/gate.tscn", "world/door.tscn");
    move("props/gate_clips.tres", "world/clips.tres");
    move("models/companion.gltf", "pets/fox.gltf");
    move("models/companion.gltf.import", "pets/fox.gltf.import");
    run("test game");
    move("props/banner.tscn", "world/flag.tscn");
    expect_no_change("game/world/flag.tscn", "uid://d4eiclyg5lvwp", "uid://cnew");
    std::filesystem::remove(path("game/bugs/fly.png"));
    EXPECT_THAT(run("test game", 1).out, HasSubstr("res://art/moth.png\" is missing"));
}

TEST_F(GodotGame, AnAnimationsOwnNameIsALabelAndWhatIsUnknownInItIsData) {
    write("game/wave.tres",
          "[gd_resource type=\"Animation\" format=3]\n[resource]\nresource_name = \"a\"\nlength = 2.0\n");
    record();
    expect_no_change("game/wave.tres", "\"a\"", "\"b\"\nstep = 0.05");
    EXPECT_THAT(after("game/wave.tres", "", "wobble = 3\n"), HasSubstr("the wobble was added, as 3"));
}

TEST_F(GodotGame, ASheetMayBeRepackedOrRepainted) {
    // Four cells across and two down, each of one shade.
    const auto paint = [&](const std::array<int, 8>& shades) {
        Image sheet(48, 24);
        for (int i = 0; i < 48 * 24; ++i)
            std::fill_n(sheet.pixel(i % 48, i / 48), 3, shades[i / 48 / 12 * 4 + i % 48 / 12]);
        write("game/art/moth.png", encode_png(sheet));
    };
    paint({1, 2, 3, 4, 5, 6, 7, 8});
    record();
    paint({11, 12, 13, 14, 15, 16, 17, 18});
    run("test game");
    paint({2, 1, 3, 4, 5, 6, 7, 8});
    EXPECT_THAT(run("test game", 1).out, HasSubstr("flutter"));
    edit(frames, "Rect2(0, 0,", "Rect2(x");
    edit(frames, "Rect2(12, 0,", "Rect2(0, 0,");
    edit(frames, "Rect2(x", "Rect2(12, 0,");
    run("test game");
}

TEST_F(GodotGame, AModelIsAsGodotImportsIt) {
    const Content model = Project{}.read(path("game/models/companion.gltf"), {});
    std::vector<std::string> clips;
    for (const Sequence& clip : model.clips)
        clips.push_back(clip.name + " " + std::string(to_string(clip.timing.loop)));
    EXPECT_THAT(clips, ElementsAre("Survey once", "glance once", "Walk loop", "Run loop", "Trot loop"));
    // The hip turns a quarter in 2 s, and the slice is from frame 12 to 48 of 30 a second.
    EXPECT_EQ(model.clips[1].timing.duration, seconds(1.2));
    const double angle = 0.4 / 2 * std::numbers::pi / 2;
    EXPECT_LT(distance_between(place_of(model.clips[1], "b_Head_05", 0),
                               {100 + 30 * std::cos(angle), 40 + 30 * std::sin(angle), 0}),
              1e-3);
    EXPECT_EQ(model.clips[1].units, 0.01);

    // The scene keys the hip's place. The model's root and head are at a hundredth of their own.
    const Sequence nod = Project{}.read(path(companion), {}).clips.at(0);
    EXPECT_LT(distance_between(place_of(nod, "b_Head_05", 0), {1.3, 0.267484, 0.429382}), 1e-5);
    EXPECT_THAT(nod.not_checked, IsEmpty());

    write(companion, read(companion) +
                         "[node name=\"Tag\" type=\"Marker3D\" parent=\"Model/root/Skeleton3D/b_Head_05/Collar_001\"]\n"
                         "position = Vector3(1, 0, 0)\n");
    record();
    EXPECT_THAT(after(import, "\"settings/loop_mode\": 1", "\"settings/loop_mode\": 0"),
                HasSubstr("from loop to once"));
    EXPECT_THAT(after(import, "end_frame\": 48", "end_frame\": 30"), HasSubstr("#glance"));
    EXPECT_THAT(after(import, "root_scale=0.01", "root_scale=1.0"), HasSubstr("root scale of the import is now 1"));
    EXPECT_THAT(after(import, "animation/import=true", "animation/import=false"),
                HasSubstr("Import setting of the import is now off"));
    EXPECT_THAT(after(import, "\"animations\": {",
                      R"("nodes": {"PATH:AnimationPlayer": {"compression/enabled": true}}, "animations": {)"),
                HasSubstr("compression: on"));
    EXPECT_THAT(after(companion, "Vector3(1, 0, 0)", "Vector3(2, 0, 0)"), HasSubstr("Tag"));
    EXPECT_THAT(after(import, "fps=30", "fps=0", 2), HasSubstr("`animation/fps` must be a number above 0"));
    expect_no_change(import, "\"slices/amount\": 0",
                     R"("slice_1/name": "unused", "slice_1/end_frame": 9, "slices/amount": 0)");
}

TEST_F(GodotGame, AModelThatCannotBeReadStillHasItsImportSettings) {
    write("game/fox.blend", "BLENDER");
    write("game/fox.blend.import", replaced(read(import), "uid://cn6bcn72wxnf", "uid://cblend"));
    record();
    EXPECT_THAT(after("game/fox.blend.import", "\"settings/loop_mode\": 1", "\"settings/loop_mode\": 2"),
                HasSubstr("loop mode"));
    EXPECT_THAT(after("game/fox.blend", "", "!"), HasSubstr("can't be read"));
}

TEST_F(GodotGame, AModelThatCannotBeReadIsComparedIfItHasAnimation) {
    // A block has a code, a length, and 16 bytes more before its data.
    const auto blend = [](const char* code) {
        return "BLENDER-v400" + std::string(code) + std::string("\0\0\4\0\0\0", 6) + std::string(16, '\0') + "data";
    };
    const std::map<std::string, std::string> models{{"game/fox.blend", blend("AC")},
                                                    {"game/rock.blend", blend("ME")},
                                                    {"game/owl.dae", "<channel source=\"#a\"/>data"},
                                                    {"game/hut.dae", "<geometry/>data"}};
    for (const auto& [file, bytes] : models) {
        write(file, bytes);
        write(file + ".import", "[remap]\nimporter=\"scene\"\n[params]\nanimation/import=true\n");
    }
    record();
    for (const char* moving : {"game/fox.blend", "game/owl.dae"})
        EXPECT_THAT(after(moving, "data", "edit"), HasSubstr("can't be read"));
    for (const char* still : {"game/rock.blend", "game/hut.dae"}) expect_no_change(still, "data", "edit");
    ASSERT_EQ(shell("cd game && for f in *.blend; do gzip $f && mv $f.gz $f; done").code, 0);
    EXPECT_THAT(run("test game", 1).out, testing::AllOf(HasSubstr("fox.blend"), testing::Not(HasSubstr("rock.blend"))));
}

TEST_F(GodotGame, ABoneMapIsComparedWhereverItIs) {
    write("game/map.tres",
          "[gd_resource type=\"BoneMap\" format=3 uid=\"uid://cmap\"]\n[resource]\n"
          "bone_map/Head = &\"b_Head_05\"\n");
    edit(
        import, "\"animations\": {",
        R"("nodes": {"PATH:root/Skeleton3D": {"retarget/bone_map": Resource("uid://cmap", "res://map.tres")}}, "animations": {)");
    record();
    EXPECT_THAT(after("game/map.tres", "b_Head_05", "b_Neck_04"), HasSubstr("bone for Head"));
    move("map.tres", "rigs/map.tres");
    run("test game");
    expect_no_change(import, R"("uid://cmap", "res://map.tres")", R"("uid://cmap")");
    std::filesystem::remove(path("game/rigs/map.tres"));
    EXPECT_THAT(run("test game", 1).out, HasSubstr("a missing file"));
}

TEST_F(GodotGame, ATreeComesWithItsPlayersClips) {
    const Content content = Project{}.read(path(keeper), {}, {.machine_clips = true});
    ASSERT_THAT(content.machines, SizeIs(1));
    EXPECT_EQ(content.machines[0].name, "AnimationTree");
    EXPECT_THAT(content.machines[0].clips, SizeIs(6));
    EXPECT_EQ(content.machines[0].clips.at("swing")->timing.duration, seconds(0.6));
}

TEST_F(GodotGame, Godot3sScenesAreFollowedWithoutUids) {
    for (const char* name : {"door.tscn", "packed.scn", "swing.anim"})
        write(std::string("game/old/") + name, read_bytes(fixture("../tests/formats/godot/godot3") / name));
    record();
    EXPECT_THAT(after("game/old/door.tscn", "speed = 1.5", "speed = 2.0"), HasSubstr("speed scale"));
    EXPECT_THAT(after("game/old/door.tscn", "speed\": 8.0", "speed\": 9.0"), HasSubstr("#default"));
    move("old/door.tscn", "new/portal.tscn");
    move("old/swing.anim", "new/swing.anim");
    run("test game");
}

TEST_F(GodotGame, ASceneIsTheSameAsItsBake) {
    run("bake game/props/banner.tscn -o game/banner.json");
    run("diff game/props/banner.tscn game/banner.json");
    write("game/copy.gltf", read("game/models/companion.gltf"));
    run("diff game/models/companion.gltf game/copy.gltf");
}

}  // namespace
}  // namespace animstep
