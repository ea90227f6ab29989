// A pop's margin is set by the frames beside it, so two pops close together hide each other. This judges by medians,
// which a few wild frames don't move, and so can only be trusted with large faults.
#include <algorithm>
#include <animstep/lint/motion/excursion.hpp>

namespace animstep {
namespace {

constexpr std::size_t steps_for_pace = 3;  // on each side
constexpr std::size_t steps_for_calm = 8;
constexpr double margin_for_unrest = 6;
constexpr double most_left_over = 0.25;  // of the leap, once the joint is back

std::span<const Vec3d> steps_around(const JointCurve& curve, std::size_t step, std::size_t reach) {
    const std::size_t first = step - std::min(step, reach);
    return std::span(curve.steps).subspan(first, std::min(curve.steps.size(), step + reach + 1) - first);
}

/// What is left of a step without the median of those around it.
Vec3d surprise_at(const JointCurve& curve, std::size_t step) {
    Vec3d surprise = curve.steps[step];
    for (int axis = 0; axis < 3; ++axis) {
        std::vector<double> parts;
        for (const Vec3d& each : steps_around(curve, step, steps_for_pace)) parts.push_back(each[axis]);
        surprise[axis] -= quantile(std::move(parts), 0.5);
    }
    return surprise;
}

/// The surprise that is usual near a step, short of the few largest.
double unrest_at(const JointCurve& curve, std::size_t step) {
    std::vector<double> sizes;
    for (const Vec3d& each : steps_around(curve, step, steps_for_calm))
        sizes.push_back(glm::length(surprise_at(curve, &each - curve.steps.data())));
    return quantile(std::move(sizes), 0.62);
}

std::optional<Excursion> excursion_from(const JointCurve& curve, std::size_t step, double least, std::size_t longest) {
    const Vec3d away = surprise_at(curve, step);
    const double size = glm::length(away);
    if (size < least) return {};
    for (std::size_t back = step + 1; back <= step + longest && back < curve.steps.size(); ++back) {
        const Vec3d next = surprise_at(curve, back);
        if (glm::length(next) < most_left_over * size) continue;
        if (glm::length(away + next) > most_left_over * size) return {};
        const double score = size / (1 + margin_for_unrest * unrest_at(curve, step));
        if (score <= 1) return {};
        return Excursion{step + 1, back, glm::length(away - next) / 2, score};
    }
    return {};
}

/// A strike has other steps that are nearly as long.
bool is_in_fast_move(const JointCurve& curve, const std::vector<bool>& is_leap, const Excursion& excursion) {
    const auto is_long = [&](const Vec3d& step) {
        return !is_leap[&step - curve.steps.data()] && glm::length(step) > 0.4 * excursion.size;
    };
    return std::ranges::any_of(steps_around(curve, excursion.from - 1, steps_for_pace), is_long) ||
           std::ranges::any_of(steps_around(curve, excursion.to, steps_for_pace), is_long);
}

}  // namespace

std::vector<Excursion> excursions_in(const JointCurve& curve, double least, std::size_t longest) {
    std::vector<Excursion> found;
    for (std::size_t step = 1; curve.is_baked && step + 2 < curve.steps.size(); ++step) {
        // Only a sudden change of velocity is worth the medians.
        if (glm::length(curve.steps[step] - curve.steps[step - 1]) < least) continue;
        if (const auto excursion = excursion_from(curve, step, least, longest)) {
            found.push_back(*excursion);
            step = excursion->to;
        }
    }
    if (found.empty()) return {};
    std::vector<bool> is_leap(curve.steps.size());
    for (const Excursion& each : found) is_leap[each.from - 1] = is_leap[each.to] = true;
    std::erase_if(found, [&](const Excursion& each) { return is_in_fast_move(curve, is_leap, each); });
    return found;
}

}  // namespace animstep
