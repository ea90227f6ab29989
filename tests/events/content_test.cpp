#include "support/events.hpp"

namespace animstep {
namespace {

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

}  // namespace
}  // namespace animstep
