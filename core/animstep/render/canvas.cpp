#include <agg_embedded_raster_fonts.h>
#include <agg_glyph_raster_bin.h>
#include <agg_pixfmt_rgb.h>
#include <agg_rasterizer_scanline_aa.h>
#include <agg_renderer_base.h>
#include <agg_renderer_raster_text.h>
#include <agg_renderer_scanline.h>
#include <agg_scanline_p.h>

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/base/trig.hpp>
#include <animstep/render/canvas.hpp>
#include <glm/geometric.hpp>

// AGG gets only polygons: its own ellipses and round strokes call the C library's trigonometry.
namespace animstep {
namespace {

using Glyphs = agg::glyph_raster_bin<agg::rgba8>;
using Pixels = agg::renderer_base<agg::pixfmt_rgb24>;

constexpr int circle_corners = 32;

Glyphs glyphs_of(Font font) {
    return {font == Font::small ? agg::verdana12 : font == Font::bold ? agg::verdana14_bold : agg::verdana14};
}

agg::rgba8 to_agg(const Color& color) {
    return {to_byte(color.r), to_byte(color.g), to_byte(color.b), to_byte(color.a)};
}

std::string ascii_only(std::string_view text) {
    std::string ascii;
    for (; !text.empty(); text.remove_prefix(std::max<std::size_t>(1, utf8_length(text)))) {
        ascii += text[0] >= ' ' && text[0] <= '~' ? text[0] : '?';
    }
    return ascii;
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
    renderer.render_text(x, y, ascii_only(text).c_str(), true);
    return x + text_width(text, font);
}

int text_width(std::string_view text, Font font) {
    return static_cast<int>(glyphs_of(font).width(ascii_only(text).c_str()));
}

std::string fit_text(std::string_view text, int width, Font font) {
    std::string fitted = ascii_only(text.substr(0, 2000));
    if (text_width(fitted, font) <= width) return fitted;
    while (!fitted.empty() && text_width(fitted + "..", font) > width) fitted.pop_back();
    return fitted + "..";
}

double round_step(double least) {
    if (!(least > 1e-30 && least < 1e30)) return 1;
    double power = 1;
    while (power > least) power /= 10;
    while (power * 10 <= least) power *= 10;
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

}  // namespace animstep
