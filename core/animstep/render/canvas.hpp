// Anti-aliased shapes and text on an image.
#pragma once

#include <animstep/base/color.hpp>
#include <animstep/render/image.hpp>
#include <glm/ext/vector_double2.hpp>
#include <string_view>

namespace animstep {

/// In pixels, with y downwards.
using Point = glm::dvec2;

enum class Font : std::uint8_t { small, plain, bold };

/// Anti-aliased drawing inside one rectangle of an RGB image. Canvases on separate rectangles may draw at once.
class Canvas {
public:
    Canvas(Image& image, const Rect& area);
    explicit Canvas(Image& image) : Canvas(image, {0, 0, image.width(), image.height()}) {}
    ~Canvas();

    [[nodiscard]] const Rect& area() const { return area_; }

    void fill(const Rect& rect, const Color& color);
    void blend_pixel(int x, int y, const Color& color);
    void polygon(std::span<const Point> corners, const Color& color);
    void line(const Point& from, const Point& to, double width, const Color& color);
    void disc(const Point& centre, double radius, const Color& color);
    void ring(const Point& centre, double radius, double width, const Color& color);

    /// `y` is the baseline. Returns the x after the text.
    int text(int x, int y, std::string_view text, const Color& color, Font font = Font::plain);

private:
    struct Agg;

    Rect area_;
    std::unique_ptr<Agg> agg_;
};

[[nodiscard]] int text_width(std::string_view text, Font font = Font::plain);

/// The text, cut short with ".." if it is wider than `width`.
[[nodiscard]] std::string fit_text(std::string_view text, int width, Font font = Font::plain);

/// 1, 2 or 5 times a power of ten, and at least `least`.
[[nodiscard]] double round_step(double least);

}  // namespace animstep
