// How far apart two clips' joints are, at all times.
#pragma once

#include <algorithm>
#include <animstep/measure/stretches.hpp>
#include <animstep/sequence/sampler.hpp>
#include <functional>

namespace animstep {

/// Where two clips are furthest apart, in world space.
struct PoseError {
    float distance = 0;
    EntityId entity = no_entity;  ///< in the expected clip
    Time time;
};

/// Earlier wins a tie, so that the answer doesn't depend on the order of the work.
void keep_worse(PoseError& kept, const PoseError& other);

/// An entity in both clips, and how far along each local axis its six points lie.
struct EntityPair {
    EntityId expected = no_entity;
    EntityId actual = no_entity;
    Vec3 reach{0};
};

/// Each entity with itself, with points that are `reach` away at its usual scale.
[[nodiscard]] std::vector<EntityPair> pair_by_index(const Sequence& expected, double reach);

struct StretchError {
    Stretch stretch;
    std::array<float, 3> errors{};  ///< the worst entity's at the start, middle and end
    float bound = 0;                ///< no time in the stretch is worse than this

    [[nodiscard]] float worst() const { return std::max(errors[0], std::max(errors[1], errors[2])); }
};

struct ErrorProfile {
    PoseError worst;
    std::vector<PoseError> by_pair;
    std::vector<StretchError> stretches;  ///< in time order
};

/// Appends its measure of each stretch to the profile, and keeps the profile's worst up to date.
using StretchMeasure = std::function<void(std::span<const Stretch>, ErrorProfile&)>;

/// Fills in a result for each of a few stretches, and raises each pair's error to the worst in them.
using ChunkMeasure = std::function<void(std::span<const Stretch>, std::span<StretchError>, std::span<PoseError>)>;

/// Does a StretchMeasure's job in parallel, `chunk` stretches at a time. Each task's errors rise from `start`.
void measure_in_chunks(std::span<const Stretch> stretches, std::size_t chunk, std::size_t chunks_in_task,
                       const std::vector<PoseError>& start, ErrorProfile& profile, const ChunkMeasure& measure);

/// Halves each stretch that could hide the worst error or a crossing of `tolerance`, until the doubt is under `noise`
/// or a five-hundredth of the error. With `place_crossings` it also narrows down where the known crossings are.
[[nodiscard]] ErrorProfile measure_closely(std::vector<Stretch> pending, const StretchMeasure& measure,
                                           double tolerance, double noise, bool place_crossings);

/// What rounding can add to a pose error, for each unit of distance from the origin.
inline constexpr double noise_per_size = 4e-7;

void sample_world(const Sampler& sampler, std::span<const Time> times, Batch& world);

inline constexpr int glances = 16;

/// World transforms at that many times, spread evenly over the clip.
[[nodiscard]] Batch glance_at(const Sampler& sampler);

/// What rounding alone can add to a pose error, which grows with how far the entities' points get from the origin.
[[nodiscard]] double rounding_noise(const Sampler& sampler, double reach);

/// Measures pose error between two clips, each held at its own end. The samplers outlive it.
class PoseComparer {
public:
    /// `actual` is read `shift` later than `expected`.
    PoseComparer(const Sampler& expected, const Sampler& actual, std::vector<EntityPair> pairs, Time shift = {})
        : expected_(&expected), actual_(&actual), pairs_(std::move(pairs)), shift_(shift) {}

    /// At just these times.
    [[nodiscard]] ErrorProfile at(std::span<const Time> times) const;

    /// At all times.
    [[nodiscard]] ErrorProfile everywhere(double tolerance, double noise) const;

    /// The same within some of the two clips' smooth stretches.
    [[nodiscard]] ErrorProfile over(std::vector<Stretch> pending, double tolerance, double noise) const;

private:
    struct Groups;

    void measure(std::span<const Stretch> stretches, ErrorProfile& profile) const;
    void measure_chunk(std::span<const Stretch> stretches, const Groups* groups, std::span<StretchError> results,
                       std::span<PoseError> by_pair) const;

    const Sampler* expected_;
    const Sampler* actual_;
    std::vector<EntityPair> pairs_;
    Time shift_;
};

/// Where two blended tracks with the same lanes differ most in any lane, from 0 to `end`.
struct ValueError {
    float difference = 0;
    Time time;
};

[[nodiscard]] ValueError value_error(const Track& expected, const Track& actual, Time end);
[[nodiscard]] ValueError value_error(const Track& expected, const Track& actual, std::span<const Time> times);

}  // namespace animstep
