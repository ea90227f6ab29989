#include "project/godot/lamplighter.hpp"

namespace animstep {
namespace {

class GodotFaults : public GodotGame {
protected:
    std::string fault(const std::string& file, const std::string& from, const std::string& to) {
        return after(file, from, to, 1, lint);
    }

    void expect_no_fault(const std::string& file, const std::string& from, const std::string& to) {
        after(file, from, to, 0, lint);
    }

    static constexpr const char* lint = "lint game --only missing-target,missing-reference,missing-receiver";
    static constexpr const char* script = "game/actors/keeper.gd";
    static constexpr const char* base = "game/actors/actor.gd";
};

TEST_F(GodotFaults, NamesWhatIsNotThere) {
    run(lint);
    EXPECT_THAT(fault(keeper, "name=\"Shape\"", "name=\"Box\""),
                HasSubstr("missing-target: a track names the node \"Body/Pole/Hitbox/Shape\""));
    EXPECT_THAT(fault(keeper, "unique_name_in_owner = true\n", ""), HasSubstr("the node \"Sprite\""));
    EXPECT_THAT(fault(companion, ":b_Head_05", ":b_Skull_05"),
                HasSubstr("the bone \"b_Skull_05\", which \"companion.gltf\""));
    EXPECT_THAT(fault(companion, "Model/root/Skeleton3D:b_Head_05", "Model/Tail"),
                HasSubstr("the node \"Model/Tail\""));
    EXPECT_THAT(fault(base, "can_turn", "may_turn"), HasSubstr("a track sets \"can_turn\""));
    EXPECT_THAT(fault(script, "shake_screen", "shake_camera"),
                HasSubstr("missing-receiver: a key calls \"shake_screen\""));
    EXPECT_THAT(fault(keeper, "&\"run\": ", "&\"sprint\": "),
                HasSubstr("missing-reference: the tree \"AnimationTree\" names the animation \"run\""));
    EXPECT_THAT(fault(gate, "\"sway\"", "\"creak\""), HasSubstr("gate.tscn:20"));
    EXPECT_THAT(fault(moth, "autoplay = \"flutter\"", "autoplay = \"fly\""),
                HasSubstr("the SpriteFrames of \"Wings\""));
    EXPECT_THAT(fault(gate, "c7kd8lcash7ae\" path=\"res://props/gate_clips", "cnone\" path=\"res://gone"),
                HasSubstr("res://gone.tres"));
    EXPECT_THAT(fault(companion, "", "[node name=\"AnimationPlayer\" parent=\"Model\"]\nautoplay = \"Trot-loop\"\n"),
                HasSubstr("Trot-loop"));
}

TEST_F(GodotFaults, SaysNothingWhereItCouldBeWrong) {
    expect_no_fault(base, "class_name Actor\nextends CharacterBody2D", "class_name  Actor extends CharacterBody2D");
    expect_no_fault(script, "extends Actor", "extends \"actor.gd\"");
    expect_no_fault(script, "extends Actor", "extends SomeExtensionsClass");
    expect_no_fault(base, "@export var can_turn := true", "func _set(name, value):\n\tpass");
    expect_no_fault(companion, "", "[node name=\"AnimationPlayer\" parent=\"Model\"]\nautoplay = \"Trot\"\n");
    write("game/actors/keeper.cs", "");
    expect_no_fault(keeper, "dp2b3txvyo4ad\" path=\"res://actors/keeper.gd", "cnone\" path=\"res://actors/keeper.cs");

    edit(companion, ":b_Head_05", ":Head");
    expect_no_fault(
        import, "\"animations\": {",
        R"("nodes": {"PATH:root/Skeleton3D": {"retarget/bone_map": Resource("res://map.tres")}}, "animations": {)");
    edit(companion, ":Head", ":b_Head_05");

    write("game/actors/warden.gd", "extends \"res://actors/keeper.gd\"\nfunc shake_screen(strength):\n\tpass\n");
    expect_no_fault(script, "shake_screen", "shake_camera");
    edit(keeper, "name=\"Shape\"", "name=\"Box\"");
    expect_no_fault(script, "", "func _ready():\n\t$Body/Pole/Hitbox.add_child(shape)\n");
}

TEST_F(GodotFaults, ACachedRunSeesAScriptThatChanged) {
    record();
    run("test game");
    EXPECT_THAT(after(base, "func footstep", "func stomp"), HasSubstr("footstep"));
}

}  // namespace
}  // namespace animstep
