// A saved track's keys on a clip's own times: as numbers that blend, as text that holds, or as events.
#pragma once

#include <animstep/formats/godot/blending.hpp>
#include <animstep/formats/godot/placement.hpp>
#include <animstep/formats/godot/saved_track.hpp>

namespace animstep::godot {

/// On a frame or on the clip's end, if only the six digits that Godot prints keep it off.
[[nodiscard]] Time clip_time(double saved, const Sequence& clip);

/// Whether the track sets each key's value as it passes, and does nothing between.
[[nodiscard]] bool is_discrete(const SavedTrack& track);

/// Whether the property keeps its value from the scene until the track's first key.
[[nodiscard]] bool starts_late(const SavedTrack& track, const Sequence& clip);

/// Whether a first lap or a way back shows other values than the keys do.
[[nodiscard]] bool depends_on_the_way(const SavedTrack& track, const Sequence& clip);

/// The type that all of a value track's keys share, if they are numbers. Integers among reals are reals.
[[nodiscard]] std::optional<Numbers> common_numbers(const SavedTrack& track);

/// `values` has one for each key, of the type of `form`. `rest` is the property's value in the scene.
[[nodiscard]] Motion blended_motion(const SavedTrack& track, std::span<const Lanes> values, const Numbers& form,
                                    const std::optional<Lanes>& rest, const Sequence& clip);

/// All but the value in the scene.
[[nodiscard]] TrackOrigin origin_of(const SavedTrack& track, const Sequence& clip);

/// For values that we can't blend. Where Godot would, the text says how, so that a change of easing shows too.
[[nodiscard]] Track text_track(const SavedTrack& track, std::string name, const Sequence& clip);

/// For a method, audio or animation track, whose node is `node`.
[[nodiscard]] Track event_track(const SavedTrack& track, const std::string& node, const Sequence& clip);

}  // namespace animstep::godot
