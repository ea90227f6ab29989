// Skinned vertices whose weights don't add up to 1, or that no joint pulls.
#include <animstep/lint/checks/inspection.hpp>

namespace animstep {
namespace {

/// The vertices of a file that have some fault.
struct FaultyVertices {
    std::size_t count = 0;
    std::size_t all = 0;  ///< in the meshes that have any
    std::size_t meshes = 0;
    EntityId mesh = no_entity;  ///< the one with the worst
    std::size_t worst = 0;      ///< its index, counting through that mesh's surfaces
    double size = 0;            ///< of that one's fault
};

/// `fault` is given a vertex's influences and the number of joints in its skin, and returns 0 for a good vertex.
FaultyVertices find_faulty_vertices(Inspection& at, const auto& fault) {
    at.problem = "the file has no skinned mesh that could be read";
    FaultyVertices faulty;
    if (!at.clip.geometry) return faulty;
    const Geometry& geometry = *at.clip.geometry;
    for (const MeshInstance& instance : geometry.instances) {
        if (!instance.skin) continue;
        const std::size_t before = faulty.count;
        std::size_t first = 0;
        for (const Surface& surface : geometry.meshes[instance.mesh]) {
            const std::size_t each = surface.influences_each;
            for (std::size_t vertex = 0; each > 0 && vertex < surface.positions.size(); ++vertex) {
                at.problem.clear();
                const double size = fault(std::span(surface.influences).subspan(vertex * each, each),
                                          geometry.skins[*instance.skin].joints.size());
                faulty.count += size > 0 ? 1 : 0;
                if (size > faulty.size)
                    faulty = {faulty.count, faulty.all, faulty.meshes, instance.entity, first + vertex, size};
            }
            first += surface.positions.size();
        }
        if (faulty.count == before) continue;
        faulty.all += first;
        ++faulty.meshes;
    }
    return faulty;
}

std::string name_vertices(const Inspection& at, const FaultyVertices& faulty) {
    return fmt::format("{} of the {} vertices of {}{}", faulty.count, faulty.all, at.name(faulty.mesh),
                       faulty.meshes > 1 ? " and " + counted(faulty.meshes - 1, "other mesh", "other meshes") : "");
}

}  // namespace

void find_bad_weights(Inspection& at) {
    const FaultyVertices faulty =
        find_faulty_vertices(at, [&](std::span<const Influence> influences, std::size_t /*joints*/) {
            double sum = 0;
            double negative = 0;
            for (const Influence& each : influences) (each.weight < 0 ? negative : sum) += std::abs(each.weight);
            const double off = 100 * std::max(std::abs(sum - 1), negative);
            return sum > 0 && off > at.limit ? off : 0;
        });
    if (faulty.count == 0) return;
    at.add(faulty.mesh, {}, faulty.size,
           fmt::format("the weights of {} don't add up to 1, and vertex {} is off by {:.0f}%; normalise the weights",
                       name_vertices(at, faulty), faulty.worst, faulty.size));
}

void find_loose_vertices(Inspection& at) {
    const FaultyVertices faulty =
        find_faulty_vertices(at, [](std::span<const Influence> influences, std::size_t joints) {
            const bool pulled = std::ranges::any_of(influences, [](const Influence& each) { return each.weight > 0; });
            const bool astray = std::ranges::any_of(
                influences, [&](const Influence& each) { return each.weight > 0 && each.joint >= joints; });
            return !pulled || astray ? 1.0 : 0.0;
        });
    if (faulty.count == 0) return;
    at.add(faulty.mesh, {}, static_cast<double>(faulty.count),
           fmt::format("{} {} no joint of the skin, starting with vertex {}; paint weights for them",
                       name_vertices(at, faulty), faulty.count == 1 ? "follows" : "follow", faulty.worst));
}

}  // namespace animstep
