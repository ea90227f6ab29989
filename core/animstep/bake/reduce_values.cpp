#include <algorithm>
#include <animstep/bake/reduce_values.hpp>
#include <animstep/bake/resample.hpp>
#include <cmath>

namespace animstep {
namespace {

/// The furthest key that one line from `from` can reach. Each key passed narrows the slopes that the line may have.
std::size_t furthest_reach(const Track& track, std::size_t from, double tolerance) {
    constexpr double any = std::numeric_limits<double>::infinity();
    std::vector<std::pair<double, double>> slopes(track.lanes, {-any, any});
    std::size_t reached = from + 1;
    for (std::size_t key = from + 1; key < track.size(); ++key) {
        const double run = (track.times[key] - track.times[from]).seconds();
        bool fits = true;
        bool open = true;
        for (std::size_t lane = 0; lane < track.lanes; ++lane) {
            auto& [least, most] = slopes[lane];
            const double value = track.value(key)[lane];
            const double rise = value - track.value(from)[lane];
            const double room =
                std::max(0.0, tolerance - 4e-7 * (std::abs(value) + std::abs(rise)));  // less float rounding
            fits = fits && rise / run >= least && rise / run <= most;
            least = std::max(least, (rise - room) / run);
            most = std::min(most, (rise + room) / run);
            open = open && least <= most;
        }
        if (fits) reached = key;
        if (!open || is_pinned(track, key)) break;
    }
    return reached;
}

}  // namespace

bool is_pinned(const Track& track, std::size_t key) {
    if (track.styles.empty()) return false;
    const auto holds = [&](std::size_t from) {
        return from + 1 < track.size() && stretch_after(track, from) == CurveKind::step;
    };
    return track.styles[key].teleport || holds(key) || (key > 0 && holds(key - 1));
}

Track without_repeated_holds(const Track& track) {
    if (track.styles.empty()) return track;
    std::vector<std::size_t> kept{0};
    for (std::size_t key = 1; key < track.size(); ++key) {
        const bool repeats = track.styles[key - 1].curve.kind == CurveKind::step && !jumps_at(track, key) &&
                             stretch_after(track, key) == CurveKind::step && !track.styles[key].teleport;
        if (!repeats) kept.push_back(key);
    }
    return select_keys(track, kept);
}

Track reduce_values(const Track& track, double tolerance) {
    std::vector<std::size_t> kept{0};
    if (!stays_near(track, track.value(0), tolerance)) {
        while (kept.back() + 1 < track.size()) kept.push_back(furthest_reach(track, kept.back(), tolerance));
    }
    return select_keys(track, kept);
}

}  // namespace animstep
