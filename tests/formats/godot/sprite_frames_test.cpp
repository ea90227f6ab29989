#include <nlohmann/json.hpp>

#include "support/engines.hpp"

namespace animstep {
namespace {

std::string frames_text(const std::string& animations) {
    return "[gd_resource type=\"SpriteFrames\" format=3]\n[ext_resource type=\"Texture2D\" path=\"res://a.png\" "
           "id=\"1\"]\n"
           "[resource]\nanimations = [" +
           animations + "]\n";
}

TEST(GodotSpriteFrames, AFrameLastsItsDurationOverTheSpeed) {
    const Asset asset = parse_asset(frames_text(R"({"name": &"hit", "speed": 4.0, "loop": 0, "frames": [
{"duration": 3.0, "texture": ExtResource("1")}, {"duration": 0.5, "texture": null}]},
{"name": "old", "speed": 5, "loop": true, "frames": [ExtResource("1"), ExtResource("1")]},
{"name": "empty", "frames": []})"),
                                    "a.tres");
    ASSERT_THAT(asset.clips, SizeIs(2));
    EXPECT_EQ(asset.clips[0].timing.duration, seconds(0.875));
    EXPECT_EQ(asset.clips[0].timing.loop, Loop::once);
    EXPECT_THAT(track_named(asset.clips[0], "frame").times, ElementsAre(Time{}, seconds(0.75)));
    EXPECT_THAT(track_named(asset.clips[0], "texture").texts, ElementsAre("res://a.png", "null"));
    EXPECT_EQ(asset.clips[1].timing.duration, seconds(0.4));
    EXPECT_EQ(asset.clips[1].timing.loop, Loop::loop);
    expect_bakes_unchanged(asset);
    EXPECT_THAT(load_error(frames_text(R"({"name": "a", "speed": -1, "frames": [null]})"), "a.tres"),
                HasSubstr("a.tres:4: error: a SpriteFrames' \"speed\" must be a number"));
}

TEST(GodotSpriteFrames, ShowTheFramesThatTheEngineShowed) {
    REQUIRE_CORPUS();
    const Asset asset = load_asset(corpus("engines/godot4-recorded/sprite_frames.tscn"));
    const auto recorded =
        nlohmann::json::parse(read_bytes(corpus("engines/godot4-recorded/sprite_frames.expected.json")));
    for (const auto& played : recorded["clips"]) {
        const Sequence& clip = find_clip(asset, played["name"].get<std::string>());
        for (const auto& sample : played["samples"]) {
            const double time = sample["time"];
            const double within =
                clip.timing.loop == Loop::loop ? std::fmod(time, clip.timing.duration.seconds()) : time;
            EXPECT_EQ(value_at(clip, "Sprite:frame", within), sample["values"]["Sprite:frame"].get<double>()) << time;
        }
    }
}

}  // namespace
}  // namespace animstep
