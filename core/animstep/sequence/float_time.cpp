#include <algorithm>
#include <animstep/sequence/float_time.hpp>
#include <array>
#include <cmath>
#include <numeric>

namespace animstep {
namespace {

/// In order of preference, for keys that fit several.
constexpr std::array<Rate, 14> usual_rates{{{30},
                                            {24},
                                            {25},
                                            {60},
                                            {50},
                                            {48},
                                            {120},
                                            {100},
                                            {90},
                                            {144},
                                            {240},
                                            {30000, 1001},
                                            {24000, 1001},
                                            {60000, 1001}}};

/// Looser than float_slack, because exporters also round to six decimals or add up deltas.
double share_on_frames(std::span<const float> times, Rate rate) {
    const double hz = rate.hz();
    const auto on_frame = [&](double time) {
        return std::abs(time * hz - std::floor(time * hz + 0.5)) <= (6e-6 + 2e-6 * time) * hz;
    };
    return static_cast<double>(std::ranges::count_if(times, on_frame)) / static_cast<double>(times.size());
}

}  // namespace

Time float_slack(Time time) { return std::max(nanoseconds(1), abs(time) / (std::int64_t{1} << 22)); }

std::vector<Time> from_float_times(std::span<const float> times, Rate rate) {
    std::vector<Time> result(times.size());
    for (std::size_t i = 0; i < times.size(); ++i) {
        const Time earliest = i == 0 ? Time{} : result[i - 1] + one_tick;
        const Time exact = std::max(seconds(times[i]), earliest);
        const Time snapped = snap_to_frame(rate, exact, float_slack(exact));
        // Of two keys by one frame, the later is a jump's arrival, and it gets the frame.
        const bool contested = i + 1 < times.size() && seconds(times[i + 1]) <= snapped + float_slack(snapped);
        result[i] = snapped < earliest || contested ? exact : snapped;
    }
    return result;
}

float to_float_time(Time time, Rate rate) {
    const auto nearest = static_cast<float>(time.seconds());
    const bool on_frame = frame_time(rate, nearest_frame(rate, time)) == time;
    return on_frame || seconds(nearest) <= time ? nearest : std::nextafter(nearest, 0.0F);
}

std::vector<float> to_float_times(std::span<const Time> times, Rate rate) {
    std::vector<float> result(times.size());
    for (std::size_t i = 0; i < times.size(); ++i) {
        result[i] = to_float_time(times[i], rate);
        if (i > 0 && result[i] <= result[i - 1]) result[i] = std::nextafter(result[i - 1], 1e30F);
    }
    return result;
}

Rate infer_rate(std::span<const float> times) {
    if (times.size() < 2) return {};
    std::vector<double> gaps;
    for (std::size_t i = 1; i < times.size(); ++i) {
        if (times[i] - times[i - 1] > 5e-4F) gaps.push_back(double{times[i]} - times[i - 1]);
    }
    std::vector<Rate> candidates;
    if (!gaps.empty()) {
        const auto middle = gaps.begin() + std::ssize(gaps) / 2;
        std::nth_element(gaps.begin(), middle, gaps.end());
        // Keys further apart than this are a few poses, and say little about the frames between them.
        const std::int64_t hz = std::llround(1 / *middle);
        if (hz >= 10) candidates = {{hz}, {hz * 1000, 1001}};
    }
    candidates.insert(candidates.end(), usual_rates.begin(), usual_rates.end());
    Rate best;
    double best_share = 0.7;
    for (const Rate rate : candidates) {
        const double share = share_on_frames(times, rate);
        // A finer grid catches a stray key by luck; it has to do clearly better.
        if (share > best_share) {
            best = rate;
            best_share = share + 0.02;
        }
        if (best_share >= 1) break;
    }
    const std::int64_t common = std::gcd(best.numerator, best.denominator);
    return {best.numerator / common, best.denominator / common};
}

Rate rate_from_frame_length(double length, int decimals) {
    std::int64_t scale = 1;
    for (int i = 0; i < std::min(decimals, 7); ++i) scale *= 10;
    const double slack = std::min(1 / static_cast<double>(scale), 0.0045 * length);
    const std::int64_t hz = std::max<std::int64_t>(1, std::llround(1 / length));
    Rate rate{10'000'000, std::llround(length * 1e7)};  // as printed
    const auto fits = [&](Rate each, double within) { return std::abs(1 / each.hz() - length) <= within; };
    // Some whole rate is near any length, so an unusual one has to fit more closely.
    for (const Rate each : {Rate{hz * 1000, 1001}, Rate{hz}})
        rate = fits(each, std::min(slack, 0.001 * length)) ? each : rate;
    const auto* const usual = std::ranges::find_if(usual_rates, [&](Rate each) { return fits(each, slack); });
    if (usual != usual_rates.end()) rate = *usual;
    const std::int64_t common = std::gcd(rate.numerator, rate.denominator);
    return {rate.numerator / common, rate.denominator / common};
}

}  // namespace animstep
