#include <algorithm>
#include <animstep/sequence/discrete.hpp>
#include <animstep/sequence/drivers.hpp>
#include <animstep/sequence/player.hpp>

namespace animstep {
namespace {

void copy_what_it_drives(const Track& track, const Pose& from, Pose& to) {
    if (is_value(track.kind)) {
        if (const auto value = from.values.find(track.name); value != from.values.end()) {
            to.values[track.name] = value->second;
        } else if (!track.origin.in_scene.empty()) {
            to.values[track.name].lanes = track.origin.in_scene;
        }
    }
    if (!has_target(track.kind)) return;
    const EntityState& source = from.entities[track.target];
    EntityState& state = to.entities[track.target];
    if (track.kind == TrackKind::position) state.local.position = source.local.position;
    if (track.kind == TrackKind::rotation) state.local.rotation = source.local.rotation;
    if (track.kind == TrackKind::scale) state.local.scale = source.local.scale;
    if (track.kind == TrackKind::visible) state.visible = source.visible;
}

}  // namespace

std::optional<Time> time_shown(const Track& track, const Timing& timing, const Moment& moment) {
    const std::vector<Time>& keys = track.origin.set_at;
    if (keys.empty() || timing.loop == Loop::once) return moment.time;
    if (moment.played < keys[0]) return {};
    if (timing.loop == Loop::loop) return moment.time;
    if (floor_div(moment.played, timing.duration) % 2 == 0) return std::max(moment.time, keys[0]);
    const auto crossed = std::ranges::lower_bound(keys, moment.time);
    return crossed == keys.end() ? keys.back() : *crossed;
}

void apply_discrete_tracks(const Sequence& scene, const Moment& moment, Pose& pose) {
    const Drivers drivers(scene.tracks);
    std::map<std::optional<Time>, std::vector<const Track*>> elsewhere;
    for (const Track& track : scene.tracks) {
        const std::optional<Time> time = time_shown(track, scene.timing, moment);
        if (time != moment.time && drivers.drives(track)) elsewhere[time].push_back(&track);
    }
    if (elsewhere.empty()) return;
    Poser poser(scene);
    for (const auto& [time, tracks] : elsewhere) {
        const Pose then = time ? poser.at(*time) : rest_pose(scene);
        for (const Track* track : tracks) copy_what_it_drives(*track, then, pose);
    }
}

}  // namespace animstep
