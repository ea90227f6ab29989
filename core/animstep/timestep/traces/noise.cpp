#include <algorithm>
#include <animstep/base/random.hpp>
#include <animstep/timestep/traces/noise.hpp>
#include <cmath>
#include <numeric>
#include <vector>

namespace animstep {

NoisyMean mean_and_noise(std::span<const double> differences) {
    constexpr std::size_t series = 1000;
    constexpr double most_memory = 0.9;  // at 1, no difference could ever be told from a drift
    const auto count = static_cast<double>(differences.size());
    const double mean = std::accumulate(differences.begin(), differences.end(), 0.0) / count;
    double squares = 0;
    double products = 0;
    for (std::size_t i = 0; i < differences.size(); ++i) {
        squares += (differences[i] - mean) * (differences[i] - mean);
        if (i > 0) products += (differences[i] - mean) * (differences[i - 1] - mean);
    }
    if (squares == 0) return {mean, 0};
    // A short series shows less memory than it has, by Kendall's (1 + 3r) / n.
    const double memory = std::clamp(products / squares + (1 + 3 * products / squares) / count, 0.0, most_memory);
    std::vector<double> surprises;
    for (std::size_t i = 1; i < differences.size(); ++i)
        surprises.push_back(differences[i] - mean - memory * (differences[i - 1] - mean));

    Random random(1);
    std::vector<double> means(series);
    for (double& each : means) {
        double value = random.pick(differences) - mean;
        for (std::size_t i = 0; i < differences.size(); ++i) each += value = memory * value + random.pick(surprises);
        each = std::abs(each) / count;
    }
    const auto rare = means.end() - series / 250;  // both signs count here
    std::nth_element(means.begin(), rare, means.end());
    return {mean, *rare};
}

}  // namespace animstep
