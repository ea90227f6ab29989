#include <animstep/formats/gltf/primitives.hpp>
#include <glm/geometric.hpp>
#include <map>

namespace animstep {
namespace {

/// Cutting takes up to the cube of this.
constexpr std::size_t most_corners_to_cut = 256;

struct PolygonCorner {
    std::uint32_t vertex = 0;
    std::uint32_t row = 0;
    glm::dvec3 place{0};
};
using Polygon = std::vector<PolygonCorner>;

/// As long as twice its area.
glm::dvec3 polygon_normal(const Polygon& polygon) {
    glm::dvec3 sum(0);
    for (std::size_t i = 2; i < polygon.size(); ++i)
        sum += glm::cross(polygon[i - 1].place - polygon[0].place, polygon[i].place - polygon[0].place);
    return sum;
}

/// Three corners for each triangle: a fan if that covers it, and otherwise its ears, one at a time.
Polygon cut_into_triangles(Polygon polygon, const glm::dvec3& normal) {
    const auto turn = [&](const PolygonCorner& a, const PolygonCorner& b, const PolygonCorner& c) {
        return glm::dot(glm::cross(b.place - a.place, c.place - a.place), normal);
    };
    bool fan_covers = true;
    for (std::size_t i = 2; i < polygon.size(); ++i)
        fan_covers = fan_covers && turn(polygon[0], polygon[i - 1], polygon[i]) >= 0;
    Polygon triangles;
    for (std::size_t at = 0, misses = 0;
         !fan_covers && polygon.size() > 3 && polygon.size() <= most_corners_to_cut && misses < polygon.size();
         ++misses) {
        at = (at + 1) % polygon.size();
        const PolygonCorner a = polygon[(at + polygon.size() - 1) % polygon.size()];
        const PolygonCorner b = polygon[at];
        const PolygonCorner c = polygon[(at + 1) % polygon.size()];
        const auto lies_inside = [&](const PolygonCorner& other) {
            return other.place != a.place && other.place != b.place && other.place != c.place &&
                   turn(a, b, other) >= 0 && turn(b, c, other) >= 0 && turn(c, a, other) >= 0;
        };
        if (turn(a, b, c) <= 0 || std::ranges::any_of(polygon, lies_inside)) continue;
        triangles.insert(triangles.end(), {a, b, c});
        polygon.erase(polygon.begin() + static_cast<std::ptrdiff_t>(at));
        misses = 0;
    }
    for (std::size_t i = 2; i < polygon.size(); ++i)
        triangles.insert(triangles.end(), {polygon[0], polygon[i - 1], polygon[i]});
    return triangles;
}

Vec3 unit_or(const glm::dvec3& vector, const Vec3& otherwise) {
    const double length = glm::length(vector);
    return length > 1e-20 ? Vec3(vector / length) : otherwise;
}

class PrimitiveBuilder {
public:
    explicit PrimitiveBuilder(const SurfaceLook& look) : look_(&look) {}

    void add(const PolygonCorner& corner, const Vec3& face_normal) {
        const Vec3 normal = look_->normals.empty() ? Vec3(0) : unit_or(look_->normals[corner.row], face_normal);
        const Vec2 uv = look_->uvs.empty() ? Vec2(0) : look_->uvs[corner.row];
        const LinearColor color = look_->colors.empty() ? LinearColor(1) : look_->colors[corner.row];
        const Key key{corner.vertex, {normal.x, normal.y, normal.z, uv.x, uv.y, color.x, color.y, color.z, color.w}};
        corners_.push_back(&indices_.try_emplace(key).first->second);
    }

    /// Its vertices are in the order of the surface's.
    GltfPrimitive finish() {
        GltfPrimitive primitive;
        for (auto& [key, index] : indices_) {
            const auto& [vertex, lanes] = key;
            index = primitive.vertices.size();
            primitive.vertices.push_back(vertex);
            if (!look_->normals.empty()) primitive.normals.emplace_back(lanes[0], lanes[1], lanes[2]);
            if (!look_->uvs.empty()) primitive.uvs.emplace_back(lanes[3], lanes[4]);
            if (!look_->colors.empty()) primitive.colors.emplace_back(lanes[5], lanes[6], lanes[7], lanes[8]);
        }
        for (const std::uint32_t* index : corners_) primitive.corners.push_back(*index);
        return primitive;
    }

private:
    using Key = std::pair<std::uint32_t, std::array<float, 9>>;
    const SurfaceLook* look_;
    std::map<Key, std::uint32_t> indices_;
    std::vector<const std::uint32_t*> corners_;
};

}  // namespace

std::vector<GltfPrimitive> split_into_primitives(const Surface& surface) {
    if (surface.triangles.empty()) {
        GltfPrimitive points;
        for (std::uint32_t vertex = 0; vertex < surface.positions.size(); ++vertex) points.vertices.push_back(vertex);
        return {points};
    }
    const SurfaceLook none;
    const SurfaceLook& look = surface.look ? *surface.look : none;
    std::map<std::uint32_t, PrimitiveBuilder> builders;  // by material
    Polygon polygon;
    for (std::size_t index = 0; index < surface.triangles.size(); ++index) {
        const Triangle& triangle = surface.triangles[index];
        for (std::size_t i = polygon.empty() ? 0 : 2; i < 3; ++i) {
            const std::uint32_t vertex = triangle.corners[i];
            polygon.push_back({vertex, look.rows.empty() ? vertex : look.rows[index][i], surface.positions[vertex]});
        }
        if (index + 1 < surface.triangles.size() && surface.triangles[index + 1].continues_polygon) continue;
        const glm::dvec3 normal = polygon_normal(polygon);
        PrimitiveBuilder& builder = builders.try_emplace(triangle.material, look).first->second;
        for (const PolygonCorner& corner : cut_into_triangles(std::exchange(polygon, {}), normal))
            builder.add(corner, unit_or(normal, {0, 1, 0}));
    }
    std::vector<GltfPrimitive> primitives;
    for (auto& [material, builder] : builders) {
        primitives.push_back(builder.finish());
        if (material < look.materials.size()) primitives.back().material = &look.materials[material];
    }
    return primitives;
}

}  // namespace animstep
