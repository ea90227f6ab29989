
#include <cstdlib>

#include "support/workspace.hpp"

namespace animstep {
namespace {

using Engine = Workspace;

TEST_F(Engine, StressPassesACorrectPlayer) {
    EXPECT_EQ(run("stress walk.yaml --player toy-player --json").json()["cases"], 1000);
    run("check walk.yaml --player toy-player");
    run("check walk.yaml --player \"sh -c 'toy-player <{moves} >{log}'\" --trace stutter.csv --clock godot");
}

TEST_F(Engine, StressCatchesEachFaultyPlayerAndItsReproReplays) {
    write("a.yaml",
          "{duration: 1, loop: loop, entities: [{name: secret}], tracks: [{kind: event, keys: [{time: 0, name: a}, "
          "{time: 0.5, name: b}]}]}");
    const std::vector<std::pair<std::string, std::string>> faults{
        {"closed", "doubled"},    {"open", "lost"},           {"skips-zero", "lost"},
        {"one-lap", "lost"},      {"newest-first", "order"},  {"seek-fires", "unexpected"},
        {"drops-stalls", "lost"}, {"sticky-start", "doubled"}};
    for (const auto& [fault, rule] : faults) {
        const auto report =
            run("stress a.yaml --cases 300 --json -o repro.jsonl --player 'toy-player " + fault + "'", 1).json();
        EXPECT_EQ(report["findings"][0]["check"], rule) << fault;
        EXPECT_LE(report["findings"][0]["moves"].size(), 2) << fault;
        EXPECT_THAT(read("repro.jsonl"), Not(HasSubstr("secret")));
        EXPECT_EQ(shell(report["replay"]).code, 1) << fault;
        run("check --moves repro.jsonl --player toy-player");
    }
}

TEST_F(Engine, WhatAPlayerLacksIsListedAsNotChecked) {
    edit("walk.yaml", "loop: loop", "loop: pingpong");
    EXPECT_THAT(run("check walk.yaml --player toy-player", 1).out,
                testing::AllOf(HasSubstr("not checked"), HasSubstr("ping-pong")));
}

TEST_F(Engine, APlayerThatMisbehavesIsExit2WithItsStderr) {
    const auto errors = [&](const std::string& script) {
        return run("check walk.yaml --timeout 1s --player \"sh -c 'echo oops >&2; " + script + "'\"", 2).errors;
    };
    EXPECT_THAT(errors("kill -KILL \\$\\$"), testing::AllOf(HasSubstr("crashed"), HasSubstr("oops")));
    EXPECT_THAT(errors("sleep 100"), testing::AllOf(HasSubstr("timeout"), HasSubstr("oops")));
    EXPECT_THAT(errors("echo nonsense"), testing::AllOf(HasSubstr("not valid JSON"), HasSubstr("oops")));
    EXPECT_THAT(errors("head -1"), HasSubstr("stops early"));
    // Under qemu, posix_spawn succeeds and its child exits, as POSIX allows.
    const bool emulated = std::getenv("ANIMSTEP_PROGRAMS") != nullptr;
    EXPECT_THAT(run("check walk.yaml --player no-such-program", 2).errors,
                HasSubstr(emulated ? "exit code 127" : "can't start"));
}

TEST_F(Engine, NamesNeverReachAShell) {
    write("a.yaml", "{duration: 1, tracks: [{kind: event, keys: [{time: 0.5, name: '$(touch ran); `touch ran`'}]}]}");
    EXPECT_EQ(run("check a.yaml --player toy-player --json").json()["fired"][0]["name"], "$(touch ran); `touch ran`");
    EXPECT_FALSE(exists(path("ran")));
}

TEST_F(Engine, MovesAreReplayedAndALogIsJudged) {
    write("moves.jsonl", "{\"op\": \"advance\", \"dt\": 0.6}\n{\"op\": \"advance\", \"dt\": -0.2}\n");
    EXPECT_THAT(run("check walk.yaml --moves moves.jsonl --json").json()["fired"], SizeIs(2));
    EXPECT_THAT(run("check walk.yaml --moves moves.jsonl --reverse fire --json").json()["fired"], SizeIs(3));
    edit("moves.jsonl", "0.6}", R"(0.6, "events": ["left-step"]})");
    const auto finding = run("check walk.yaml --moves moves.jsonl --json", 1).json()["findings"][0];
    EXPECT_EQ(finding["check"], "lost");
    EXPECT_EQ(finding["event"], "right-step");
}

TEST_F(Engine, TheEventsOfAChainAreJudgedOnEachScenesOwnTime) {
    const auto fired = run("check intro.yaml --trace stutter.csv --json").json()["fired"];
    ASSERT_THAT(fired, SizeIs(1));
    EXPECT_EQ(fired[0]["time"], 0);
}

}  // namespace
}  // namespace animstep
