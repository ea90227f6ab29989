// Reads a timeline's tracks and the clips on them.
#pragma once

#include <animstep/formats/unity/fields.hpp>
#include <animstep/sequence/setup.hpp>

namespace animstep {

struct UnityTimeline {
    std::vector<SetupItem> items;
    std::multimap<FileId, UnityRef> played;  ///< by track, the assets that it refers to
};

/// Each kind of track is a script with fields of its own, so those are compared as they stand.
[[nodiscard]] UnityTimeline read_timeline(UnityFile& file, const NameAsset& name_asset);

}  // namespace animstep
