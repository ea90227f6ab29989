// Which track drives what. Where two tracks drive the same thing, the later wins.
#pragma once

#include <animstep/sequence/track.hpp>
#include <deque>
#include <map>

namespace animstep {

inline constexpr std::array transform_parts{TrackKind::position, TrackKind::rotation, TrackKind::scale};

/// The tracks outlive it.
class Drivers {
public:
    struct Override {
        const Track* earlier;
        const Track* later;
    };

    explicit Drivers(std::span<const Track> tracks);

    /// The track that drives this, or null. For a position, rotation or scale that may be a transform track.
    [[nodiscard]] const Track* find(TrackKind kind, EntityId target = no_entity) const;

    /// The number, angle, point, color and text tracks that win, by name.
    [[nodiscard]] const std::map<std::string, const Track*>& values() const { return values_; }

    /// Whether the track plays, and a later one leaves it any part of its job. Events are never overridden.
    [[nodiscard]] bool drives(const Track& track) const;

    [[nodiscard]] const std::vector<Override>& overrides() const { return overrides_; }

private:
    std::map<std::string, const Track*> values_;
    std::map<std::pair<TrackKind, EntityId>, const Track*> others_;
    std::vector<Override> overrides_;
};

/// The same motion, with each transform track as three and with overridden tracks gone.
/// The result points into `tracks`, and into `storage` for the new ones.
[[nodiscard]] std::vector<const Track*> separate_channels(const std::vector<Track>& tracks, std::deque<Track>& storage);

}  // namespace animstep
