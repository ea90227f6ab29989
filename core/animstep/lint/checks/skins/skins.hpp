// Goes through the weights of a file's skinned vertices, for the two checks that read them.
#pragma once

#include <animstep/lint/checks/inspection.hpp>
#include <functional>

namespace animstep {

/// The vertices of one mesh that have some fault.
struct FaultyVertices {
    EntityId mesh = no_entity;
    std::size_t count = 0;
    std::size_t all = 0;
    std::size_t worst = 0;  ///< its index, counting through the mesh's surfaces
    double size = 0;        ///< of that one's fault
};

/// `fault` is given a vertex's influences and the number of joints in its skin, and returns 0 for a good vertex.
/// Sets the inspection's problem if there is no skin.
[[nodiscard]] std::vector<FaultyVertices> find_faulty_vertices(
    Inspection& at, const std::function<double(std::span<const Influence>, std::size_t)>& fault);

}  // namespace animstep
