#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/limits.hpp>
#include <animstep/timestep/simulate/recorder.hpp>
#include <numeric>

namespace animstep {
namespace {

EntityId shifted(EntityId entity, EntityId offset) { return entity == no_entity ? entity : entity + offset; }

}  // namespace

Recorder::Recorder(const Sequence& played) {
    const Sequence& first = scenes_of(played)[0];
    drawn_ = {.name = played.name, .rate = played.rate, .view = first.view, .units = first.units, .up = first.up};
    for (const Sequence& scene : scenes_of(played)) {
        const auto offset = static_cast<EntityId>(drawn_.entities.size());
        offsets_.push_back(offset);
        for (Entity entity : scene.entities) {
            entity.parent = shifted(entity.parent, offset);
            entity.follow = shifted(entity.follow, offset);
            entity.visible = entity.visible && offset == 0;
            if (!played.scenes.empty()) entity.id.clear();
            drawn_.entities.push_back(std::move(entity));
        }
    }
    offsets_.push_back(static_cast<EntityId>(drawn_.entities.size()));
    assign_ids(drawn_.entities);
}

Track& Recorder::track_for(TrackKind kind, EntityId target, const std::string& name, std::size_t lanes) {
    Track& track = tracks_[{target, kind, name, lanes}];
    if (track.times.empty()) track = {.kind = kind, .name = name, .target = target, .lanes = lanes};
    return track;
}

void Recorder::count_key() {
    if (++keys_ > limits::keys)
        fail("what was drawn has more than the limit of {} keys; use a shorter trace", limits::keys);
}

/// Only a change makes a key. A frame of no length replaces the one before it.
void Recorder::hold(TrackKind kind, EntityId target, std::span<const float> value, const std::string& name) {
    Track& track = track_for(kind, target, name, value.size());
    if (!track.times.empty() && std::ranges::equal(track.value(track.size() - 1), value)) return;
    if (!track.times.empty() && track.times.back() == now_) {
        std::ranges::copy(value, &track.values[track.values.size() - value.size()]);
        return;
    }
    count_key();
    add_key(track, now_, value, {{is_blended(kind) ? CurveKind::step : CurveKind::linear}});
}

void Recorder::hold_entity(TrackKind kind, EntityId target, EntityId value) {
    Track& track = track_for(kind, target, {}, 0);
    if (!track.times.empty() && track.entities.back() == value) return;
    if (track.times.empty() || track.times.back() != now_) track.times.push_back(now_);
    track.entities.resize(track.size());
    track.entities.back() = value;
}

void Recorder::add_entity(EntityId entity, const EntityState& state, EntityId offset) {
    const std::array<float, transform_lanes> lanes = write_lanes(state.local);
    hold(TrackKind::position, entity, std::span(lanes).subspan(position_lane, 3));
    hold(TrackKind::rotation, entity, std::span(lanes).subspan(rotation_lane, 4));
    hold(TrackKind::scale, entity, std::span(lanes).subspan(scale_lane, 3));
    hold(TrackKind::visible, entity, std::array{state.visible ? 1.0F : 0.0F});
    if (!state.weights.empty()) hold(TrackKind::weights, entity, state.weights);
    hold_entity(TrackKind::parent, entity, shifted(state.parent, offset));
}

void Recorder::add(const Frame& frame, const Picture& picture) {
    now_ = frame.wall;
    if (frame.index == 0 || steady_delta_ != frame.delta)
        steady_delta_ = frame.index == 0 ? std::optional(frame.delta) : std::nullopt;
    if (const std::size_t left = scene_; left != picture.scene) {
        for (EntityId entity = offsets_[left]; entity < offsets_[left + 1]; ++entity)
            hold(TrackKind::visible, entity, std::array{0.0F});
    }
    scene_ = picture.scene;
    const Pose& pose = picture.drawn.pose;
    const EntityId offset = offsets_[picture.scene];
    for (EntityId entity = 0; entity < pose.entities.size(); ++entity)
        add_entity(entity + offset, pose.entities[entity], offset);
    for (const auto& [name, value] : pose.values) hold(value.kind, no_entity, value.lanes, name);
    hold_entity(TrackKind::camera, no_entity, shifted(pose.camera, offset));
    hold(TrackKind::fade, no_entity, std::array{static_cast<float>(picture.fade)});
    for (const std::string& name : picture.fired) {
        Track& events = track_for(TrackKind::event, no_entity, "fired", 0);
        count_key();
        events.times.push_back(now_);
        events.cues.push_back({name});
    }
}

Sequence Recorder::finish() {
    drawn_.timing.duration = now_;
    // With the trace's rate, `12f` names a frame and a time typed to nine decimals lands on it.
    if (steady_delta_ && *steady_delta_ >= nanoseconds(1000) && *steady_delta_ <= milliseconds(1000)) {
        const std::int64_t common = std::gcd(Time::per_second, steady_delta_->ticks);
        if (steady_delta_->ticks / common <= 1001)
            drawn_.rate = {Time::per_second / common, steady_delta_->ticks / common};
    }
    for (auto& [key, track] : tracks_) {
        const bool still = track.size() == 1;
        const Entity* entity = track.target == no_entity ? nullptr : &drawn_.entities[track.target];
        const bool as_declared =
            still &&
            ((track.kind == TrackKind::camera && track.entities[0] == no_entity) ||
             (track.kind == TrackKind::fade && track.values[0] == 0) ||
             (entity != nullptr && track.kind == TrackKind::parent && track.entities[0] == entity->parent) ||
             (entity != nullptr && track.kind == TrackKind::visible && (track.values[0] != 0) == entity->visible));
        if (!as_declared) drawn_.tracks.push_back(std::move(track));
    }
    return std::move(drawn_);
}

}  // namespace animstep
