#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/sequence/player.hpp>
#include <animstep/sequence/pose_cursor.hpp>

namespace animstep {

SequencePlayer::SequencePlayer(const Sequence& sequence, Pose& scene)
    : SequencePlayer(std::make_shared<Sampler>(sequence), scene) {}

SequencePlayer::SequencePlayer(std::shared_ptr<const Sampler> sampler, Pose& scene)
    : sequence_(&sampler->sequence()),
      scene_(&scene),
      sampler_(std::move(sampler)),
      cursor_(std::make_unique<PoseCursor>(*sampler_)),
      all_signals_(signals_of(*sequence_)) {
    if (scene.entities.size() < sequence_->entities.size()) {
        fail("the scene has {} entities and the sequence has {}; make the scene with rest_pose()",
             scene.entities.size(), sequence_->entities.size());
    }
}

SequencePlayer::SequencePlayer(SequencePlayer&& other) noexcept = default;
SequencePlayer& SequencePlayer::operator=(SequencePlayer&& other) noexcept = default;
SequencePlayer::~SequencePlayer() = default;

std::size_t SequencePlayer::begin() {
    if (active_) return recorded_.size();
    active_ = true;
    recorded_camera_ = scene_->camera;
    recorded_fade_ = scene_->fade;
    for (const Track& track : sequence_->tracks) {
        if (has_target(track.kind) && scene_->entities[track.target].alive) {
            recorded_.emplace(track.target, scene_->entities[track.target]);
        } else if (is_value(track.kind)) {
            const auto value = scene_->values.find(track.name);
            recorded_values_[track.name] = value == scene_->values.end() ? std::nullopt : std::optional(value->second);
        }
    }
    return recorded_.size();
}

void SequencePlayer::restore() {
    if (!active_) return;
    for (const auto& [entity, state] : recorded_) {
        if (scene_->entities[entity].alive) scene_->entities[entity] = state;
    }
    for (const auto& [name, value] : recorded_values_) {
        scene_->values.erase(name);
        if (value) scene_->values.emplace(name, *value);
    }
    scene_->camera = recorded_camera_;
    scene_->fade = recorded_fade_;
    recorded_.clear();
    recorded_values_.clear();
    active_ = false;
    crossed_ = 0;
}

std::size_t SequencePlayer::apply(Time time) {
    time_ = std::clamp(time, Time{}, sequence_->timing.duration);
    crossed_ = 0;
    cursor_->seek(time_);
    std::size_t applied = cursor_->move_entities(*scene_);
    for (const std::size_t index : cursor_->other_tracks()) {
        const Track& track = sequence_->tracks[index];
        if (has_target(track.kind) && !scene_->entities[track.target].alive) continue;
        if (sampler_->drives(index)) apply_track(index);
        ++applied;
    }
    return applied;
}

std::size_t SequencePlayer::apply(Time time, Time previous, Crossing rule) {
    const std::size_t applied = apply(time);
    if (time < previous) return applied;
    const auto first_from = [&](Time from) {
        const auto found = std::ranges::lower_bound(all_signals_, from, {}, &Signal::time);
        return static_cast<std::size_t>(found - all_signals_.begin());
    };
    first_ = first_from(includes_previous(rule) ? previous : previous + one_tick);
    crossed_ = std::max(first_, first_from(includes_now(rule) ? time_ + one_tick : time_)) - first_;
    return applied;
}

void SequencePlayer::apply_track(std::size_t index) {
    const Track& track = sequence_->tracks[index];
    if (is_signal(track.kind) || track.kind == TrackKind::text) return;
    if (is_blended(track.kind)) {
        const float* lanes = cursor_->lanes_from(sampler_->row_of(index));
        if (track.kind == TrackKind::weights)
            return scene_->entities[track.target].weights.assign(lanes, lanes + track.lanes);
        Value& value = scene_->values[track.name];
        value.kind = track.kind;
        return value.lanes.assign(lanes, lanes + track.lanes);
    }
    // Before a held track's first key, things are as the sequence declares them.
    const auto key = key_at(track, time_);
    if (track.kind == TrackKind::camera) {
        scene_->camera = key ? track.entities[*key] : no_entity;
    } else if (track.kind == TrackKind::fade) {
        scene_->fade = key ? static_cast<int>(track.values[*key]) : 0;
    } else if (track.kind == TrackKind::visible) {
        scene_->entities[track.target].visible =
            key ? track.values[*key] != 0 : sequence_->entities[track.target].visible;
    } else {
        scene_->entities[track.target].parent = key ? track.entities[*key] : sequence_->entities[track.target].parent;
    }
}

Poser::Poser(const Sequence& sequence) : Poser(std::make_shared<Sampler>(sequence)) {}

Poser::Poser(const std::shared_ptr<const Sampler>& sampler)
    : pose_(std::make_unique<Pose>(rest_pose(sampler->sequence()))), player_(sampler, *pose_) {}

}  // namespace animstep
