#include <algorithm>
#include <animstep/sequence/channel.hpp>
#include <animstep/sequence/drivers.hpp>
#include <utility>

namespace animstep {

namespace {

Track part_of(const Track& whole, TrackKind kind) {
    const std::size_t lanes = kind == TrackKind::rotation ? 4 : 3;
    const auto slice = [&](const std::vector<float>& all) {
        std::vector<float> part;
        for (std::size_t at = first_lane(kind); at < all.size(); at += whole.lanes)
            part.insert(part.end(), &all[at], &all[at] + lanes);
        return part;
    };
    Track part = whole;
    part.kind = kind;
    part.lanes = lanes;
    part.values = slice(whole.values);
    part.in_tangents = slice(whole.in_tangents);
    part.out_tangents = slice(whole.out_tangents);
    return part;
}

}  // namespace

Drivers::Drivers(std::span<const Track> tracks) {
    for (const Track& track : tracks) {
        if (!track.plays() || is_signal(track.kind)) continue;
        const auto take = [&](const Track*& driver) {
            if (const Track* earlier = std::exchange(driver, &track)) overrides_.push_back({earlier, &track});
        };
        if (is_value(track.kind) || track.kind == TrackKind::text) {
            take(values_[track.name]);
        } else if (track.kind == TrackKind::transform) {
            for (const TrackKind part : transform_parts) take(others_[{part, track.target}]);
        } else {
            take(others_[{track.kind, has_target(track.kind) ? track.target : no_entity}]);
        }
    }
}

const Track* Drivers::find(TrackKind kind, EntityId target) const {
    const auto found = others_.find({kind, has_target(kind) ? target : no_entity});
    return found == others_.end() ? nullptr : found->second;
}

bool Drivers::drives(const Track& track) const {
    if (!track.plays() || is_signal(track.kind)) return track.plays();
    if (is_value(track.kind) || track.kind == TrackKind::text) return values_.at(track.name) == &track;
    if (track.kind != TrackKind::transform) return find(track.kind, track.target) == &track;
    return std::ranges::any_of(transform_parts, [&](TrackKind part) { return find(part, track.target) == &track; });
}

std::vector<const Track*> separate_channels(const std::vector<Track>& tracks, std::deque<Track>& storage) {
    const Drivers drivers(tracks);
    std::vector<const Track*> kept;
    for (const Track& track : tracks) {
        if (track.kind == TrackKind::transform && track.plays()) {
            for (const TrackKind part : transform_parts) {
                if (drivers.find(part, track.target) == &track)
                    kept.push_back(&storage.emplace_back(part_of(track, part)));
            }
        } else if (!track.plays() || drivers.drives(track)) {
            kept.push_back(&track);
        }
    }
    return kept;
}

}  // namespace animstep
