#include <algorithm>
#include <animstep/timestep/step_blend.hpp>
#include <cmath>

namespace animstep {
namespace {

constexpr double widest_blended_turn = 90;

/// A move of exactly the limit blends, even where sampling in floats made it a bit or two longer.
constexpr double rounding = 2e-7;

}  // namespace

void Jumps::mark(EntityId entity, std::int64_t step) {
    steps_.resize(std::max<std::size_t>(steps_.size(), std::size_t{entity} + 1), -1);
    steps_[entity] = step;
}

bool Jumps::jumped(const Pose& pose, EntityId entity, std::int64_t step) const {
    for (; entity != no_entity; entity = pose.entities[entity].parent) {
        if (entity < steps_.size() && steps_[entity] == step) return true;
    }
    return false;
}

StepBlend::StepBlend(double amount, std::int64_t last_step, std::optional<float> view_width)
    : amount_(std::clamp(amount, 0.0, 1.0)), last_step_(last_step), view_width_(view_width) {}

double StepBlend::between(double from, double to) const { return is_between() ? from + (to - from) * amount_ : to; }

float StepBlend::between(float from, float to) const { return static_cast<float>(between(double{from}, double{to})); }

Color StepBlend::between(const Color& from, const Color& to) const {
    return {between(from.r, to.r), between(from.g, to.g), between(from.b, to.b), between(from.a, to.a)};
}

Vec2 StepBlend::between(const Vec2& from, const Vec2& to) const { return between(Vec3(from, 0), Vec3(to, 0)); }

Vec3 StepBlend::between(const Vec3& from, const Vec3& to) const {
    if (moves_too_far(from, to)) return to;
    return {between(from.x, to.x), between(from.y, to.y), between(from.z, to.z)};
}

bool StepBlend::moves_too_far(const Vec3& from, const Vec3& to) const {
    return view_width_ && distance_between(from, to) >
                              *view_width_ / 4.0 + rounding * (distance_between(from, {}) + distance_between(to, {}));
}

float StepBlend::turn(float from, float to) const {
    const double turned = short_turn(from, to);
    if (!is_between() || std::abs(turned) > widest_blended_turn + rounding * (std::abs(from) + std::abs(to))) return to;
    // Counted from the nearer end, so that 358 to 2 passes through 0 rather than 360.
    return static_cast<float>(amount_ < 0.5 ? from + turned * amount_ : to - turned * (1 - amount_));
}

Quat StepBlend::turn(const Quat& from, const Quat& to) const {
    if (!is_between() || from == to || degrees_between(from, to) > widest_blended_turn + rounding * 360) return to;
    return slerp(from, to, amount_);
}

}  // namespace animstep
