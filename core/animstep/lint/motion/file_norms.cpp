#include <algorithm>
#include <animstep/lint/motion/file_norms.hpp>
#include <animstep/lint/thresholds.hpp>
#include <animstep/sequence/drivers.hpp>

namespace animstep {

namespace {

/// By more than about a tenth of a degree.
bool turns(const Track& track) {
    for (std::size_t i = track.lanes; i < track.values.size(); ++i) {
        if (std::abs(std::abs(track.values[i]) - std::abs(track.values[i % track.lanes])) > 1e-3) return true;
    }
    return false;
}

}  // namespace

OffRest departure_from_rest(const Sequence& clip, const Track& track) {
    const Transform& rest = clip.entities[track.target].rest;
    const auto value = [&](std::size_t key) {
        return Vec3(track.value(key)[0], track.value(key)[1], track.value(key)[2]);
    };
    // An engine's clip file has no rest pose, and there the first key stands for it.
    const double length = distance_between(rest.position == Vec3(0) ? value(0) : rest.position, Vec3(0));
    const auto at = [&](std::size_t key) {
        OffRest departure{.key = key};
        if (track.kind == TrackKind::position) {
            departure.size = distance_between(value(key), Vec3(0)) - length;
            departure.share = length > 0 ? departure.size / length : 0;
        }
        for (int axis = 0; axis < 3 && track.kind == TrackKind::scale; ++axis) {
            const double share = rest.scale[axis] == 0 ? 0 : double{value(key)[axis]} / rest.scale[axis] - 1;
            if (std::abs(share) > std::abs(departure.share)) departure.size = departure.share = share;
        }
        return departure;
    };
    OffRest most;
    for (std::size_t key = 0; key < track.size(); ++key) {
        if (const OffRest each = at(key); std::abs(each.share) > std::abs(most.share) + 1e-4) most = each;
    }
    most.is_steady = std::abs(at(0).share - most.share) < 1e-3 &&
                     std::abs(at(track.size() - 1).share - most.share) < 1e-3 &&
                     std::abs(at(track.size() / 2).share - most.share) < 1e-3;
    return most;
}

FileNorms find_file_norms(std::span<const Sequence> clips) {
    FileNorms norms{.clips = clips.size()};
    for (const Sequence& whole : clips) {
        for (const Sequence& clip : scenes_of(whole)) {
            std::deque<Track> storage;
            std::vector<EntityId> turning;
            for (const Track* track : separate_channels(clip.tracks, storage)) {
                if (track->plays() && track->kind == TrackKind::rotation && turns(*track))
                    turning.push_back(track->target);
                const bool scales = track->kind == TrackKind::scale;
                if (!track->plays() || (!scales && track->kind != TrackKind::position)) continue;
                if (std::abs(departure_from_rest(clip, *track).share) > threshold::scaling_like_a_degree)
                    ++(scales ? norms.scaled : norms.stretched)[clip.entities[track->target].id];
            }
            if (turning.size() < threshold::figure_joints) continue;
            ++norms.lively;
            for (const EntityId entity : turning) ++norms.turned[clip.entities[entity].id];
        }
    }
    return norms;
}

std::size_t clips_with(const std::map<std::string, std::size_t>& counts, const Entity& joint) {
    const auto found = counts.find(joint.id);
    return found == counts.end() ? 0 : found->second;
}

}  // namespace animstep
