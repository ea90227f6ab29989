// A window is reduced on the ends and middles of its stretches, and then verified at all times. One that fails is
// reduced again under a lower limit. Putting single keys back would not do: the errors of a joint and its ancestors
// partly cancel, so a restored key can take other joints over the bound.
#include <algorithm>
#include <animstep/bake/reduce_poses.hpp>
#include <animstep/bake/reduce_window.hpp>
#include <animstep/bake/resample.hpp>
#include <animstep/base/parallel.hpp>

namespace animstep {

namespace {

/// Entities times columns that are held at once. Longer clips are cut into windows, which keep a key at each end.
constexpr std::size_t cells_in_window = 50'000;
constexpr std::size_t fewest_columns = 128;

/// Straight lines are all but furthest apart at their keys. So a long clip of them is first tried without the middles,
/// which is half the work, under a limit that leaves room for the rest.
constexpr double share_without_middles = 0.97;

/// The limit for each attempt, as a share of the ceiling. The last removes nothing.
constexpr std::array shares{0.992, 0.985, 0.97, 0.94, 0.88, 0.75, 0.5, 0.0};

struct WindowResult {
    std::span<const Time> times;
    KeysByTrack removed;
    PoseError worst;
    bool verified = false;
};

/// Windows share their end columns, and none spans a change of parents.
std::vector<WindowResult> cut_windows(std::span<const Time> times, const Sequence& dense) {
    const std::size_t windows = times.size() * dense.entities.size() / cells_in_window + 1;
    const std::size_t longest = std::max(fewest_columns, (times.size() / windows + 2) & ~std::size_t{1});
    const std::vector<Time> reparents = reparent_times(dense);
    std::vector<WindowResult> parts;
    for (std::size_t first = 0; first + 1 < times.size();) {
        const auto next = std::ranges::upper_bound(reparents, times[first]);
        const auto era_end = next == reparents.end()
                                 ? times.size()
                                 : static_cast<std::size_t>(std::ranges::lower_bound(times, *next) - times.begin());
        const std::size_t end = std::min(era_end, first + longest + 1);
        parts.push_back({times.subspan(first, end - first)});
        first = end == era_end ? end : end - 1;
    }
    return parts;
}

/// The times of a window that are an end of some stretch.
std::vector<Time> without_middles(std::span<const Time> times, std::span<const Stretch> stretches) {
    std::vector<Time> ends;
    auto stretch = std::ranges::lower_bound(stretches, times[0], {}, &Stretch::to);
    for (const Time time : times) {
        while (stretch->to < time) ++stretch;
        if (time == stretch->from || time == stretch->to) ends.push_back(time);
    }
    return ends.front() == times.front() && ends.back() == times.back() ? ends
                                                                        : std::vector(times.begin(), times.end());
}

Track without_removed(const Track& track, std::size_t index, std::span<const WindowResult> parts) {
    if (!plays_motion(track)) return track;
    std::vector<bool> gone(track.size());
    for (const WindowResult& part : parts) {
        for (const std::size_t key : part.removed[index]) gone[key] = true;
    }
    std::vector<std::size_t> kept;
    for (std::size_t key = 0; key < track.size(); ++key) {
        if (!gone[key]) kept.push_back(key);
    }
    Track result = select_keys(track, kept);
    keep_to_one_hemisphere(result);
    return result;
}

/// Measures each part that isn't verified yet, on the stretches that start in it.
void verify(const PoseComparer& comparer, std::span<const Stretch> stretches, double ceiling, double noise,
            std::span<WindowResult> parts) {
    const auto first_of = [&](std::size_t part) {
        return part == parts.size() ? stretches.end()
                                    : std::ranges::lower_bound(stretches, parts[part].times[0], {}, &Stretch::from);
    };
    parallel_for(parts.size(), [&](std::size_t i) {
        if (parts[i].verified) return;
        const ErrorProfile profile = comparer.over({first_of(i), first_of(i + 1)}, ceiling + 2 * noise, noise);
        parts[i].worst = profile.worst;
        parts[i].verified = std::ranges::all_of(profile.stretches, [&](const StretchError& each) {
            return each.worst() <= ceiling && each.bound <= ceiling + 2 * noise;
        });
    });
}

}  // namespace

ReducedPoses reduce_poses(const Sampler& reference, const Sequence& dense, const Reduction& reduction) {
    const std::vector<EntityPair>& pairs = reduction.pairs;
    if (pairs.empty()) return {dense};
    const std::vector<Stretch> stretches = smooth_stretches(reference.sequence(), dense);
    const std::vector<Time> times = probe_times(stretches);
    std::vector<WindowResult> parts = cut_windows(times, dense);
    const Sampler dense_sampler(dense);
    // The choice rests on size alone, never on the machine.
    const bool thorough = reduction.fewest_keys && times.size() * pairs.size() <= cells_in_window;
    const bool skips_middles =
        parts.size() > 1 && std::ranges::all_of(reference.sequence().tracks, [](const Track& track) {
            return !moves_entity(track.kind) || track.styles.empty();
        });

    ReducedPoses reduced{without_tracks(dense)};
    reduced.sequence.tracks.resize(dense.tracks.size());
    for (const double share : shares) {
        parallel_for(parts.size(), [&](std::size_t i) {
            if (parts[i].verified) return;

            const bool first = share == shares[0];
            const std::vector<Time> ends =
                first && skips_middles ? without_middles(parts[i].times, stretches) : std::vector<Time>{};
            const double limit = reduction.ceiling * (ends.empty() ? share : share_without_middles);
            parts[i].removed =
                share == 0 ? KeysByTrack(dense.tracks.size())
                           : removable_keys(reference, dense_sampler, pairs, ends.empty() ? parts[i].times : ends,
                                            {limit, parts.size() == 1, thorough, &reduction.whole});
            if (first && reduction.advance) reduction.advance(1.0 / static_cast<double>(parts.size()));
        });
        parallel_for(dense.tracks.size(),
                     [&](std::size_t i) { reduced.sequence.tracks[i] = without_removed(dense.tracks[i], i, parts); });
        const Sampler sampler(reduced.sequence);
        verify({reference, sampler, pairs}, smooth_stretches(reference.sequence(), reduced.sequence), reduction.ceiling,
               reduction.noise, parts);
        if (std::ranges::all_of(parts, &WindowResult::verified)) break;
    }
    for (const WindowResult& part : parts) keep_worse(reduced.worst, part.worst);
    return reduced;
}

}  // namespace animstep
