#pragma once

#include <animstep/bake/pose_error.hpp>

namespace animstep {

/// For each track, the rising indices of the keys that stay.
using KeptKeys = std::vector<std::vector<std::size_t>>;

/// Chooses few of `dense`'s position, rotation and scale keys such that the pose error against `reference` is at most
/// `limit` at the ends and the middle of each stretch. `dense` has the same entities, and separate linear channels.
/// Other tracks get an empty list. What happens between those times is for the caller to verify.
[[nodiscard]] KeptKeys reduce_poses(const Sampler& reference, const Sequence& dense, std::span<const EntityPair> pairs,
                                    double limit);

}  // namespace animstep
