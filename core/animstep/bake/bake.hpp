// Resamples a clip, or reduces its keys within a bound.
#pragma once

#include <animstep/sequence/sequence.hpp>

namespace animstep {

inline constexpr double default_value_tolerance = 0.001;

/// What a bake within a tolerance is made for.
enum class KeyForm : std::uint8_t {
    floats,  ///< the fewest keys
    gltf,    ///< the fewest bytes: 16-bit rotations, and tracks that share their times
    meshopt  ///< the fewest bytes under EXT_meshopt_compression
};

/// With neither a rate nor a tolerance, a bake changes nothing that it needn't.
struct BakeOptions {
    std::optional<Rate> rate;
    std::optional<double> tolerance;                   ///< on the pose and the surface, in the sequence's units
    double reach = 0.1;                                ///< in the sequence's units
    double value_tolerance = default_value_tolerance;  ///< for each morph weight and each lane of a value track
    bool float_times = false;  ///< the result goes to glTF, so measure it with its times rounded to float32
    bool keep_keys = false;    ///< check the tolerance, but reduce nothing
    KeyForm form = KeyForm::floats;
};

/// The largest error of one sort, and where it is.
struct BakeError {
    float size = 0;
    std::string subject;  ///< an entity's id, or a description of a track
    Time time;            ///< the scene's own
    std::string scene;    ///< the clip's label, or in a chain the scene's
};

struct Bake {
    Sequence sequence;
    BakeError pose_error;  ///< measured at all times, not only on keys
    BakeError value_error;
    bool within_tolerance = true;  ///< if not, `sequence` is the closest that could be had, and breaks the promise
    std::optional<BakeError> surface_error;  ///< if the source was loaded with its meshes, and has any
};

/// Throws Error if the result would pass the limit on keys.
[[nodiscard]] Bake bake(const Sequence& source, const BakeOptions& options);

}  // namespace animstep
