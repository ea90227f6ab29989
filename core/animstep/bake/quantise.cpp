#include <algorithm>
#include <animstep/bake/quantise.hpp>
#include <animstep/base/transform.hpp>
#include <bit>
#include <cmath>
#include <numbers>

namespace animstep {
namespace {

using Shorts = std::array<std::int16_t, 4>;

constexpr double half_root_two = std::numbers::sqrt2 / 2;

// The filter's 1.0, for 4 to 15 bits. Its result has 16, from which a finer step couldn't be told.
constexpr int coarsest_one = 7;
constexpr int finest_one = 16383;

/// Any number that ends in two set bits will do. These are 7, 11, 15, 23, 31 and so on.
int finer_one(int one) { return one + static_cast<int>(std::bit_floor(one + 1U)) / 2; }

int one_for(double step) {
    int one = coarsest_one;
    while (one < finest_one && half_root_two / one > step) one = finer_one(one);
    return one;
}

constexpr double largest_mantissa = (1 << 23) - 1;
constexpr int least_exponent = -100;

std::int64_t nearest_whole(double value) { return static_cast<std::int64_t>(value + std::copysign(0.5, value)); }

std::int16_t to_short(double lane, int one = 32767) {
    return static_cast<std::int16_t>(nearest_whole(std::clamp(lane, -1.0, 1.0) * one));
}

float from_short(int value) { return static_cast<float>(value) / 32767; }

int largest_lane(const float* q) {
    return static_cast<int>(std::max_element(q, q + 4, [](float a, float b) { return std::abs(a) < std::abs(b); }) - q);
}

Shorts filtered(const float* q, int dropped, int one) {
    const double factor = q[dropped] < 0 ? -std::numbers::sqrt2 : std::numbers::sqrt2;
    Shorts packed{0, 0, 0, static_cast<std::int16_t>((one & ~3) | dropped)};
    for (int i = 0; i < 3; ++i) packed[i] = to_short(q[(dropped + 1 + i) & 3] * factor, one);
    return packed;
}

/// Rounding may have left another lane a little larger than the one that was dropped.
bool append_filtered(const float* q, int one, std::vector<std::int16_t>& out) {
    for (int attempt = 0; attempt < 4; ++attempt) {
        const int dropped = (largest_lane(q) + attempt) & 3;
        const Shorts packed = filtered(q, dropped, one);
        const int sign = q[dropped] < 0 ? -1 : 1;
        if (!std::ranges::equal(unfiltered(packed), std::span(q, 4), {},
                                [&](int lane) { return from_short(sign * lane); }))
            continue;
        out.insert(out.end(), packed.begin(), packed.end());
        return true;
    }
    return false;
}

}  // namespace

void round_to_shorts(std::span<float> values) {
    for (float& lane : values) lane = from_short(to_short(lane));
}

std::optional<std::vector<std::int16_t>> as_shorts(std::span<const float> values) {
    std::vector<std::int16_t> shorts(values.size());
    for (std::size_t at = 0; at < values.size(); ++at) {
        if (from_short(shorts[at] = to_short(values[at])) != values[at]) return {};
    }
    return shorts;
}

void round_to_bytes(std::span<float> values) {
    for (float& lane : values) lane = static_cast<float>(to_short(std::max(lane, 0.0F), 255)) / 255;
}

std::optional<std::vector<std::uint8_t>> as_bytes(std::span<const float> values) {
    std::vector<std::uint8_t> bytes(values.size());
    for (std::size_t at = 0; at < values.size(); ++at) {
        bytes[at] = static_cast<std::uint8_t>(to_short(values[at], 255));
        if (static_cast<float>(bytes[at]) / 255 != values[at]) return {};
    }
    return bytes;
}

double filtered_step(double step) { return half_root_two / one_for(step); }

Shorts unfiltered(const Shorts& packed) {
    const double scale = half_root_two / (packed[3] | 3);
    std::array<double, 4> lanes{0, packed[0] * scale, packed[1] * scale, packed[2] * scale};
    lanes[0] = std::sqrt(std::max(0.0, 1 - lanes[1] * lanes[1] - lanes[2] * lanes[2] - lanes[3] * lanes[3]));
    Shorts shorts{};
    for (int i = 0; i < 4; ++i) shorts[(packed[3] + i) & 3] = to_short(lanes[i]);
    return shorts;
}

void round_to_filtered(std::span<float> quaternions, double step) {
    const int one = one_for(step);
    for (std::size_t at = 0; at < quaternions.size(); at += 4) {
        float* q = &quaternions[at];
        const int dropped = largest_lane(q);
        const int sign = q[dropped] < 0 ? -1 : 1;
        std::ranges::transform(unfiltered(filtered(q, dropped, one)), q,
                               [&](int lane) { return from_short(sign * lane); });
    }
}

std::optional<std::vector<std::int16_t>> as_filtered(std::span<const float> quaternions) {
    std::vector<std::int16_t> packed;
    for (int one = coarsest_one; one <= finest_one; one = finer_one(one)) {
        packed.clear();
        while (packed.size() < quaternions.size() && append_filtered(&quaternions[packed.size()], one, packed)) {
        }
        if (packed.size() == quaternions.size()) return packed;
    }
    return {};
}

void round_to_steps(std::span<float> values, double step) {
    if (!(step > 1e-25 && step < 1e25)) return;
    const double unit = std::ldexp(1.0, std::ilogb(step));
    for (float& value : values) {
        if (std::abs(value) < largest_mantissa * unit)
            value = static_cast<float>(static_cast<double>(nearest_whole(value / unit)) * unit);
    }
}

std::optional<std::vector<std::uint32_t>> as_steps(std::span<const float> values) {
    int exponent = 0;
    for (const float value : values) {
        const auto bits = std::bit_cast<std::uint32_t>(value);
        if (value != 0)
            exponent = std::min(exponent, static_cast<int>(bits >> 23 & 255) - 150 + std::countr_zero(bits | 1U << 23));
    }
    if (exponent < least_exponent) return {};
    const double per_unit = std::ldexp(1.0, -exponent);
    std::vector<std::uint32_t> packed;
    for (const float value : values) {
        if (std::abs(value) * per_unit > largest_mantissa) return {};
        const auto mantissa = static_cast<std::uint32_t>(static_cast<std::int32_t>(value * per_unit));
        packed.push_back((mantissa & 0xFFFFFF) | static_cast<std::uint32_t>(exponent) << 24);
    }
    return packed;
}

}  // namespace animstep
