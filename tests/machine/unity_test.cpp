#include "support/workspace.hpp"

// The times here follow from Unity's documentation. The swing lasts a second, with "Hit" at 0.6 s.
namespace animstep {
namespace {

constexpr const char* swing_clip = R"(%YAML 1.1
%TAG !u! tag:unity3d.com,2011:
--- !u!74 &7400000
AnimationClip:
  m_Name: Swing
  m_FloatCurves:
  - curve:
      m_Curve:
      - {time: 0, value: 0, inSlope: Infinity, outSlope: Infinity}
      - {time: 0.1, value: 1, inSlope: Infinity, outSlope: Infinity}
      - {time: 0.2, value: 0, inSlope: Infinity, outSlope: Infinity}
    attribute: m_Enabled
    path: Blade
    classID: 65
  m_SampleRate: 30
  m_AnimationClipSettings:
    m_StopTime: 1
  m_Events:
  - {time: 0.6, functionName: Hit}
)";

// Idle goes into the machine Fight, whose entry picks Swing. That leaves by the exit, or on Bump for Hurt.
constexpr const char* fighter_controller = R"(%YAML 1.1
%TAG !u! tag:unity3d.com,2011:
--- !u!91 &9100000
AnimatorController:
  m_AnimatorParameters:
  - {m_Name: Attack, m_Type: 9}
  - {m_Name: Bump, m_Type: 9}
  - {m_Name: Weapon, m_Type: 3}
  m_AnimatorLayers:
  - {m_Name: Base, m_StateMachine: {fileID: 1}}
--- !u!1107 &1
AnimatorStateMachine:
  m_Name: Base
  m_ChildStates:
  - m_State: {fileID: 10}
  - m_State: {fileID: 11}
  m_ChildStateMachines:
  - m_StateMachine: {fileID: 2}
  m_DefaultState: {fileID: 10}
--- !u!1107 &2
AnimatorStateMachine:
  m_Name: Fight
  m_ChildStates:
  - m_State: {fileID: 12}
  - m_State: {fileID: 13}
  m_EntryTransitions:
  - {fileID: 24}
  m_DefaultState: {fileID: 13}
--- !u!1102 &10
AnimatorState:
  m_Name: Idle
  m_Transitions:
  - {fileID: 20}
  m_WriteDefaultValues: 1
  m_Motion: {fileID: 0}
--- !u!1102 &11
AnimatorState:
  m_Name: Hurt
  m_WriteDefaultValues: 1 # of Hurt
  m_Motion: {fileID: 0}
--- !u!1102 &12
AnimatorState:
  m_Name: Swing
  m_Speed: 1
  m_Transitions:
  - {fileID: 21}
  - {fileID: 22}
  m_WriteDefaultValues: 1
  m_Motion: {fileID: 7400000, guid: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1, type: 2}
--- !u!1102 &13
AnimatorState:
  m_Name: Punch
  m_WriteDefaultValues: 1
  m_Motion: {fileID: 0}
--- !u!1101 &20
AnimatorStateTransition:
  m_Conditions:
  - {m_ConditionMode: 1, m_ConditionEvent: Attack}
  m_DstStateMachine: {fileID: 2}
  m_TransitionDuration: 0
  m_HasFixedDuration: 1
--- !u!1101 &21
AnimatorStateTransition:
  m_IsExit: 1
  m_HasExitTime: 1
  m_ExitTime: 0.9
  m_TransitionDuration: 0.1
  m_HasFixedDuration: 1 # of the exit
--- !u!1101 &22
AnimatorStateTransition:
  m_Conditions:
  - {m_ConditionMode: 1, m_ConditionEvent: Bump}
  m_DstState: {fileID: 11}
  m_Mute: 0
  m_TransitionDuration: 0
--- !u!1109 &24
AnimatorTransition:
  m_Conditions:
  - {m_ConditionMode: 6, m_ConditionEvent: Weapon, m_EventTreshold: 2}
  m_DstState: {fileID: 12}
)";

class Fighter : public Workspace {
protected:
    Fighter() {
        write("game/ProjectSettings/ProjectVersion.txt", "m_EditorVersion: 2022.3.0f1\n");
        write("game/Assets/Swing.anim", swing_clip);
        write("game/Assets/Swing.anim.meta", "fileFormatVersion: 2\nguid: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1\n");
        write("game/Assets/a.controller", fighter_controller);
    }

    void change(const std::string& from, const std::string& to) const { edit("game/Assets/a.controller", from, to); }
    std::string check(int code, const std::string& options = "") {
        return run("check game/Assets/a.controller " + options, code).out;
    }
};

TEST_F(Fighter, IsPlayedIntoAndOutOfAMachineWithinIt) {
    write("moves.jsonl", R"({"op": "set", "name": "Weapon", "value": 2}
{"op": "set", "name": "Attack", "value": true}
{"op": "advance", "dt": 0.15}
{"op": "advance", "dt": 0.8}
{"op": "advance", "dt": 0.1}
)");
    check(0, "--moves moves.jsonl --write-log log.jsonl");
    EXPECT_THAT(
        read("log.jsonl"),
        finds(R"("Fight/Swing", "events": \[\], .*true.*\n.*"Fight/Swing", "events": \["Hit"\].*false.*\n.*"Idle")"));
}

TEST_F(Fighter, AnErrorHoldsUnderEveryReading) {
    EXPECT_THAT(check(0), HasSubstr("1 played event"));
    change("m_ExitTime: 0.9", "m_ExitTime: 0.49");
    EXPECT_THAT(check(0), finds("warning: never-fires.*left by 0.59 s"));
    change("m_ExitTime: 0.49", "m_ExitTime: 0.3");
    EXPECT_THAT(check(1), HasSubstr("left by 0.40 s; to see it, set Attack and set Weapon to 2"));
    EXPECT_THAT(check(0, "--min-fps 4"), HasSubstr("warning: never-fires"));
}

TEST_F(Fighter, AFadeIsInSecondsOrAShareOfTheState) {
    change("m_ExitTime: 0.9\n  m_TransitionDuration: 0.1", "m_ExitTime: 0.1\n  m_TransitionDuration: 0.2");
    change("m_Speed: 1", "m_Speed: 3");  // so that 0.2 s is 0.6 of the clip
    EXPECT_THAT(check(0), Not(HasSubstr("never-fires")));
    change("m_HasFixedDuration: 1 # of the exit", "m_HasFixedDuration: 0");
    EXPECT_THAT(shell("animstep check game/Assets/a.controller").out, HasSubstr("left by 0.30 s"));
}

TEST_F(Fighter, ASwitchStaysOnWhereTheNextStateWritesNoDefaults) {
    change("m_WriteDefaultValues: 1 # of Hurt", "m_WriteDefaultValues: 0");
    EXPECT_THAT(check(1), finds("left-open.*set Bump: Fight/Swing is left for Hurt.*Blade"));
    change("m_Mute: 0", "m_Mute: 1");
    check(0);
}

TEST_F(Fighter, AClipThatCannotBeReadIsAGap) {
    std::filesystem::remove(path("game/Assets/Swing.anim"));
    EXPECT_THAT(check(0), HasSubstr("not checked: the events of 1 clip"));
}

}  // namespace
}  // namespace animstep
