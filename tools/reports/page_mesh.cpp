#include "reports/page_mesh.hpp"

#include "reports/packing.hpp"

namespace animstep::cli {

std::shared_ptr<const PagePart> mesh_part(const MeshPoints& mesh) {
    const auto append = [](std::vector<float>& list, const Vec3& v) { list.insert(list.end(), {v.x, v.y, v.z}); };
    std::vector<std::uint32_t> anchors;
    std::vector<float> binds;
    for (const Anchor& anchor : mesh.anchors) {
        anchors.push_back(anchor.entity);
        for (int column = 0; column < 4; ++column) append(binds, anchor.bind[column]);
    }
    std::vector<float> positions;
    std::vector<std::uint32_t> pull_counts;
    std::vector<std::uint32_t> pull_anchors;
    std::vector<float> pull_weights;
    std::vector<std::uint32_t> morph_points;
    std::vector<std::uint32_t> morph_shapes;
    std::vector<float> morph_offsets;
    for (std::uint32_t point = 0; point < mesh.points.size(); ++point) {
        append(positions, mesh.points[point].position);
        pull_counts.push_back(mesh.points[point].influences);
        for (const auto& [anchor, weight] : mesh.influences_of(point)) {
            pull_anchors.push_back(anchor);
            pull_weights.push_back(weight);
        }
        for (const auto& [shape, by] : mesh.offsets_of(point)) {
            morph_points.push_back(point);
            morph_shapes.push_back(shape);
            append(morph_offsets, by);
        }
    }
    Packer packer;
    const Json patches = Json::array(mesh.patches, [&](const Patch& patch) {
        std::vector<std::uint32_t> corners;
        for (const Triangle& triangle : patch.surface->triangles) {
            for (const std::uint32_t corner : triangle.corners) corners.push_back(patch.point_of[corner]);
        }
        return Json::object({{"entity", mesh.carrier_of(patch)}, {"corners", packer.add(corners)}});
    });
    return packer.shared(Json::object({{"patches", patches},
                                       {"anchors", packer.add(anchors)},
                                       {"binds", packer.add(binds)},
                                       {"positions", packer.add(positions)},
                                       {"pullCounts", packer.add(pull_counts)},
                                       {"pullAnchors", packer.add(pull_anchors)},
                                       {"pullWeights", packer.add(pull_weights)},
                                       {"morphPoints", packer.add(morph_points)},
                                       {"morphShapes", packer.add(morph_shapes)},
                                       {"morphOffsets", packer.add(morph_offsets)}}));
}

std::shared_ptr<const PagePart> pairs_part(const SurfacePairing& pairing) {
    std::vector<std::uint32_t> pairs;
    for (const auto& [expected, actual] : pairing.pairs) pairs.insert(pairs.end(), {expected, actual});
    Packer packer;
    return packer.shared(Json::object({{"pairs", packer.add(pairs)}}));
}

}  // namespace animstep::cli
