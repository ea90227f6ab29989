#include "support/pictures.hpp"

namespace animstep {
namespace {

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

}  // namespace
}  // namespace animstep
