// What a clip has both in an .anim file and in a model's .meta: events and settings.
#pragma once

#include <animstep/formats/data_builder.hpp>
#include <animstep/formats/unity/curves.hpp>
#include <animstep/formats/unity/objects.hpp>

namespace animstep {

/// Adds an event track, if there are any.
void add_unity_events(const std::vector<Node>& events, const UnityTimes& times, Sequence& clip);

/// Adds those of a clip's settings that aren't at their defaults. Unity applies them as it plays, and we don't.
void add_unity_settings(const Node& settings, Sequence& clip);

/// For a legacy clip that plays once, what happens at its end.
void add_wrap_mode(float wrap_mode, DataBuilder& data);

/// A clip with no length is one pose, whatever its flag says. Only a legacy clip goes by its wrap mode.
[[nodiscard]] Loop unity_loop(Time duration, bool legacy, float wrap_mode, float loop_time);

}  // namespace animstep
