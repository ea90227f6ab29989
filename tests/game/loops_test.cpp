#include <fmt/format.h>

#include <animstep/game/search.hpp>
#include <animstep/timestep/clock.hpp>

#include "support/events.hpp"
#include "support/workspace.hpp"

namespace animstep {

namespace {

using Loops = Workspace;

Rules rules_in(const nlohmann::json& report) {
    Rules rules;
    for (const auto& finding : report["findings"]) rules.push_back(finding["check"]);
    return rules;
}

TEST_F(Loops, EveryRightLoopPassesWhateverItsArithmeticOrCap) {
    for (const char* arithmetic : {"float", "double", "ns", "us"}) {
        for (const char* cap : {"1", "2", "5", "1000", "bank", "delta", "smoothed", "snapped"})
            run(fmt::format("simulate --strict --game 'toy-game {} {}'", arithmetic, cap));
    }
    for (const char* toy : {"float 5 ahead 50", "us 3 none 240", "double bank none 10", "float smoothed", "ns snapped"})
        run(fmt::format("stress --strict --cases 40 --game 'toy-game {}'", toy));
    run("simulate --strict --game toy-game --trace stutter.csv");
}

const std::vector<std::pair<std::string, std::string>> classic_faults{{"5 uses-dt", "frame-dependent"},
                                                                      {"5 input-once", "frame-dependent"},
                                                                      {"5 frame-timer", "frame-dependent"},
                                                                      {"0", "unbounded-steps"},
                                                                      {"5 drops-rest", "time-drift"},
                                                                      {"5 whole-ms", "time-drift"},
                                                                      {"5 short-step", "time-drift"},
                                                                      {"5 backlog", "backlog"},
                                                                      {"5 alpha-seconds", "alpha"},
                                                                      {"5 alpha-early", "alpha"},
                                                                      {"5 alpha-stale", "alpha"},
                                                                      {"5 no-blend", "judder"},
                                                                      {"5 swapped", "judder"},
                                                                      {"5 prior-per-frame", "judder"},
                                                                      {"5 no-reset", "unrepeatable"}};

TEST_F(Loops, EachClassicFaultGetsItsOwnRuleAndNoOther) {
    for (const auto& [toy, rule] : classic_faults)
        EXPECT_EQ(rules_in(run(fmt::format("simulate --json --game 'toy-game double {}'", toy), 1).json()), Rules{rule})
            << toy;
}

TEST_F(Loops, StressShrinksEachFaultToAFewFramesThatReplay) {
    for (const auto& [toy, rule] : classic_faults) {
        if (rule == "unrepeatable") continue;
        const auto report =
            run(fmt::format("stress --json --cases 5 -o repro.jsonl --game 'toy-game double {}'", toy), 1).json();
        EXPECT_EQ(rules_in(report), Rules{rule}) << toy;
        EXPECT_LE(report["findings"][0]["moves"].size(), rule == "time-drift" || rule == "backlog" ? 60 : 8) << toy;
    }
}

TEST_F(Loops, StressFindsWhatTheProbesMiss) {
    run("simulate --game 'toy-game double 5 rare'");
    const auto report = run("stress --json --cases 100 -o repro.jsonl --game 'toy-game double 5 rare'", 1).json();
    EXPECT_EQ(report["findings"][0]["moves"], nlohmann::json::parse(R"([{"op": "frame", "dt": 1}])"));
    EXPECT_EQ(shell(report["replay"]).code, 1);
    run("simulate --game toy-game --game-log repro.jsonl");
}

TEST_F(Loops, AWrongStateIsToldWithItsFirstStepAndBothTimings) {
    // Input is read in a frame's first step, so the first frame with two steps is the first to differ.
    const auto finding =
        run("simulate --json --game 'toy-game double 5 input-once' --trace gen:steady,hz=29", 1).json()["findings"][0];
    EXPECT_EQ(finding["step"], 2);
    EXPECT_THAT(finding["timings"], ElementsAre("one step a frame", "gen:steady,hz=29"));
}

TEST_F(Loops, ALoopHasTheFiguresOfTheClockThatItBehavesLike) {
    for (const auto& [toy, clock] : std::vector<std::pair<std::string, std::string>>{
             {"ns bank", "capped"}, {"float bank", "capped"}, {"double delta", "bevy"}}) {
        const auto game = run(fmt::format("simulate --json --trace stutter.csv --game 'toy-game {}'", toy)).json();
        EXPECT_THAT(game["behaves_like"], testing::Contains(clock)) << toy;
        EXPECT_THAT(game["behaves_like"], Not(testing::Contains("uncapped"))) << toy;
        const auto ours = run("simulate --json --trace stutter.csv --hz 60 --clock " + clock).json()["runs"][0];
        EXPECT_EQ(game["runs"][0]["steps"], ours["steps"]) << toy;
        EXPECT_NEAR(game["runs"][0]["dropped_ms"], ours["dropped_ms"], 0.05) << toy;
        EXPECT_NEAR(game["runs"][0]["animation_error_ms"]["rms"], ours["animation_error_ms"]["rms"], 0.01) << toy;
    }
}

Game game_with_clock(const ClockSpec& spec) {
    return [spec](std::span<const Pacing> pacings) {
        std::vector<Session> sessions;
        for (const Pacing& pacing : pacings) {
            Session& session = sessions.emplace_back(Session{.name = pacing.name, .hz = spec.hz});
            const std::unique_ptr<Clock> clock = make_clock(spec);
            std::int64_t total = 0;
            for (const Time delta : pacing.deltas) {
                const ClockFrame frame = clock->advance(delta);
                total += frame.steps;
                session.frames.push_back({delta, frame.steps, total, frame.alpha,
                                          Spot{static_cast<double>(total) + frame.alpha}, std::to_string(total)});
            }
        }
        return sessions;
    };
}

TEST(GameTrial, TheEnginesOwnClocksPassAndAreRecognised) {
    for (const std::string name : {"capped", "capped,max-steps=12", "snapped", "godot", "godot-nofix", "godot-smooth",
                                   "bevy", "vixen", "unity"}) {
        const Game game = game_with_clock(parse_clock(name));
        EXPECT_THAT(try_game(game, {}).behaves_like, testing::Contains(name));
        for (const Finding& finding : stress_game(game, {}, 1, 300).findings)
            ADD_FAILURE() << name << ": " << finding.message;
    }
}

/// A right loop, but for what `spoil` does to each frame, given its number.
Trial try_spoilt(const std::function<void(GameFrame&, std::size_t)>& spoil) {
    return try_game(
        [&](std::span<const Pacing> pacings) {
            std::vector<Session> sessions = game_with_clock(parse_clock("capped"))(pacings);
            for (Session& session : sessions) {
                for (std::size_t i = 0; i < session.frames.size(); ++i) spoil(session.frames[i], i);
            }
            return sessions;
        },
        {});
}

TEST(GameTrial, ARareLeapBackwardsIsJudder) {
    const Trial trial = try_spoilt([](GameFrame& frame, std::size_t i) {
        if (i % 25 == 24) frame.drawn = Spot{static_cast<double>(frame.total_steps) - 10};
    });
    ASSERT_THAT(trial.findings, SizeIs(1));
    EXPECT_EQ(trial.findings[0].check.id, "judder");
}

TEST(GameTrial, ADrawingThatStopsForGoodIsNotChecked) {
    const Trial trial = try_spoilt([](GameFrame& frame, std::size_t /*number*/) {
        frame.drawn = std::min(frame.drawn.value_or(Spot{}), Spot{180});
    });
    EXPECT_THAT(trial.evidence.not_checked(), ElementsAre(HasSubstr("stands still from step 180")));
}

TEST_F(Loops, ADrawnPlaceThatIsNotANumberIsNamed) {
    write("log.jsonl", R"({"op": "frame", "dt": 0, "steps": 0, "drawn": [null]})");
    EXPECT_THAT(run("simulate --game-log log.jsonl --hz 60", 2).errors, HasSubstr("NaN"));
}

TEST_F(Loops, ARecordingIsJudgedAndWhatItCannotShowIsNotChecked) {
    const auto record = [&](const std::string& toy, const std::vector<std::string>& deltas) {
        std::string frames;
        for (const std::string& dt : deltas) {
            frames += "{\"op\": \"start\"}\n";
            for (int i = 0; i < 200; ++i)
                frames += fmt::format("{{\"op\": \"frame\", \"dt\": {}}}\n", i == 150 ? "2" : dt);
        }
        write("frames.jsonl", frames);
        EXPECT_EQ(shell("toy-game double " + toy + " <frames.jsonl >log.jsonl").code, 0);
    };
    record("5", {"0.007"});
    EXPECT_THAT(run("simulate --game-log log.jsonl --json").json()["not_checked"],
                ElementsAre(HasSubstr("two starts")));
    run("simulate --game-log log.jsonl --strict", 1);
    record("5", {"0.007", "0.03"});
    run("simulate --game-log log.jsonl --strict --plot log.png");
    for (const auto& [toy, rule] : classic_faults) {
        if (rule == "unrepeatable" || toy == "5 prior-per-frame") continue;
        record(toy, {"0.0075", "0.0405"});
        EXPECT_EQ(rules_in(run("simulate --game-log log.jsonl --json", 1).json()), Rules{rule}) << toy;
    }
}

TEST_F(Loops, AStateIsTheSameHoweverItIsSpelled) {
    write("log.jsonl",
          "\xEF\xBB\xBF"
          R"({"op": "start", "hz": 60})"
          "\r\n\r\n"
          R"({"op": "frame", "dt": 0.02, "steps": 1, "state": {"a": 1.0, "b": -0.0}}
{"op": "start", "hz": 60.0}
{"op": "frame", "dt": 1.7e-2, "steps": 1, "state": {"b": 0, "a": 1}, "alpha": null}
)");
    run("simulate --game-log log.jsonl");
    edit("log.jsonl", R"("a": 1})", R"("a": 1.00001})");
    EXPECT_THAT(run("simulate --game-log log.jsonl", 1).out, HasSubstr("log.jsonl:5: frame-dependent"));
}

TEST_F(Loops, AnswersThatProveNothingAreNotChecked) {
    const std::string game = R"sh(--game "sh -c 'toy-game | sed \"s/, .alpha.*/, \\\"state\\\": 1}/\"'")sh";
    EXPECT_THAT(run("simulate --json " + game).json()["not_checked"],
                ElementsAre(HasSubstr("never changes"), HasSubstr("`alpha`"), HasSubstr("`judder`")));
    run("simulate --strict " + game, 1);
}

TEST_F(Loops, AStateThatTurnsNullInOneTimingDiffers) {
    const auto start = [](const std::string& idle, const std::string& last) {
        const std::string frame = R"({"op": "frame", "dt": )";
        return "{\"op\": \"start\", \"hz\": 10}\n" + frame + R"(0.1, "steps": 1, "state": 1})" + "\n" + frame +
               R"(0, "steps": 0, "state": )" + idle + "}\n" + frame + R"(0.1, "steps": 1, "state": )" + last + "}\n";
    };
    write("idle.jsonl", start("1", "2") + start("null", "2"));
    run("simulate --game-log idle.jsonl");
    write("nan.jsonl", start("1", "2") + start("1", "null"));
    const auto findings = run("simulate --json --game-log nan.jsonl", 1).json()["findings"];
    ASSERT_THAT(findings, SizeIs(1));
    EXPECT_EQ(findings[0]["step"], 2);
}

TEST_F(Loops, AGameThatMisbehavesIsExit2WithItsStderrAndLeavesNoProcess) {
    const auto errors = [&](const std::string& script) {
        write("game.sh", "echo oops >&2\n" + script);
        return run("simulate --timeout 1s --game 'sh game.sh'", 2).errors;
    };
    for (const auto& [script, cause] :
         std::vector<std::pair<std::string, std::string>>{{"kill -SEGV $$", "crashed"},
                                                          {"echo nonsense", "not valid JSON"},
                                                          {"toy-game | head -5", "stop early"},
                                                          {"cat", "steps a second"},
                                                          {"toy-game | sed 's/steps/stops/'", "no `steps`"},
                                                          {"toy-game | sed 's/\"steps\": /&-/'", "log:"},
                                                          {"(sleep 2; touch alive) &\nsleep 100", "timeout"}})
        EXPECT_THAT(errors(script), testing::AllOf(HasSubstr(cause), HasSubstr("oops")));
    EXPECT_NE(shell("sleep 1.3; test -e alive").code, 0);
}

TEST_F(Loops, ASuiteRunsItsGameAndNeverRemembersIt) {
    write("game.sh", "exec toy-game");
    write("animstep.yaml",
          "{strict: true, game: sh game.sh, stress: 20, cases: [{traces: stutter.csv}, {inputs: logo.yaml}]}");
    EXPECT_THAT(run("test --update --json").json()["cases"], SizeIs(3));
    write("game.sh", "exec toy-game double 5 no-blend");
    EXPECT_THAT(run("test", 1).out, HasSubstr("judder"));
    write("animstep.yaml", "cases: [{game: [toy-game], traces: stutter.csv, limits: {max_steps: 1}}]");
    EXPECT_THAT(run("test", 1).out, HasSubstr("max_steps"));
}

}  // namespace

}  // namespace animstep
