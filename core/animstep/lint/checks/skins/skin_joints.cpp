// Vertices of a skinned mesh that no joint pulls, or that name a joint which the skin lacks.
#include <algorithm>
#include <animstep/lint/checks.hpp>
#include <animstep/lint/checks/inspection.hpp>
#include <animstep/lint/checks/skins/skins.hpp>

namespace animstep {

void find_loose_vertices(Inspection& at) {
    const auto is_loose = [](std::span<const Influence> influences, std::size_t joints) {
        const bool pulled = std::ranges::any_of(influences, [](const Influence& each) { return each.weight > 0; });
        const bool astray = std::ranges::any_of(
            influences, [&](const Influence& each) { return each.weight > 0 && each.joint >= joints; });
        return !pulled || astray ? 1.0 : 0.0;
    };
    for (const FaultyVertices& faulty : find_faulty_vertices(at, is_loose)) {
        at.add(
            faulty.mesh, {}, static_cast<double>(faulty.count),
            fmt::format(
                "{} of the {} vertices of {} {} no joint of the skin, starting with vertex {}; paint weights for them",
                faulty.count, faulty.all, at.name(faulty.mesh), faulty.count == 1 ? "follows" : "follow",
                faulty.worst));
    }
}

}  // namespace animstep
