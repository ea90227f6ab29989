#include <cmath>

#include "support/engines.hpp"

// Godot 3's sampling is compared with the engine in tests/interop. The values here follow from Godot 4's formulas.
namespace animstep {
namespace {

std::string knight_text() { return read_bytes(fixture("godot/knight.tscn")); }

std::string track_text(const std::string& type, const std::string& path, const std::string& keys, int interp = 1,
                       int index = 0) {
    const std::string prefix = "tracks/" + std::to_string(index) + "/";
    return prefix + "type = \"" + type + "\"\n" + prefix + "path = NodePath(\"" + path + "\")\n" + prefix +
           "interp = " + std::to_string(interp) + "\n" + prefix + "keys = " + keys + "\n";
}

std::string value_keys(const std::string& times, const std::string& values, const std::string& more = "") {
    return R"({"times": PackedFloat32Array()" + times + "), " + more + R"("values": [)" + values + "]}";
}

std::string resource_text(const std::string& body) {
    return "[gd_resource type=\"Animation\" format=3]\n[resource]\nlength = 4.0\n" + body;
}

Sequence resource_clip(const std::string& body) {
    const Asset asset = parse_asset(resource_text(body), "test.tres");
    expect_bakes_unchanged(asset);
    return asset.clips[0];
}

std::vector<std::string> names_in(const Asset& asset) {
    std::vector<std::string> names;
    for (const Sequence& clip : asset.clips) names.push_back(clip.name);
    return names;
}

TEST(Godot, ReadsTheSceneItsClipsAndTheirEvents) {
    const Asset asset = parse_asset(knight_text(), "knight.tscn");
    ASSERT_THAT(names_in(asset), ElementsAre("attack", "walk"));
    // Half way from -2 to 0.5 radians, an easing of 2 has come a quarter.
    EXPECT_LT(distance_between(place_of(asset.clips[0], "Shape", 0.3),
                               {10 + 50 * std::cos(-1.375), -40 + 50 * std::sin(-1.375), 0}),
              1e-4);
    EXPECT_THAT(cues_of(asset.clips[0]), ElementsAre("deal_damage@0.3(12)", "Sound@0.2(res://swish.wav)"));
    EXPECT_EQ(asset.clips[1].timing.loop, Loop::loop);
    EXPECT_EQ(asset.clips[0].up, Up::minus_y);
    EXPECT_NEAR(place_of(asset.clips[1], "Arm", 0.7).y, -41, 1e-5);  // on its way round to the first key
    EXPECT_THAT(asset.clips[0].not_checked, IsEmpty());
    expect_bakes_unchanged(asset);
    for (const std::string& text : as_windows_saves(knight_text()))
        EXPECT_EQ(write_sequence_json(parse_asset(text, "from-git").clips[0]), write_sequence_json(asset.clips[0]));
}

TEST(Godot, EasesByAnExponent) {
    const Sequence clip = resource_clip(track_text(
        "value", ".:x",
        value_keys("0, 1, 2, 3, 4", "0.0, 1.0, 0.0, 1.0, 0.0", R"("transitions": [2.5, 0.25, -3, 0, 1], )")));
    EXPECT_NEAR(value_at(clip, "x", 0.3), std::pow(0.3, 2.5), 2e-5);
    EXPECT_NEAR(value_at(clip, "x", 1.3), std::pow(0.7, 4), 2e-5);
    EXPECT_NEAR(value_at(clip, "x", 2.8), 1 - std::pow(0.4, 3) / 2, 2e-5);
    EXPECT_EQ(value_at(clip, "x", 3.99), 1);
}

TEST(Godot, CubicKeysHeedTheirTimes) {
    // Such a spline gives back any parabola, however unevenly it is keyed.
    const Sequence clip =
        resource_clip(track_text("value", ".:x", value_keys("0, 1, 3, 3.5", "0.0, 1.0, 9.0, 12.25"), 2));
    EXPECT_NEAR(value_at(clip, "x", 1.7), 1.7 * 1.7, 2e-5);

    std::string keys;
    for (const double t : {0.0, 1.0, 3.0, 3.5})
        keys += std::to_string(t) + ", 1, 0, 0, " + std::to_string(std::sin(t * t / 20)) + ", " +
                std::to_string(std::cos(t * t / 20)) + ",";
    const Sequence turning =
        resource_clip(track_text("rotation_3d", "Skeleton:hand", "PackedFloat32Array(" + keys + ")", 2));
    const Quat turn = quat_from(sample_track(turning.tracks[0], std::array{seconds(1.7)}).data());
    EXPECT_NEAR(degrees_about_z(turn), 1.7 * 1.7 / 10 * 180 / std::numbers::pi, 2e-3);
    EXPECT_EQ(turning.entities[turning.tracks[0].target].name, "hand");
}

TEST(Godot, AnglesGoTheShortWayAndWholeNumbersRound) {
    const Sequence angle = resource_clip(track_text("value", ".:heading", value_keys("0, 1", "0.5, 6.0"), 3));
    EXPECT_NEAR(value_at(angle, "heading", 0.5), (0.5 + 6 - 2 * std::numbers::pi) / 2, 2e-5);
    const Sequence frames = resource_clip(track_text("value", ".:frame", value_keys("0, 4", "0, 4")) +
                                          track_text("value", ".:on", value_keys("0, 2", "false, true"), 1, 1));
    EXPECT_THAT(track_named(frames, "frame").times,
                ElementsAre(Time{}, seconds(0.5), seconds(1.5), seconds(2.5), seconds(3.5)));
    EXPECT_EQ(value_at(frames, "frame", 1.6), 2);
    EXPECT_THAT(track_named(frames, "on").times, ElementsAre(Time{}, seconds(1)));
}

TEST(Godot, LoopsWrapUnlessToldNotToAndIgnoreKeysPastTheEnd) {
    const std::string body = "loop_mode = 1\n" + track_text("value", ".:x", value_keys("1, 2, 5", "0.0, 3.0, 100.0"));
    EXPECT_NEAR(value_at(resource_clip(body), "x", 0), 1, 1e-6);
    EXPECT_NEAR(value_at(resource_clip(body), "x", 3), 2, 1e-6);
    EXPECT_EQ(value_at(resource_clip(body + "tracks/0/loop_wrap = false\n"), "x", 3), 3);
    EXPECT_EQ(resource_clip(replaced(body, "mode = 1", "mode = 2")).timing.loop, Loop::pingpong);
    EXPECT_THAT(resource_clip(body + "tracks/0/enabled = false\n").tracks, IsEmpty());
}

TEST(Godot, BezierTracksEachSetOneLane) {
    const std::string keys = R"({"points": PackedFloat32Array(0, 0, 0, 3, 0, 8, -0.5, 0, 0, 0), "times": [0, 4]})";
    const Sequence clip = resource_clip(track_text("bezier", "A:position:y", keys) +
                                        track_text("value", "A:position:x", value_keys("0", "7.0"), 1, 1));
    // Half way along the curve is (0 + 3 * 3 + 3 * 3.5 + 4) / 8 in time, and 4 in value.
    EXPECT_LT(distance_between(place_of(clip, "A", 23.5 / 8), {7, 4, 0}), 3e-5);
}

TEST(Godot, WhatIsNotSampledIsStillCompared) {
    const auto after = [](const std::string& body, const std::string& from, const std::string& to) {
        return changes_between(resource_text(body), resource_text(replaced(body, from, to)), "a.tres");
    };
    const std::string rects =
        track_text("value", "A:region", value_keys("0, 1", "Rect2(0, 0, 8, 8), Rect2(8, 0, 8, 8)"));
    EXPECT_THAT(after(rects, "Rect2(8", "Rect2(9"), HasSubstr("Rect2(9, 0, 8, 8)"));
    EXPECT_THAT(after(rects, "interp = 1", "interp = 2"), HasSubstr("A:region"));
    EXPECT_THAT(after(rects, "Rect2(8", "Rect2(8.0"), IsEmpty());
    const std::string late = track_text("value", "A:speed", value_keys("1", "3.0", R"("update": 1, )"));
    EXPECT_THAT(after(late, "Array(1)", "Array(2)"), HasSubstr("A:speed"));
    EXPECT_THAT(after("loop_mode = 1\n" + late, "Array(1)", "Array(2)"), HasSubstr("A:speed"));
    const std::string steps = track_text("value", "Step:playing", value_keys("0, 1", "true, true", R"("update": 1, )"));
    EXPECT_THAT(after(steps, "0, 1", "0, 1.5"), HasSubstr("1.5 s"));
    const std::string plays = track_text("animation", "Other", R"({"clips": PackedStringArray("open"), "times": [1]})");
    EXPECT_THAT(after(plays, "open", "shut"), HasSubstr("'shut' on Other"));
    const std::string unknown = track_text("hologram", "A", "[1, 2]");
    EXPECT_THAT(after(unknown, "2]", "3]"), HasSubstr("hologram"));
    EXPECT_THAT(resource_clip(unknown).not_checked, ElementsAre(HasSubstr("hologram")));

    const auto in_knight = [](const std::string& from, const std::string& to) {
        return changes_between(knight_text(), replaced(knight_text(), from, to), "knight.tscn");
    };
    EXPECT_THAT(in_knight("[12]", "[13]"), HasSubstr("deal_damage"));
    EXPECT_THAT(in_knight("swish.wav", "thud.wav"), HasSubstr("thud.wav"));
    EXPECT_THAT(in_knight("Vector2(50, 0)", "Vector2(51, 0)"), HasSubstr("Hitbox"));
    EXPECT_THAT(
        in_knight("[node name=\"Sound\"", "[node name=\"Timer\" type=\"Timer\" parent=\".\"]\n[node name=\"Sound\""),
        IsEmpty());
    EXPECT_THAT(parse_asset(replaced(knight_text(), "name=\"Shape\"", "name=\"Box\""), "a.tscn").clips[0].not_checked,
                ElementsAre(HasSubstr("no such node")));
}

TEST(Godot, RefusesWhatItCannotRead) {
    const auto after = [](const std::string& from, const std::string& to) {
        return load_error(replaced(knight_text(), from, to), "a.tscn");
    };
    EXPECT_THAT(load_error(std::string("RSRC\0\0\0\0", 8), "walk.res"), HasSubstr("cut off"));
    EXPECT_THAT(after("format=3", "format=1"), HasSubstr("Godot 2"));
    EXPECT_THAT(after("length = 0.6", "<<<<<<< HEAD"), HasSubstr("a.tscn:6: error: the file has a merge conflict"));
    EXPECT_THAT(after("0, 0.2, 0.4", "0, 0.2"), HasSubstr("another length"));
    EXPECT_THAT(after("0, 0.2, 0.4", "0, 0.4, 0.2"), HasSubstr("out of order"));
    EXPECT_THAT(after("tracks/1/type", "tracks/9/type"), HasSubstr("no gap"));
    EXPECT_THAT(after("SubResource(\"Animation_walk\")", "SubResource(\"gone\")"),
                HasSubstr("declares no SubResource"));
    EXPECT_THAT(after("[12]", repeated("[", 200) + repeated("]", 200)), HasSubstr("nest deeper"));
    EXPECT_THAT(load_error("[gd_scene format=3]\n[node name=\"A\" type=\"Node\"]\n", "a.tscn"),
                HasSubstr("no Animation"));
}

class GodotProject : public Workspace {
protected:
    GodotProject() {
        write("game/project.godot", "");
        write("game/art/wave.tres",
              resource_text(track_text("position_3d", "%Body/Skeleton:arm", "PackedFloat32Array(0, 1, 0, 2, 0)")));
        write("game/art/moves.tres", R"([gd_resource type="AnimationLibrary" format=3]
[ext_resource type="Animation" path="wave.tres" id="1"]
[resource]
_data = {"wave": ExtResource("1")}
)");
        write("game/body.tscn", R"([gd_scene format=3]
[node name="Body" type="Node3D"]
transform = Transform3D(0, -1, 0, 1, 0, 0, 0, 0, 1, 5, 0, 0)
[node name="Skeleton" type="Skeleton3D" parent="."]
bones/0/name = "arm"
bones/0/parent = -1
bones/1/name = "hand"
bones/1/parent = 0
bones/1/position = Vector3(1, 0, 0)
)");
        write("game/actors/hero.tscn", R"([gd_scene format=3]
[ext_resource type="PackedScene" path="res://body.tscn" id="1"]
[ext_resource type="AnimationLibrary" path="res://art/moves.tres" id="2"]
[node name="Hero" type="Node3D"]
[node name="Body" parent="." instance=ExtResource("1")]
unique_name_in_owner = true
[node name="Grip" type="BoneAttachment3D" parent="Body/Skeleton"]
bone_name = "hand"
[node name="A" type="AnimationPlayer" parent="."]
libraries/ = ExtResource("2")
)");
    }

    Asset hero() { return load_asset(path("game/actors/hero.tscn")); }
};

TEST_F(GodotProject, FollowsLibrariesInstancesAndInheritance) {
    // The hand is at (1, 2) in a body that is turned a quarter and stands at (5, 0).
    EXPECT_LT(distance_between(place_of(hero().clips[0], "Grip", 0), {3, 1, 0}), 1e-6);
    EXPECT_THAT(hero().clips[0].not_checked, IsEmpty());

    write("game/giant.tscn", R"([gd_scene format=3]
[ext_resource type="PackedScene" path="res://actors/hero.tscn" id="1"]
[ext_resource type="AnimationLibrary" path="res://art/moves.tres" id="2"]
[node name="Giant" instance=ExtResource("1")]
transform = Transform3D(2, 0, 0, 0, 2, 0, 0, 0, 2, 0, 0, 0)
[node name="A" parent="."]
libraries/more = ExtResource("2")
[node name="B" type="AnimationPlayer" parent="."]
libraries = {"": ExtResource("2")}
)");
    const Asset giant = load_asset(path("game/giant.tscn"));
    EXPECT_THAT(names_in(giant), ElementsAre("A/wave", "more/wave", "B/wave"));
    EXPECT_LT(distance_between(place_of(giant.clips[2], "Grip", 0), {6, 2, 0}), 1e-6);
}

TEST_F(GodotProject, SaysWhichOtherFilesItCannotRead) {
    const auto refusal = [&] { return error_of([&] { hero(); }); };
    edit("game/actors/hero.tscn", "body.tscn", "body.glb");
    EXPECT_THAT(hero().clips[0].not_checked, ElementsAre(HasSubstr("body.glb")));
    edit("game/actors/hero.tscn", "body.glb", "actors/hero.tscn");
    edit("game/actors/hero.tscn", "type=\"Node3D\"", "instance=ExtResource(\"1\")");
    EXPECT_THAT(refusal(), HasSubstr("in a ring"));
    edit("game/actors/hero.tscn", "res://actors/hero.tscn", "res://../body.tscn");
    EXPECT_THAT(refusal(), HasSubstr("outside the project"));
    edit("game/actors/hero.tscn", "../body.tscn", R"(..\\body.tscn)");
    EXPECT_THAT(refusal(), HasSubstr("outside the project"));
    edit("game/actors/hero.tscn", R"(..\\body.tscn)", "body.tscn");
    edit("game/actors/hero.tscn", "moves.tres", "gone.tres");
    EXPECT_THAT(refusal(), HasSubstr("is missing"));
}

TEST(Godot, ReadsTheCorpus) {
    REQUIRE_CORPUS();
    for (const auto& entry : std::filesystem::directory_iterator(corpus("engines/godot"))) {
        if (entry.path().extension() == ".tscn") expect_bakes_unchanged(load_asset(entry.path()));
    }
    const Asset sword = load_asset(corpus("engines/godot/Sword.tscn"));
    EXPECT_THAT(names_in(sword), ElementsAre("SETUP", "attack_circular", "attack_fast", "attack_medium", "idle"));
    EXPECT_THAT(cues_of(sword.clips[2]),
                ElementsAre("set_attack_input_listening@0.1()", "set_ready_for_next_attack@0.25()"));
}

}  // namespace
}  // namespace animstep
