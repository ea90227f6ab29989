// Baking a file's clips side by side.
#pragma once

#include <animstep/bake/bake.hpp>
#include <animstep/bake/mesh_reach.hpp>
#include <animstep/bake/repeats.hpp>
#include <functional>

namespace animstep {

/// What the bakes of one file's clips share. Threads may share it.
struct SharedByClips {
    Repeats repeats;
    SurfacePairings meshes;
    MeshLoads loads;
};

struct BakeContext {
    SharedByClips* shared = nullptr;
    std::function<void(double)> advance;  ///< told, from any thread, of each further share of the work that is done
};

[[nodiscard]] Bake bake(const Sequence& source, const BakeOptions& options, const BakeContext& context);

}  // namespace animstep
