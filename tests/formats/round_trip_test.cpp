#include "support/bakes.hpp"

namespace animstep {
namespace {

TEST(LosslessBake, ReadsBackWithTheSameBits) {
    std::vector<Path> files{fixture("walk.yaml"), fixture("door.yaml"), fixture("reparent.yaml"),
                            fixture("follow.yaml"), fixture("teleport.yaml")};
    for (const std::string& name : has_corpus() ? corpus_clips() : std::vector<std::string>{})
        files.push_back(corpus("clips/" + name));
    for (const Path& file : files) {
        for (const Sequence& source : load_asset(file).clips) {
            const Sequence copy = parse_asset(write_sequence_json(bake(source, {}).sequence), "copy.json").clips[0];
            Poser before(source);
            Poser after(copy);
            for (int i = 0; i <= 37; ++i)
                ASSERT_TRUE(before.at(source.timing.duration * i / 37) == after.at(source.timing.duration * i / 37))
                    << file;
        }
    }
}

TEST(GltfBake, WhatGltfHasNoChannelForComesBack) {
    for (const char* name : {"walk", "door", "teleport", "spawn", "reparent", "needle", "follow", "intro"}) {
        const Sequence source = load_asset(fixture(std::string(name) + ".yaml")).clips[0];
        const Sequence copy =
            through_glb(bake(source, {.tolerance = 0.0009, .value_tolerance = 0.0009, .float_times = true}).sequence);
        for (const Finding& change : diff_clips(std::span(&source, 1), std::span(&copy, 1), {}).findings)
            ADD_FAILURE() << name << ": " << change.message;
        EXPECT_EQ(copy.rules.size(), source.rules.size());
    }
}

TEST(GltfBake, ACurveThatTurnsVerticalFitsInFloatTimes) {
    const Sequence source =
        one_track("position", "{time: 1, value: [0, 0], curve: ease-out-circ}, {time: 2, value: [1, 0]}");
    const Bake baked = bake(source, {.tolerance = 0.001, .float_times = true});
    EXPECT_TRUE(baked.within_tolerance);
    EXPECT_NEAR(pose_at(through_glb(baked.sequence), 1.00005).entities[0].local.position.x, 0.01, 0.001);
}

TEST(GltfBake, AJumpOnAnEarlyFrameGoesOnToJson) {
    const Sequence source = one_track(
        "position", "{time: 0, value: [0, 0], curve: step}, {time: 1f, value: [5, 0]}, {time: 1, value: [6, 0]}",
        "rate: 240");
    const Sequence copy = parse_asset(write_sequence_json(through_glb(source)), "copy.json").clips[0];
    EXPECT_EQ(world_position(copy, "a", frame_time({240}, 1)).x, 5);
    EXPECT_EQ(world_position(copy, "a", frame_time({240}, 1) - nanoseconds(2)).x, 0);
}

TEST(GltfBake, ADurationThatEndsBeforeTheLastKeyComesBack) {
    EXPECT_EQ(through_glb(one_track("position", "{time: 0, value: [0, 0]}, {time: 2, value: [1, 0]}", "duration: 1"))
                  .timing.duration,
              seconds(1));
}

}  // namespace
}  // namespace animstep
