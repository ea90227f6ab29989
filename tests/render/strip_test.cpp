#include <stb_image.h>
#include <stb_image_write.h>
#include <animstep/formats/png.hpp>
#include <animstep/render/chart.hpp>
#include <animstep/render/image_diff.hpp>
#include <animstep/render/strip.hpp>
#include <animstep/sequence/geometry.hpp>
#include <random>

#include "support/clips.hpp"

namespace animstep {
namespace {

DrawnSheet strip(const Sequence& clip, int count, const StripOptions& options = {}) {
    return draw_strip(clip, std::array{sampled_run(clip, {.count = count})}, options);
}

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

const std::string ball = R"(view: [8, 4]
entities: [{name: a, shape: circle, size: 2, color: "#ff0000"}]
tracks: [{kind: position, target: a, keys: [{time: 0, value: [-2, 0]}, {time: 1, value: [0, 0]}, {time: 2, value: [2, 1]}]}]
)";
const StripOptions fifty_a_unit{.size = std::pair(400, 200)};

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
                        .triangles = {{{0, 1, 2}, rgb(0xFF0000)}, {{3, 4, 5}, rgb(0x0000FF)}}};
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

TEST(Png, StbReadsWhatWeWriteAndSoDoWe) {
    const DrawnSheet sheet = strip(yaml(ball), 2);
    const std::string bytes = encode_png(sheet);
    std::array<int, 3> shape{};
    const std::unique_ptr<unsigned char, void (*)(void*)> pixels(
        stbi_load_from_memory(reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size()),
                              shape.data(), &shape[1], &shape[2], 3),
        stbi_image_free);
    ASSERT_THAT(shape, ElementsAre(sheet.image.width(), sheet.image.height(), 3));
    EXPECT_TRUE(std::ranges::equal(sheet.image.bytes(), std::span(pixels.get(), sheet.image.bytes().size())));
    const PngFile file = open_png(bytes, "a.png");
    EXPECT_TRUE(std::ranges::equal(sheet.image.bytes(), decode_png(file).bytes()));
    EXPECT_EQ(file.note.places.at(1).time, seconds(2));
    EXPECT_THAT(error_of([&] { std::ignore = open_png(bytes.substr(0, bytes.size() / 2), "a.png"); }),
                HasSubstr("cut off"));
    EXPECT_THAT(error_of([&] { std::ignore = open_png(replaced(bytes, "front", "frond"), "a.png"); }),
                HasSubstr("checksum"));
}

TEST(Png, WeReadEveryFilterThatStbWrites) {
    for (int kind = 0; kind < 10; ++kind) {
        Image noise(37, 21, 3 + kind / 5);
        std::ranges::generate(std::span(noise.pixel(0, 0), noise.bytes().size()), std::minstd_rand(kind));
        std::string bytes;
        stbi_write_force_png_filter = kind % 5;
        const auto append = [](void* out, void* data, int size) {
            static_cast<std::string*>(out)->append(static_cast<char*>(data), size);
        };
        stbi_write_png_to_func(append, &bytes, 37, 21, noise.channels(), noise.pixel(0, 0), 0);
        EXPECT_TRUE(std::ranges::equal(noise.bytes(), decode_png(open_png(bytes, "a.png")).bytes())) << kind;
    }
}

TEST(ImageDiff, CountsThePixelsOverTheThreshold) {
    const auto grey = [](int width) {
        Image image(width, 10);
        std::fill_n(image.pixel(0, 0), image.bytes().size(), 100);
        return image;
    };
    Image changed = grey(200);
    changed.pixel(7, 3)[1] = 105;
    changed.pixel(199, 9)[2] = 94;
    EXPECT_EQ(compare_images(grey(200), changed, 4, {}).pixels, 2);
    EXPECT_EQ(compare_images(grey(200), changed, 5, {}).pixels, 1);
    EXPECT_EQ(compare_images(grey(200), changed, 6, {}).pixels, 0);
    EXPECT_EQ(compare_images(grey(200), grey(201), 0, {}).pixels, 10);
}

TEST(Chart, ASpikeSurvivesAMillionPoints) {
    Series series("", {});
    for (int i = 0; i < 1'000'000; ++i) series.add(i * 0.01, i == 654'321 ? 99 : 1);
    EXPECT_LT(series.bins().size(), 10'000);
    EXPECT_EQ(std::ranges::count(series.bins(), 99, &Series::Bin::high), 1);
}

}  // namespace
}  // namespace animstep
