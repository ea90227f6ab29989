// Draws meshes with a depth buffer, and shades what is left in it.
#include <algorithm>
#include <animstep/base/trig.hpp>
#include <animstep/render/paint.hpp>
#include <animstep/render/palette.hpp>
#include <animstep/render/scan.hpp>
#include <animstep/render/texels.hpp>
#include <animstep/sequence/geometry.hpp>
#include <cmath>

namespace animstep {
namespace {

constexpr int samples_across = 3;

/// The picture is done in bands of this many pixel rows, so that the depth buffer stays small.
constexpr int band_rows = 256;
constexpr std::uint32_t no_facet = std::numeric_limits<std::uint32_t>::max();

/// The opacity above which each sample of a pixel is covered. So glass needs no sorting.
constexpr std::array<float, 9> screen_door{0.06F, 0.83F, 0.39F, 0.72F, 0.5F, 0.28F, 0.17F, 0.94F, 0.61F};

struct Sample {
    float depth = -std::numeric_limits<float>::infinity();
    std::uint32_t facet = no_facet;
};

/// A material, ready to be looked up.
struct Coat {
    glm::vec4 color{1};
    TexelWindow texels;
    glm::dmat3x2 to_texels{1};  // from a UV
    Alpha alpha = Alpha::opaque;
    float cutoff = 0;
    bool is_lit = true;
};

glm::vec4 lanes_of_color(const Color& color) { return {color.r, color.g, color.b, color.a}; }

Coat coat_of(const Material& material, const Ink& ink) {
    Coat coat{lanes_of_color(to_display(material.color)), {}, {}, material.alpha, material.cutoff, material.is_lit};
    const Image* image = material.texture ? material.texture->texels().image.get() : nullptr;
    if (material.texture && image == nullptr && material.color == LinearColor(1))
        coat.color = lanes_of_color(to_display(Material{}.color));
    if (image == nullptr || (ink.tint && coat.alpha == Alpha::opaque)) return coat;

    coat.texels = {image, {0, 0, image->width(), image->height()}, material.wrap, material.is_sharp};
    const auto [sin, cos] = portable::sincos_degrees(material.uv.radians * 180 / portable::pi);
    const Point size(image->width(), image->height());
    coat.to_texels = {Point(cos, -sin) * double{material.uv.scale.x} * size,
                      Point(sin, cos) * double{material.uv.scale.y} * size, Point(material.uv.offset) * size};
    return coat;
}

/// A triangle that is in front of the lens.
struct Facet {
    std::array<std::uint32_t, 3> corners{};  // in the figure's vertices
    std::array<std::uint32_t, 3> rows{};     // in the look
    const SurfaceLook* look = nullptr;
    const Coat* coat = nullptr;
};

/// The colour of each point of one facet.
class FacetShader {
public:
    FacetShader(const Facet& facet, const std::array<glm::dvec3, 3>& corners, bool is_perspective, const Ink& ink)
        : coat_(facet.coat), origin_(corners[0]), texels_(facet.coat->texels) {
        const Point b = Point(corners[1]) - origin_;
        const Point c = Point(corners[2]) - origin_;
        const double area = b.x * c.y - b.y * c.x;
        shares_ = {Point(c.y, -c.x) / area, Point(-b.y, b.x) / area};
        if (is_perspective) nearness_ = {corners[0].z, corners[1].z, corners[2].z};

        const SurfaceLook* look = facet.look;
        if (look == nullptr || look->uvs.empty()) texels_.image = nullptr;
        has_colors_ = look != nullptr && !look->colors.empty();
        for (std::size_t i = 0; i < 3; ++i) {
            if (texels_.image != nullptr) places_[i] = coat_->to_texels * glm::dvec3(look->uvs[facet.rows[i]], 1);
            if (has_colors_) colors_[i] = lanes_of_color(to_display(look->colors[facet.rows[i]]));
        }
        // The samples of a pixel smooth a texture that is small on the page.
        const Point u = places_[1] - places_[0];
        const Point v = places_[2] - places_[0];
        const bool is_magnified = std::abs(u.x * v.y - u.y * v.x) * 4 < std::abs(area);
        texels_.is_sharp = texels_.is_sharp || !is_magnified;
        if (ink.tint) tint_ = lanes_of_color(mix(*ink.tint, palette::page, 0.25F));
    }

    [[nodiscard]] bool is_flat() const { return tint_ || (texels_.image == nullptr && !has_colors_); }

    [[nodiscard]] bool covers(int column, int row) const {
        const float opacity = unlit(column, row, false).w;
        if (coat_->alpha == Alpha::mask) return opacity >= coat_->cutoff;
        return opacity > screen_door[row % samples_across * samples_across + column % samples_across];
    }

    [[nodiscard]] Vec3 color(int column, int row) const { return Vec3(tint_ ? *tint_ : unlit(column, row, true)); }

private:
    [[nodiscard]] glm::vec4 unlit(int column, int row, bool is_opaque) const {
        if (texels_.image == nullptr && !has_colors_) return coat_->color;
        const Point offset = Point(column + 0.5, row + 0.5) - origin_;
        const double second = glm::dot(offset, shares_[0]);
        const double third = glm::dot(offset, shares_[1]);
        glm::dvec3 weights(1 - second - third, second, third);
        if (nearness_) {
            weights *= *nearness_;
            weights /= weights.x + weights.y + weights.z;
        }

        glm::vec4 color = coat_->color;
        if (texels_.image != nullptr) {
            const Point place = places_[0] * weights.x + places_[1] * weights.y + places_[2] * weights.z;
            color *= texels_.at(place.x, place.y, is_opaque);
        }
        const Vec3 shares(weights);
        return has_colors_ ? color * (colors_[0] * shares.x + colors_[1] * shares.y + colors_[2] * shares.z) : color;
    }

    const Coat* coat_;
    Point origin_;
    std::array<Point, 2> shares_{};  // how the weights of the other two corners grow from the origin
    std::optional<glm::dvec3> nearness_;
    TexelWindow texels_;
    std::array<Point, 3> places_{};
    std::array<glm::vec4, 3> colors_{};
    bool has_colors_ = false;
    std::optional<glm::vec4> tint_;
};

/// Lit from over the viewer's left shoulder, on both sides, and never quite white, so that it stands off the page.
float light_on(const std::array<glm::dvec3, 3>& corners) {
    glm::dvec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
    if (normal.z < 0) normal = -normal;
    const double length = glm::length(normal);
    const double facing = length > 0 ? std::max(0.0, glm::dot(normal, glm::dvec3(-0.36, 0.60, 0.71)) / length) : 0;
    return static_cast<float>(0.45 + 0.47 * facing);
}

class MeshPainter {
public:
    MeshPainter(const Lens& lens, const Figure& figure, const Ink& ink) : lens_(&lens), figure_(&figure), ink_(&ink) {
        projected_.reserve(figure.vertices.size());
        for (const Vec3& vertex : figure.vertices) projected_.push_back(lens.project(vertex));
        for (const Figure::Piece& piece : figure.pieces) {
            std::vector<Coat>& coats = coats_.emplace_back();
            for (const Material& material : piece.materials) coats.push_back(coat_of(material, ink));
            const SurfaceLook* look = piece.surface->look.get();
            for (std::size_t i = 0; i < piece.surface->triangles.size(); ++i) {
                const Triangle& triangle = piece.surface->triangles[i];
                const auto [a, b, c] = triangle.corners;
                const Facet facet{{piece.first + a, piece.first + b, piece.first + c},
                                  look == nullptr || look->rows.empty() ? triangle.corners : look->rows[i],
                                  look,
                                  &coats[std::min<std::size_t>(triangle.material, coats.size() - 1)]};
                if (std::ranges::all_of(facet.corners, [&](auto corner) { return projected_[corner].has_value(); }))
                    facets_.push_back(facet);
            }
        }
    }

    void paint(Canvas& canvas, const Rect& band) {
        band_ = band;
        samples_.assign(static_cast<std::size_t>(band.width) * band.height * samples_across * samples_across, {});
        for (std::uint32_t facet = 0; facet < facets_.size(); ++facet) fill(facet);
        shaded_.clear();
        slots_.assign(facets_.size(), no_facet);
        for (int y = 0; y < band.height; ++y) {
            for (int x = 0; x < band.width; ++x) resolve(canvas, x, y);
        }
    }

private:
    struct Shaded {
        FacetShader shader;
        float light;
    };

    /// In samples from the band's corner.
    [[nodiscard]] std::array<glm::dvec3, 3> corners_of(const Facet& facet) const {
        std::array<glm::dvec3, 3> corners{};
        for (std::size_t i = 0; i < 3; ++i) {
            const glm::dvec3 corner = projected_[facet.corners[i]].value_or(glm::dvec3(0));
            corners[i] = {(corner.x - band_.x) * samples_across, (corner.y - band_.y) * samples_across, corner.z};
        }
        return corners;
    }

    void fill(std::uint32_t index) {
        const Facet& facet = facets_[index];
        const std::array<glm::dvec3, 3> corners = corners_of(facet);
        const auto& [a, b, c] = corners;
        const double area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
        if (area == 0) return;
        std::optional<FacetShader> holes;
        if (facet.coat->alpha != Alpha::opaque) holes.emplace(facet, corners, lens_->is_perspective(), *ink_);

        const double slope_x = ((b.z - a.z) * (c.y - a.y) - (c.z - a.z) * (b.y - a.y)) / area;
        const double slope_y = ((c.z - a.z) * (b.x - a.x) - (b.z - a.z) * (c.x - a.x)) / area;
        const int width = band_.width * samples_across;
        scan_triangle({a, b, c}, width, band_.height * samples_across, [&](int row, int first, int end) {
            const double start = corners[0].z + (row + 0.5 - corners[0].y) * slope_y;
            for (int column = first; column < end; ++column) {
                const auto depth = static_cast<float>(start + (column + 0.5 - corners[0].x) * slope_x);
                Sample& sample = samples_[static_cast<std::size_t>(row) * width + column];
                if (depth > sample.depth && (!holes || holes->covers(column, row))) sample = {depth, index};
            }
        });
    }

    const Shaded& shaded(std::uint32_t index) {
        if (slots_[index] != no_facet) return shaded_[slots_[index]];
        const Facet& facet = facets_[index];
        const auto seen = [&](std::size_t i) { return lens_->to_view(figure_->vertices[facet.corners[i]]); };
        slots_[index] = static_cast<std::uint32_t>(shaded_.size());
        return shaded_.emplace_back(
            Shaded{{facet, corners_of(facet), lens_->is_perspective(), *ink_},
                   facet.coat->is_lit || ink_->tint ? light_on({seen(0), seen(1), seen(2)}) : 1});
    }

    void resolve(Canvas& canvas, int x, int y) {
        glm::vec4 sum(0);
        std::uint32_t flat = no_facet;
        Vec3 color(0);
        for (int row = y * samples_across; row < (y + 1) * samples_across; ++row) {
            for (int column = x * samples_across; column < (x + 1) * samples_across; ++column) {
                const std::uint32_t facet =
                    samples_[static_cast<std::size_t>(row) * band_.width * samples_across + column].facet;
                if (facet == no_facet) continue;
                if (facet != flat) {
                    const Shaded& each = shaded(facet);
                    color = each.shader.color(column, row) * each.light;
                    flat = each.shader.is_flat() ? facet : no_facet;
                }
                sum += glm::vec4(color, 1);
            }
        }
        if (sum.w == 0) return;
        const Color mean{sum.x / sum.w, sum.y / sum.w, sum.z / sum.w, sum.w / (samples_across * samples_across)};
        canvas.blend_pixel(band_.x + x, band_.y + y, palette::faded(mean, ink_->opacity));
    }

    const Lens* lens_;
    const Figure* figure_;
    const Ink* ink_;
    std::vector<std::optional<glm::dvec3>> projected_;
    std::vector<std::vector<Coat>> coats_;
    std::vector<Facet> facets_;

    Rect band_;
    std::vector<Sample> samples_;
    std::vector<Shaded> shaded_;
    std::vector<std::uint32_t> slots_;  // in `shaded_`, for each facet that is seen
};

}  // namespace

void paint_facets(Canvas& canvas, const Lens& lens, const Figure& figure, const Ink& ink) {
    if (figure.pieces.empty()) return;
    MeshPainter painter(lens, figure, ink);
    const Rect& area = canvas.area();
    for (int top = 0; top < area.height; top += band_rows)
        painter.paint(canvas, {area.x, area.y + top, area.width, std::min(band_rows, area.height - top)});
}

}  // namespace animstep
