#include "support/events.hpp"

namespace animstep {
namespace {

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
    EXPECT_EQ(result.failures[0].finding.check.id, "doubled");
    ASSERT_THAT(result.failures[0].script.moves, SizeIs(2));
    EXPECT_EQ(result.failures[0].script.moves[0].amount, milliseconds(370));
}

TEST(Stress, FindsTheFrameThatBreaksARule) {
    const Stress result = stress(with_rule("{seen: hit, by: frame}"), {.clock = parse_clock("capped")}, {});
    ASSERT_THAT(result.failures, SizeIs(1));
    EXPECT_EQ(result.failures[0].finding.check.id, "seen");
}

}  // namespace
}  // namespace animstep
