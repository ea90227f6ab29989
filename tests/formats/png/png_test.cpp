#include "support/pictures.hpp"

namespace animstep {
namespace {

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

}  // namespace
}  // namespace animstep
