// An independent measure of pose error, for the tests of baking.
#pragma once

#include <animstep/bake/bake.hpp>
#include <animstep/base/parallel.hpp>
#include <animstep/diff/diff.hpp>
#include <animstep/formats/gltf/writer.hpp>
#include <animstep/formats/sequence_file/writer.hpp>
#include <animstep/sequence/player.hpp>
#include <cmath>
#include "support/rig.hpp"

#include "support/clips.hpp"

namespace animstep {

inline Sequence through_glb(const Sequence& clip) {
    Diagnostics warnings;
    return parse_asset(write_gltf(std::span(&clip, 1), nullptr, true, warnings), "baked.glb").clips[0];
}

}  // namespace animstep
