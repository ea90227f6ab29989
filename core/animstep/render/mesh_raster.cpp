// Draws triangles with a depth buffer.
#include <algorithm>
#include <animstep/render/paint.hpp>
#include <animstep/render/palette.hpp>
#include <cmath>
#include <glm/geometric.hpp>

namespace animstep {
namespace {

constexpr int samples_across = 3;

/// The picture is done in bands of this many pixel rows, so that the depth buffer stays small.
constexpr int band_rows = 256;

constexpr std::uint32_t no_facet = std::numeric_limits<std::uint32_t>::max();

struct Sample {
    float depth = -std::numeric_limits<float>::infinity();
    std::uint32_t facet = no_facet;
};

/// Lit from over the viewer's left shoulder, on both sides, and never quite white, so that it stands off the page.
Color shade(const Color& base, const std::array<glm::dvec3, 3>& corners) {
    glm::dvec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
    if (normal.z < 0) normal = -normal;
    const double length = glm::length(normal);
    const double facing = length > 0 ? std::max(0.0, glm::dot(normal, glm::dvec3(-0.36, 0.60, 0.71)) / length) : 0;
    return mix(palette::black, base, static_cast<float>(0.45 + 0.47 * facing));
}

/// Corners are in samples from the band's corner.
void fill_triangle(const std::array<glm::dvec3, 3>& corners, std::uint32_t facet, int width, int height,
                   std::vector<Sample>& samples) {
    const auto& [a, b, c] = corners;
    const double area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    if (area == 0) return;
    const auto first_at = [](double edge, int size) {
        return static_cast<int>(std::clamp(std::ceil(edge - 0.5), 0.0, static_cast<double>(size)));
    };
    const double slope_x = ((b.z - a.z) * (c.y - a.y) - (c.z - a.z) * (b.y - a.y)) / area;
    const double slope_y = ((c.z - a.z) * (b.x - a.x) - (b.z - a.z) * (c.x - a.x)) / area;
    const int end_row = first_at(std::max({a.y, b.y, c.y}), height);
    for (int row = first_at(std::min({a.y, b.y, c.y}), height); row < end_row; ++row) {
        const double y = row + 0.5;
        double left = 1e300;
        double right = -1e300;
        for (std::size_t i = 0; i < 3; ++i) {
            // Always from the upper end, so that two facets agree exactly on the edge they share.
            const auto [top, bottom] =
                std::minmax(corners[i], corners[(i + 1) % 3], [](const auto& p, const auto& q) { return p.y < q.y; });
            if (y < top.y || y >= bottom.y) continue;
            const double x = top.x + (bottom.x - top.x) * ((y - top.y) / (bottom.y - top.y));
            left = std::min(left, x);
            right = std::max(right, x);
        }
        const int end = first_at(right, width);
        for (int column = first_at(left, width); column < end; ++column) {
            const auto depth = static_cast<float>(a.z + (column + 0.5 - a.x) * slope_x + (y - a.y) * slope_y);
            Sample& sample = samples[static_cast<std::size_t>(row) * width + column];
            if (depth > sample.depth) sample = {depth, facet};
        }
    }
}

void resolve(Canvas& canvas, const Rect& band, std::span<const Sample> samples, std::span<const Color> colors,
             double opacity) {
    for (int y = 0; y < band.height; ++y) {
        for (int x = 0; x < band.width; ++x) {
            Color sum{0, 0, 0, 0};
            for (int i = 0; i < samples_across * samples_across; ++i) {
                const std::size_t row = y * samples_across + i / samples_across;
                const std::uint32_t facet = samples[(row * band.width + x) * samples_across + i % samples_across].facet;
                if (facet != no_facet)
                    sum = {sum.r + colors[facet].r, sum.g + colors[facet].g, sum.b + colors[facet].b, sum.a + 1};
            }
            if (sum.a == 0) continue;
            const Color mean{sum.r / sum.a, sum.g / sum.a, sum.b / sum.a, sum.a / (samples_across * samples_across)};
            canvas.blend_pixel(band.x + x, band.y + y, palette::faded(mean, opacity));
        }
    }
}

}  // namespace

void paint_facets(Canvas& canvas, const Lens& lens, const Figure& figure, const Ink& ink) {
    if (figure.facets.empty()) return;
    std::vector<std::optional<glm::dvec3>> projected;
    projected.reserve(figure.vertices.size());
    for (const Vec3& vertex : figure.vertices) projected.push_back(lens.project(vertex));
    std::vector<Color> colors;
    colors.reserve(figure.facets.size());
    for (const auto& [corners, color] : figure.facets) {
        colors.push_back(shade(ink.tint ? mix(*ink.tint, palette::page, 0.25F) : color,
                               {lens.to_view(figure.vertices[corners[0]]), lens.to_view(figure.vertices[corners[1]]),
                                lens.to_view(figure.vertices[corners[2]])}));
    }
    const Rect& area = canvas.area();
    std::vector<Sample> samples;
    for (int top = 0; top < area.height; top += band_rows) {
        const Rect band{area.x, area.y + top, area.width, std::min(band_rows, area.height - top)};
        samples.assign(static_cast<std::size_t>(band.width) * band.height * samples_across * samples_across, {});
        for (std::uint32_t facet = 0; facet < figure.facets.size(); ++facet) {
            std::array<glm::dvec3, 3> corners{};
            bool in_front = true;
            for (std::size_t i = 0; i < 3; ++i) {
                const auto& corner = projected[figure.facets[facet].corners[i]];
                in_front = in_front && corner;
                if (corner)
                    corners[i] = {(corner->x - band.x) * samples_across, (corner->y - band.y) * samples_across,
                                  corner->z};
            }
            if (in_front)
                fill_triangle(corners, facet, band.width * samples_across, band.height * samples_across, samples);
        }
        resolve(canvas, band, samples, colors, ink.opacity);
    }
}

}  // namespace animstep
