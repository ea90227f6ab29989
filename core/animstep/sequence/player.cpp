#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/sequence/player.hpp>
#include <animstep/sequence/sampler.hpp>

namespace animstep {
namespace {

void read_column(ConstRows rows, std::size_t lanes, std::vector<float>& out) {
    out.resize(lanes);
    for (std::size_t lane = 0; lane < lanes; ++lane) out[lane] = rows[lane][0];
}

void apply_motion(TrackKind kind, const Transform& sampled, Transform& local) {
    const bool all = kind == TrackKind::transform;
    if (all || kind == TrackKind::position) local.position = sampled.position;
    if (all || kind == TrackKind::rotation) local.rotation = sampled.rotation;
    if (all || kind == TrackKind::scale) local.scale = sampled.scale;
}

}  // namespace

SequencePlayer::SequencePlayer(const Sequence& sequence, Pose& scene)
    : SequencePlayer(std::make_shared<Sampler>(sequence), scene) {}

SequencePlayer::SequencePlayer(std::shared_ptr<const Sampler> sampler, Pose& scene)
    : sequence_(&sampler->sequence()),
      scene_(&scene),
      sampler_(std::move(sampler)),
      all_signals_(signals_of(*sequence_)) {
    if (scene.entities.size() < sequence_->entities.size()) {
        fail("the scene has {} entities and the sequence has {}; make the scene with rest_pose()",
             scene.entities.size(), sequence_->entities.size());
    }
}

std::size_t SequencePlayer::begin() {
    if (active_) return recorded_.size();
    active_ = true;
    recorded_camera_ = scene_->camera;
    for (const Track& track : sequence_->tracks) {
        if (has_target(track.kind) && scene_->entities[track.target].alive) {
            recorded_.emplace(track.target, scene_->entities[track.target]);
        }
    }
    return recorded_.size();
}

void SequencePlayer::restore() {
    if (!active_) return;
    for (const auto& [entity, state] : recorded_) {
        if (scene_->entities[entity].alive) scene_->entities[entity] = state;
    }
    scene_->camera = recorded_camera_;
    recorded_.clear();
    active_ = false;
    crossed_ = 0;
}

std::size_t SequencePlayer::apply(Time time) {
    time_ = std::clamp(time, Time{}, sequence_->timing.duration);
    crossed_ = 0;
    sampler_->sample({&time_, 1}, local_);
    std::size_t applied = 0;
    for (std::size_t index = 0; index < sequence_->tracks.size(); ++index) {
        const Track& track = sequence_->tracks[index];
        if (!track.plays() || (has_target(track.kind) && !scene_->entities[track.target].alive)) continue;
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
    if (moves_entity(track.kind)) {
        return apply_motion(track.kind, local_in(local_.rows(), track.target, 0), scene_->entities[track.target].local);
    }
    if (track.kind == TrackKind::weights) {
        return read_column(local_.rows(sampler_->row_of(index)), track.lanes, scene_->entities[track.target].weights);
    }
    if (is_value(track.kind)) {
        Value& value = scene_->values[track.name];
        value.kind = track.kind;
        return read_column(local_.rows(sampler_->row_of(index)), track.lanes, value.lanes);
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
