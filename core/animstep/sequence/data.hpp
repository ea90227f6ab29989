// What a clip's file says besides its keys: settings that are known by name, and data that is not understood.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace animstep {

/// What an engine applies as it plays a clip, and animstep doesn't: Unity's `loopBlend`, a Godot marker. Those at their
/// defaults are left out.
using Settings = std::map<std::string, std::string>;

/// The other assets that texts name, such as sprites and sounds: by the name that the editor shows, every id that it
/// goes by. Two are the same asset if they share an id, whatever their names. Within a longer text, a name stands in
/// <>.
using References = std::map<std::string, std::vector<std::string>>;

struct DataKey {
    std::string entity;  ///< the id of the one that it belongs to, or "" for the clip
    std::string path;    ///< reads well after "the", with `/` between its steps: "spring 0/joints/1/stiffness"
    friend auto operator<=>(const DataKey&, const DataKey&) = default;
};

struct DataValue {
    std::string text;        ///< numbers have spaces between them
    bool is_entity = false;  ///< the text is an entity's id, where the file has an index
    friend bool operator==(const DataValue&, const DataValue&) = default;
};

/// A double keeps every digit of a whole number below this.
inline constexpr double exact_wholes = 1e15;

using DataLeaves = std::map<DataKey, DataValue>;

/// All that is neither understood nor known to have no effect on motion. It is compared as it stands. It comes in named
/// parts such as "glTF", and a reader gives each of its parts even if that is empty. So a clip that lacks a part is
/// from a format that has no place for it. A file's clips share the parts that belong to the whole file.
using Data = std::map<std::string, std::shared_ptr<const DataLeaves>>;

/// The part for tracks whose keys can't be played, or say more than their values do.
inline constexpr const char* unread_tracks = "unread tracks";

/// The part that every BVH has.
inline constexpr const char* bvh_data = "BVH";

/// The part for what optimisers drop, with a node or without.
inline constexpr const char* gltf_extras = "glTF extras";

}  // namespace animstep
