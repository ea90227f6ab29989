#include <algorithm>
#include <animstep/base/parallel.hpp>
#include <animstep/sequence/drivers.hpp>
#include <animstep/sequence/sampler.hpp>
#include <animstep/sequence/well_formed.hpp>

namespace animstep {

namespace {

std::vector<bool> driving_tracks(const Sequence& sequence) {
    require_well_formed(sequence);
    const Drivers drivers(sequence.tracks);
    std::vector<bool> drives(sequence.tracks.size());
    for (std::size_t i = 0; i < drives.size(); ++i) drives[i] = drivers.drives(sequence.tracks[i]);
    return drives;
}

constexpr std::size_t feeds_ahead = 4;

/// A large rig reads a few keys from each of thousands of rows, which the processor can't foresee.
/// Inlined by force, or GCC drops the call as having no effect.
[[gnu::always_inline]] inline void prefetch(const Channel& channel, const kernels::Places& places) {
    const std::size_t first = std::min<std::size_t>(places.key[0], channel.track().size() - 1);
    for (std::size_t row = 0; row < channel.rows(); ++row) {
        __builtin_prefetch(channel.keys()[row] + first);
        __builtin_prefetch(channel.keys()[row] + first + vector_lanes);
    }
}

/// One for each blended track that drives something.
std::vector<std::optional<Channel>> make_channels(const Sequence& sequence, const std::vector<bool>& drives) {
    constexpr std::size_t keys_in_task = 20'000;
    std::vector<std::optional<Channel>> channels(sequence.tracks.size());
    const std::size_t tasks = count_keys(sequence) / keys_in_task + 1;
    parallel_for(tasks, [&](std::size_t task) {
        for (std::size_t i = task; i < channels.size(); i += tasks) {
            if (drives[i] && is_blended(sequence.tracks[i].kind)) channels[i].emplace(sequence.tracks[i]);
        }
    });
    return channels;
}

}  // namespace

Sampler::Sampler(const Sequence& sequence)
    : sequence_(&sequence),
      drives_(driving_tracks(sequence)),
      track_rows_(sequence.tracks.size()),
      rows_(sequence.entities.size() * transform_lanes),
      hierarchy_(rest_hierarchy(sequence)),
      reparents_(reparent_times(sequence)) {
    std::vector<std::optional<float>> still;
    still.reserve(rows_);
    for (const Entity& entity : sequence.entities) {
        for (const float lane : write_lanes(entity.rest)) still.emplace_back(lane);
    }
    std::vector<std::optional<Channel>> channels = make_channels(sequence, drives_);
    for (std::size_t index = 0; index < channels.size(); ++index) {
        std::optional<Channel>& made = channels[index];
        if (!made) continue;
        Channel& channel = *made;
        const Track& track = channel.track();
        const std::size_t row =
            moves_entity(track.kind) ? track.target * transform_lanes + first_lane(track.kind) : still.size();
        track_rows_[index] = row;
        still.resize(std::max(still.size(), row + channel.rows()));
        for (std::size_t lane = 0; lane < channel.rows(); ++lane) {
            still[row + lane] = channel.constant() ? std::optional(channel.keys()[lane][0]) : std::nullopt;
        }
        if (channel.constant()) continue;
        const bool shares_times = !feeds_.empty() && same_timing(feeds_.back().channel.track(), track);
        feeds_.push_back({std::move(channel), row, shares_times});
    }
    rows_ = still.size();
    for (std::size_t row = 0; row < rows_; ++row) {
        if (const auto value = still[row]) stills_.push_back({row, *value});
    }
}

void Sampler::sample(std::span<const Time> times, Batch& local) const {
    local.resize(rows_, times.size());
    thread_local KeyPlaces places;
    for (std::size_t i = 0; i < feeds_.size(); ++i) {
        const Feed& feed = feeds_[i];
        if (!feed.shares_places) places.find(feed.channel.track(), times);
        if (i + feeds_ahead < feeds_.size() && !times.empty())
            prefetch(feeds_[i + feeds_ahead].channel, places.places());
        feed.channel.sample(places, times.size(), local.rows(feed.row));
    }
    // Last, so that a constant track wins over an earlier moving one.
    for (const Still& still : stills_) kernels::fill(still.value, times.size(), local.rows()[still.row]);
}

void Sampler::compose(std::span<const Time> times, const Batch& local, Batch& world) const {
    world.resize(sequence_->entities.size() * kernels::affine_rows, times.size());
    if (reparents_.empty()) return compose_world(hierarchy_, local.rows(), times.size(), world.rows());
    // Runs of one hierarchy go left to right, so each overwrites what the one before it spilled.
    const auto era = [&](std::size_t column) { return std::ranges::upper_bound(reparents_, times[column]); };
    for (std::size_t first = 0, end = 0; first < times.size(); first = end) {
        while (end < times.size() && era(end) == era(first)) ++end;
        compose_world(hierarchy_at(*sequence_, times[first]), local.rows().from(0, first), end - first,
                      world.rows().from(0, first));
    }
}

std::size_t Sampler::good_batch_size() const {
    constexpr std::size_t floats_in_cache = 100'000;
    return std::clamp<std::size_t>(floats_in_cache / (rows_ + 1) / vector_lanes, 2, 32) * vector_lanes;
}

}  // namespace animstep
