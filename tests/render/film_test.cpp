// GIFs are read back with stb_image, which shares no code with what writes them.
#include <stb_image.h>

#include <numeric>

#include "support/drawings.hpp"

namespace animstep {
namespace {

struct PlayedGif {
    int width = 0;
    int height = 0;
    std::vector<int> milliseconds;
    std::vector<std::uint8_t> pixels;

    explicit PlayedGif(const std::string& bytes) {
        int* delays = nullptr;
        int frames = 0;
        int channels = 0;
        stbi_uc* all =
            stbi_load_gif_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), static_cast<int>(bytes.size()),
                                      &delays, &width, &height, &frames, &channels, 4);
        if (all == nullptr) return;
        milliseconds.assign(delays, delays + frames);
        pixels.assign(all, all + std::size_t{4} * width * height * frames);
        stbi_image_free(all);
        stbi_image_free(delays);
    }

    /// The mean x of a frame's pixels of that colour between two columns, or -1 if it has none.
    [[nodiscard]] double middle(std::size_t frame, const std::array<int, 3>& color, int from = 0,
                                int to = 10'000) const {
        double sum = 0;
        int count = 0;
        for (int i = 0; i < width * height; ++i) {
            if (i % width < from || i % width >= to ||
                !std::equal(color.begin(), color.end(), &pixels[4 * (frame * width * height + i)]))
                continue;
            sum += i % width;
            ++count;
        }
        return count == 0 ? -1 : sum / count;
    }
};

const std::string sliding_ball = R"(view: [8, 4]
rate: 30
entities: [{name: a, shape: circle, color: "#ff0000"}]
tracks: [{kind: position, target: a, keys: [{time: 0, value: [-3, 0]}, {time: 0.5, value: [3, 0]}]}]
)";

TEST_F(Drawings, AGifPlaysEachFrameInRealTime) {
    write("a.yaml", sliding_ball + "loop: true");
    run("strip a.yaml --size 80x40 -o a.gif");
    const PlayedGif gif(read("a.gif"));
    ASSERT_THAT(gif.milliseconds, SizeIs(15));
    EXPECT_EQ(std::accumulate(gif.milliseconds.begin(), gif.milliseconds.end(), 0), 500);
    // 6 units of 10 pixels in 15 frames.
    for (std::size_t frame = 1; frame < 15; ++frame)
        EXPECT_NEAR(gif.middle(frame, {255, 0, 0}) - gif.middle(frame - 1, {255, 0, 0}), 4, 0.01);

    write("a.yaml", replaced(sliding_ball, "rate: 30", "rate: 120"));
    run("strip a.yaml --size 80x40 -o a.gif");
    EXPECT_THAT(PlayedGif(read("a.gif")).milliseconds, testing::AllOf(SizeIs(26), testing::Each(testing::Ge(20))));
}

TEST_F(Drawings, AGifOfADiffHasBeforeBesideAfter) {
    copy_squire();
    run("diff godot/before.tscn godot/after.tscn --image a.gif", 1);
    const PlayedGif gif(read("a.gif"));
    ASSERT_THAT(gif.milliseconds, SizeIs(13));
    std::array<std::string, 2> live;
    for (std::size_t frame = 0; frame < 13; ++frame) {
        for (const int side : {0, 1})
            live[side] += gif.middle(frame, {0xD8, 0x1B, 0x1B}, side * 500, side * 500 + 300) < 0 ? '.' : '#';
    }
    EXPECT_THAT(live, ElementsAre("....####.....", "....##......."));
}

TEST_F(Drawings, AGifOfTwoClocksHasEveryFrameThatEachDrew) {
    write("a.yaml", sliding_ball);
    run("strip a.yaml --size 160x80 --trace gen:vsync,hz=120 --to 0.2 --blend none --blend guarded -o a.gif");
    const PlayedGif gif(read("a.gif"));
    ASSERT_THAT(gif.milliseconds.size(), testing::AnyOf(23, 24));
    std::array<std::set<double>, 2> places;
    for (std::size_t frame = 6; frame < 22; ++frame) {
        for (const int side : {0, 1}) places[side].insert(gif.middle(frame, {255, 0, 0}, side * 176, side * 176 + 176));
    }
    // Steps come at 60 Hz, so without blending each place is drawn twice.
    EXPECT_THAT(places[0].size(), testing::AnyOf(8, 9));
    EXPECT_THAT(places[1], SizeIs(16));
}

TEST_F(Drawings, AGifReplacesOnlyAGifAndRefusesWhatIsForSheets) {
    write("a.gif", "some notes that happen to have this name");
    EXPECT_THAT(run("strip door.yaml -o a.gif", 2).errors, HasSubstr("not a GIF"));
    EXPECT_THAT(run("strip door.yaml --layout onion -o b.gif", 2).errors, HasSubstr("--layout"));
    EXPECT_THAT(run("lint door.yaml --image b.gif", 2).errors, HasSubstr("end the name in .png"));
}

}  // namespace
}  // namespace animstep
