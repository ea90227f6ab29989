// A joint under one that changed is furthest out when its ancestor is. Its own change may come at any other time.
#include <algorithm>
#include <animstep/diff/parts.hpp>
#include <utility>

namespace animstep {
namespace {

/// Those that are over the tolerance, under a parent that is too.
std::vector<EntityPair> carried_pairs(const ClipDiff& diff) {
    std::vector<bool> is_out(diff.before->entities.size());
    for (const PoseError& error : diff.profile.by_pair) {
        if (error.distance > diff.tolerance) is_out[error.entity] = true;
    }
    std::vector<EntityPair> carried;
    for (const EntityPair& pair : diff.pairs) {
        const EntityId parent = diff.before->entities[pair.expected].parent;
        if (is_out[pair.expected] && parent != no_entity && is_out[parent] &&
            diff.match[parent] == diff.after->entities[pair.actual].parent)
            carried.push_back(pair);
    }
    return carried;
}

/// The square of roughly how far the joint's points are apart in its parent's frame, in reaches.
void local_gaps(ConstRows a, ConstRows b, float reach, std::span<float> gaps) {
    for (std::size_t i = 0; i < gaps.size(); ++i) {
        const auto squared = [&](std::size_t first, std::size_t lanes, float sign) {
            float sum = 0;
            for (std::size_t lane = first; lane < first + lanes; ++lane)
                sum += (a[lane][i] - sign * b[lane][i]) * (a[lane][i] - sign * b[lane][i]);
            return sum;
        };
        gaps[i] = squared(position_lane, 3, 1) / (reach * reach) + squared(scale_lane, 3, 1) +
                  4 * std::min(squared(rotation_lane, 4, 1), squared(rotation_lane, 4, -1));
    }
}

}  // namespace

std::vector<OwnChange> own_changes(const Motions& motions, const ClipDiff& diff) {
    const std::vector<EntityPair> pairs = carried_pairs(diff);
    if (pairs.empty()) return {};
    std::array<std::vector<Time>, 2> times;
    const auto look_at = [&](Time time) {
        times[0].push_back(std::min(time, diff.before->timing.duration));
        times[1].push_back(std::min(time, diff.after->timing.duration));
    };
    for (const StretchError& each : diff.profile.stretches) {
        if (each.worst() > diff.tolerance) look_at(each.stretch.from);
    }
    look_at(diff.profile.stretches.back().stretch.to);

    std::vector<OwnChange> peaks(pairs.size());
    std::vector<float> widest(pairs.size());
    std::array<Batch, 2> local;
    std::vector<float> gaps;
    for (std::size_t first = 0; first < times[0].size(); first += gaps.size()) {
        gaps.resize(std::min(motions.before.good_batch_size(), times[0].size() - first));
        motions.before.sample(std::span(times[0]).subspan(first, gaps.size()), local[0]);
        motions.after.sample(std::span(times[1]).subspan(first, gaps.size()), local[1]);
        for (std::size_t i = 0; i < pairs.size(); ++i) {
            const EntityPair& pair = pairs[i];
            local_gaps(std::as_const(local[0]).rows(transform_lanes * pair.expected),
                       std::as_const(local[1]).rows(transform_lanes * pair.actual), std::max(pair.reach.x, 1e-9F),
                       gaps);
            const auto column = first + (std::ranges::max_element(gaps) - gaps.begin());
            if (const float gap = gaps[column - first]; gap > widest[i]) {
                widest[i] = gap;
                peaks[i] = {pair.expected, std::max(times[0][column], times[1][column])};
            }
        }
    }
    std::erase_if(peaks, [](const OwnChange& peak) { return peak.joint == no_entity; });
    std::ranges::stable_sort(peaks, {}, &OwnChange::time);
    return peaks;
}

}  // namespace animstep
