#include <algorithm>
#include <animstep/lint/checks/skins/skins.hpp>

namespace animstep {

std::vector<FaultyVertices> find_faulty_vertices(
    Inspection& at, const std::function<double(std::span<const Influence>, std::size_t)>& fault) {
    at.problem = "the file has no skinned mesh that could be read";
    if (!at.clip.geometry) return {};
    const Geometry& geometry = *at.clip.geometry;
    std::vector<FaultyVertices> found;
    for (const MeshInstance& instance : geometry.instances) {
        if (!instance.skin) continue;
        FaultyVertices faulty{instance.entity};
        for (const Surface& surface : geometry.meshes[instance.mesh]) {
            const std::size_t each = surface.influences_each;
            for (std::size_t vertex = 0; each > 0 && vertex < surface.positions.size(); ++vertex) {
                at.problem.clear();
                const double size = fault(std::span(surface.influences).subspan(vertex * each, each),
                                          geometry.skins[*instance.skin].joints.size());
                faulty.count += size > 0 ? 1 : 0;
                if (size > faulty.size) faulty.worst = faulty.all + vertex;
                faulty.size = std::max(faulty.size, size);
            }
            faulty.all += surface.positions.size();
        }
        if (faulty.count > 0) found.push_back(faulty);
    }
    return found;
}

}  // namespace animstep
