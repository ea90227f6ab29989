#include "support/events.hpp"

namespace animstep {
namespace {

TEST(Check, WithoutATraceItFindsWhatEachCrossingRuleGetsWrong) {
    const Sequence clip = one_track("event", "{time: 0.123, name: odd}, {time: 1, name: last}");
    EXPECT_THAT(check_clip(clip, {}, {}).findings, IsEmpty());
    EXPECT_THAT(rules_of(check_clip(clip, {}, {Crossing::from_inclusive}).findings), ElementsAre("lost"));
    EXPECT_THAT(rules_of(check_clip(clip, {}, {Crossing::closed}).findings), ElementsAre("doubled"));
    EXPECT_THAT(check_clip(clip, {}, {Crossing::open}).findings,
                testing::Contains(testing::Field(&Finding::subject, "odd")));
}

TEST(Check, AFindingHasTheEventItsTimeTheFrameAndTheLine) {
    const std::vector<Time> deltas(10, milliseconds(100));
    const std::vector<Finding> findings =
        check_clip(one_track("event", "{time: 0.3, name: step}", "duration: 1"), deltas, {Crossing::open}).findings;
    ASSERT_THAT(findings, SizeIs(1));
    EXPECT_EQ(findings[0].subject, "step");
    EXPECT_EQ(findings[0].time, milliseconds(300));
    EXPECT_EQ(findings[0].frame, 2);
    EXPECT_EQ(findings[0].where.line, 2);
}

TEST(Check, WallTimeRunsThroughAFade) {
    const Sequence clip = yaml("{fade_in: 1, duration: 1, tracks: [{kind: event, name: e, keys: [{time: 0.5}]}]}");
    EXPECT_EQ(check_clip(clip, std::vector<Time>(30, milliseconds(100)), {}).fired.at(0).wall, milliseconds(1500));
}

}  // namespace
}  // namespace animstep
