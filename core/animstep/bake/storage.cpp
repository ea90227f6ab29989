#include <algorithm>
#include <animstep/bake/quantise.hpp>
#include <animstep/bake/resample.hpp>
#include <animstep/bake/storage.hpp>
#include <animstep/base/parallel.hpp>
#include <cmath>
#include <map>

namespace animstep {

namespace {

/// How far a change of 1 in the track's lanes moves the furthest point.
double lever_of(const Track& track, const Reference& reference) {
    const Leverage& leverage = reference.leverages()[track.target];
    if (track.kind == TrackKind::position) return leverage.unit;
    if (track.kind == TrackKind::rotation) return 2 * leverage.radius;
    float largest = 1e-3F;
    for (const float lane : track.values) largest = std::max(largest, std::abs(lane));
    return leverage.radius / largest;
}

/// The change in a track's lanes that takes its share of an error. The tracks along a limb err independently.
double lane_share(const Track& track, const Reference& reference, double error) {
    const double links = std::max(1.0, reference.leverages()[track.target].links);
    return error / std::sqrt(links) / std::max(lever_of(track, reference), 1e-20);
}

/// A line over n gaps strays n * n / 4 times as far as one key does from the line between its neighbours.
double keys_likely_kept(const Track& track, double allowed) {
    double keys = 2;
    for (std::size_t key = 1; key + 1 < track.size(); ++key) {
        const double along =
            ratio(track.times[key] - track.times[key - 1], track.times[key + 1] - track.times[key - 1]);
        double squared = 0;
        for (std::size_t at = key * track.lanes; at < (key + 1) * track.lanes; ++at) {
            const double before = track.values[at - track.lanes];
            const double off = before + (track.values[at + track.lanes] - before) * along - track.values[at];
            squared += off * off;
        }
        const double gaps = 2 * std::sqrt(allowed / std::max(std::sqrt(squared), 1e-30));
        keys += 1 / std::max(1.0, gaps - 0.5);
    }
    return keys;
}

/// In bytes, as measured on characters and captures.
bool pays_to_reduce(const Track& track, double kept, KeyForm form) {
    constexpr double accessor = 95;
    const bool turns = track.kind == TrackKind::rotation;
    const double value = form == KeyForm::meshopt ? (turns ? 2.8 : 3.5) : (turns ? 8 : 12);
    const double time = form == KeyForm::meshopt ? 3 : 4;  // compressed keys also cost more the further apart they are
    return kept < 2.5 || accessor + kept * (value + time) < static_cast<double>(track.size()) * value;
}

bool snap_to_rest(Track& track, const Entity& entity, double within) {
    const std::array<float, transform_lanes> all = write_lanes(entity.rest);
    const auto rest = std::span(all).subspan(first_lane(track.kind), track.lanes);
    const std::array negated = lanes_of(-entity.rest.rotation);
    if (std::ranges::any_of(track.styles, &KeyStyle::teleport)) return false;
    if (!stays_near(track, rest, within) && !(track.kind == TrackKind::rotation && stays_near(track, negated, within)))
        return false;
    track = without_keys(track);
    add_key(track, {}, rest);
    return true;
}

}  // namespace

std::vector<bool> tracks_to_keep_whole(const Sequence& lines, const Reference& reference, KeyForm form,
                                       double tolerance) {
    const auto earlier = [](const Track* a, const Track* b) { return a->times != b->times && a->times < b->times; };
    std::map<const Track*, int, decltype(earlier)> users(earlier);  // of the same times
    for (const Track& track : lines.tracks) {
        if (plays_motion(track) && track.size() > 2 && form != KeyForm::floats) ++users[&track];
    }
    std::vector<char> whole(lines.tracks.size());
    parallel_for(whole.size(), [&](std::size_t i) {
        const Track& track = lines.tracks[i];
        if (!plays_motion(track)) return;
        const auto same = users.find(&track);
        const auto kept = [&] { return keys_likely_kept(track, lane_share(track, reference, 2 * tolerance)); };
        whole[i] = static_cast<char>(reference.must_stay(track) ||
                                     (same != users.end() && same->second > 1 && !pays_to_reduce(track, kept(), form)));
    });
    return {whole.begin(), whole.end()};
}

void round_for_storage(Sequence& lines, const Reference& reference, const std::vector<bool>& whole, KeyForm form,
                       const RoundingBudget& budget) {
    parallel_for(lines.tracks.size(), [&](std::size_t i) {
        Track& track = lines.tracks[i];
        if (!plays_motion(track) || reference.must_stay(track)) return;
        const double share = lane_share(track, reference, budget.steps);
        // With so few keys, a float's shorter accessor makes up for its bytes.
        if (snap_to_rest(track, lines.entities[track.target], share / 100) || track.size() < 3) return;
        const double step = whole[i] ? share : share / 2;  // leaves room to remove keys
        if (track.kind != TrackKind::rotation) {
            if (form == KeyForm::meshopt) round_to_steps(track.values, step);
        } else if (shorts_angle <= lane_share(track, reference, budget.shorts)) {
            form == KeyForm::meshopt ? round_to_filtered(track.values, step) : round_to_shorts(track.values);
        }
    });
}

double unnormalised_error(const Sequence& rounded, const Reference& reference) {
    std::vector<double> squares(rounded.entities.size());
    for (const Track& track : rounded.tracks) {
        if (track.kind != TrackKind::rotation || !track.plays()) continue;
        // A squared length of 1 + e moves a point e times as far again as the turn itself does.
        double most = 0;
        for (std::size_t at = 0; at < track.values.size(); at += 4) {
            const Quat q = quat_from(&track.values[at]);
            const double excess = squared_length(q) - 1;
            if (std::abs(excess) > 1e-6) most = std::max(most, excess * excess * (1 - double{q.w} * q.w));
        }
        const double lever = lever_of(track, reference);
        squares[track.target] = most * lever * lever;
    }
    const Hierarchy hierarchy = rest_hierarchy(rounded);
    double worst = 0;
    for (const EntityId entity : hierarchy.order) {
        if (hierarchy.above[entity] != no_entity) squares[entity] += squares[hierarchy.above[entity]];
        worst = std::max(worst, squares[entity]);
    }
    return std::sqrt(worst);
}

}  // namespace animstep
