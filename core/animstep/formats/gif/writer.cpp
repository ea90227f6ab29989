#include <gif_lib.h>

#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/formats/gif/gif.hpp>
#include <unordered_map>
#include <utility>

namespace animstep {
namespace {

class NearestInPalette {
public:
    explicit NearestInPalette(std::span<const std::uint32_t> palette) : palette_(palette) {}

    std::uint8_t operator()(std::uint32_t color) {
        if (color == last_.first) return last_.second;
        const auto [known, is_new] = known_.try_emplace(color);
        if (is_new) {
            const auto distance = [&](std::uint32_t other) {
                const glm::ivec3 offset = unpacked_rgb(other) - unpacked_rgb(color);
                return 3 * offset.x * offset.x + 4 * offset.y * offset.y + 2 * offset.z * offset.z;
            };
            known->second =
                static_cast<std::uint8_t>(std::ranges::min_element(palette_, {}, distance) - palette_.begin());
        }
        last_ = *known;
        return known->second;
    }

private:
    std::span<const std::uint32_t> palette_;
    std::unordered_map<std::uint32_t, std::uint8_t> known_;
    std::pair<std::uint32_t, std::uint8_t> last_{~0U, 0};
};

constexpr int as_before = 255;  // the transparent index, which the palette leaves free

void require_written(int status) {
    if (status != GIF_OK) fail("there is not enough memory for the GIF");
}

int append_gif_bytes(GifFileType* gif, const GifByteType* bytes, int count) {
    static_cast<std::string*>(gif->UserData)->append(reinterpret_cast<const char*>(bytes), count);
    return count;
}

void start_looping_gif(GifFileType* gif, const Image& frame, std::span<const std::uint32_t> palette) {
    std::array<GifColorType, 256> colors{};
    std::ranges::transform(palette, colors.begin(), [](std::uint32_t color) {
        const glm::vec<3, std::uint8_t> rgb(unpacked_rgb(color));
        return GifColorType{rgb.x, rgb.y, rgb.z};
    });
    const ColorMapObject table{.ColorCount = colors.size(), .BitsPerPixel = 8, .Colors = colors.data()};
    EGifSetGifVersion(gif, true);
    require_written(EGifPutScreenDesc(gif, frame.width(), frame.height(), 8, 0, &table));
    require_written(EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE));
    require_written(EGifPutExtensionBlock(gif, 11, "NETSCAPE2.0"));
    require_written(EGifPutExtensionBlock(gif, 3, "\1\0\0"));  // for ever
    require_written(EGifPutExtensionTrailer(gif));
}

void put_gif_frame(GifFileType* gif, std::span<std::uint8_t> indices, int hundredths) {
    const GraphicsControlBlock control{DISPOSE_DO_NOT, false, hundredths, as_before};
    std::array<GifByteType, 4> packed{};
    EGifGCBToExtension(&control, packed.data());
    require_written(EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, packed.size(), packed.data()));
    require_written(EGifPutImageDesc(gif, 0, 0, gif->SWidth, gif->SHeight, false, nullptr));
    require_written(EGifPutLine(gif, indices.data(), static_cast<int>(indices.size())));
}

}  // namespace

std::string encode_gif(const Film& film) {
    const std::vector<std::uint32_t> palette = palette_for(film.frames);
    std::string bytes;
    const auto close = [](GifFileType* open) { EGifCloseFile(open, nullptr); };
    std::unique_ptr<GifFileType, decltype(close)> gif(EGifOpen(&bytes, append_gif_bytes, nullptr));
    require_written(gif ? GIF_OK : GIF_ERROR);
    start_looping_gif(gif.get(), film.frames[0], palette);

    NearestInPalette nearest(palette);
    std::vector<std::uint8_t> shown(film.frames[0].bytes().size() / 3, as_before);
    std::vector<std::uint8_t> changes(shown.size());
    for (std::size_t i = 0; i < film.frames.size(); ++i) {
        const std::uint8_t* pixels = film.frames[i].pixel(0, 0);
        for (std::size_t at = 0; at < shown.size(); ++at) {
            const std::uint8_t index = nearest(packed_rgb(pixels + 3 * at));
            changes[at] = std::exchange(shown[at], index) == index ? as_before : index;
        }
        put_gif_frame(gif.get(), changes, film.hundredths[i]);
    }
    gif.reset();  // which writes the last byte
    return bytes;
}

}  // namespace animstep
