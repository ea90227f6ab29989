// What the clips of one file do as a rule. A rig that stretches in many of them was built to.
#pragma once

#include <animstep/sequence/sequence.hpp>
#include <map>

namespace animstep {

/// The key at which a bone is least like its rest pose.
struct OffRest {
    double share = 0;  ///< of the rest length or scale; negative for less
    double size = 0;   ///< the same in the track's own units
    std::size_t key = 0;
    bool is_steady = false;  ///< it is the same on every key
};

/// For a position track, of the distance from the parent. For a scale track, of any axis.
[[nodiscard]] OffRest departure_from_rest(const Sequence& clip, const Track& track);

/// What a file's clips do as a rule.
struct FileNorms {
    // By the entity's id, how many clips change its length or its scale by more than 2%.
    std::map<std::string, std::size_t> stretched;
    std::map<std::string, std::size_t> scaled;

    std::map<std::string, std::size_t> turned;  ///< how many turn it
    std::size_t lively = 0;                     ///< clips that turn many joints, which are the only ones counted there
    std::size_t clips = 0;
};

[[nodiscard]] FileNorms find_file_norms(std::span<const Sequence> clips);

/// The count for a joint in one of those maps.
[[nodiscard]] std::size_t clips_with(const std::map<std::string, std::size_t>& counts, const Entity& joint);

}  // namespace animstep
