// Lets tests of the built program paint textures, and look at what it draws with them.
#pragma once

#include <animstep/base/text.hpp>
#include <animstep/formats/png/png.hpp>

#include "support/workspace.hpp"

namespace animstep {

class Drawings : public Workspace {
protected:
    /// A row of texels for each string: r, g, b, y for yellow, and w for white.
    static std::string texture_of(const std::vector<std::string>& rows) {
        Image image(std::ssize(rows[0]), std::ssize(rows));
        for (int y = 0; y < image.height(); ++y) {
            for (int x = 0; x < image.width(); ++x) {
                for (int lane = 0; lane < 3; ++lane)
                    image.pixel(x, y)[lane] =
                        contains(std::array{"ryw", "gyw", "bw"}[lane], rows[y].substr(x, 1)) ? 255 : 0;
            }
        }
        return encode_png(image);
    }

    /// What shows in the middle of each of the 4 x 4 units around the origin, in those letters and "." for none of
    /// them, with a space after each row.
    std::string cells_of(const std::string& arguments, const std::string& view = "front") {
        run(fmt::format("strip {} --count 1 --size 160x160 --framing {},0,0,4,4 -o cells.png", arguments, view));
        const std::string bytes = read("cells.png");
        const PngFile file = open_png(bytes, "cells.png");
        const Image image = decode_png(file);
        const Rect& area = file.note.places.at(0).area;
        std::string cells;
        for (int i = 0; i < 16; ++i) {
            const std::uint8_t* pixel = image.pixel(area.x + i % 4 * 40 + 20, area.y + i / 4 * 40 + 26);
            const bool is_pure = std::all_of(pixel, pixel + 3, [](int lane) { return lane < 12 || lane > 250; });
            cells += is_pure ? "kbg.r.yw"[pixel[0] / 128 * 4 + pixel[1] / 128 * 2 + pixel[2] / 128] : '.';
            if (i % 4 == 3 && i < 15) cells += ' ';
        }
        return cells;
    }

    /// How many pixels of a picture are exactly this colour.
    [[nodiscard]] int pixels_colored(const std::string& name, const std::array<int, 3>& color) const {
        const std::string bytes = read(name);
        const Image image = decode_png(open_png(bytes, name));
        int count = 0;
        for (std::size_t at = 0; at < image.bytes().size(); at += 3)
            count += std::equal(color.begin(), color.end(), &image.bytes()[at]) ? 1 : 0;
        return count;
    }

    void copy_squire() const {
        std::filesystem::copy(fixture("squire"), path(""), std::filesystem::copy_options::recursive);
    }
};

}  // namespace animstep
