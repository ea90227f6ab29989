#include <cgif.h>

#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/formats/gif/gif.hpp>
#include <unordered_map>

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

}  // namespace

std::string encode_gif(const Film& film) {
    const std::vector<std::uint32_t> palette = palette_for(film.frames);
    std::vector<std::uint8_t> table;
    for (const std::uint32_t color : palette) {
        for (const int shift : {16, 8, 0}) table.push_back(static_cast<std::uint8_t>(color >> shift));
    }
    std::string bytes;
    CGIF_Config config{.pGlobalPalette = table.data(),
                       .attrFlags = CGIF_ATTR_IS_ANIMATED,
                       .width = static_cast<std::uint16_t>(film.frames[0].width()),
                       .height = static_cast<std::uint16_t>(film.frames[0].height()),
                       .numGlobalPaletteEntries = static_cast<std::uint16_t>(palette.size()),
                       .pWriteFn =
                           [](void* text, const std::uint8_t* more, std::size_t count) {
                               static_cast<std::string*>(text)->append(reinterpret_cast<const char*>(more), count);
                               return 0;
                           },
                       .pContext = &bytes};
    CGIF* gif = cgif_newgif(&config);
    if (gif == nullptr) fail("there is not enough memory for the GIF");

    NearestInPalette nearest(palette);
    std::vector<std::uint8_t> indices(film.frames[0].bytes().size() / 3);
    for (std::size_t i = 0; i < film.frames.size(); ++i) {
        const std::uint8_t* pixels = film.frames[i].pixel(0, 0);
        for (std::size_t at = 0; at < indices.size(); ++at) indices[at] = nearest(packed_rgb(pixels + 3 * at));
        CGIF_FrameConfig frame{.pImageData = indices.data(),
                               .genFlags = CGIF_FRAME_GEN_USE_TRANSPARENCY | CGIF_FRAME_GEN_USE_DIFF_WINDOW,
                               .delay = static_cast<std::uint16_t>(film.hundredths[i])};
        cgif_addframe(gif, &frame);  // closing says if any failed
    }
    if (cgif_close(gif) != CGIF_OK) fail("there is not enough memory for the GIF");
    return bytes;
}

}  // namespace animstep
