#include <fmt/format.h>

#include <animstep/diff/diff.hpp>
#include <cmath>

#include "support/clips.hpp"

namespace animstep {
namespace {

/// An arm that is keyed on every frame from a formula, so that each edit can be made by arithmetic.
struct KeyedArm {
    int rate = 30;
    double length = 2;
    double speed = 1;
    double start = 0;
    double size = 1;
    double elbow_bend = 0;
    double event = 1;
    std::string root_turn = "[0, 0, 0, 1]";
    std::string name = "arm";

    [[nodiscard]] Sequence clip() const {
        std::array<std::string, 3> keys;
        for (int frame = 0; frame <= std::lround(length * rate); ++frame) {
            const double t = start + speed * frame / rate;
            keys[0] += fmt::format("{{time: {}f, value: [{:.7f}, {}, 0]}},", frame, size * 0.3 * t, size);
            keys[1] += fmt::format("{{time: {}f, value: {:.6f}}},", frame, 60 * std::sin(5 * t));
            keys[2] += fmt::format("{{time: {}f, value: {:.6f}}},", frame, 40 * std::cos(7 * t) + elbow_bend);
        }
        return yaml(fmt::format(R"(name: {}
rate: {}
duration: {}
entities:
  - {{name: root, rotation: {}}}
  - {{name: shoulder, parent: root}}
  - {{name: elbow, parent: shoulder, position: [{}, 0, {}]}}
  - {{name: hand, parent: elbow, position: [{}, 0, 0]}}
tracks:
  - {{kind: position, target: shoulder, keys: [{}]}}
  - {{kind: rotation, target: shoulder, keys: [{}]}}
  - {{kind: rotation, target: elbow, keys: [{}]}}
  - {{kind: event, name: hit, keys: [{{time: {}}}]}})",
                                name, rate, length, root_turn, 0.4 * size, 0.1 * size, 0.3 * size, keys[0], keys[1],
                                keys[2], event));
    }
};

/// What a report says: the changes that follow from no other.
std::vector<std::string> said_of(const KeyedArm& edited, const KeyedArm& original = {}) {
    const std::array clips{original.clip(), edited.clip()};
    std::vector<std::string> said;
    for (const Finding& change : diff_clips(std::span(clips).first(1), std::span(clips).last(1), {}).findings) {
        if (change.explained_by.empty()) said.push_back(fmt::format("{}: {}", change.check.id, change.message));
    }
    return said;
}

using testing::StartsWith;

TEST(Explain, AClipThatWasSlowedIsTheSameMotion) {
    EXPECT_THAT(
        said_of({.rate = 24, .length = 2.5, .speed = 0.8, .event = 1.25}),
        ElementsAre(
            "retimed: the same motion, 1.25 times as long: its 60 frames now have a frame rate of 24 in place of 30"));
    EXPECT_THAT(said_of({.length = 2.5, .speed = 0.8, .event = 1.25}),
                ElementsAre(StartsWith("retimed: the same motion, 1.25 times as long")));
    EXPECT_THAT(said_of({.length = 1, .speed = 2, .event = 0.5}),
                ElementsAre(StartsWith("retimed: the same motion, 0.5 times as long")));
}

TEST(Explain, AnEventThatWasLeftBehindRemains) {
    EXPECT_THAT(said_of({.rate = 24, .length = 2.5, .speed = 0.8}),
                ElementsAre(StartsWith("retimed"),
                            "event-moved: the event \"hit\" is at 1 s (frame 24), but the motion that it marked is now "
                            "at 1.25 s (frame 30)"));
}

TEST(Explain, ATrimNamesItsFramesAndTheEventThatItCutOff) {
    EXPECT_THAT(
        said_of({.length = 1.5, .start = 0.2, .event = 0.8}),
        ElementsAre(StartsWith("trimmed: the same motion, trimmed by 6 frames at the start and 9 frames at the end")));
    EXPECT_THAT(said_of({.length = 0.9}),
                ElementsAre(StartsWith("trimmed: the same motion, trimmed by 33 frames at the end"),
                            "event-removed: the event \"hit\" at 1 s (frame 30) was removed"));
}

TEST(Explain, AnExportSettingIsNamed) {
    EXPECT_THAT(said_of({.size = 100}),
                ElementsAre("rescaled: the same motion, with the rig scaled to 100 times its size"));
    EXPECT_THAT(said_of({.root_turn = "[0.70710678, 0, 0, 0.70710678]"}),
                ElementsAre("turned: the same motion, turned 90 degrees about X, as from Y up to Z up"));
    for (const int rate : {15, 60}) {
        EXPECT_THAT(said_of({.rate = rate}),
                    ElementsAre(HasSubstr(
                        fmt::format("at a frame rate of {} in place of 30: between its frames it strays by", rate))));
    }
    // 31 frames at 30 a second hold 10 whole ones at 10 a second.
    EXPECT_THAT(said_of({.rate = 10, .length = 1}, {.length = 31.0 / 30}),
                ElementsAre(testing::AllOf(StartsWith("resampled"), HasSubstr("it ends at 1 s in place of 1.0333 s"))));
}

TEST(Explain, NothingIsCalledTheSameMotionIfAJointChangedToo) {
    for (KeyedArm arm : std::vector<KeyedArm>{{.rate = 24, .length = 2.5, .speed = 0.8},
                                              {.length = 2.5, .speed = 0.8},
                                              {.length = 1.5, .start = 0.2},
                                              {.size = 100},
                                              {.size = 0.01},
                                              {.root_turn = "[0.70710678, 0, 0, 0.70710678]"},
                                              {.rate = 15}}) {
        arm.elbow_bend = 2;
        EXPECT_THAT(said_of(arm), testing::AllOf(testing::Contains(StartsWith("pose")),
                                                 testing::Each(Not(HasSubstr("same motion")))));
    }
}

TEST(Explain, OnlyAClipThatIsTheSameInAllElseWasRenamed) {
    std::vector<Sequence> before;
    std::vector<Sequence> after;
    for (int i = 0; i < 12; ++i) {
        before.push_back(KeyedArm{.length = 1, .start = 0.1 * i, .name = fmt::format("R{}", i)}.clip());
        after.insert(
            after.begin(),
            KeyedArm{
                .length = 1, .start = 0.1 * i, .elbow_bend = i % 3 == 0 ? 0.3 : 0.05, .name = fmt::format("RigR{}", i)}
                .clip());
    }
    std::map<std::string, int> causes;
    for (const Finding& change : diff_clips(before, after, {}).findings)
        ++causes[fmt::format("{} {}", change.check.id, change.cause)];
    EXPECT_THAT(causes, ElementsAre(testing::Pair("clip-added ", 4), testing::Pair("clip-removed ", 4),
                                    testing::Pair("clip-renamed the name gained \"Rig\"", 8)));
}

TEST(Explain, TheLowestFrameRateIsASetting) {
    std::array clips{yaml("duration: 1"), yaml("duration: 1")};
    clips[1].min_fps = Rate{20};
    const Diff result = diff_clips(std::span(clips).first(1), std::span(clips).last(1), {});
    ASSERT_THAT(result.findings, SizeIs(1));
    EXPECT_EQ(result.findings[0].check, checks::setting);
    EXPECT_THAT(result.findings[0].message, HasSubstr("min_fps changed from none to 20"));
}

}  // namespace
}  // namespace animstep
