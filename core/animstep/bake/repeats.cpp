#include <xxhash.h>

#include <animstep/bake/repeats.hpp>
#include <animstep/sequence/channel.hpp>

namespace animstep {
namespace {

constexpr Four line_through_lanes{0.36F, 0.48F, 0.64F, 0.48F};  // of unit length

std::uint64_t hash_of_values(const Track& track) {
    return XXH3_64bits_withSeed(track.values.data(), track.values.size() * sizeof(float), track.lanes);
}

Four key_lanes(const Track& track, std::size_t key) {
    const float* at = track.value(key).data();
    return Four{at[0], at[1], at[2], track.lanes == 4 ? at[3] : 0};
}

}  // namespace

Repeats::Repeats(std::span<const Sequence> clips) {
    for (const Sequence& clip : clips) {
        for (const Track& track : clip.tracks) {
            if (!track.plays() || !is_blended(track.kind)) continue;
            if (!is_constant(track)) ++moving_[hash_of_values(track)];
            if (track.kind > TrackKind::scale || is_in_degrees(track)) continue;
            const Four first = key_lanes(track, 0);
            const Four moved = lane_sizes(key_lanes(track, track.size() / 2) - first) +
                               lane_sizes(key_lanes(track, track.size() - 1) - first);
            if (most_of(moved) <= 1e-3F * most_of(lane_sizes(first)))
                held_[static_cast<std::size_t>(track.kind)].push_back({four_dot(first, line_through_lanes), first, 1});
        }
    }
    const auto order = [](const Held& each) {
        return std::array{each.along, each.value[0], each.value[1], each.value[2], each.value[3]};
    };
    for (std::vector<Held>& all : held_) {
        std::ranges::stable_sort(all, {}, order);
        std::vector<Held> distinct;
        for (const Held& each : all) {
            if (distinct.empty() || order(distinct.back()) != order(each)) distinct.push_back({each.along, each.value});
            ++distinct.back().count;
        }
        all = std::move(distinct);
    }
}

std::size_t Repeats::of(const Track& track) const {
    const auto found = moving_.find(hash_of_values(track));
    return found == moving_.end() ? 1 : found->second;
}

Four Repeats::common_pose(TrackKind kind, Four value, double distance) const {
    constexpr std::ptrdiff_t most_each_way = 64;
    const std::vector<Held>& all = held_[static_cast<std::size_t>(kind)];
    const auto place = [&](double along) {
        return std::ranges::lower_bound(all, along, {}, &Held::along) - all.begin();
    };
    const double along = four_dot(value, line_through_lanes);
    const std::ptrdiff_t end = std::min(place(along + distance + 1e-6), place(along) + most_each_way);
    Held best{0, value, 0};
    for (std::ptrdiff_t at = std::max(place(along - distance), place(along) - most_each_way); at < end; ++at) {
        const Four off = all[at].value - value;
        if (all[at].count > best.count && four_dot(off, off) <= distance * distance) best = all[at];
    }
    return best.value;
}

}  // namespace animstep
