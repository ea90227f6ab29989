#include <animstep/base/borrowed.hpp>
#include <animstep/formats/moves_file.hpp>
#include <animstep/verify/check.hpp>
#include <animstep/verify/content.hpp>
#include <animstep/verify/stress.hpp>

#include "support/clips.hpp"

namespace animstep {
namespace {

using Rules = std::vector<std::string>;

Rules rules_of(const std::vector<Finding>& findings) {
    std::set<std::string> rules;
    for (const Finding& finding : findings) rules.insert(finding.rule);
    return {rules.begin(), rules.end()};
}

Sequence with_rule(const std::string& rule) {
    return yaml(R"(duration: 1
entities: [{name: hero}, {name: near}, {name: far}]
tracks:
  - {kind: event, keys: [{time: 0.21, name: a}, {time: 0.31, until: 0.33, name: hit}, {time: 0.71, name: b}, {time: 0.81, name: b}]}
  - {kind: visible, target: hero, keys: [{time: 0.5, value: false}]}
  - {kind: camera, keys: [{time: 0, name: near}, {time: 0.5, name: far}]}
rules: [)" + rule +
                "]");
}

Rules broken(const std::string& rule, int frame_ms = 10, const std::string& clock = "") {
    const std::vector<Time> deltas(1200 / frame_ms, milliseconds(frame_ms));
    return rules_of(
        check_clip(with_rule(rule), deltas, {.clock = clock.empty() ? std::nullopt : std::optional(parse_clock(clock))})
            .findings);
}

TEST(Rules, Count) {
    for (const char* rule : {"{count: b, is: 2}", "{count: b, min: 2}", "{count: b, max: 2}"})
        EXPECT_THAT(broken(rule), IsEmpty()) << rule;
    for (const char* rule : {"{count: b, is: 1}", "{count: b, min: 3}", "{count: b, max: 1}"})
        EXPECT_THAT(broken(rule), ElementsAre("count")) << rule;
}

TEST(Rules, Order) {
    EXPECT_THAT(broken("{order: [a, hit.begin, b]}"), IsEmpty());
    EXPECT_THAT(broken("{order: [b, a]}"), ElementsAre("order"));
}

TEST(Rules, ApartByATimeAStepOrAFrame) {
    EXPECT_THAT(broken("{apart: [a, hit.begin], by: 100ms}"), IsEmpty());
    EXPECT_THAT(broken("{apart: [a, hit.begin], by: 101ms}"), ElementsAre("apart"));
    EXPECT_THAT(broken("{apart: [hit.begin, hit.end], by: step}", 50, "capped,hz=100"), IsEmpty());
    EXPECT_THAT(broken("{apart: [hit.begin, hit.end], by: frame}", 50, "capped,hz=100"), ElementsAre("apart"));
    EXPECT_THAT(broken("{apart: [hit.begin, hit.end], by: step}", 10, "capped,hz=20"), ElementsAre("apart"));
}

TEST(Rules, Late) {
    // Due at 210 ms, and fired by the frame that ends at 300.
    EXPECT_THAT(broken("{late: a, max: 90ms}", 100), IsEmpty());
    EXPECT_THAT(broken("{late: a, max: 89ms}", 100), ElementsAre("late"));
}

TEST(Rules, Seen) {
    EXPECT_THAT(broken("{seen: hit, by: frame}", 20), IsEmpty());
    EXPECT_THAT(broken("{seen: hit, by: frame}", 50), ElementsAre("seen"));
    EXPECT_THAT(broken("{seen: hit, by: step}", 50, "capped,hz=100"), IsEmpty());
}

TEST(Rules, During) {
    EXPECT_THAT(broken("{during: a, visible: hero}, {during: b, camera: far}"), IsEmpty());
    EXPECT_THAT(broken("{during: b, visible: hero}"), ElementsAre("during"));
    EXPECT_THAT(broken("{during: a, camera: far}"), ElementsAre("during"));
}

TEST(Rules, OneThatNamesNoEventIsAnError) {
    EXPECT_THAT(error_of([] { with_rule("{count: hti, is: 1}"); }),
                testing::AllOf(HasSubstr("test.yaml:7"), HasSubstr("did you mean")));
}

TEST(Check, WithoutATraceItFindsWhatEachCrossingRuleGetsWrong) {
    const Sequence clip = one_track("event", "{time: 0.123, name: odd}, {time: 1, name: last}");
    EXPECT_THAT(check_clip(clip, {}, {}).findings, IsEmpty());
    EXPECT_THAT(rules_of(check_clip(clip, {}, {Crossing::from_inclusive}).findings), ElementsAre("lost"));
    EXPECT_THAT(rules_of(check_clip(clip, {}, {Crossing::closed}).findings), ElementsAre("doubled"));
    EXPECT_THAT(check_clip(clip, {}, {Crossing::open}).findings,
                testing::Contains(testing::Field(&Finding::event, "odd")));
}

TEST(Check, AFindingHasTheEventItsTimeTheFrameAndTheLine) {
    const std::vector<Time> deltas(10, milliseconds(100));
    const std::vector<Finding> findings =
        check_clip(one_track("event", "{time: 0.3, name: step}", "duration: 1"), deltas, {Crossing::open}).findings;
    ASSERT_THAT(findings, SizeIs(1));
    EXPECT_EQ(findings[0].event, "step");
    EXPECT_EQ(findings[0].due, milliseconds(300));
    EXPECT_EQ(findings[0].frame, 2);
    EXPECT_EQ(findings[0].where.line, 2);
}

Rules content(const std::string& kind, const std::string& keys, const std::string& settings = "duration: 1") {
    const std::string text =
        "entities: [{name: a}]\ntracks: [{kind: " + kind + ", target: a, name: v, keys: [" + keys + "]}]\n" + settings;
    return rules_of(check_content(parse_asset(text, "test.yaml", {.keep_faults = true}).clips[0]));
}

TEST(Content, WhatCantBeRightIsFound) {
    EXPECT_THAT(content("event", "{time: 0}, {time: 1}"), IsEmpty());
    EXPECT_THAT(content("event", "{time: 1.5}"), ElementsAre("outside"));
    EXPECT_THAT(content("event", "{time: 0.5}, {time: 0.5}"), ElementsAre("duplicate"));
    EXPECT_THAT(content("event", "{time: 0.5, until: 0.2}"), ElementsAre("range"));
    EXPECT_THAT(content("rotation", "{time: 0, value: [0, 0, 0, 0]}"), ElementsAre("quaternion"));
    EXPECT_THAT(content("rotation", "{time: 0, value: [0, 0, 0, 2]}"), ElementsAre("quaternion"));
}

TEST(Content, ASeamMayPopInPoseOrInVelocity) {
    EXPECT_THAT(content("position", "{time: 0, value: [0, 0]}, {time: 1, value: [1, 0]}", "loop: loop"),
                ElementsAre("seam"));
    const std::string hop =
        "{time: 0, value: [0, 0], curve: ease-out-quad}, {time: 1, value: [0, 1], curve: ease-in-quad}, {time: 2, "
        "value: [0, 0]}";
    EXPECT_THAT(content("position", hop, "loop: loop"), ElementsAre("seam"));
    EXPECT_THAT(
        content("position", replaced(replaced(hop, "ease-out-quad", "ease-in-out"), "ease-in-quad", "ease-in-out"),
                "loop: loop"),
        IsEmpty());
    EXPECT_THAT(content("rotation", "{time: 0, value: 0}, {time: 1, value: 360}", "loop: loop"), IsEmpty());
}

/// Two advances over events at 0.5 and 0.7, with what each of them fired.
Rules judged(const std::string& first_dt, const std::string& first, const std::string& second) {
    const std::string log =
        R"({"op": "load", "duration": 2, "keys": [{"name": "a", "time": 0.5}, {"name": "b", "time": 0.7}]})"
        "\n{\"op\": \"advance\", \"dt\": " +
        first_dt + ", \"events\": [" + first + "]}\n{\"op\": \"advance\", \"dt\": 1, \"events\": [" + second + "]}";
    return rules_of(check_sessions(parse_moves(log, "log.jsonl", nullptr).sessions, {.logged = true})[0].findings);
}

TEST(Rules, AClockThatFallsBehindStillPlaysToTheEndOrSaysSo) {
    const Sequence clip = with_rule("{count: b, is: 3}");
    for (const char* clock : {"capped,hz=2000", "capped,hz=0.1", "bevy,max-delta=1ms"}) {
        const CheckOptions options{.clock = parse_clock(clock)};
        EXPECT_THAT(rules_of(check_clip(clip, {}, options).findings), ElementsAre("count")) << clock;
        EXPECT_THAT(check_clip(clip, std::vector<Time>(80, milliseconds(20)), options).not_checked, SizeIs(1)) << clock;
    }
}

TEST(Rules, DuringCoversAWholeRange) {
    const std::string text = R"(entities: [{name: hero}]
tracks:
  - {kind: event, keys: [{time: 0.2, until: 0.9, name: hit}]}
  - {kind: visible, target: hero, keys: [{time: 0.5, value: false}, {time: 0.7, value: true}]}
rules: [{during: hit, visible: hero}])";
    EXPECT_THAT(rules_of(check_clip(yaml(text), {}, {}).findings), ElementsAre("during"));
    EXPECT_THAT(check_clip(yaml(replaced(text, "during: hit", "during: hit.begin")), {}, {}).findings, IsEmpty());
}

TEST(Check, WallTimeRunsThroughAFade) {
    const Sequence clip = yaml("{fade_in: 1, duration: 1, tracks: [{kind: event, name: e, keys: [{time: 0.5}]}]}");
    EXPECT_EQ(check_clip(clip, std::vector<Time>(30, milliseconds(100)), {}).fired.at(0).wall, milliseconds(1500));
}

TEST(Log, AnEventDueJustAsTheLogStopsIsNotPassedInSilence) {
    const std::vector<Session> log = parse_moves(R"({"op": "load", "duration": 1, "keys": [{"name": "a", "time": 1}]}
{"op": "advance", "dt": 1, "events": []})",
                                                 "log.jsonl", nullptr)
                                         .sessions;
    CheckOptions options{.logged = true};
    EXPECT_THAT(check_sessions(log, options)[0].not_checked, ElementsAre(HasSubstr("one more frame")));
    options.slack = {};
    EXPECT_THAT(rules_of(check_sessions(log, options)[0].findings), ElementsAre("lost"));
}

TEST(Log, AListIsNotJsonLines) {
    EXPECT_THAT(error_of([] { std::ignore = parse_moves("[\n{}\n]", "log.jsonl", nullptr); }), HasSubstr("JSON Lines"));
}

TEST(Log, EachFaultHasItsName) {
    EXPECT_THAT(judged("0.6", R"("a")", R"("b")"), IsEmpty());
    EXPECT_THAT(judged("0.6", "", R"("b")"), ElementsAre("lost"));
    EXPECT_THAT(judged("0.6", R"("a", "a")", R"("b")"), ElementsAre("doubled"));
    EXPECT_THAT(judged("0.6", R"("a", "ghost")", R"("b")"), ElementsAre("unexpected"));
    EXPECT_THAT(judged("0.1", "", R"("b", "a")"), ElementsAre("order"));
}

TEST(Log, RoundingMayMoveAnEventNearABoundaryButNotLoseOrDoubleIt) {
    EXPECT_THAT(judged("0.5001", "", R"("a", "b")"), IsEmpty());
    EXPECT_THAT(judged("0.4999", R"("a")", R"("b")"), IsEmpty());
    EXPECT_THAT(judged("0.50011", "", R"("a", "b")"), Not(IsEmpty()));
    EXPECT_THAT(judged("0.49989", R"("a")", R"("b")"), Not(IsEmpty()));
    EXPECT_THAT(judged("0.5", "", R"("b")"), ElementsAre("lost"));
    EXPECT_THAT(judged("0.5", R"("a")", R"("a", "b")"), ElementsAre("doubled"));
}

TEST(Stress, PassesTheRightRuleInEveryLoopMode) {
    for (const std::string loop : {"once", "loop", "pingpong"}) {
        const Sequence clip =
            one_track("event", "{time: 0}, {time: 0.3, until: 0.6, name: hit}, {time: 1, name: last}", "loop: " + loop);
        for (const Reverse reverse : {Reverse::silent, Reverse::fire}) {
            const Stress result = stress(clip, {.reverse = reverse}, {.backwards = true});
            EXPECT_EQ(result.cases, 1000);
            for (const Failure& failure : result.failures) ADD_FAILURE() << loop << ": " << failure.finding.message;
        }
    }
}

TEST(Stress, ShrinksToTheFewestMoves) {
    const Stress result = stress(one_track("event", "{time: 0.37}", "duration: 1"), {Crossing::closed}, {});
    ASSERT_THAT(result.failures, Not(IsEmpty()));
    EXPECT_EQ(result.failures[0].finding.rule, "doubled");
    ASSERT_THAT(result.failures[0].session.moves, SizeIs(2));
    EXPECT_EQ(result.failures[0].session.moves[0].amount, milliseconds(370));
}

TEST(Stress, FindsTheFrameThatBreaksARule) {
    const Stress result = stress(with_rule("{seen: hit, by: frame}"), {.clock = parse_clock("capped")}, {});
    ASSERT_THAT(result.failures, SizeIs(1));
    EXPECT_EQ(result.failures[0].finding.rule, "seen");
}

}  // namespace
}  // namespace animstep
