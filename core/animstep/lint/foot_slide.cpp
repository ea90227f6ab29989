// A foot that moves while it is down. Under a clip that walks in place, the ground moves at the feet's usual speed.
#include <algorithm>
#include <animstep/lint/checks.hpp>
#include <animstep/lint/inspection.hpp>

namespace animstep {
namespace {

/// How many times over its limit a stance slips.
double slip_over_limit(const Inspection& at, const Stance& stance) {
    const double limit = std::max(at.limit, 1e-6 * at.rig.size);
    const double seconds = static_cast<double>(stance.frames.to - stance.frames.from) / at.clip.rate.hz();
    // A fighter shifts a foot without lifting it, and a dodge is meant to skid. Whoever sets a limit wants those too.
    const bool is_held_to_it = at.settings.limits.contains(at.check.id);
    if (!is_held_to_it &&
        Words(at.clip.name).has_stem({"dodge", "dash", "slid", "skid", "skat", "knock", "death", "die", "dying"}))
        return 0;
    if (!is_held_to_it && !at.gait.walks()) return glm::length(stance.creep) / limit;
    if (at.gait.belt == Vec3d(0)) return glm::length(stance.slip) / limit;
    // Posed walks ease their feet along the stride, and nothing says how fast the game will move them.
    const Vec3d along = glm::normalize(at.gait.belt);
    const double ahead = glm::dot(stance.slip, along);
    const double easing = at.rig.feet.size() > 2 ? 0.6 : 0.3;
    return std::max(glm::length(stance.slip - ahead * along) / limit,
                    std::abs(ahead) / (limit + easing * glm::length(at.gait.belt) * seconds));
}

}  // namespace

void find_foot_slides(Inspection& at) {
    at.problem = at.gait.problem;
    if (!at.problem.empty()) return;
    const Stance* worst = nullptr;
    EntityId blamed = no_entity;
    std::size_t slides = 0;
    std::size_t stances = 0;
    std::vector<EntityId> feet;
    for (std::size_t foot = 0; foot < at.gait.feet.size(); ++foot) {
        const EntityId joint = at.rig.feet[foot].joint;
        for (const Stance& stance : at.gait.feet[foot].stances) {
            ++stances;
            if (slip_over_limit(at, stance) <= 1) continue;
            ++slides;
            if (feet.empty() || feet.back() != joint) feet.push_back(joint);
            if (worst != nullptr && slip_over_limit(at, stance) <= slip_over_limit(at, *worst)) continue;
            worst = &stance;
            blamed = joint;
        }
    }
    if (stances == 0) at.problem = "no foot stays on the ground; if the rig is not Y-up, pass --up";
    if (worst == nullptr) return;
    std::erase(feet, blamed);
    const bool root_is_off = at.gait.travels && !feet.empty() && 2 * slides > stances;
    const std::size_t last = at.motion.frames() - 1;
    const std::size_t begins = worst->begins % last;
    at.add_at(
        blamed, begins, glm::length(worst->slip),
        fmt::format("{} slides {} while it is down, from {} to {}{}{}; {}", at.name(blamed),
                    at.length(glm::length(worst->slip)), at.frame(begins), at.frame((worst->frames.to - 1) % last + 1),
                    and_others(at, feet), slides > 1 ? fmt::format(" ({} of {} steps slide)", slides, stances) : "",
                    root_is_off                ? "match the root's speed to the stride"
                    : at.gait.belt == Vec3d(0) ? "pin the foot, or lift it"
                                               : "move planted feet at one steady velocity"));
}

}  // namespace animstep
