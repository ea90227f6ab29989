#include <benchmark/benchmark.h>

#include <animstep/base/random.hpp>
#include <animstep/sequence/player.hpp>
#include <animstep/sequence/sampler.hpp>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "workloads.hpp"

namespace animstep {
namespace {

using ClipSource = const Sequence* (*)();
enum class Work : std::uint8_t { forwards, with_world, at_random };

std::vector<Time> times_for(const Sequence& clip, Work work) {
    std::vector<Time> times(frame_at({60}, clip.timing.duration) + 1);
    Random random(1);
    for (std::int64_t i = 0; i < std::ssize(times); ++i) {
        times[i] =
            work == Work::at_random ? seconds(random.unit() * clip.timing.duration.seconds()) : frame_time({60}, i);
    }
    return times;
}

void report_time_a_joint(benchmark::State& state, const Sequence& clip, std::size_t times) {
    state.counters["joint"] = {static_cast<double>(times * clip.entities.size()),
                               benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

Quat libm_slerp(const Quat& from, const Quat& to, float amount) {
    const float cosine = glm::dot(from, to);
    const float sign = cosine < 0 ? -1 : 1;
    if (cosine * sign > 0.999999F) return from * (1 - amount) + to * (sign * amount);
    const float angle = std::acos(cosine * sign);
    return (from * std::sin((1 - amount) * angle) + to * (sign * std::sin(amount * angle))) / std::sin(angle);
}

void sample_plainly(const Track& track, const std::vector<float>& keys, float time, Transform& out) {
    const auto after = static_cast<std::size_t>(std::ranges::upper_bound(keys, time) - keys.begin());
    const std::size_t from = after == 0 ? 0 : after - 1;
    const std::size_t to = std::min(after, keys.size() - 1);
    const float amount = from == to ? 0 : (time - keys[from]) / (keys[to] - keys[from]);
    const float* a = &track.values[from * track.lanes];
    const float* b = &track.values[to * track.lanes];
    if (track.kind == TrackKind::rotation) {
        out.rotation = libm_slerp(quat_from(a), quat_from(b), amount);
    } else {
        (track.kind == TrackKind::position ? out.position : out.scale) =
            glm::mix(Vec3(a[0], a[1], a[2]), Vec3(b[0], b[1], b[2]), amount);
    }
}

void compose_plainly(const Hierarchy& hierarchy, const std::vector<Transform>& pose, std::vector<glm::mat4>& world) {
    for (const EntityId entity : hierarchy.order) {
        glm::mat4 local = glm::mat4_cast(pose[entity].rotation);
        for (int axis = 0; axis < 3; ++axis) local[axis] *= pose[entity].scale[axis];
        local[3] = glm::vec4(pose[entity].position, 1);
        world[entity] = hierarchy.above[entity] == no_entity ? local : world[hierarchy.above[entity]] * local;
    }
}

/// The baseline: for each channel a binary search, then a lerp or libm's slerp, in floats.
void plain(benchmark::State& state, ClipSource source, Work work) {
    if (source() == nullptr) return state.SkipWithError("set ANIMSTEP_CORPUS");
    const Sequence& clip = *source();
    const auto in_seconds = [](const std::vector<Time>& times) {
        std::vector<float> floats(times.size());
        std::ranges::transform(times, floats.begin(), [](Time time) { return static_cast<float>(time.seconds()); });
        return floats;
    };
    std::vector<std::vector<float>> keys;
    for (const Track& track : clip.tracks) keys.push_back(in_seconds(track.times));
    const std::vector<float> times = in_seconds(times_for(clip, work));
    const Hierarchy hierarchy = rest_hierarchy(clip);
    std::vector<Transform> pose(clip.entities.size());
    std::vector<glm::mat4> world(clip.entities.size());
    while (state.KeepRunning()) {
        for (const float time : times) {
            for (std::size_t i = 0; i < keys.size(); ++i)
                sample_plainly(clip.tracks[i], keys[i], time, pose[clip.tracks[i].target]);
            if (work == Work::with_world) compose_plainly(hierarchy, pose, world);
            benchmark::DoNotOptimize(pose.data());
            benchmark::DoNotOptimize(world.data());
            benchmark::ClobberMemory();
        }
    }
    report_time_a_joint(state, clip, times.size());
}

void sampler(benchmark::State& state, ClipSource source, Work work) {
    if (source() == nullptr) return state.SkipWithError("set ANIMSTEP_CORPUS");
    const Sampler ours(*source());
    const std::vector<Time> times = times_for(*source(), work);
    const std::size_t batch = ours.good_batch_size();
    Batch local;
    Batch world;
    while (state.KeepRunning()) {
        for (std::size_t first = 0; first < times.size(); first += batch) {
            const auto part = std::span(times).subspan(first, std::min(batch, times.size() - first));
            ours.sample(part, local);
            if (work == Work::with_world) ours.compose(part, local, world);
            benchmark::ClobberMemory();
        }
    }
    report_time_a_joint(state, *source(), times.size());
}

/// One pose a call, through the installed header.
void player(benchmark::State& state, ClipSource source) {
    if (source() == nullptr) return state.SkipWithError("set ANIMSTEP_CORPUS");
    const std::vector<Time> times = times_for(*source(), Work::forwards);
    Pose pose = rest_pose(*source());
    SequencePlayer ours(*source(), pose);
    while (state.KeepRunning()) {
        for (const Time time : times) benchmark::DoNotOptimize(ours.apply(time));
    }
    report_time_a_joint(state, *source(), times.size());
}

BENCHMARK_CAPTURE(player, small, small_clip);
BENCHMARK_CAPTURE(player, large, large_clip);
BENCHMARK_CAPTURE(plain, small, small_clip, Work::forwards);
BENCHMARK_CAPTURE(sampler, small, small_clip, Work::forwards);
BENCHMARK_CAPTURE(plain, large, large_clip, Work::forwards);
BENCHMARK_CAPTURE(sampler, large, large_clip, Work::forwards);
BENCHMARK_CAPTURE(plain, world, large_clip, Work::with_world);
BENCHMARK_CAPTURE(sampler, world, large_clip, Work::with_world);
BENCHMARK_CAPTURE(plain, random, large_clip, Work::at_random);
BENCHMARK_CAPTURE(sampler, random, large_clip, Work::at_random);

}  // namespace
}  // namespace animstep
