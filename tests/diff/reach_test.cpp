// A turn of 60 degrees moves a point by just its distance from the axis, so the error is the reach that was used.
#include <fmt/format.h>

#include <animstep/diff/diff.hpp>
#include <animstep/diff/lookalikes.hpp>

#include "support/clips.hpp"

namespace animstep {
namespace {

/// A hand at the end of an arm, under a root whose scale goes from `first` to `last`.
double error_of_turned_hand(double rest, double first, double last, double bone = 0.3) {
    const auto arm = [&](int degrees) {
        return parse_asset(fmt::format(R"(
entities: [{{name: root, scale: {}}}, {{name: hand, parent: root, position: [{}, 0, 0], rotation: {}}}]
tracks: [{{kind: scale, target: root, keys: [{{time: 0, value: {}}}, {{time: 1, value: {}}}]}}]
)",
                                       rest, bone, degrees, first, last),
                           "arm.yaml")
            .clips;
    };
    return diff_clips(arm(0), arm(60), {}).clips[0].profile.worst.distance;
}

TEST(Reach, AKeyedScaleDoesNotShrinkIt) {
    EXPECT_NEAR(error_of_turned_hand(100, 1, 1), 0.1, 1e-5);
    EXPECT_NEAR(error_of_turned_hand(1, 0.5, 0.25), 0.1, 1e-5);
    EXPECT_NEAR(error_of_turned_hand(1, 0.001, 0.001, 300), 0.1, 1e-5) << "a rig in millimetres";
}

TEST(Reach, ARestScaleOfNextToNothingDoesNotSetIt) {
    EXPECT_NEAR(error_of_turned_hand(0, 0.01, 0.01, 30), 0.1, 1e-5);
    EXPECT_NEAR(error_of_turned_hand(0.0001, 1, 1), 0.1, 1e-5);
    EXPECT_NEAR(error_of_turned_hand(0.0001, 0.0001, 1), 0.1, 1e-5);
}

TEST(Reach, GrowsWithAJointThatGrows) { EXPECT_NEAR(error_of_turned_hand(1, 1, 100), 10, 1e-3); }

TEST(Reach, VanishesWithAJointThatIsScaledToNothing) {
    EXPECT_EQ(error_of_turned_hand(1, 0, 0), 0);
    EXPECT_NEAR(error_of_turned_hand(1, 0.001, 0.001), 0.0001, 1e-7);
}

TEST(Reach, ABakeKeepsATurnUnderAKeyedScale) {
    const Sequence source = parse_asset(R"(
entities: [{name: root, scale: 100}, {name: hand, parent: root}]
tracks:
  - {kind: scale, target: root, keys: [{time: 0, value: 1}]}
  - {kind: rotation, target: hand, keys: [{time: 0, value: 0}, {time: 1, value: 10}, {time: 2, value: 0}]}
)",
                                        "arm.yaml")
                                .clips[0];
    const Quat turn = pose_at(bake(source, {.tolerance = 0.001}).sequence, 1).entities[1].local.rotation;
    EXPECT_LT(degrees_between(turn, Quat(about_axis(2, 10))), 0.573) << "which is 1 mm at 10 cm";
}

TEST(Lookalikes, ClipsThatDifferOnlyForAMomentEachFindTheirCopy) {
    std::vector<Sketch> sketches;
    for (int i = 0; i < 200; ++i) {
        const std::string keys = fmt::format(
            "{{time: 0, value: [0, 0]}}, {{time: {}, value: [0, {}]}}, {{time: 0.2, value: [0, 0]}}, {{time: 2, value: "
            "[0, 0]}}",
            i % 2 == 0 ? 0.05 : 0.15, 1 + i / 2);
        sketches.push_back(sketch_of(one_track("position", keys), {}));
    }
    Lookalikes lookalikes(sketches);
    int offers = 0;
    for (std::size_t i = sketches.size(); i-- > 0;)
        EXPECT_EQ(lookalikes.claim(sketches[i], [&](std::size_t other) { return ++offers > 0 && other == i; }), i);
    EXPECT_LT(offers, 220) << "so few need comparing in full";
}

}  // namespace
}  // namespace animstep
