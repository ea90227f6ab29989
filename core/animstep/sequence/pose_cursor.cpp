#include <algorithm>
#include <animstep/sequence/drivers.hpp>
#include <animstep/sequence/pose_cursor.hpp>
#include <cstring>

namespace animstep {

PoseCursor::PoseCursor(const Sampler& sampler) : sampler_(&sampler), stills_(sampler.rows()), places_(sampler.rows()) {
    add_feeds();
    for (const auto& [pairs, rows] : {std::pair(&lines_, 1), std::pair(&turns_, 4)}) {
        for (Batch* batch : {&pairs->from, &pairs->to, &pairs->results}) batch->resize(rows, pairs->slots);
        pairs->fractions.resize(1, pairs->slots);
    }
    find_places();
    add_movers();
}

void PoseCursor::add_feeds() {
    for (std::size_t index = 0; index < sampler_->feeds().size(); ++index) {
        const Sampler::Feed& feed = sampler_->feeds()[index];
        const Track& track = feed.channel.track();
        if (!feed.shares_places)
            groups_.push_back({&track, {index}, {lines_.runs.size()}, {lines_.slots}, {turns_.slots}});
        const auto add = [&](Pairs& pairs, std::size_t first, std::size_t lanes, std::size_t slots) {
            pairs.runs.push_back({&track.values[first], static_cast<std::uint32_t>(track.lanes),
                                  static_cast<std::uint32_t>(lanes), pairs.slots});
            pairs.slots += slots;
        };
        const std::size_t turn = quaternion_lane(track).value_or(track.lanes);
        if (turn > 0) add(lines_, 0, turn, turn);
        if (turn < track.lanes) add(turns_, turn, is_in_degrees(track) ? 1 : 4, 1);
        if (turn + 4 < track.lanes) add(lines_, turn + 4, track.lanes - turn - 4, track.lanes - turn - 4);
        groups_.back().feeds.end = index + 1;
        groups_.back().line_runs.end = lines_.runs.size();
        groups_.back().lines.end = lines_.slots;
        groups_.back().turns.end = turns_.slots;
    }
}

/// Results are read where the kernels leave them. A later feed wins, and a constant over all of them.
void PoseCursor::find_places() {
    std::size_t line = 0;
    std::size_t turn = 0;
    for (const auto& [channel, row, shares_places] : sampler_->feeds()) {
        const std::size_t first = quaternion_lane(channel.track()).value_or(channel.rows());
        for (std::size_t lane = 0; lane < channel.rows(); ++lane) {
            const ConstRows turns = turns_.results.rows();
            places_[row + lane] = lane - first < 4 ? Place{turns[lane - first] + turn, turns.stride}
                                                   : Place{lines_.results.rows()[0] + line++};
        }
        if (first < channel.rows()) ++turn;
    }
    for (const auto& [row, value] : sampler_->stills()) places_[row] = {&(stills_[row] = value)};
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
        for (std::size_t part = 0; part < transform_parts.size(); ++part) {
            if (track.kind == transform_parts[part] || track.kind == TrackKind::transform)
                mover.parts[part] = places_[track.target * transform_lanes + first_lane(transform_parts[part])];
        }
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

void PoseCursor::load_key(const Group& group, std::size_t key, Rows lines, Rows turns) const {
    for (std::size_t index = group.line_runs.first; index < group.line_runs.end; ++index) {
        const Run& run = lines_.runs[index];
        const float* lanes = run.values + key * run.per_key;
        // A size that is known is copied without a call.
        run.lanes == 3 ? std::memcpy(lines[0] + run.slot, lanes, 3 * sizeof(float))
                       : std::memcpy(lines[0] + run.slot, lanes, run.lanes * sizeof(float));
    }
    for (std::size_t slot = group.turns.first; slot < group.turns.end; ++slot) {
        const Run& run = turns_.runs[slot];
        const float* lanes = run.values + key * run.per_key;
        const Quat turn = run.lanes == 1 ? Quat(about_axis(2, *lanes)) : normalised(quat_from(lanes));
        turns[0][slot] = turn.x;
        turns[1][slot] = turn.y;
        turns[2][slot] = turn.z;
        turns[3][slot] = turn.w;
    }
}

void PoseCursor::seek_group(Group& group, Time time) {
    const Track& track = *group.timing;
    const std::size_t key = seek_key(track.times, time, group.key);
    if (!group.loaded || key != group.key) {
        if (group.loaded && key == group.key + 1 && groups_.size() == 1) {
            std::swap(lines_.from, lines_.to);
            std::swap(turns_.from, turns_.to);
        } else {
            load_key(group, key, lines_.from.rows(), turns_.from.rows());
        }
        load_key(group, std::min(key + 1, track.size() - 1), lines_.to.rows(), turns_.to.rows());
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
    // Groups go in order, so each overwrites what the one before it spilled.
    for (const auto& [row, slots] :
         {std::pair(lines_.fractions.rows()[0], group.lines), std::pair(turns_.fractions.rows()[0], group.turns)}) {
        for (std::size_t slot = slots.first; slot < slots.end; slot += 8) std::fill_n(row + slot, 8, fraction);
    }
}

void PoseCursor::seek(Time time) {
    for (Group& group : groups_) seek_group(group, time);
    kernels::lerp_pairs(lines_.from.rows()[0], lines_.to.rows()[0], lines_.fractions.rows()[0], lines_.slots,
                        lines_.results.rows()[0]);
    kernels::slerp_pairs(turns_.from.rows(), turns_.to.rows(), turns_.fractions.rows()[0], turns_.slots,
                         turns_.results.rows());
}

std::size_t PoseCursor::move_entities(Pose& pose) const {
    std::size_t applied = 0;
    for (const auto& [entity, tracks, parts] : movers_) {
        EntityState& state = pose.entities[entity];
        if (!state.alive) continue;
        if (const float* at = parts[0].first) state.local.position = {at[0], at[1], at[2]};
        if (const auto [at, stride] = parts[1]; at != nullptr)
            state.local.rotation = {at[3 * stride], at[0], at[stride], at[2 * stride]};
        if (const float* at = parts[2].first) state.local.scale = {at[0], at[1], at[2]};
        applied += tracks;
    }
    return applied;
}

}  // namespace animstep
