#include <fmt/format.h>

#include <animstep/formats/png/png.hpp>

#include "support/workspace.hpp"

// The knight's swing lasts 0.8 s: "whoosh" at 0.1 s, the hitbox from 0.3 to 0.6 s, and "hit" at 0.5 s.
namespace animstep {
namespace {

class Knight : public Workspace {
protected:
    Knight() { write("knight.yaml", read_bytes(fixture("machines/knight.yaml"))); }

    void change(const std::string& from, const std::string& to) const { edit("knight.yaml", from, to); }
    void make_it_reset() const { change("  states:", "  resets: true\n  states:"); }

    /// "error left-open hitbox" for each.
    std::vector<std::string> found(const std::string& options = "") {
        const nlohmann::json answer = shell("animstep stress knight.yaml --json " + options).json();
        std::vector<std::string> lines;
        for (const auto& each : answer.at("findings"))
            lines.push_back(fmt::format("{} {} {}", each["severity"].get<std::string>(),
                                        each["check"].get<std::string>(), each["subject"].get<std::string>()));
        return lines;
    }
};

TEST_F(Knight, AnAttackThatCanBeInterruptedIsNoFinding) {
    make_it_reset();
    EXPECT_THAT(run("check knight.yaml").out, HasSubstr("1 machine"));
    EXPECT_THAT(found(), IsEmpty());
}

TEST_F(Knight, AHitboxThatNothingTurnsOffComesWithTheFewestMoves) {
    // The fade has to end at 0.3 s or later, so the hit comes no sooner than 0.2 s.
    EXPECT_THAT(
        run("stress knight.yaml -o repro.jsonl", 1).out,
        HasSubstr("left-open: set attack; 0.2 s later set hurt: Attack is left for Hurt, and \"hitbox\" stays true"));
    EXPECT_THAT(run("check knight.yaml --moves repro.jsonl", 1).out, HasSubstr("left-open"));
    edit("repro.jsonl", "\"hurt\"", "\"attack\"");
    run("check knight.yaml --moves repro.jsonl");
}

TEST_F(Knight, AHitboxThatALaterClipTurnsOffIsAWarning) {
    const std::string closing = ", tracks: [{kind: number, name: hitbox, type: switch, keys: [{time: 0, value: 0}]}]}";
    change("loop: true}", "loop: true" + closing);
    EXPECT_THAT(found(), ElementsAre("warning left-open hitbox"));
    change("duration: 0.4}", "duration: 0.4" + closing);
    EXPECT_THAT(found(), IsEmpty());
}

TEST_F(Knight, AnEventPastTheEndOfTheFadeNeverFires) {
    make_it_reset();
    change("exit: 0.9", "exit: 0.5");  // 0.4 s, and the fade ends on the hit
    EXPECT_THAT(found(), IsEmpty());
    change("exit: 0.5", "exit: 0.45");
    EXPECT_THAT(run("stress knight.yaml -o repro.jsonl", 1).out,
                HasSubstr("\"hit\" is due at 0.5 s of Attack, which is always left by 0.46 s"));
    EXPECT_THAT(run("check knight.yaml --moves repro.jsonl", 1).out, HasSubstr("never-fires"));
    change("exit: 0.45", "exit: 0.45, when: hurt");
    EXPECT_THAT(found(), IsEmpty());
}

TEST_F(Knight, ConditionsThatCoverEveryCaseForceTheWayOut) {
    make_it_reset();
    change("hurt: trigger", "hurt: trigger, speed: 0");
    change("- {from: Attack, to: Idle, exit: 0.9, fade: 0.1}",
           "- {from: Attack, to: Idle, exit: 0.3, when: speed < 1}\n    - {from: Attack, to: Hurt, exit: 0.3, when: "
           "speed > 2}");
    EXPECT_THAT(found(), IsEmpty());
    change("speed > 2", "speed > 0.5");
    EXPECT_THAT(found(), ElementsAre("error never-fires hit"));
}

TEST_F(Knight, AnEventBeforeEveryOffsetNeverFires) {
    make_it_reset();
    change("when: attack,", "when: attack, offset: 0.25,");
    EXPECT_THAT(found(), ElementsAre("error never-fires whoosh"));
    change("- {from: Hurt, to: Idle}", "- {from: Hurt, to: Attack}");
    EXPECT_THAT(found(), IsEmpty());
}

TEST_F(Knight, AFlagThatHoldsAStateIsNotTakenForAWayOut) {
    make_it_reset();
    change("attack: trigger", "attack: false");
    change("{from: Idle, to: Attack, when: attack, fade: 0.1}",
           "{from: any, to: Attack, when: attack}\n    - {from: any, to: Idle, when: not attack}");
    EXPECT_THAT(found(), IsEmpty());
}

TEST_F(Knight, RulesHoldOnlyIfNoWayBreaksThem) {
    make_it_reset();
    EXPECT_THAT(found("--always hit --pair whoosh,hit"), ElementsAre("error left-open whoosh", "error always hit"));
    EXPECT_THAT(found("--always whoosh"), ElementsAre("error always whoosh"));  // by cutting into the fade in
    change("from: any, to: Hurt", "from: Idle, to: Hurt");
    EXPECT_THAT(found("--always hit --pair whoosh,hit"), IsEmpty());
    EXPECT_THAT(run("check knight.yaml --always hat", 1).out, HasSubstr("no clip of a machine has that event"));
    EXPECT_THAT(run("check knight.yaml --pair whoosh,hat", 1).out, HasSubstr("did you mean \"hit\""));
}

TEST_F(Knight, TheNextClipMayCloseAPair) {
    make_it_reset();
    change("duration: 0.4}", "duration: 0.4, tracks: [{kind: event, keys: [{time: 0.1, name: hit}]}]}");
    EXPECT_THAT(found("--pair whoosh,hit"), IsEmpty());
}

TEST_F(Knight, AStateThatOnlyAScriptEntersIsAWarning) {
    change("    - {from: any, to: Hurt, when: hurt, fade: 0.1}\n", "");
    EXPECT_THAT(found(), ElementsAre("warning left-open hitbox"));
}

TEST_F(Knight, AStateThatOnlyAScriptEndsIsAWarning) {
    change("exit: 0.9", "when: attack");
    EXPECT_THAT(found(), ElementsAre("warning left-open hitbox"));
}

TEST_F(Knight, ClipsOfABlendDoubleAnEventOnlyIfTheyAreNeighbours) {
    make_it_reset();
    change("duration: 0.4}", "duration: 0.4, tracks: [{kind: event, keys: [{time: 0.1, name: whoosh}]}]}");
    change("hurt: trigger", "hurt: trigger, speed: 0");
    change("{name: Idle, clip: stand}", "{name: Idle, blend: speed, clips: {flinch: 0, stand: 1, swing: 2}}");
    EXPECT_THAT(found(), IsEmpty());
    change("stand: 1", "stand: 3");
    EXPECT_THAT(found(), ElementsAre("warning doubled whoosh"));
}

TEST_F(Knight, ALogHasEachFramesStateEventsAndSwitches) {
    write("moves.jsonl", R"({"op": "set", "name": "attack", "value": true}
{"op": "advance", "dt": 0.05}
{"op": "advance", "dt": 0.5, "state": "not this"}
{"op": "advance", "dt": 0.5}
)");
    run("check knight.yaml --moves moves.jsonl --write-log log.jsonl");
    EXPECT_EQ(read("log.jsonl"), R"({"op": "set", "name": "attack", "value": true}
{"op": "advance", "dt": 0.05, "state": "Idle", "events": [], "values": {"hitbox": false}}
{"op": "advance", "dt": 0.5, "state": "Attack", "events": ["whoosh", "hit"], "values": {"hitbox": true}}
{"op": "advance", "dt": 0.5, "state": "Idle", "events": [], "values": {"hitbox": false}}
)");
    edit("moves.jsonl", "attack", "atack");
    EXPECT_THAT(run("check knight.yaml --moves moves.jsonl", 2).errors,
                finds("moves.jsonl:1.*did you mean \"attack\""));
}

TEST_F(Knight, ThePictureHasALaneForEachClipAndSwitch) {
    run("check knight.yaml --image a.png", 1);
    make_it_reset();
    write("moves.jsonl", R"({"op": "advance", "dt": 0.05})");
    run("check knight.yaml --moves moves.jsonl --image b.png");
    // Idle, Attack, Hurt and the hitbox, against Idle alone.
    const auto height = [&](const char* name) { return open_png(read(name), name).height; };
    EXPECT_EQ(height("a.png") - height("b.png"), 3 * 56);
}

TEST_F(Knight, ACycleOfInstantTransitionsGetsAMessage) {
    make_it_reset();
    change("{from: Hurt, to: Idle}", "{from: Hurt, to: Idle, exit: 0}\n    - {from: Idle, to: Hurt, exit: 0}");
    EXPECT_THAT(shell("animstep check knight.yaml").out, HasSubstr("instant-cycle: Idle -> Hurt -> Idle"));
}

TEST_F(Knight, ASearchThatIsCutShortIsNoPass) {
    make_it_reset();
    change("{name: Attack, clip: swing}", "{name: Attack, clip: swing, speed: 0.000001}");
    EXPECT_EQ(run("stress knight.yaml --json", 1).json()["gaps"][0]["check"], "cut-short");
}

TEST_F(Knight, MistakesAreNamed) {
    const std::string whole = read("knight.yaml");
    for (const auto& [from, to, message] :
         {std::array{"to: Attack", "to: Atack", "knight.yaml:21.*did you mean \"Attack\""},
          {"clip: swing", "clip: swung", "no clip \"swung\""},
          {"when: hurt", "when: hurt>1", "not a condition"},
          {"hurt: trigger", "hurt: maybe", "true, false or trigger"},
          {"name: Hurt", "name: Idle", "two states"},
          {"duration: 0.4", "duration: 0.4, rules: [{always: hit}]", "about a state machine"}}) {
        write("knight.yaml", replaced(whole, from, to));
        EXPECT_THAT(run("check knight.yaml", 2).errors, finds(message));
    }
    EXPECT_THAT(run("check door.yaml --always open", 2).errors, HasSubstr("needs a state machine"));
}

TEST_F(Knight, ASuiteFailsWithTheReasonAndAnUpdateDoesNotHideIt) {
    make_it_reset();
    write("animstep.yaml", "cases: [{inputs: knight.yaml}]\n");
    run("test --update");
    run("test");
    change("exit: 0.9", "exit: 0.2");
    const std::string report = run("test", 1).out;
    EXPECT_THAT(report, HasSubstr("Attack -> Idle"));
    EXPECT_THAT(report, HasSubstr("never-fires"));
    run("test --update", 1);
    run("test --update --accept-errors");
    run("test");
}

TEST_F(Knight, ASuitesRuleHasToMeetAMachine) {
    make_it_reset();
    write("animstep.yaml", "cases: [{inputs: knight.yaml}]\n");
    run("test --update");
    const auto with_rule = [&](const std::string& rule, int code) {
        write("animstep.yaml", "cases: [{inputs: knight.yaml}]\nrules: [" + rule + "]\n");
        run("test", code);
        return run("test", code).out;  // from the cache
    };
    EXPECT_THAT(with_rule("{always: hit}", 1), HasSubstr("set hurt"));
    EXPECT_THAT(with_rule("{always: hat}", 1), HasSubstr("no state machine plays"));
    EXPECT_THAT(with_rule("{clips: fl*, always: hit}", 1), HasSubstr("not an event of flinch"));
    change("from: any, to: Hurt", "from: Idle, to: Hurt");
    with_rule("{always: hit}", 1);
    run("test --update");
    with_rule("{always: hit}", 0);
}

}  // namespace
}  // namespace animstep
