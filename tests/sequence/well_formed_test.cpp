#include <animstep/bake/bake.hpp>
#include <animstep/sequence/playback.hpp>
#include <animstep/sequence/player.hpp>

#include "support/clips.hpp"

namespace animstep {

namespace {

TEST(Validate, AHandBuiltMistakeIsAnErrorWhereverItGoesIn) {
    const Sequence good = yaml(read_bytes(fixture("door.yaml")));
    validate(good);
    const std::vector<std::pair<std::string, void (*)(Sequence&)>> mistakes{
        {"`parent`", [](Sequence& s) { s.entities[1].parent = 99; }},
        {"`follow`", [](Sequence& s) { s.entities[0].follow = 4; }},
        {"`target`", [](Sequence& s) { s.tracks[0].target = no_entity; }},
        {"`lanes`", [](Sequence& s) { s.tracks[0].lanes = 2; }},
        {"values for each key", [](Sequence& s) { s.tracks[0].values.pop_back(); }},
        {"don't rise", [](Sequence& s) { s.tracks[0].times[1] = {}; }},
        {"`styles`", [](Sequence& s) { s.tracks[0].styles.pop_back(); }},
        {"unknown curve", [](Sequence& s) { s.tracks[0].styles[0].curve.easing = 200; }},
        {"tangent", [](Sequence& s) { s.tracks[0].in_tangents = {1}; }},
        {"`cues`", [](Sequence& s) { s.tracks[4].cues.clear(); }},
        {"too few `events`", [](Sequence& s) { s.rules[0].events.clear(); }},
        {"`entity`", [](Sequence& s) { s.rules[5].entity = 7; }},
        {"duration", [](Sequence& s) { s.timing.duration = seconds(-1); }},
        {"rate", [](Sequence& s) { s.rate = {0}; }}};
    for (const auto& [message, make] : mistakes) {
        Sequence bad = good;
        make(bad);
        EXPECT_THAT(error_of([&] { validate(bad); }), HasSubstr(message));
        EXPECT_THAT(error_of([&] { const Poser poser(bad); }), HasSubstr(message));
        EXPECT_THAT(error_of([&] { const Playback playback(bad); }), HasSubstr(message));
        EXPECT_THAT(error_of([&] { std::ignore = bake(bad, {.rate = Rate{10}}); }), HasSubstr(message));
    }
}

TEST(Validate, FindsCyclesAndNumbersThatArentFinite) {
    Sequence clip = yaml(read_bytes(fixture("door.yaml")));
    clip.tracks[0].values[0] = std::numeric_limits<float>::quiet_NaN();
    EXPECT_THAT(error_of([&] { validate(clip); }), HasSubstr("track 0 has a number that isn't finite"));
    clip.tracks[0].values[0] = 0;
    clip.entities[0].parent = 2;
    EXPECT_THAT(error_of([&] { validate(clip); }), HasSubstr("cycle"));
    EXPECT_THAT(error_of([&] { std::ignore = is_shown(rest_pose(clip), 0); }), HasSubstr("cycle"));
    clip.entities[0].parent = 50;
    EXPECT_THAT(error_of([&] { std::ignore = world_transforms(clip, rest_pose(clip)); }), HasSubstr("`parent`"));
}

}  // namespace

}  // namespace animstep
