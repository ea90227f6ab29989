#include <algorithm>
#include <animstep/sequence/channel.hpp>
#include <animstep/sequence/drivers.hpp>
#include <animstep/sequence/timeline.hpp>
#include <animstep/timestep/simulate/step_pair.hpp>
#include <cmath>

namespace animstep {
namespace {

bool moves_position(const Drivers& drivers, const Track& track, std::span<const float> a, std::span<const float> b) {
    return drivers.find(TrackKind::position, track.target) == &track &&
           visibly_differ(TrackKind::position, a.first(3), b.first(3));
}

}  // namespace

bool visibly_differ(TrackKind kind, std::span<const float> a, std::span<const float> b) {
    constexpr double degrees = 0.1;
    if (kind == TrackKind::angle) return std::abs(short_turn(a[0], b[0])) > degrees;
    if (kind == TrackKind::rotation) return degrees_between(quat_from(a.data()), quat_from(b.data())) > degrees;
    if (kind == TrackKind::transform) {
        return visibly_differ(TrackKind::position, a.first(3), b.first(3)) ||
               visibly_differ(TrackKind::rotation, a.subspan(rotation_lane, 4), b.subspan(rotation_lane, 4)) ||
               visibly_differ(TrackKind::scale, a.last(3), b.last(3));
    }
    return !std::ranges::equal(a, b, [](float x, float y) { return std::abs(x - y) <= 1e-3 + 1e-5 * std::abs(x); });
}

StepSampler::StepSampler(const Sequence& scene, const Timing& timing) : scene_(&scene), timing_(timing), poser_(scene) {
    const Drivers drivers(scene.tracks);
    for (std::size_t index = 0; index < scene.tracks.size(); ++index) {
        const Track& track = scene.tracks[index];
        const bool may_jump = drivers.drives(track) && (track.kind == TrackKind::visible || !track.styles.empty());
        for (std::size_t key = 1; may_jump && key < track.size(); ++key) {
            const bool deliberate = track.kind == TrackKind::visible ? jumps_at(track, key) : track.style(key).teleport;
            const bool displaces =
                jumps_at(track, key) && moves_position(drivers, track, track.value(key - 1), track.value(key));
            if (deliberate || displaces)
                jump_keys_.push_back({track.times[key], index, deliberate, displaces, jumps_at(track, key)});
        }
    }
    std::ranges::stable_sort(jump_keys_, {}, &JumpKey::time);
    if (timing.loop == Loop::loop) find_seam_jumps();
}

void StepSampler::find_seam_jumps() {
    const Drivers drivers(scene_->tracks);
    for (std::size_t index = 0; index < scene_->tracks.size(); ++index) {
        const Track& track = scene_->tracks[index];
        if (!drivers.drives(track) || !is_blended(track.kind)) continue;
        const std::vector<float> both = sample_track(track, std::array{Time{}, timing_.duration});
        const auto first = std::span(both).first(both.size() / 2);
        const auto last = std::span(both).last(both.size() / 2);
        if (visibly_differ(track.kind, first, last))
            seam_jumps_.push_back({{}, index, true, moves_position(drivers, track, first, last)});
    }
}

void StepSampler::mark(const JumpKey& jump) {
    const Track& track = scene_->tracks[jump.track];
    if (is_value(track.kind)) {
        pair_.jumped_values.insert(track.name);
        return;
    }
    Breaks& breaks = pair_.breaks[track.target];
    breaks.jumped = breaks.jumped || jump.deliberate;
    breaks.displaced = breaks.displaced || jump.displaces;
    const bool swings = track.kind == TrackKind::rotation || track.kind == TrackKind::scale ||
                        (track.kind == TrackKind::transform && !jump.displaces);
    breaks.swung = breaks.swung || (jump.changes && swings);
}

/// A jump at T lies between T and the moment before, whichever way playback runs.
void StepSampler::mark_keys(Time after, Time until) {
    auto jump = std::ranges::upper_bound(jump_keys_, after, {}, &JumpKey::time);
    for (; jump != jump_keys_.end() && jump->time <= until; ++jump) mark(*jump);
}

void StepSampler::mark_crossed(Time from, Time to) {
    const Time duration = timing_.duration;
    if (timing_.loop == Loop::once) return mark_keys(from, to);
    const std::int64_t first_leg = floor_div(from, duration);
    // Three legs hold a whole one, and so every key.
    for (std::int64_t leg = first_leg; leg <= std::min(floor_div(to, duration), first_leg + 2); ++leg) {
        const Time start = std::max(from - duration * leg, Time{});
        const Time stop = std::min(to - duration * leg, duration);
        const bool returning = timing_.loop == Loop::pingpong && leg % 2 == 1;
        mark_keys(returning ? duration - stop : start, returning ? duration - start : stop);
        if (leg == first_leg || duration * leg == end_of(timing_)) continue;
        for (const JumpKey& jump : seam_jumps_) mark(jump);
    }
}

const StepPair& StepSampler::step(Time from, Time to, bool first) {
    if (last_ == from) {
        std::swap(pair_.before, pair_.after);
        std::swap(pair_.world_before, pair_.world_after);
    } else {
        pair_.before = poser_.at(clip_time(timing_, from));
        pair_.world_before = world_transforms(*scene_, pair_.before);
    }
    pair_.after = poser_.at(clip_time(timing_, to));
    pair_.world_after = world_transforms(*scene_, pair_.after);
    last_ = to;

    pair_.breaks.assign(scene_->entities.size(), {.spawned = first});
    pair_.jumped_values.clear();
    mark_crossed(from, to);
    const auto frame_of = [&](EntityId parent) { return parent == no_entity ? Affine(1) : pair_.world_after[parent]; };
    for (EntityId entity = 0; entity < pair_.breaks.size(); ++entity) {
        Breaks& breaks = pair_.breaks[entity];
        const EntityState& before = pair_.before.entities[entity];
        const EntityState& after = pair_.after.entities[entity];
        const bool reparented = before.parent != after.parent;
        const bool appeared = after.visible && (!before.visible || (reparented && !is_shown(pair_.before, entity)));
        const bool cut_to = entity == pair_.after.camera && entity != pair_.before.camera;
        const bool swung_about = after.parent != no_entity && pair_.breaks[after.parent].swung;
        breaks.spawned = breaks.spawned || appeared;
        breaks.jumped = breaks.jumped || appeared || reparented || cut_to;
        breaks.displaced =
            breaks.displaced || swung_about || (reparented && frame_of(before.parent) != frame_of(after.parent));
    }
    return pair_;
}

}  // namespace animstep
