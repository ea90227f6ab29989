#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "support/events.hpp"
#include "support/workspace.hpp"

namespace animstep {

namespace {

constexpr const char* load_swing =
    R"({"op": "load", "duration": 1, "keys": [{"name": "hit", "time": 0.2, "until": 0.6}, {"name": "late", "time": 0.5}]})";
constexpr const char* recover = R"({"op": "play", "duration": 1, "keys": [{"name": "next", "time": 0.1}])";

/// "move:event" for each firing of our own player, which the independent account has to agree with.
std::vector<std::string> fired_by(const std::vector<std::string>& lines) {
    const EventVerdict verdict = check_scripts(parse_moves(join(lines, "\n"), "moves.jsonl", nullptr).scripts, {})[0];
    EXPECT_THAT(rules_of(verdict.findings), IsEmpty());
    std::vector<std::string> fired(verdict.fired.size());
    std::ranges::transform(verdict.fired, fired.begin(),
                           [](const FiredEvent& each) { return fmt::format("{}:{}", each.frame, each.name); });
    return fired;
}

std::string by(double dt) { return fmt::format(R"({{"op": "advance", "dt": {}}})", dt); }
std::string at_speed_of(double value) { return fmt::format(R"({{"op": "speed", "value": {}}})", value); }

TEST(Changes, ASpeedScalesLaterAdvances) {
    EXPECT_THAT(fired_by({load_swing, at_speed_of(2.5), by(0.08), at_speed_of(0), by(9), at_speed_of(-1), by(0.1)}),
                ElementsAre("1:hit.begin", "5:hit.end"));
}

TEST(Changes, AnInterruptedRangeGetsItsEnd) {
    EXPECT_THAT(fired_by({load_swing, by(0.3), R"({"op": "stop"})", by(1)}), ElementsAre("0:hit.begin", "1:hit.end"));
    EXPECT_THAT(fired_by({load_swing, by(0.3), recover + std::string("}"), by(1)}),
                ElementsAre("0:hit.begin", "1:hit.end", "2:next"));
}

TEST(Changes, TheOutgoingClipPlaysToTheEndOfTheFadeUnlessThePolicySaysNot) {
    const auto fading = [](double fade) { return fmt::format(R"({}, "fade": {}}})", recover, fade); };
    EXPECT_THAT(fired_by({load_swing, by(0.3), fading(0.25), by(1)}),
                ElementsAre("0:hit.begin", "2:late", "2:hit.end", "2:next"));
    EXPECT_THAT(fired_by({load_swing, by(0.3), fading(0.15), by(1)}),
                ElementsAre("0:hit.begin", "2:hit.end", "2:next"));
    EXPECT_THAT(
        fired_by({replaced(load_swing, "1, ", R"(1, "cross_fade": "incoming", )"), by(0.3), fading(0.25), by(1)}),
        ElementsAre("0:hit.begin", "1:hit.end", "2:next"));
}

RC_GTEST_PROP(Changes, PlaybackAgreesWithTheIndependentAnswerAndEndsEveryRange, (bool fire, bool incoming)) {
    const auto tenths = [](int least, int most) { return milliseconds(100) * *rc::gen::inRange(least, most + 1); };
    const auto any_clip = [] {
        const int begin = *rc::gen::inRange(0, 5);
        return std::make_shared<const Sequence>(
            one_track("event",
                      fmt::format("{{time: 0.{}, until: 0.{}, name: r}}, {{time: 0.{}, name: p}}", begin,
                                  *rc::gen::inRange(begin + 1, 6), *rc::gen::inRange(0, 6)),
                      "duration: 0.5\nloop: " + *rc::gen::element<std::string>("once", "loop", "pingpong")));
    };
    Script script{.clip = any_clip(), .cross_fade = incoming ? CrossFade::incoming : CrossFade::both};
    for (int left = *rc::gen::inRange(1, 12); left > 0; --left) {
        using enum Move::Op;
        const Move::Op op = *rc::gen::element(advance, advance, advance, advance, seek, speed, play, play, stop);
        if (op == play) add_play(script, *rc::gen::arbitrary<bool>() ? script.clip : any_clip(), tenths(0, 4));
        if (op != play)
            add_move(script, op,
                     op == advance ? tenths(-2, 7)
                     : op == speed ? tenths(-2, 4) * 5
                     : op == seek  ? tenths(0, 5)
                                   : Time{});
        RC_LOG() << describe(script.moves.back()) << "\n";
    }
    add_move(script, Move::Op::stop, {});
    CheckOptions options{.reverse = fire ? Reverse::fire : Reverse::silent};
    const EventVerdict verdict = check_scripts({script}, options)[0];
    RC_ASSERT(verdict.findings.empty());
    RC_ASSERT(std::ranges::count(verdict.fired, "r.begin", &FiredEvent::name) ==
              std::ranges::count(verdict.fired, "r.end", &FiredEvent::name));
}

class Mixers : public Workspace {
protected:
    Mixers() {
        write("a.yaml",
              "{duration: 1, loop: loop, tracks: [{kind: event, keys: [{time: 0, name: a}, {time: 0.3, until: 0.6, "
              "name: hit}]}]}");
    }
};

TEST_F(Mixers, AnEventIsToldWithItsFrameInTheClip) {
    write("log.jsonl", R"({"op": "advance", "dt": 1.1, "events": ["a", "hit.begin", "hit.end", "a"]})"
                       "\n" +
                           by(0.3));
    EXPECT_THAT(run("check a.yaml --log log.jsonl", 1).out, HasSubstr("due at 1.3 s (frame 9 of the clip)"));
}

TEST_F(Mixers, RightPlayersPassWhicheverPolicyTheyDeclare) {
    for (const std::string kind : {"", "incoming", "deferred"})
        EXPECT_THAT(run("stress a.yaml --strict --json --player 'toy-mixer " + kind + "'").json()["supports"],
                    SizeIs(3));
    EXPECT_THAT(run("stress a.yaml --strict --cases 200 --player 'toy-mixer undeclared-incoming'", 1).out,
                HasSubstr("\"cross_fade\""));
}

TEST_F(Mixers, EachWayToLeaveAHitboxOnIsFoundAndShrunk) {
    for (const std::string fault :
         {"leaks-on-stop", "leaks-on-play", "leaks-after-fade", "leaks-twice-left", "ignores-speed", "overruns-fade"}) {
        const auto report =
            run("stress a.yaml --cases 400 --json -o repro.jsonl --player 'toy-mixer " + fault + "'", 1).json();
        EXPECT_LE(report["findings"][0]["moves"].size(), 4) << fault;
        if (fault.starts_with("leaks")) {
            EXPECT_THAT(report["findings"][0]["message"], testing::AllOf(HasSubstr("hit.end"), HasSubstr("stays open")))
                << fault;
        }
        EXPECT_EQ(shell(report["replay"]).code, 1) << fault;
        run("check --moves repro.jsonl --player toy-mixer");
    }
}

TEST_F(Mixers, AReleasedAdapterNeverGetsTheNewMoves) {
    const std::string player = " --player \"sh -c 'tee -a seen | toy-player'\"";
    EXPECT_THAT(run("stress walk.yaml --strict --cases 100 --json" + player).json()["supports"], IsEmpty());
    write("moves.jsonl", by(0.6) + "\n" + at_speed_of(2) + "\n" + by(1));
    EXPECT_THAT(run("check walk.yaml --moves moves.jsonl --strict" + player, 1).out, HasSubstr("\"supports\""));
    EXPECT_THAT(read("seen"), Not(testing::ContainsRegex("speed|play|stop")));
}

TEST_F(Mixers, ASuiteRunsItsPlayerAndNeverRemembersIt) {
    write("player.sh", "exec toy-mixer");
    write("animstep.yaml", "{strict: true, player: sh player.sh, stress: {cases: 200}, cases: [{inputs: a.yaml}]}");
    run("test --update");
    run("test");
    write("player.sh", "exec toy-mixer leaks-on-stop");
    EXPECT_THAT(run("test", 1).out, testing::AllOf(HasSubstr("stays open"), HasSubstr(", stop")));
    write("a.yaml", "{duration: 1, entities: [{name: a}]}");
    EXPECT_THAT(run("test --update", 1).out, HasSubstr("no clip has an event"));
}

}  // namespace

}  // namespace animstep
