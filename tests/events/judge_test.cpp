#include "support/events.hpp"

namespace animstep {
namespace {

EventVerdict judged(const std::string& log, CheckOptions options) {
    MovesFile moves = parse_moves(log, "log.jsonl", nullptr);
    use_recording(moves.logs, options);
    return check_scripts(moves.scripts, options)[0];
}

/// Two advances over events at 0.5 and 0.7, with what each of them fired.
Rules judged(const std::string& first_dt, const std::string& first, const std::string& second) {
    const std::string log =
        R"({"op": "load", "duration": 2, "keys": [{"name": "a", "time": 0.5}, {"name": "b", "time": 0.7}]})"
        "\n{\"op\": \"advance\", \"dt\": " +
        first_dt + ", \"events\": [" + first + "]}\n{\"op\": \"advance\", \"dt\": 1, \"events\": [" + second + "]}";
    return rules_of(judged(log, {}).findings);
}

TEST(Log, AnEventDueJustAsTheLogStopsIsNotPassedInSilence) {
    const std::string log = R"({"op": "load", "duration": 1, "keys": [{"name": "a", "time": 1}]}
{"op": "advance", "dt": 1, "events": []})";
    EXPECT_THAT(judged(log, {}).evidence.not_checked(), ElementsAre(HasSubstr("one more frame")));
    EXPECT_THAT(rules_of(judged(log, {.slack = {}}).findings), ElementsAre("lost"));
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

}  // namespace
}  // namespace animstep
