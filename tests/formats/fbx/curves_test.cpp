#include <fmt/format.h>
#include <animstep/formats/asset.hpp>
#include <animstep/formats/sequence_file/writer.hpp>

#include "helpers.hpp"

namespace animstep {
namespace {

constexpr std::uint32_t held = 2;
constexpr std::uint32_t held_next = 2 | 0x100;
constexpr std::uint32_t stated_slopes = 8 | 0x400;
constexpr std::uint32_t automatic_slopes = 8 | 0x100 | 0x2000;

Sequence sliding(const FbxKeys& keys, int first_frame = 0, int last_frame = 120) {
    FbxText file;
    file.take("", first_frame, last_frame);
    file.animate(file.model("a"), "Lcl Translation", {{"X", keys}});
    return clip_of(file);
}

double x_at(const Sequence& clip, double time) { return world_of(clip, "a", time)[3].x; }

TEST(FbxCurves, StatedSlopesMakeACubicThatNeedsNoMoreKeys) {
    // t + 2 t (1 - t) (1 - 2 t) has the slope 3 at both ends.
    const Sequence clip = sliding({{{0, 0}, {30, 1}}, stated_slopes, {3, 3}}, 0, 30);
    EXPECT_NEAR(x_at(clip, 0.2), 0.2 + 2 * 0.2 * 0.8 * 0.6, 1e-6);
    EXPECT_EQ(count_keys(clip), 2);
}

TEST(FbxCurves, WeightedHandlesAreFollowedWithinTheBound) {
    const Sequence clip =
        sliding({{{0, 0}, {30, 1}}, stated_slopes | 0x3000000, {0, 0, std::bit_cast<float>(9000 | 9000 << 16)}});
    for (int i = 1; i < 200; ++i) {
        const double u = i / 200.0;
        const double time = 3 * u * (1 - u) * (0.9 * (1 - u) + 0.1 * u) + u * u * u;
        ASSERT_NEAR(x_at(clip, time), u * u * (3 - 2 * u), 3e-6) << time;
    }
}

TEST(FbxCurves, AutomaticSlopesComeFromTheNeighbours) {
    const std::map<std::int64_t, double> keys{{0, 0}, {30, 1}, {60, 9}, {90, 9}};
    // The middle of a cubic lies an eighth of its slopes' difference above the chord.
    const auto middle = [&](std::uint32_t flags, std::array<float, 4> data = {}) {
        return x_at(sliding({keys, flags, data}), 1.5);
    };
    EXPECT_NEAR(middle(automatic_slopes), 5 + (4.5 - 4) / 8, 1e-5);
    EXPECT_NEAR(middle(automatic_slopes | 0x1000), 5 + 4.5 / 8, 1e-5) << "flat next to a level key";
    EXPECT_NEAR(middle(automatic_slopes | 0x4000), 5 + 3.0 / 8, 1e-5) << "no handle passes its neighbour";
    EXPECT_NEAR(middle(8 | 0x200, {0.5, 0, 0}), 5 + (4.5 - 4) / 16, 1e-5) << "TCB with half tension";
}

TEST(FbxCurves, StepsStayStepsAndSurviveAGolden) {
    const std::map<std::int64_t, double> keys{{0, 1}, {30, 2}, {60, 3}};
    const Sequence early = sliding({keys, held});
    EXPECT_EQ(x_at(early, 1 - 1e-9), 1);
    EXPECT_EQ(x_at(early, 1), 2);
    EXPECT_TRUE(jumps_at(early.tracks[0], 1));

    const Sequence late = parse_asset(write_sequence_json(sliding({keys, held_next})), "golden.json").clips[0];
    EXPECT_EQ(x_at(late, 1), 2);
    EXPECT_EQ(x_at(late, 1 + 1e-8), 3);
}

TEST(FbxCurves, OneLaneCanStepWhileAnotherSlides) {
    FbxText file;
    file.take("", 0, 60);
    file.animate(file.model("a"), "Lcl Translation", {{"X", {{{0, 0}, {30, 5}}, held}}, {"Y", {{{0, 0}, {60, 2}}}}});
    EXPECT_THAT(world_of(clip_of(file), "a", 0.999999)[3], IsAt(0, 1, 0));
    EXPECT_THAT(world_of(clip_of(file), "a", 1)[3], IsAt(5, 1, 0));
}

TEST(FbxCurves, ExtendBeyondTheirKeysInFiveWays) {
    // From 1 to 3 in the take's third second, and sampled 1.25 s before and after that.
    for (const auto& [type, before, after] :
         std::vector<std::tuple<std::string, double, double>>{{"C", 1, 3},
                                                              {"K", -1.5, 5.5},
                                                              {"R", 2.5, 1.5},
                                                              {"M", 2.5, 1.5},
                                                              {"A", -1.5, 5.5},
                                                              {"M\nRepetition: 1", 3, 1},
                                                              {"A\nRepetition: 1", -1, 5}}) {
        const Sequence clip =
            sliding({.by_frame = {{0, 1}, {30, 3}},
                     .more = fmt::format(
                         "Pre-Extrapolation: {{\nType: {0}\n}}\nPost-Extrapolation: {{\nType: {0}\n}}\n", type)},
                    -60, 90);
        EXPECT_NEAR(x_at(clip, 0.75), before, 1e-5) << type;
        EXPECT_NEAR(x_at(clip, 4.25), after, 1e-5) << type;
        if (type == "R" || type == "M") {
            EXPECT_NEAR(x_at(clip, 3.25), type == "R" ? 1.5 : 2.5, 1e-5);
        }
    }
}

TEST(FbxCurves, EulerAnglesBlendLaneByLaneThroughWholeTurns) {
    FbxText file;
    file.take("", 0, 30);
    file.animate(file.model("a"), "Lcl Rotation", {{"X", {{{0, 0}, {30, 2880}}}}, {"Z", {{{0, 0}, {30, 90}}}}});
    const Sequence clip = clip_of(file);
    for (int i = 0; i <= 499; ++i) {
        const double t = i / 499.0;
        ASSERT_LT(degrees_between(pose_at(clip, t).entities[0].local.rotation,
                                  Quat(about_axis(2, 90 * t) * about_axis(0, 2880 * t))),
                  0.0025)
            << t;
    }
    EXPECT_LT(count_keys(clip), 200);
}

TEST(FbxLayers, AddBlendReplaceAndMute) {
    const auto layered = [](const std::string& properties, const char* property, double below, double above) {
        FbxText file;
        file.take("", 0, 30);
        const int model = file.model("a");
        file.animate(model, property, {{"X", {{{0, below}}}}});
        file.layer(FbxText::property("Weight", "Number", "50") + properties);
        file.animate(model, property, {{"X", {{{0, above}}}}});
        return pose_at(clip_of(file), 0).entities[0].local;
    };
    const auto mode = [](const char* value) { return FbxText::property("BlendMode", "enum", value); };
    EXPECT_EQ(layered(mode("0"), "Lcl Translation", 2, 10).position.x, 7);
    EXPECT_EQ(layered(mode("1"), "Lcl Translation", 2, 10).position.x, 10);
    EXPECT_EQ(layered(mode("2"), "Lcl Translation", 2, 10).position.x, 6);
    EXPECT_EQ(layered(FbxText::property("Mute", "bool", "1"), "Lcl Translation", 2, 10).position.x, 2);
    EXPECT_THAT(layered(mode("0"), "Lcl Scaling", 2, 9).scale, IsAt(6, 1, 1));
    EXPECT_THAT(layered(mode("2"), "Lcl Scaling", 4, 9).scale, IsAt(6, 1, 1));
    EXPECT_LT(degrees_between(layered(mode("0"), "Lcl Rotation", 10, 60).rotation, Quat(about_axis(0, 40))), 1e-4);
}

TEST(FbxValues, VisibilityLensesAndUserPropertiesBecomeTracks) {
    const Asset arm = fbx_asset(arm_text());
    EXPECT_FLOAT_EQ(pose_at(arm.clips[0], 0.4).values.at("shoulder.grip").lanes[0], 1);
    const EntityId wand = find_entity(arm.clips[1], "wand");
    EXPECT_TRUE(pose_at(arm.clips[1], 0.399).entities[wand].visible);
    EXPECT_FALSE(pose_at(arm.clips[1], 0.4).entities[wand].visible);

    FbxText file;
    file.take("", 0, 30);
    const int lens =
        file.object("NodeAttribute", "", "Camera", file.model("eye"),
                    FbxText::property("ApertureMode", "enum", "3") + FbxText::property("FilmHeight", "double", "1"));
    file.animate(lens, "FocalLength", {{"FocalLength", {{{0, 12.7}, {30, 12.7 * std::sqrt(3)}}}}});
    const Sequence zoom = clip_of(file);
    EXPECT_NEAR(zoom.entities[0].fov.value_or(0), 90, 1e-4);
    EXPECT_NEAR(pose_at(zoom, 1).values.at("eye.fov").lanes[0], 60, 1e-4);
}

}  // namespace
}  // namespace animstep
