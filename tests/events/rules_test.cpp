#include "support/events.hpp"

namespace animstep {
namespace {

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

TEST(Rules, AClockThatFallsBehindStillPlaysToTheEndOrSaysSo) {
    const Sequence clip = with_rule("{count: b, is: 3}");
    for (const char* clock : {"capped,hz=2000", "capped,hz=0.1", "bevy,max-delta=1ms"}) {
        const CheckOptions options{.clock = parse_clock(clock)};
        EXPECT_THAT(rules_of(check_clip(clip, {}, options).findings), ElementsAre("count")) << clock;
        EXPECT_THAT(check_clip(clip, std::vector<Time>(80, milliseconds(20)), options).evidence.not_checked(),
                    SizeIs(1))
            << clock;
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

}  // namespace
}  // namespace animstep
