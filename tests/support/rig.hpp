// A generated rig of any size, for tests and benchmarks.
#pragma once

#include <animstep/sequence/sequence.hpp>

namespace animstep {

/// The defaults are the benchmarks' Large clip.
struct RigShape {
    int chains = 9;
    int joints = 11;  ///< in each chain, 0.1 apart
    int seconds = 60;
    std::uint64_t seed = 1;
};

/// A root and its chains, keyed at 30 Hz. Each position lane is a sine of amplitude 0.01 and each rotation-vector lane
/// one of 0.5 rad, at 0.1 to 1 Hz. Scale is keyed but constant.
[[nodiscard]] Sequence swaying_rig(const RigShape& shape = {});

/// The same motion, with each joint's keys moved off the frames, so that no two joints share a time.
[[nodiscard]] Sequence with_own_key_times(Sequence rig);

}  // namespace animstep
