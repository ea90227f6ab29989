#include <animstep/base/text.hpp>

#include "support/workspace.hpp"

namespace animstep {
namespace {

using nlohmann::json;

bool is_as_recorded(const json& recorded, const json& played) {
    if (recorded["op"] != "advance") return true;
    json switches = json::object();
    for (const auto& [name, value] : recorded["values"].items()) {
        if (value.is_boolean()) switches[name] = value;
    }
    return recorded.value("state", "") == played.value("state", "") && recorded["events"] == played["events"] &&
           switches == played["values"];
}

TEST_F(Program, PlaysGodot4sTreesAsTheEngineDid) {
    REQUIRE_CORPUS();
    std::size_t runs = 0;
    for (const auto& entry : std::filesystem::directory_iterator(corpus("engines/godot4-recorded"))) {
        if (entry.path().extension() != ".json") continue;
        const json recorded = json::parse(read_bytes(entry.path()));
        if (!recorded.contains("runs")) continue;
        std::string moves;
        for (const json& each : recorded["runs"]) {
            moves += "{\"op\": \"load\"}\n";
            for (const json& move : each["moves"]) moves += move.dump() + "\n";
        }
        write("moves.jsonl", moves);
        const std::string scene = recorded["scene"];
        ASSERT_LE(shell("animstep check \"$CORPUS\"/engines/godot4-recorded/" + scene +
                        " --moves moves.jsonl --write-log log.jsonl")
                      .code,
                  1);
        const std::string log = read("log.jsonl");
        const std::vector<std::string_view> lines = split(log, '\n');
        std::size_t line = 0;
        for (const json& each : recorded["runs"]) {
            for (const json& move : each["moves"])
                ASSERT_TRUE(is_as_recorded(move, json::parse(lines.at(line++))))
                    << scene << ", " << each["name"] << ": " << move << lines[line - 1];
            ++line;
            ++runs;
        }
    }
    EXPECT_GT(runs, 200);
}

// Attack lasts 0.5 s, enables the shape from 0.1 to 0.4 s, and calls "hit" at 0.3 s.
constexpr const char* guard_scene = R"tscn([gd_scene format=3]
[sub_resource type="Animation" id="reset"]
tracks/0/type = "value"
tracks/0/path = NodePath("Shape:disabled")
tracks/0/keys = {"times": [0], "update": 1, "values": [true]}
[sub_resource type="Animation" id="idle"]
loop_mode = 1
[sub_resource type="Animation" id="attack"]
length = 0.5
tracks/0/type = "value"
tracks/0/path = NodePath("Shape:disabled")
tracks/0/keys = {"times": [0, 0.1, 0.4], "update": 1, "values": [true, false, true]}
tracks/1/type = "method"
tracks/1/path = NodePath(".")
tracks/1/keys = {"times": [0.3], "values": [{"method": &"hit", "args": []}]}
[sub_resource type="AnimationLibrary" id="clips"]
_data = {"RESET": SubResource("reset"), "idle": SubResource("idle"), "attack": SubResource("attack")}
[sub_resource type="AnimationNodeAnimation" id="Idle"]
animation = &"idle"
[sub_resource type="AnimationNodeAnimation" id="Attack"]
animation = &"attack"
[sub_resource type="AnimationNodeStateMachineTransition" id="begin"]
advance_mode = 2
[sub_resource type="AnimationNodeStateMachineTransition" id="strike"]
advance_mode = 2
advance_condition = &"attack"
[sub_resource type="AnimationNodeStateMachineTransition" id="finish"]
switch_mode = 2
advance_mode = 2
[sub_resource type="AnimationNodeStateMachineTransition" id="flinch"]
priority = 0
advance_mode = 2
advance_expression = "is_hurt()"
[sub_resource type="AnimationNodeStateMachine" id="states"]
states/Attack/node = SubResource("Attack")
states/Attack/position = Vector2(1, 2)
states/Hurt/node = SubResource("Idle")
states/Idle/node = SubResource("Idle")
transitions = ["Start", "Idle", SubResource("begin"), "Idle", "Attack", SubResource("strike"), "Attack", "Idle", SubResource("finish"), "Attack", "Hurt", SubResource("flinch")]
[sub_resource type="AnimationNodeOneShot" id="shot"]
filters = ["Shape:disabled"]
[sub_resource type="AnimationNodeBlendTree" id="graph"]
nodes/Body/node = SubResource("states")
nodes/Rest/node = SubResource("Idle")
nodes/Shot/node = SubResource("shot")
nodes/Spare/node = SubResource("Attack")
node_connections = [&"output", 0, &"Shot", &"Shot", 0, &"Body", &"Shot", 1, &"Rest"]
[node name="Guard" type="Node2D"]
[node name="Shape" type="CollisionShape2D" parent="."]
disabled = true
[node name="Tree" type="AnimationTree" parent="."]
libraries = {"": SubResource("clips")}
tree_root = SubResource("states")
)tscn";

class Guard : public Workspace {
protected:
    Guard() {
        write("game/project.godot", "config_version=5\n[application]\nconfig/features=PackedStringArray(\"4.4\")\n");
        write("game/guard.tscn", guard_scene);
    }

    void change(const std::string& from, const std::string& to) const { edit("game/guard.tscn", from, to); }
    std::string stress(int code, const std::string& options = "") {
        return run("stress game/guard.tscn " + options, code).out;
    }

    /// What `diff` says of one edit to the scene with its blend tree.
    std::string difference(const std::string& from, const std::string& to, int code) {
        write("game/guard.tscn",
              replaced(guard_scene, "tree_root = SubResource(\"states\")", "tree_root = SubResource(\"graph\")"));
        write("game/other.tscn", replaced(read("game/guard.tscn"), from, to));
        return run("diff game/guard.tscn game/other.tscn", code).out;
    }
};

TEST_F(Guard, ResetClosesTheHitboxOnlyInATreeThatBlendsDiscreteTracks) {
    EXPECT_THAT(stress(0), HasSubstr("1 switch"));
    change("tree_root", "callback_mode_discrete = 1\ntree_root");
    EXPECT_THAT(stress(1), HasSubstr("let `is_hurt()` hold: Attack is left for Hurt"));
}

TEST_F(Guard, WithNoResetTheHitboxIsLiveFromGodot43On) {
    change("\"RESET\": SubResource(\"reset\"), ", "");
    change(", \"Attack\", \"Hurt\", SubResource(\"flinch\")", ", \"Idle\", \"Hurt\", SubResource(\"flinch\")");
    EXPECT_THAT(stress(1), HasSubstr("key it as true in RESET"));
    edit("game/project.godot", "4.4", "4.2");
    stress(0);
}

TEST_F(Guard, ATransitionThatNoLongerWaitsSkipsTheState) {
    change("switch_mode = 2\n", "");
    change(", \"Attack\", \"Hurt\", SubResource(\"flinch\")", "");
    EXPECT_THAT(stress(1), HasSubstr("\"hit\" is due at 0.3 s of Attack, which is always left by 0.00 s"));
    change("advance_condition = &\"attack\"\n", "");
    EXPECT_THAT(stress(1), HasSubstr("instant-cycle"));
}

TEST_F(Guard, AnOddityAloneIsNoError) {
    change("length = 0.5", "length = 0.3\nloop_mode = 2");  // which puts the call on the turn
    EXPECT_THAT(stress(0), finds("warning: never-fires.*in some builds of Godot"));
}

TEST_F(Guard, AFilterThatLeavesOutTheMethodTrackSilencesIt) {
    change("tree_root = SubResource(\"states\")", "tree_root = SubResource(\"graph\")");
    change("0, &\"Body\", &\"Shot\", 1, &\"Rest\"", "0, &\"Rest\", &\"Shot\", 1, &\"Spare\"");
    stress(0);
    EXPECT_THAT(stress(1, "--always hit"), HasSubstr("abort Shot"));
    change("filters", "filter_enabled = true\nfilters");
    EXPECT_THAT(stress(1), finds("never-fires.*filter.*fire Shot"));
}

TEST_F(Guard, OneOfSeveralTreesIsPickedByName) {
    write("game/guard.tscn", std::string(guard_scene) + R"([node name="Loose" type="AnimationTree" parent="."]
libraries = {"": SubResource("clips")}
deterministic = false
tree_root = SubResource("states")
)");
    stress(0, "--machine Tree");
    EXPECT_THAT(stress(1, "-o repro.jsonl"), HasSubstr("(in Loose)"));
    run("check game/guard.tscn --moves repro.jsonl", 1);
    EXPECT_THAT(run("check game/guard.tscn --machine Lose", 2).errors, HasSubstr("did you mean \"Loose\""));
}

TEST_F(Guard, ATreeThatContainsItselfIsRefused) {
    change("states/Hurt/node = SubResource(\"Idle\")", "states/Hurt/node = SubResource(\"states\")");
    EXPECT_THAT(run("check game/guard.tscn", 2).errors, finds("guard.tscn:34.*contains itself"));
}

TEST_F(Guard, EachChangeToATreeReadsInTheEditorsWords) {
    EXPECT_THAT(difference("switch_mode = 2\n", "", 1),
                finds("Switch Mode of the transition Body/Attack -> Idle is now Immediate.*At End"));
    EXPECT_THAT(difference("filters", "filter_enabled = true\nfilters", 1), HasSubstr("Shape:disabled"));
    EXPECT_THAT(difference("1, &\"Rest\"", "1, &\"Spare\"", 1), HasSubstr("Spare"));
    EXPECT_THAT(difference("priority = 0", "priority = 0\nfrom_a_later_godot = 3", 1), HasSubstr("From A Later Godot"));
    EXPECT_THAT(difference("tree_root", "parameters/Body/conditions/attack = true\ntree_root", 1), HasSubstr("attack"));
}

TEST_F(Guard, WhatNeverPlaysIsNoChange) {
    difference("Vector2(1, 2)", "Vector2(30, 40)\ngraph_offset = Vector2(5, 5)", 0);
    difference("priority = 0", "priority = 0\nreset = true\nxfade_time = 0.0", 0);
    difference("[\"Shape:disabled\"]", "[]", 0);
    difference("nodes/Spare/node = SubResource(\"Attack\")\n", "", 0);
    difference("tree_root", "parameters/Shot/active = true\nparameters/current_position = 0.4\ntree_root", 0);
}

}  // namespace
}  // namespace animstep
