#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/png/png.hpp>
#include <animstep/project/pixels.hpp>
#include <animstep/project/unity/sprite_ids.hpp>
#include <cmath>

namespace animstep {
namespace {

std::string cut_number(double value) { return trimmed_decimals(value, 4); }

/// In the editor's words, which count upwards.
std::string cut_text(const Sprite& cut) {
    const Vec2 pivot = cut.pivot.value_or(Vec2(0.5F));
    const std::string rectangle =
        fmt::format(", rectangle {} {} {} {}", cut_number(cut.region.x), cut_number(cut.region.y),
                    cut_number(cut.region.z), cut_number(cut.region.w));
    return fmt::format("{}, pivot {} {}, Pixels Per Unit {}", cut.region.z == 0 ? "" : rectangle, cut_number(pivot.x),
                       cut_number(1.0 - pivot.y), cut_number(cut.texels_a_unit));
}

int whole_pixels(double value) { return std::abs(value) < 1e6 ? static_cast<int>(std::floor(value + 0.5)) : 0; }

/// Each pixel counts with its place from the pivot, to a sixteenth.
std::string picture_text(const Image& sheet, const Sprite& cut) {
    Rect region{whole_pixels(cut.region.x), 0, whole_pixels(cut.region.z), whole_pixels(cut.region.w)};
    region.y = sheet.height() - whole_pixels(cut.region.y) - region.height;
    const Vec2 pivot = cut.pivot.value_or(Vec2(0.5F));
    const int x = whole_pixels(16.0 * pivot.x * region.width);
    const int y = whole_pixels(16.0 * pivot.y * region.height);
    return fmt::format(", {} {} {} {}",
                       hash_of_pixels(sheet, region, {-(x >> 4), -(y >> 4), -region.width, -region.height}), x & 15,
                       y & 15, cut_number(cut.texels_a_unit));
}

/// By name. A sheet that can't be read has none, and its sprites are known by their cuts alone.
std::map<std::string, std::string> pictures_in(const std::string& file, UnityIndex& index, Source& source) {
    const std::optional<Image> sheet =
        source.has_file(index.path_of(file)) ? try_decode_image(index.read(file, source)) : std::nullopt;
    if (!sheet) return {};
    std::map<std::string, std::string> pictures;
    double pixels_left = 8.0 * sheet->width() * sheet->height();  // sprites may overlap
    const auto cuts = index.sprite_cuts(file, source);
    for (const auto& [name, cut] : *cuts) {
        const bool has_area = cut.region.z >= 1 && cut.region.w >= 1;
        if (has_area && (pixels_left -= double{cut.region.z} * cut.region.w) >= 0)
            pictures[name] = picture_text(*sheet, cut);
    }
    return pictures;
}

}  // namespace

void add_sprite_cut(FileId id, UnityIndex& index, Source& user, FoundAsset& asset) {
    if (!asset.is_sprite) return;
    const std::string name = index.sub_assets(asset.file, user)->names.at(id);
    const auto cuts = index.sprite_cuts(asset.file, user);
    if (!cuts->contains(name)) return;  // another importer's, such as that of PSB files
    const std::vector<std::string> ids = asset.ids;
    for (std::string& each : asset.ids) each += cut_text(cuts->at(name));
    if (name.empty()) return;
    const auto pictures = index.pictures.get(asset.file, index.root().source, user, [&](const auto& source) {
        return pictures_in(asset.file, index, *source);
    });
    if (!pictures->contains(name)) return;
    for (const std::string& each : ids) asset.ids.push_back(each + pictures->at(name));
}

void restore_sprite_cut(std::string_view id, Sprite& sprite) {
    for (const std::string_view detail : split(id, ',')) {
        const std::vector<std::string_view> words = split(trim(detail), ' ');
        const auto number = [&](std::size_t i) {
            return static_cast<float>(std::clamp(try_number(words[i]).value_or(0), -1e6, 1e6));
        };
        if (words.size() == 5 && words[0] == "rectangle") sprite.region = {number(1), number(2), number(3), number(4)};
        if (words.size() == 3 && words[0] == "pivot") sprite.pivot = Vec2(number(1), 1 - number(2));
        if (words.size() == 4 && words[0] == "Pixels" && number(3) > 0) sprite.texels_a_unit = number(3);
    }
}

}  // namespace animstep
