// Baking a file's clips side by side.
#pragma once

#include <animstep/bake/bake.hpp>
#include <animstep/measure/surface_pairing.hpp>
#include <functional>

namespace animstep {

struct BakeContext {
    SurfacePairings* meshes = nullptr;    ///< that the clips share
    std::function<void(double)> advance;  ///< told, from any thread, of each further share of the work that is done
};

[[nodiscard]] Bake bake(const Sequence& source, const BakeOptions& options, const BakeContext& context);

}  // namespace animstep
