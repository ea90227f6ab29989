// Ways for tests to draw and look at pictures.
#pragma once

#include <stb_image.h>
#include <stb_image_write.h>
#include <animstep/formats/png/png.hpp>
#include <animstep/render/chart.hpp>
#include <animstep/render/image_diff.hpp>
#include <animstep/render/strip.hpp>
#include <animstep/sequence/geometry.hpp>
#include <random>

#include "support/clips.hpp"

namespace animstep {

inline DrawnSheet strip(const Sequence& clip, int count, const StripOptions& options = {}) {
    return draw_strip(clip, std::array{sampled_run(clip, {.count = count})}, options);
}

inline const std::string ball = R"(view: [8, 4]
entities: [{name: a, shape: circle, size: 2, color: "#ff0000"}]
tracks: [{kind: position, target: a, keys: [{time: 0, value: [-2, 0]}, {time: 1, value: [0, 0]}, {time: 2, value: [2, 1]}]}]
)";
const StripOptions fifty_a_unit{.size = std::pair(400, 200)};

}  // namespace animstep
