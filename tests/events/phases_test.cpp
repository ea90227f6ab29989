#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <fmt/format.h>

#include "support/events.hpp"

namespace animstep {

namespace {

TEST(Phases, AWindowShorterThanTheSlowestFrameCanBeMissed) {
    const std::string text = read_bytes(fixture("../tests/faults/events/short-window.yaml"));
    EXPECT_THAT(rules_of(check_clip(yaml(text), {}, {}).findings), ElementsAre("seen"));
    EXPECT_THAT(rules_of(check_clip(yaml(text), {}, {.clock = parse_clock("capped,hz=100")}).findings),
                ElementsAre("seen"));
    EXPECT_THAT(check_clip(yaml(replaced(text, "0.523", "0.54")), {}, {}).findings, IsEmpty());
}

/// With times in whole milliseconds, frames of 50 ms that start every half millisecond meet every case.
RC_GTEST_PROP(Phases, TheFewThatAreTriedFindWhatAllWould, ()) {
    const int begin = *rc::gen::inRange(60, 200);
    const int length = *rc::gen::inRange(1, 70);
    const std::string rule =
        *rc::gen::element<std::string>("{seen: w, by: frame}", "{apart: [w.end, w.begin], by: frame}",
                                       fmt::format("{{late: w, max: {}ms}}", length), "{during: w.begin, visible: a}");
    const Sequence clip = yaml(fmt::format(
        R"({{duration: 0.3, entities: [{{name: a}}], rules: [{2}], tracks: [{{kind: event, keys: [{{time: {0}ms, until: {1}ms, name: w}}]}},
        {{kind: visible, target: a, keys: [{{time: {1}ms, value: false}}, {{time: {3}ms, value: true}}]}}]}})",
        begin, begin + length, rule, begin + length + 2));
    bool breaks = false;
    for (int phase = 1; phase <= 100 && !breaks; ++phase) {
        std::vector<Time> deltas(8, milliseconds(50));
        deltas[0] = milliseconds(phase) / 2;
        breaks = !check_clip(clip, deltas, {}).findings.empty();
    }
    RC_ASSERT(check_clip(clip, {}, {}).findings.empty() == !breaks);
}

TEST(Phases, AVeryLongClipIsCheckedFrameByFrameAroundItsEvents) {
    const Sequence clip = yaml(read_bytes(fixture("../tests/faults/events/long.yaml")));
    const EventVerdict verdict = check_clip(clip, {}, {});
    EXPECT_TRUE(verdict.passes(true));
    EXPECT_EQ(verdict.fired.at(0).frame, 599);
    EXPECT_THAT(rules_of(check_clip(clip, {}, {.crossing = Crossing::open}).findings), ElementsAre("lost"));
}

}  // namespace

}  // namespace animstep
