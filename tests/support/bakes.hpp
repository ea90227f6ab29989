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

/// The pose error at 997 Hz, worked out from the six points themselves and not by the bake's own measure.
inline double dense_error(const Sequence& source, const Sequence& baked, double reach) {
    const std::vector<Affine> rest = world_transforms(source, rest_pose(source));
    Poser before(source);
    Poser after(baked);
    double worst = 0;
    for (std::int64_t frame = 0; frame_time({997}, frame) <= source.timing.duration; ++frame) {
        const std::vector<Affine> a = world_transforms(source, before.at(frame_time({997}, frame)));
        const std::vector<Affine> b = world_transforms(baked, after.at(frame_time({997}, frame)));
        for (std::size_t entity = 0; entity < a.size(); ++entity) {
            for (int point = 0; point < 6; ++point) {
                const double scale = glm::length(glm::dvec3(rest[entity][point / 2]));
                glm::dvec4 local(0, 0, 0, 1);
                local[point / 2] = (point % 2 == 0 ? reach : -reach) / (scale > 0 ? scale : 1);
                worst =
                    std::max(worst, glm::distance(glm::dmat4x3(a[entity]) * local, glm::dmat4x3(b[entity]) * local));
            }
        }
    }
    return worst;
}

inline Sequence through_glb(const Sequence& clip) {
    Diagnostics warnings;
    return parse_asset(write_gltf(std::span(&clip, 1), nullptr, true, warnings), "baked.glb").clips[0];
}

}  // namespace animstep
