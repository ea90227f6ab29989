#include <agg_embedded_raster_fonts.h>
#include <agg_glyph_raster_bin.h>
#include <agg_pixfmt_rgb.h>
#include <agg_rasterizer_scanline_aa.h>
#include <agg_renderer_base.h>
#include <agg_renderer_raster_text.h>
#include <agg_renderer_scanline.h>
#include <agg_scanline_p.h>

#include <utf8.h>
#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/base/trig.hpp>
#include <animstep/render/canvas.hpp>
#include <animstep/render/wide_font.hpp>
#include <glm/geometric.hpp>

// AGG gets only polygons: its own ellipses and round strokes call the C library's trigonometry.
namespace animstep {
namespace {

using Glyphs = agg::glyph_raster_bin<agg::rgba8>;
using Pixels = agg::renderer_base<agg::pixfmt_rgb24>;

constexpr int circle_corners = 32;
constexpr int baseline_drop = 1;  // AGG's letters stand on the row that it is given

Glyphs glyphs_of(Font font) {
    return {font == Font::small ? agg::verdana12 : font == Font::bold ? agg::verdana14_bold : agg::verdana14};
}

agg::rgba8 to_agg(const Color& color) {
    return {to_byte(color.r), to_byte(color.g), to_byte(color.b), to_byte(color.a)};
}

/// Control characters and malformed bytes become "?".
std::u32string characters_to_draw(std::string_view text) {
    std::u32string characters;
    for (std::size_t length = 0; !text.empty(); text.remove_prefix(std::max<std::size_t>(length, 1))) {
        length = utf8_length(text);
        const char32_t character = length == 0 ? U'?' : utf8::unchecked::peek_next(text.begin());
        characters += character < U' ' || character == 0x7F ? U'?' : character;
    }
    return characters;
}

double em_of(Font font) { return font == Font::small ? 11 : 13; }

int character_width(char32_t character, Font font) {
    if (character > 0x7F) return static_cast<int>(wide_glyph(character).advance * em_of(font) + 0.7);
    const std::array letter{static_cast<char>(character), '\0'};
    return static_cast<int>(glyphs_of(font).width(letter.data()));
}

const std::array<Point, circle_corners>& unit_circle() {
    static const auto corners = [] {
        std::array<Point, circle_corners> points{};
        for (int i = 0; i < circle_corners; ++i) {
            const auto [sin, cos] = portable::sincos_degrees(360.0 * i / circle_corners);
            points[i] = {cos, sin};
        }
        return points;
    }();
    return corners;
}

}  // namespace

struct Canvas::Agg {
    explicit Agg(Image& image)
        : buffer(image.pixel(0, 0), image.width(), image.height(), static_cast<int>(image.row_bytes())),
          format(buffer),
          pixels(format) {}

    agg::rendering_buffer buffer;
    agg::pixfmt_rgb24 format;
    Pixels pixels;
    agg::rasterizer_scanline_aa<agg::rasterizer_sl_clip_dbl> rasterizer;
    agg::scanline32_p8 scanline;
};

Canvas::Canvas(Image& image, const Rect& area) : area_(area), agg_(std::make_unique<Agg>(image)) {
    agg_->pixels.clip_box(area.x, area.y, area.x + area.width - 1, area.y + area.height - 1);
    agg_->rasterizer.clip_box(area.x, area.y, area.x + area.width, area.y + area.height);
}

Canvas::~Canvas() = default;

void Canvas::fill(const Rect& rect, const Color& color) {
    if (rect.width <= 0 || rect.height <= 0) return;
    agg_->pixels.blend_bar(rect.x, rect.y, rect.x + rect.width - 1, rect.y + rect.height - 1, to_agg(color),
                           agg::cover_full);
}

void Canvas::blend_pixel(int x, int y, const Color& color) {
    agg_->pixels.blend_pixel(x, y, to_agg(color), agg::cover_full);
}

void Canvas::polygon(std::span<const Point> corners, const Color& color) {
    const auto drawable = [](const Point& p) { return std::abs(p.x) < 1e12 && std::abs(p.y) < 1e12; };
    if (corners.size() < 3 || !std::ranges::all_of(corners, drawable)) return;
    agg_->rasterizer.reset();
    agg_->rasterizer.move_to_d(corners[0].x, corners[0].y);
    for (const Point& corner : corners.subspan(1)) agg_->rasterizer.line_to_d(corner.x, corner.y);
    agg::render_scanlines_aa_solid(agg_->rasterizer, agg_->scanline, agg_->pixels, to_agg(color));
}

void Canvas::line(const Point& from, const Point& to, double width, const Color& color) {
    const double length = glm::distance(from, to);
    if (!(length > 0)) return;
    const Point side = Point(from.y - to.y, to.x - from.x) * (width / 2 / length);
    polygon(std::array{from + side, to + side, to - side, from - side}, color);
}

void Canvas::disc(const Point& centre, double radius, const Color& color) {
    std::array<Point, circle_corners> corners = unit_circle();
    for (Point& corner : corners) corner = centre + corner * radius;
    polygon(corners, color);
}

void Canvas::ring(const Point& centre, double radius, double width, const Color& color) {
    std::vector<Point> corners;
    for (int i = 0; i <= circle_corners; ++i)
        corners.push_back(centre + unit_circle()[i % circle_corners] * (radius + width / 2));
    for (int i = circle_corners; i >= 0; --i)
        corners.push_back(centre + unit_circle()[i % circle_corners] * (radius - width / 2));
    polygon(corners, color);
}

int Canvas::text(int x, int y, std::string_view text, const Color& color, Font font) {
    Glyphs glyphs = glyphs_of(font);
    agg::renderer_raster_htext_solid<Pixels, Glyphs> renderer(agg_->pixels, glyphs);
    renderer.color(to_agg(color));
    for (const char32_t character : characters_to_draw(text)) {
        if (character <= 0x7F) {
            const std::array letter{static_cast<char>(character), '\0'};
            renderer.render_text(x, y, letter.data(), true);
        }
        // Thin strokes are pale when they are smoothed, so each is drawn twice, and for bold a little apart.
        for (int pass = 0; character > 0x7F && pass < 2; ++pass) {
            const Point origin(x + pass * (font == Font::bold ? 0.6 : 0.0), y + baseline_drop);
            agg_->rasterizer.reset();
            for (const std::vector<Point>& contour : wide_glyph(character).contours) {
                for (const Point& corner : contour) {
                    const Point place = origin + corner * em_of(font);
                    &corner == contour.data() ? agg_->rasterizer.move_to_d(place.x, place.y)
                                              : agg_->rasterizer.line_to_d(place.x, place.y);
                }
            }
            agg::render_scanlines_aa_solid(agg_->rasterizer, agg_->scanline, agg_->pixels, to_agg(color));
        }
        x += character_width(character, font);
    }
    return x;
}

int text_width(std::string_view text, Font font) {
    int width = 0;
    for (const char32_t character : characters_to_draw(text)) width += character_width(character, font);
    return width;
}

std::string fit_text(std::string_view text, int width, Font font) {
    std::u32string fitted = characters_to_draw(text.substr(0, 2000));
    int used = text_width(text.substr(0, 2000), font);
    if (used <= width) return utf8::utf32to8(fitted);
    for (used += text_width("..", font); !fitted.empty() && used > width; fitted.pop_back())
        used -= character_width(fitted.back(), font);
    return utf8::utf32to8(fitted) + "..";
}

double round_step(double least) {
    if (!(least > 1e-30 && least < 1e30)) return 1;
    double power = 1;
    while (power > least) power /= 10;
    while (power * 10 <= least) power *= 10;
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

}  // namespace animstep
