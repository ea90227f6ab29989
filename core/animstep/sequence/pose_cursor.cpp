#include <algorithm>
#include <animstep/sequence/drivers.hpp>
#include <animstep/sequence/pose_cursor.hpp>

namespace animstep {

PoseCursor::PoseCursor(const Sampler& sampler) : sampler_(&sampler), lanes_(sampler.rows() + 1) {
    add_feeds();
    add_movers();
    for (const auto& [pairs, rows] : {std::pair(&lines_, 1), std::pair(&turns_, 4)}) {
        for (Batch* batch : {&pairs->from, &pairs->to, &pairs->results}) batch->resize(rows, pairs->keys.size());
        pairs->fractions.resize(1, pairs->keys.size());
    }
}

void PoseCursor::add_feeds() {
    std::vector<bool> is_still(lanes_.size());
    for (const auto& [row, value] : sampler_->stills()) {
        lanes_[row] = value;
        is_still[row] = true;
    }
    for (std::size_t index = 0; index < sampler_->feeds().size(); ++index) {
        const auto& [channel, row, shares_places] = sampler_->feeds()[index];
        if (!shares_places) groups_.push_back({&channel.track(), {index}, {lines_.keys.size()}, {turns_.keys.size()}});
        for (std::size_t lane = 0; lane < channel.rows();) {
            const bool turns = lane == quaternion_lane(channel.track());
            Pairs& pairs = turns ? turns_ : lines_;
            pairs.keys.push_back(channel.keys()[lane]);
            pairs.strides.push_back(channel.keys().stride);
            for (const std::size_t end = lane + (turns ? 4 : 1); lane < end; ++lane)
                pairs.rows.push_back(is_still[row + lane] ? lanes_.size() - 1 : row + lane);
        }
        groups_.back().feeds.end = index + 1;
        groups_.back().lines.end = lines_.keys.size();
        groups_.back().turns.end = turns_.keys.size();
    }
}

void PoseCursor::add_movers() {
    const Sequence& sequence = sampler_->sequence();
    movers_.resize(sequence.entities.size());
    for (std::size_t index = 0; index < sequence.tracks.size(); ++index) {
        const Track& track = sequence.tracks[index];
        if (!track.plays()) continue;
        if (!moves_entity(track.kind)) {
            other_tracks_.push_back(index);
            continue;
        }
        Mover& mover = movers_[track.target];
        mover.entity = track.target;
        ++mover.tracks;
        for (std::size_t part = 0; part < transform_parts.size(); ++part)
            mover.parts[part] =
                mover.parts[part] || track.kind == transform_parts[part] || track.kind == TrackKind::transform;
    }
    std::erase_if(movers_, [](const Mover& mover) { return mover.tracks == 0; });
}

/// The kernels give a first key back exactly, so a curve's own value goes there.
void PoseCursor::load_shaped(const Group& group, double progress) {
    std::size_t line = group.lines.first;
    std::size_t turn = group.turns.first;
    for (std::size_t index = group.feeds.first; index < group.feeds.end; ++index) {
        const Channel& channel = sampler_->feeds()[index].channel;
        shaped_.resize(channel.rows());
        sample_shaped(channel.track(), group.key, progress, {shaped_.data(), 1});
        const std::size_t first = quaternion_lane(channel.track()).value_or(channel.rows());
        for (std::size_t lane = 0; lane < channel.rows(); ++lane)
            (lane - first < 4 ? turns_.from.rows()[lane - first][turn] : lines_.from.rows()[0][line++]) = shaped_[lane];
        if (first < channel.rows()) ++turn;
    }
}

void PoseCursor::seek_group(Group& group, Time time) {
    const Track& track = *group.timing;
    const std::size_t key = seek_key(track.times, time, group.key);
    const auto load = [key](Pairs& pairs, Range slots, std::size_t lanes) {
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            float* from = pairs.from.rows()[lane];
            float* to = pairs.to.rows()[lane];
            for (std::size_t slot = slots.first; slot < slots.end; ++slot) {
                const float* keys = pairs.keys[slot] + lane * pairs.strides[slot] + key;
                from[slot] = keys[0];
                to[slot] = keys[1];
            }
        }
    };
    if (!group.loaded || key != group.key) {
        load(lines_, group.lines, 1);
        load(turns_, group.turns, 4);
        group.key = key;
        group.loaded = true;
    }
    const bool between = time > track.times[key] && key + 1 < track.size();
    double progress = between ? ratio(time - track.times[key], track.times[key + 1] - track.times[key]) : 0;
    if (between && (!track.styles.empty() || is_in_degrees(track))) {
        group.loaded = !is_shaped(track, key);
        if (!group.loaded) load_shaped(group, progress);
        if (!group.loaded || stretch_after(track, key) == CurveKind::step) progress = 0;
    }
    const auto fraction = static_cast<float>(progress);
    std::fill(lines_.fractions.rows()[0] + group.lines.first, lines_.fractions.rows()[0] + group.lines.end, fraction);
    std::fill(turns_.fractions.rows()[0] + group.turns.first, turns_.fractions.rows()[0] + group.turns.end, fraction);
}

void PoseCursor::seek(Time time) {
    for (Group& group : groups_) seek_group(group, time);
    const std::size_t lines = lines_.keys.size();
    const std::size_t turns = turns_.keys.size();
    kernels::lerp_pairs(lines_.from.rows()[0], lines_.to.rows()[0], lines_.fractions.rows()[0], lines,
                        lines_.results.rows()[0]);
    kernels::slerp_pairs(turns_.from.rows(), turns_.to.rows(), turns_.fractions.rows()[0], turns,
                         turns_.results.rows());
    for (std::size_t slot = 0; slot < lines; ++slot) lanes_[lines_.rows[slot]] = lines_.results.rows()[0][slot];
    for (std::size_t lane = 0; lane < 4; ++lane) {
        const float* results = turns_.results.rows()[lane];
        for (std::size_t slot = 0; slot < turns; ++slot) lanes_[turns_.rows[4 * slot + lane]] = results[slot];
    }
}

std::size_t PoseCursor::move_entities(Pose& pose) const {
    std::size_t applied = 0;
    for (const auto& [entity, tracks, parts] : movers_) {
        EntityState& state = pose.entities[entity];
        if (!state.alive) continue;
        const float* lanes = lanes_from(entity * transform_lanes);
        if (parts[0]) state.local.position = {lanes[0], lanes[1], lanes[2]};
        if (parts[1]) state.local.rotation = quat_from(lanes + rotation_lane);
        if (parts[2]) state.local.scale = {lanes[7], lanes[8], lanes[9]};
        applied += tracks;
    }
    return applied;
}

}  // namespace animstep
