#include <animstep/formats/sequence_file/writer.hpp>

#include "support/clips.hpp"
#include "support/rig.hpp"

namespace animstep {
namespace {

std::string as_golden(const Sequence& clip) { return write_sequence_json(clip, {"case", golden_version}); }

TEST(GoldenRows, AKeyIsALineThatHoldsOnlyWhatChanged) {
    const Sequence clip = yaml(R"(
entities: [{name: 'a "b" c', position: [0, 2]}]
tracks:
- {kind: position, target: 'a "b" c', keys: [{time: 0, value: [0.5, 2]}, {time: 3f, value: [0.5, -0.25]},
    {time: 0.51, value: [1e-7, -0.25]}, {time: 1, value: [1e-7, -0.25]}]})");
    EXPECT_THAT(as_golden(clip), HasSubstr(R"(
["position","a \"b\" c",
"0 .5 = =",
"3 = -.25",
"0.51s 1e-7",
"30"]
)"));
}

TEST(GoldenRows, NothingIsLost) {
    std::vector clips{swaying_rig({.chains = 1, .joints = 2, .seconds = 1})};
    clips.push_back(with_own_key_times(clips[0]));
    for (const char* name : {"walk.yaml", "door.yaml", "teleport.yaml", "reparent.yaml", "intro.yaml", "fbx/arm.fbx"})
        clips.push_back(load_asset(fixture(name)).clips[0]);
    for (const char* name : {"Fox.glb", "dab.bvh", "AnimatedMorphCube/AnimatedMorphCube.gltf"}) {
        if (has_corpus()) clips.push_back(corpus_clip(name));
    }
    for (const Sequence& clip : clips) {
        const auto reread = [](const std::string& text) {
            return write_sequence_json(parse_asset(text, "a.json").clips[0]);
        };
        EXPECT_TRUE(reread(as_golden(clip)) == reread(write_sequence_json(clip))) << clip.name;
    }
}

TEST(GoldenRows, EachMistakeHasItsLineAndItsOwnMessage) {
    const std::vector<std::array<std::string, 2>> mistakes{
        {R"("position", "a", "1 0 0 0", "1 2")", "out of order"},
        {R"("position", "a", "0 0 0")", "can't have 2 numbers"},
        {R"("position", "a", "0 0 0 0", "1 1 1 1 1")", "can't have 4 numbers"},
        {R"("position", "a", "0 0 nan 0")", "number"},
        {R"("position", "a", "")", "error"},
        {R"("weights", "a", "0 =")", "nothing to repeat"},
        {R"("position", "b", "0 0 0 0")", "not an entity"},
        {R"("event", "a", "0")", "only an entity's"},
        {R"("position", "a")", "a kind, a target and rows"}};
    for (const auto& [track, message] : mistakes) {
        EXPECT_THAT(load_error("{\"entities\": [{\"name\": \"a\"}],\n\"tracks\": [[" + track + "]]}", "a.json"),
                    testing::AllOf(HasSubstr("a.json:2:"), HasSubstr(message)));
    }
}

}  // namespace
}  // namespace animstep
