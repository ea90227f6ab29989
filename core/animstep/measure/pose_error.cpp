#include <algorithm>
#include <animstep/base/parallel.hpp>
#include <animstep/measure/pose_error.hpp>
#include <animstep/sequence/group_sampler.hpp>
#include <cmath>

namespace animstep {
namespace {

constexpr int most_halvings = 7;

// A rig with more pairs than this is measured in groups, if there is enough to measure.
constexpr std::size_t most_pairs_at_once = 200;
constexpr std::size_t pairs_in_group = 32;
constexpr std::size_t stretches_for_groups = 63;

std::vector<Time> within_clip(const Sampler& sampler, std::vector<Time> times, Time shift) {
    for (Time& time : times) time = std::clamp(time + shift, Time{}, sampler.sequence().timing.duration);
    return times;
}

GroupSampler in_groups(const Sampler& sampler, std::span<const EntityPair> pairs, EntityId EntityPair::*side) {
    std::vector<EntityId> wanted;
    for (const EntityPair& pair : pairs) wanted.push_back(pair.*side);
    return {sampler, wanted, pairs_in_group};
}

}  // namespace

void keep_worse(PoseError& kept, const PoseError& other) {
    const bool worse = other.distance > kept.distance || (other.distance == kept.distance && other.time < kept.time);
    if (worse || kept.entity == no_entity) kept = other;
}

void sample_world(const Sampler& sampler, std::span<const Time> times, Batch& world) {
    thread_local Batch local;
    sampler.sample(times, local);
    sampler.compose(times, local, world);
}

Batch glance_at(const Sampler& sampler) {
    std::vector<Time> times(glances);
    for (int i = 0; i < glances; ++i) times[i] = scaled(sampler.sequence().timing.duration, i, glances - 1);
    Batch world;
    sample_world(sampler, times, world);
    return world;
}

double rounding_noise(const Sampler& sampler, double reach) {
    const Batch world = glance_at(sampler);
    double size = 0;
    for (EntityId entity = 0; entity < sampler.sequence().entities.size(); ++entity) {
        for (std::size_t i = 0; i < glances; ++i)
            size = std::max(size, distance_between(world_in(world.rows(), entity, i)[3], {}));
    }
    return noise_per_size * (size + reach);
}

struct PoseComparer::Groups {
    GroupSampler expected;
    GroupSampler actual;
};

void PoseComparer::measure_chunk(std::span<const Stretch> stretches, const Groups* groups,
                                 std::span<StretchError> results, std::span<PoseError> by_pair) const {
    std::vector<std::size_t> starts;
    const std::vector<Time> times = probe_times(stretches, &starts);
    const std::size_t count = times.size();
    thread_local Batch expected;
    thread_local Batch actual;
    const std::vector<Time> ours = within_clip(*expected_, times, {});
    const std::vector<Time> theirs = within_clip(*actual_, times, shift_);
    if (groups == nullptr) {
        sample_world(*expected_, ours, expected);
        sample_world(*actual_, theirs, actual);
    }

    Batch scratch(4, count);
    float* error = scratch.rows()[0];
    float* bend = scratch.rows()[1];
    float* worst = scratch.rows()[2];
    float* bound = scratch.rows()[3];
    for (std::size_t index = 0; index < pairs_.size(); ++index) {
        const EntityPair& pair = pairs_[index];
        if (groups != nullptr && index % pairs_in_group == 0) {
            groups->expected.sample_world(index / pairs_in_group, ours, expected);
            groups->actual.sample_world(index / pairs_in_group, theirs, actual);
        }
        kernels::error_and_bend(
            expected.rows(groups != nullptr ? groups->expected.row_of(index) : pair.expected * kernels::affine_rows),
            actual.rows(groups != nullptr ? groups->actual.row_of(index) : pair.actual * kernels::affine_rows),
            pair.reach, count, error, bend);
        const float before = by_pair[index].entity == no_entity ? -1 : by_pair[index].distance;
        int rises = 0;
        for (std::size_t i = 0; i < count; ++i) {
            const float highest = std::max(error[i], std::max(error[i + 1], error[i + 2]));
            worst[i] = std::max(worst[i], error[i]);
            bound[i] = std::max(bound[i], highest + kernels::stray_per_bend * bend[i]);
            rises += error[i] > before ? 1 : 0;
        }
        if (rises == 0) continue;
        const auto column = static_cast<std::size_t>(std::max_element(error, error + count) - error);
        by_pair[index] = {error[column], pair.expected, times[column]};
    }
    for (std::size_t i = 0; i < stretches.size(); ++i) {
        const float* three = worst + starts[i];
        results[i] = {stretches[i], {three[0], three[1], three[2]}, bound[starts[i]]};
    }
}

/// Appends to the profile's stretches.
void PoseComparer::measure(std::span<const Stretch> stretches, ErrorProfile& profile) const {
    std::optional<Groups> groups;
    if (pairs_.size() > most_pairs_at_once && stretches.size() >= stretches_for_groups &&
        reparent_times(expected_->sequence()).empty() && reparent_times(actual_->sequence()).empty())
        groups = {in_groups(*expected_, pairs_, &EntityPair::expected),
                  in_groups(*actual_, pairs_, &EntityPair::actual)};
    if (groups && !(groups->expected.pays() && groups->actual.pays())) groups.reset();
    const std::size_t chunk = groups ? stretches_for_groups : expected_->good_batch_size() / 2 - 1;
    const std::size_t chunks_in_task = std::max<std::size_t>(groups ? 1 : 4, stretches.size() / chunk / 64);
    measure_in_chunks(stretches, chunk, chunks_in_task, std::vector<PoseError>(pairs_.size()), profile,
                      [&](auto run, auto results, auto by_pair) {
                          measure_chunk(run, groups ? &*groups : nullptr, results, by_pair);
                      });
}

void measure_in_chunks(std::span<const Stretch> stretches, std::size_t chunk, std::size_t chunks_in_task,
                       const std::vector<PoseError>& start, ErrorProfile& profile, const ChunkMeasure& measure) {
    const std::size_t before = profile.stretches.size();
    profile.stretches.resize(before + stretches.size());
    profile.by_pair.resize(start.size());
    const std::size_t share = chunk * chunks_in_task;
    std::vector found((stretches.size() + share - 1) / share, start);
    parallel_for(found.size(), [&](std::size_t task) {
        const std::size_t end = std::min(stretches.size(), (task + 1) * share);
        for (std::size_t first = task * share; first < end; first += chunk) {
            const std::size_t count = std::min(chunk, end - first);
            measure(stretches.subspan(first, count), std::span(profile.stretches).subspan(before + first, count),
                    found[task]);
        }
    });
    for (const std::vector<PoseError>& part : found) {
        for (std::size_t i = 0; i < part.size(); ++i) keep_worse(profile.by_pair[i], part[i]);
    }
    for (const PoseError& error : profile.by_pair) keep_worse(profile.worst, error);
}

ErrorProfile PoseComparer::at(std::span<const Time> times) const {
    ErrorProfile profile;
    measure(instants_at(times), profile);
    return profile;
}

ErrorProfile PoseComparer::everywhere(double tolerance, double noise) const {
    return over(smooth_stretches(expected_->sequence(), actual_->sequence()), tolerance, noise);
}

ErrorProfile PoseComparer::over(std::vector<Stretch> pending, double tolerance, double noise) const {
    return measure_closely(std::move(pending), std::bind_front(&PoseComparer::measure, this), tolerance, noise, true);
}

ErrorProfile measure_closely(std::vector<Stretch> pending, const StretchMeasure& measure, double tolerance,
                             double noise, bool place_crossings) {
    ErrorProfile profile;
    for (int halvings = 0; !pending.empty(); ++halvings) {
        const std::size_t settled = profile.stretches.size();
        measure(pending, profile);
        pending.clear();
        if (halvings == most_halvings) break;
        const double worst = profile.worst.distance;
        const auto in_doubt = [&](const StretchError& each) {
            const bool may_hide = each.bound > worst * 1.002 || (each.bound > tolerance && each.worst() <= tolerance);
            const bool crosses = place_crossings && halvings < 3 && each.worst() > tolerance &&
                                 std::ranges::min(each.errors) <= tolerance;
            return each.stretch.to - each.stretch.from > nanoseconds(1) &&
                   ((may_hide && each.bound - each.worst() > noise) || crosses);
        };
        std::size_t kept = settled;
        for (const StretchError& each : std::span(profile.stretches).subspan(settled)) {
            if (in_doubt(each)) {
                pending.push_back({each.stretch.from, each.stretch.middle()});
                pending.push_back({each.stretch.middle(), each.stretch.to});
            } else {
                profile.stretches[kept++] = each;
            }
        }
        profile.stretches.resize(kept);
    }
    std::ranges::stable_sort(profile.stretches, {}, [](const StretchError& each) { return each.stretch.from; });
    return profile;
}

ValueError value_error(const Track& expected, const Track& actual, std::span<const Time> times) {
    const std::vector<float> a = sample_track(expected, times);
    const std::vector<float> b = sample_track(actual, times);
    const bool wraps = expected.kind == TrackKind::angle;
    ValueError worst;
    for (std::size_t i = 0; i < a.size(); ++i) {
        const auto difference = static_cast<float>(std::abs(wraps ? short_turn(a[i], b[i]) : double{a[i]} - b[i]));
        if (difference > worst.difference) worst = {difference, times[i / expected.lanes]};
    }
    return worst;
}

ValueError value_error(const Track& expected, const Track& actual, Time end) {
    std::vector<Time> times;
    const bool curved = !expected.styles.empty() || !actual.styles.empty() || expected.kind == TrackKind::angle;
    const int parts = curved ? 7 : 1;  // straight lines are furthest apart at a key
    for (const auto& [from, to] : smooth_stretches(std::array{&expected, &actual}, end)) {
        for (int part = 0; part <= parts; ++part) times.push_back(from + scaled(to - from, part, parts));
    }
    return value_error(expected, actual, times);
}

}  // namespace animstep
