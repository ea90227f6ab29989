#include <xxhash.h>

#include <animstep/bake/quantise.hpp>
#include <animstep/bake/storage.hpp>
#include <animstep/sequence/channel.hpp>
#include <bit>
#include <unordered_set>

namespace animstep {
namespace {

// Bytes of JSON.
constexpr double values_accessor = 82;
constexpr double times_accessor = 108;
constexpr double normalized_field = 18;
constexpr double interpolation_field = 30;

std::span<float> lanes_in(std::vector<Four>& keys) { return {reinterpret_cast<float*>(keys.data()), 4 * keys.size()}; }

bool lies_within(std::span<const Four> keys, float least) {
    return std::ranges::all_of(keys, [&](Four key) { return most_of(key) <= 1.00001F && -most_of(-key) >= least; });
}

/// Meshopt stores each byte's change from the key before, in 0, 2, 4 or 8 bits. This follows that smoothly.
double packed_bytes(std::span<const Four> keys, std::size_t groups, double step) {
    const auto per_step = static_cast<float>(2 / step);
    Four bits{};
    for (std::size_t at = groups; at < keys.size(); ++at) {
        const Four change = lane_sizes(keys[at] - keys[at - groups]) * per_step + 1;
        for (std::size_t lane = 0; lane < 4; ++lane)
            bits[lane] += static_cast<float>(std::bit_cast<std::int32_t>(change[lane]) - 0x3F800000) / (1 << 23);
    }
    return 1.2 * four_dot(bits, Four{1, 1, 1, 1}) / 8;
}

}  // namespace

KeyRounding round_fit(KeyFit& fit, KeyRounding rounding) {
    const std::array parts{&fit.values, &fit.arriving, &fit.leaving};
    if (rounding.numbers == KeyNumbers::shorts || rounding.numbers == KeyNumbers::bytes) {
        const float least = rounding.numbers == KeyNumbers::shorts ? -1.00001F : -0.001F;
        if (!std::ranges::all_of(parts, [&](const auto* part) { return lies_within(*part, least); })) return {};
    }
    for (std::vector<Four>* part : parts) {
        if (rounding.numbers == KeyNumbers::shorts) round_to_shorts(lanes_in(*part));
        if (rounding.numbers == KeyNumbers::bytes) round_to_bytes(lanes_in(*part));
        if (rounding.numbers == KeyNumbers::filtered) round_to_filtered(lanes_in(*part), rounding.step);
        if (rounding.numbers == KeyNumbers::steps) round_to_steps(lanes_in(*part), rounding.step);
    }
    if (rounding.numbers == KeyNumbers::filtered) rounding.step = filtered_step(rounding.step);
    if (rounding.numbers == KeyNumbers::steps) rounding.step = std::ldexp(1.0, std::ilogb(rounding.step));
    return rounding;
}

double cost_of_times(KeyForm form, std::size_t keys) {
    if (form == KeyForm::floats) return 0;
    return times_accessor + static_cast<double>(keys) * (form == KeyForm::meshopt ? 2.8 : 4);
}

double cost_of_values(KeyForm form, const ChannelGoal& goal, const KeyFit& fit, KeyRounding rounding) {
    const auto rows = static_cast<double>(fit.timeline->size() * (fit.cubic() ? 3 : 1));
    if (form == KeyForm::floats) return rows;
    const auto lanes = static_cast<double>(goal.sites->lanes);
    const bool whole = rounding.numbers != KeyNumbers::floats && rounding.numbers != KeyNumbers::steps;
    const double json = values_accessor + (whole ? normalized_field : 0) + (fit.cubic() ? interpolation_field : 0);
    const double lane = rounding.numbers == KeyNumbers::bytes ? 1 : whole ? 2 : 4;
    if (form == KeyForm::gltf) return json + rows * lanes * lane;
    const double step = rounding.has_step() ? rounding.step : whole ? 1.0 / 32767 : 1e-8;
    double changes = 0;
    for (const auto* part : {&fit.values, &fit.arriving, &fit.leaving})
        changes += packed_bytes(*part, goal.groups, step);
    if (rounding.numbers == KeyNumbers::filtered) changes *= 0.85;  // it leaves out the lane that changes least
    return json + lanes * 2 + rows * lanes * 0.07 + changes;
}

bool gltf_can_state(const Track& track) {
    bool cubic = false;
    bool linear = false;
    for (std::size_t key = 0; key + 1 < track.styles.size(); ++key) {
        const CurveKind curve = stretch_after(track, key);
        if (curve == CurveKind::eased || curve == CurveKind::bezier) return false;
        cubic = cubic || curve == CurveKind::cubic;
        linear = linear || curve == CurveKind::linear;
    }
    return !(cubic && (linear || is_in_degrees(track)) && quaternion_lane(track));  // a slerp is no cubic
}

bool gltf_can_state(std::span<const Sequence> clips) {
    return std::ranges::all_of(clips, [](const Sequence& clip) {
        return gltf_can_state(clip.scenes) &&
               std::ranges::all_of(clip.tracks, [](const Track& track) { return gltf_can_state(track); });
    });
}

double bytes_of_keys(std::span<const Sequence> clips) {
    std::unordered_set<std::uint64_t> stored;
    const auto is_new = [&](const auto& run) {
        return stored.insert(XXH3_64bits(run.data(), run.size() * sizeof run[0])).second;
    };
    double bytes = 0;
    for (const Sequence& clip : clips) {
        bytes += bytes_of_keys(clip.scenes);
        for (const Track& track : clip.tracks) {
            if (is_new(track.times)) bytes += cost_of_times(KeyForm::gltf, track.size());
            if (!is_new(track.values)) continue;
            const std::size_t numbers = track.values.size() + track.in_tangents.size() + track.out_tangents.size();
            const bool shorts =
                track.size() > 2 &&
                as_shorts(std::span(track.values).first(std::min<std::size_t>(16, track.values.size())));
            bytes += values_accessor + static_cast<double>(numbers) * (shorts ? 2 : 4);
        }
    }
    return bytes;
}

}  // namespace animstep
