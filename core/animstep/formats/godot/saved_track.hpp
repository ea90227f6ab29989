// An Animation's tracks as they are saved, whatever their type: times, easings and a value for each key.
#pragma once

#include <animstep/formats/godot/resource_file.hpp>

namespace animstep::godot {

struct SavedKey {
    double seconds = 0;
    double transition = 1;
    Variant value;  ///< from a flat array, an array of the key's numbers
};

struct SavedTrack {
    const ResourceFile* file = nullptr;
    Location where;
    std::string type;
    std::string node;      ///< the path before its first colon
    std::string property;  ///< or bone, or blend shape
    bool enabled = true;
    bool wraps = true;
    int interpolation = 1;
    int update = 0;
    std::vector<SavedKey> keys;  ///< in order

    /// For keys in a form that we don't know, all that they are made of.
    std::optional<std::string> opaque;

    /// For a capture track, the time until which it blends from the scene's value. Godot 4's share one blend.
    std::optional<double> captures_until;

    ResourceNamer namer;  ///< for the sounds and pictures in its keys, if they are to have names
};

[[nodiscard]] std::vector<SavedTrack> read_saved_tracks(const Section& animation);

}  // namespace animstep::godot
