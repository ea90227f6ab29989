// A sampler's key times, made to rise from 0 in the way that players read them.
#pragma once

#include <animstep/base/error.hpp>
#include <animstep/base/time.hpp>
#include <animstep/formats/gltf/file.hpp>
#include <animstep/sequence/track.hpp>

namespace animstep {

struct KeyTimes {
    std::vector<float> stored;
    std::vector<Time> times;         ///< filled in once the rate is known
    std::vector<std::size_t> jumps;  ///< keys followed by another on the very next float
    std::size_t rows_in_file = 0;
    std::vector<std::size_t> rows;  ///< each key's place in the file; empty if none was left out
    float start = 0;                ///< if below 0, the first key's own time, which `stored` has as 0
};

/// Exporters have shipped negative and repeated times. Playback never gets to the first, and the second are a jump.
/// Warns of both, and throws Error for times that fall.
[[nodiscard]] KeyTimes read_key_times(GltfFile& file, const Node& input, Diagnostics& warnings);

/// For a track whose first key is really at `start`: gives that key the value, and the slope, that the track has at 0.
void cut_at_zero(Time start, Track& track);

}  // namespace animstep
