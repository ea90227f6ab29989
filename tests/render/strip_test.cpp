#include "support/pictures.hpp"

namespace animstep {
namespace {

/// The pixels of one frame that are exactly this colour, and where their middle is from the frame's corner.
struct Patch {
    int pixels = 0;
    Point middle{0};
};

Patch patch(const DrawnSheet& sheet, std::size_t frame, const std::array<int, 3>& color) {
    const Rect& area = sheet.places.at(frame).area;
    Patch found;
    for (int y = 0; y < area.height; ++y) {
        for (int x = 0; x < area.width; ++x) {
            if (!std::equal(color.begin(), color.end(), sheet.image.pixel(area.x + x, area.y + y))) continue;
            ++found.pixels;
            found.middle += Point(x + 0.5, y + 0.5);
        }
    }
    found.middle /= std::max(found.pixels, 1);
    return found;
}

TEST(Strip, TheFramingHoldsAMoveBetweenTheFramesShown) {
    const Sequence hop =
        one_track("position", "{time: 4.1, value: [1, 0]}, {time: 4.2, value: [1, 5]}, {time: 4.3, value: [1, 0]}",
                  "duration: 10");
    const Framing framing = strip(hop, 2).framing;
    EXPECT_GE(framing.centre.y + framing.size.y / 2, 5);
}

TEST(Strip, AShapeIsDrawnWhereTheViewPutsIt) {
    const DrawnSheet sheet = strip(yaml(ball), 3, fifty_a_unit);
    EXPECT_EQ(sheet.places.at(1).time, seconds(1));
    EXPECT_NEAR(patch(sheet, 0, {255, 0, 0}).pixels, 3.1416 * 50 * 50, 600);
    EXPECT_LT(glm::distance(patch(sheet, 0, {255, 0, 0}).middle, Point(100, 100)), 1);
    EXPECT_LT(glm::distance(patch(sheet, 2, {255, 0, 0}).middle, Point(300, 50)), 1);
}

TEST(Strip, AFadeLaysBlackOverTheFrame) {
    const DrawnSheet sheet = strip(yaml(ball + "fade_in: 2"), 5, fifty_a_unit);
    EXPECT_GE(patch(sheet, 0, {0, 0, 0}).pixels, 400 * 200);
    EXPECT_GT(patch(sheet, 1, {128, 0, 0}).pixels, 7000);
}

TEST(Strip, TheNearerFacetHidesTheFurtherInEitherOrder) {
    for (const float z : {1.0F, -1.0F}) {
        Surface surface{.positions = {{-2, -2, z}, {2, -2, z}, {0, 2, z}, {-2, -2, 0}, {2, -2, 0}, {0, 2, 0}},
                        .triangles = {{{0, 1, 2}, 0}, {{3, 4, 5}, 1}}};
        surface.look =
            std::make_shared<SurfaceLook>(SurfaceLook{.materials = {{.color = {1, 0, 0, 1}}, {.color = {0, 0, 1, 1}}}});
        Sequence clip = yaml("entities: [{name: a}]");
        clip.geometry = std::make_shared<Geometry>(Geometry{.meshes = {{surface}}, .instances = {{0, 0}}});
        const DrawnSheet sheet = strip(clip, 1, {.request = {View::front}, .size = std::pair(100, 100)});
        const std::uint8_t* middle = sheet.image.pixel(sheet.places[0].area.x + 50, sheet.places[0].area.y + 50);
        EXPECT_EQ(middle[0] > middle[2], z > 0);
    }
}

TEST(Strip, TheFramingFitsAtAnyScale) {
    const auto pixels = [](const std::string& scale) {
        return patch(strip(yaml("entities: [{name: a, shape: box, color: '#ff0000', scale: " + scale + "}]"), 1), 0,
                     {255, 0, 0})
            .pixels;
    };
    EXPECT_GT(pixels("1"), 20'000);
    for (const char* scale : {"0.0001", "10000"}) EXPECT_NEAR(pixels(scale), pixels("1"), 0.05 * pixels("1"));
}

TEST(Strip, InAPinnedFramingAChangeShowsInItsOwnFrameOnly) {
    const std::string fitted = replaced(ball, "view: [8, 4]", "");
    const DrawnSheet before = strip(yaml(fitted), 3);
    const DrawnSheet after = strip(yaml(replaced(fitted, "[2, 1]", "[2, 3]")), 3, {.pinned = before.framing});
    EXPECT_THAT(compare_images(before.image, after.image, 0, before.places).frames, ElementsAre(2));
}

TEST(Strip, AnImagePastTheLimitIsRefused) {
    EXPECT_THAT(error_of([] { strip(yaml(ball), 1000, {.size = std::pair(8192, 8192)}); }), HasSubstr("limit"));
}

TEST(Strip, DrawsYDownwardsWhereMinusYIsUp) {
    const auto drawn = [](const std::string& text) {
        const DrawnSheet sheet = strip(yaml(text), 3, fifty_a_unit);
        return std::vector(sheet.image.bytes().begin(), sheet.image.bytes().end());
    };
    EXPECT_TRUE(drawn("up: -y\n" + ball) == drawn(replaced(ball, "[2, 1]", "[2, -1]")));
    EXPECT_FALSE(drawn("up: -y\n" + ball) == drawn(ball));
}

}  // namespace
}  // namespace animstep
