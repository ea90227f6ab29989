#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <animstep/events/guarantee.hpp>

#include "support/events.hpp"
#include "support/workspace.hpp"

namespace animstep {

namespace {

std::optional<double> guaranteed(const std::string& rule, const std::optional<ClockSpec>& clock = {}) {
    const Sequence clip = with_rule(rule);
    return guarantee_of(std::span(&clip, 1), clock).fps;
}

TEST(Guarantee, IsOneOverTheTightestWindow) {
    EXPECT_EQ(guaranteed("{seen: hit, by: frame}"), 50);        // 20 ms
    EXPECT_EQ(guaranteed("{apart: [a, hit], by: frame}"), 10);  // 100 ms
    EXPECT_EQ(guaranteed("{late: a, max: 30ms}"), 33.34);       // rounded up
    EXPECT_EQ(guaranteed("{during: a, visible: hero}"), 3.45);  // 290 ms
    EXPECT_EQ(guaranteed("{apart: [a, hit], by: 60ms}"), 20);   // two frames of just over 50 ms can look like one
    EXPECT_EQ(guaranteed("{late: a, max: 30ms}, {seen: hit, by: frame}"), 50);
    EXPECT_EQ(guaranteed("{count: a, is: 1}"), 0);
    EXPECT_EQ(guaranteed("{count: a, is: 2}"), std::nullopt);
    EXPECT_EQ(guaranteed("{during: b, visible: hero}"), std::nullopt);
}

TEST(Guarantee, AllowsForAClock) {
    // Steps of 20 ms fire the ends at 320 and 340 ms, and steps of 50 ms fire both at 350.
    EXPECT_EQ(guaranteed("{seen: hit, by: frame}", parse_clock("capped,hz=50")), 50);
    EXPECT_EQ(guaranteed("{seen: hit, by: step}", parse_clock("capped,hz=50")), 0);
    EXPECT_EQ(guaranteed("{seen: hit, by: step}", parse_clock("capped,hz=20")), std::nullopt);
    // It would be 2.5 fps, but this clock drops most of a frame that is longer than five steps.
    EXPECT_GT(guaranteed("{late: b, max: 400ms}", parse_clock("capped,hz=100")), 8);
}

RC_GTEST_PROP(Guarantee, MinFpsPassesAtAndAboveItAndFailsBelow, (bool loops)) {
    const int begin = *rc::gen::element(0, 61, 130);
    const int length = *rc::gen::inRange(5, 120);
    const std::string rule = *rc::gen::element<std::string>(
        "{seen: w, by: frame}", fmt::format("{{late: w, max: {}ms}}", length), "{during: w.begin, visible: a}",
        fmt::format("{{apart: [w.begin, w.end], by: {}ms}}", *rc::gen::inRange(1, length * 3 / 4)));
    const Sequence clip = yaml(fmt::format(
        R"({{duration: 0.4, loop: {3}, entities: [{{name: a}}], rules: [{2}], tracks: [{{kind: event, keys: [{{time: {0}ms, until: {1}ms, name: w}}]}},
        {{kind: visible, target: a, keys: [{{time: {1}ms, value: false}}]}}]}})",
        begin, begin + length, rule, loops ? "loop" : "once"));
    const auto hundredths = std::llround(guarantee_of(std::span(&clip, 1), {}).fps.value_or(0) * 100);
    RC_ASSERT(hundredths > 0);
    RC_ASSERT(check_clip(clip, {}, {.min_fps = Rate{hundredths, 100}}).findings.empty());
    RC_ASSERT(!check_clip(clip, {}, {.min_fps = Rate{hundredths * 98, 10'000}}).findings.empty());
}

TEST_F(Program, MinFpsBoundsTheFramesThatCheckAndStressConsider) {
    write("a.yaml",
          "{duration: 9, rules: [{seen: hit, by: frame}], tracks: [{kind: event, keys: [{time: 7.3, until: 7.34, name: "
          "hit}]}]}");
    EXPECT_EQ(run("check a.yaml --json", 1).json()["guaranteed_fps"], 25);
    EXPECT_THAT(run("stress a.yaml", 1).out, testing::AllOf(HasSubstr("25 fps and above"), HasSubstr("--min-fps")));
    run("check a.yaml --min-fps 25");
    run("stress a.yaml --min-fps 25 --cases 200");
    run("check a.yaml --min-fps 24.9", 1);
    const auto report = run("stress a.yaml --min-fps 24.9 --cases 50 --json -o repro.jsonl", 1).json();
    for (const auto& move : report["findings"][0]["moves"]) EXPECT_LE(move["dt"], 1 / 24.9 + 1e-9);
    EXPECT_EQ(shell(report["replay"]).code, 1);

    write("slow.csv", "dt_ms\n7290\n100\n2000\n");
    run("check a.yaml --trace slow.csv", 1);
    EXPECT_THAT(run("check a.yaml --trace slow.csv --min-fps 25").out, HasSubstr("1 excused fault"));
    write("animstep.yaml", "{min_fps: 25, stress: 100, cases: [{inputs: a.yaml}]}");
    run("test --update");
    edit("a.yaml", "duration", "min_fps: 30, duration");
    run("check a.yaml");
    run("check a.yaml --min-fps 20", 1);
}

}  // namespace

}  // namespace animstep
