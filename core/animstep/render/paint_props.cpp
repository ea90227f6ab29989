// Draws sprites, polygons and collision shapes.
#include <animstep/render/paint.hpp>
#include <animstep/render/palette.hpp>
#include <animstep/render/scan.hpp>
#include <animstep/render/texels.hpp>

namespace animstep {
namespace {

/// Empty if any is behind the lens.
std::vector<Point> seen_through(const Lens& lens, std::span<const Vec3> points) {
    std::vector<Point> seen;
    for (const Vec3& point : points) {
        const auto place = lens.project(point);
        if (!place) return {};
        seen.emplace_back(*place);
    }
    return seen;
}

Rect pixels_around(std::span<const Point> points, const Rect& area) {
    Point low(area.x + area.width, area.y + area.height);
    Point high(area.x, area.y);
    for (const Point& point : points) {
        low = glm::min(low, glm::max(point, Point(area.x, area.y)));
        high = glm::max(high, glm::min(point + 1.0, Point(area.x + area.width, area.y + area.height)));
    }
    const glm::ivec2 corner(low);
    return {corner.x, corner.y, static_cast<int>(high.x) - corner.x, static_cast<int>(high.y) - corner.y};
}

/// One for upright pixel art, which so keeps hard edges and its own colours; and more the smaller its texels are.
int samples_across_decal(const Figure::Decal& decal, std::span<const Point> seen) {
    if (decal.sheet == nullptr) return 3;
    const auto [a, b, c] = decal.triangles[0];
    const Point side = seen[b] - seen[a];
    const double texels = glm::distance(Point(decal.uvs[a]), Point(decal.uvs[b])) / glm::length(side);
    const bool is_upright = seen.size() == 4 && std::min(std::abs(side.x), std::abs(side.y)) < 1e-3;
    return is_upright && texels < 0.55 ? 1 : texels < 6 ? std::max(3, static_cast<int>(texels) + 1) : 6;
}

void fill_decal(Canvas& canvas, const Figure::Decal& decal, std::span<const Point> seen, const Ink& ink) {
    const Rect box = pixels_around(seen, canvas.area());
    if (box.width <= 0 || box.height <= 0) return;
    const int across = samples_across_decal(decal, seen);
    const Wrap wrap = decal.repeats ? Wrap::repeat : Wrap::clamp;
    const TexelWindow texels{decal.sheet, decal.window, {wrap, wrap}};
    std::vector<glm::vec4> sums(static_cast<std::size_t>(box.width) * box.height, glm::vec4(0));

    for (const std::array<std::uint32_t, 3>& triangle : decal.triangles) {
        const auto [i, j, k] = triangle;
        const auto sample_at = [&](std::uint32_t corner) {
            return (seen[corner] - Point(box.x, box.y)) * double(across);
        };
        const Point a = sample_at(i);
        const Point b = sample_at(j) - a;
        const Point c = sample_at(k) - a;
        const double area = b.x * c.y - b.y * c.x;
        if (area == 0) continue;
        const auto uv = [&](std::uint32_t corner) {
            return decal.sheet != nullptr ? Point(decal.uvs[corner]) : Point(0);
        };
        const Point by_column = ((uv(j) - uv(i)) * c.y - (uv(k) - uv(i)) * b.y) / area;
        const Point by_row = ((uv(k) - uv(i)) * b.x - (uv(j) - uv(i)) * c.x) / area;
        const Point origin = uv(i) + by_column * (0.5 - a.x) + by_row * (0.5 - a.y);
        scan_triangle(
            {a, sample_at(j), sample_at(k)}, box.width * across, box.height * across, [&](int row, int first, int end) {
                glm::vec4* line = &sums[static_cast<std::size_t>(row / across) * box.width];
                for (int column = first; column < end; ++column) {
                    const Point place = origin + by_column * double(column) + by_row * double(row);
                    line[column / across] += decal.sheet != nullptr ? texels.at(place.x, place.y) : glm::vec4(1);
                }
            });
    }

    const double opacity = ink.opacity * decal.color.a / (across * across);
    for (std::size_t i = 0; i < sums.size(); ++i) {
        if (sums[i].w == 0) continue;
        const Vec3 mean = Vec3(sums[i]) / sums[i].w;
        Color color{mean.x * decal.color.r, mean.y * decal.color.g, mean.z * decal.color.b, sums[i].w};
        if (ink.tint) {
            const float lightness = 0.3F * color.r + 0.6F * color.g + 0.1F * color.b;
            color = mix(mix(*ink.tint, palette::black, 0.4F), mix(*ink.tint, palette::page, 0.6F), lightness);
            color.a = sums[i].w;
        }
        canvas.blend_pixel(box.x + static_cast<int>(i % box.width), box.y + static_cast<int>(i / box.width),
                           palette::faded(color, opacity));
    }
}

void stroke_outline(Canvas& canvas, std::span<const Point> points, bool is_closed, double width, bool is_dashed,
                    const Color& color) {
    constexpr double dash = 4;
    double along = 0;
    for (std::size_t i = 0; i + (is_closed ? 0 : 1) < points.size(); ++i) {
        const Point& from = points[i];
        const Point& to = points[(i + 1) % points.size()];
        const double length = glm::distance(from, to);
        if (!is_dashed || length > 20'000) {
            canvas.line(from, to, width, color);
            continue;
        }
        while (along < length) {
            if (along > -dash)
                canvas.line(glm::mix(from, to, std::max(along, 0.0) / length),
                            glm::mix(from, to, std::min(along + dash, length) / length), width, color);
            along += 2 * dash;
        }
        along -= length + (along - dash > length ? 2 * dash : 0);
    }
}

void paint_missing(Canvas& canvas, const Figure::Decal& decal, std::span<const Point> seen, const Ink& ink) {
    const Color color = palette::faded(ink.tint.value_or(rgb(0xCC79A7)), ink.opacity);
    const std::vector<Point> hull = convex_hull({seen.begin(), seen.end()});
    canvas.polygon(hull, palette::faded(color, 0.45));
    stroke_outline(canvas, hull, true, 1.5, false, color);
    const Rect box = pixels_around(seen, canvas.area());
    if (box.width <= 0 || box.height <= 0) return;
    const Rect& area = canvas.area();
    int y = box.y + box.height / 2 - 3;
    for (const std::string& words : {std::string("no picture"), fit_text(decal.name, area.width - 4, Font::small)}) {
        const int width = text_width(words, Font::small);
        const int x = std::max(area.x + 2, std::min(box.x + (box.width - width) / 2, area.x + area.width - width - 2));
        canvas.text(x, std::exchange(y, y + 13), words, palette::faded(palette::ink, ink.opacity), Font::small);
    }
}

}  // namespace

void paint_decals(Canvas& canvas, const Lens& lens, const Figure& figure, const Ink& ink) {
    for (const Figure::Decal& decal : figure.decals) {
        const std::vector<Point> seen = seen_through(lens, decal.points);
        if (seen.empty() || ink.opacity == 0) continue;
        decal.is_missing ? paint_missing(canvas, decal, seen, ink) : fill_decal(canvas, decal, seen, ink);
    }
}

void paint_hitboxes(Canvas& canvas, const Lens& lens, const Figure& figure, const Ink& ink) {
    using enum Figure::Hitbox::Joining;
    for (const Figure::Hitbox& hitbox : figure.hitboxes) {
        std::vector<Point> seen = seen_through(lens, hitbox.points);
        if (hitbox.joining == hull) seen = convex_hull(std::move(seen));
        const Color own = !hitbox.is_live ? palette::ink : hitbox.is_switched ? palette::live : palette::blue;
        const Color color = palette::faded(ink.tint.value_or(own), ink.opacity);
        const bool stands_out = hitbox.is_live && hitbox.is_switched;
        if (stands_out && hitbox.joining != open) canvas.polygon(seen, palette::faded(color, 0.25));
        stroke_outline(canvas, seen, hitbox.joining != open, stands_out ? 2 : 1, !hitbox.is_live,
                       palette::faded(color, stands_out ? 1 : 0.7));
    }
}

}  // namespace animstep
