// Vertices whose weights don't add up to 1.
#include <algorithm>
#include <animstep/lint/checks.hpp>
#include <animstep/lint/checks/inspection.hpp>
#include <animstep/lint/checks/skins/skins.hpp>

namespace animstep {

void find_bad_weights(Inspection& at) {
    const auto percent_off = [&](std::span<const Influence> influences, std::size_t /*joints*/) {
        double sum = 0;
        double negative = 0;
        for (const Influence& each : influences) (each.weight < 0 ? negative : sum) += std::abs(each.weight);
        const double off = 100 * std::max(std::abs(sum - 1), negative);
        return sum > 0 && off > at.limit ? off : 0;
    };
    for (const FaultyVertices& faulty : find_faulty_vertices(at, percent_off)) {
        at.add(faulty.mesh, {}, faulty.size,
               fmt::format("the weights of {} of the {} vertices of {} don't add up to 1, and vertex {} is off by "
                           "{:.0f}%; normalise the weights",
                           faulty.count, faulty.all, at.name(faulty.mesh), faulty.worst, faulty.size));
    }
}

}  // namespace animstep
