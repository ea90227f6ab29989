// A foot that moves while it is down. Under a clip that walks in place, the ground moves at the feet's usual speed.
#include <algorithm>
#include <animstep/lint/checks.hpp>
#include <animstep/lint/checks/inspection.hpp>

namespace animstep {
namespace {

constexpr std::size_t most_slides = 6;

/// How many times over its limit a stance slips.
double slip_over_limit(const Inspection& at, const FootPath& foot, const Stance& stance) {
    const double limit = std::max(at.limit, 1e-6 * at.rig.size);
    const double seconds = static_cast<double>(stance.frames.to - stance.frames.from) / at.clip.rate.hz();
    // A fighter shifts a foot without lifting it, and a dodge is meant to skid. Whoever sets a limit wants those too.
    const bool is_held_to_it = at.settings.limits.contains(at.check.id);
    if (!is_held_to_it &&
        Words(at.clip.name).has_stem({"dodge", "dash", "slid", "skid", "skat", "knock", "death", "die", "dying"}))
        return 0;
    if (!is_held_to_it && !at.gait.walks())
        return stance.rush.to - stance.rush.from <= 2 * at.motion.stride && !at.motion.is_captured
                   ? 0
                   : glm::length(stance.creep) / limit;
    // A real heel skids a little as it strikes.
    const bool is_skid =
        at.motion.is_captured && !is_held_to_it && stance.rush.to - stance.rush.from <= 3 * at.motion.stride;
    if (at.gait.ground_velocity == Vec3d(0)) return glm::length(stance.slip) / (is_skid ? 1.5 * limit : limit);
    // Posed walks ease their feet along the stride, and nothing says how fast the game will move them.
    const Vec3d along = glm::normalize(at.gait.ground_velocity);
    const double ahead = glm::dot(stance.slip, along);
    const double step = glm::length(at.gait.ground_velocity) * seconds;
    double easing = (at.rig.feet.size() > 2 ? 0.6 : 0.3) * step;
    // Easing is the same on both sides.
    for (const FootPath& other : at.gait.feet) {
        for (const Stance& mirrored : other.stances) {
            if (&other != &foot)
                easing = std::max(easing, std::min(0.6 * step, glm::dot(mirrored.slip, along) * (ahead < 0 ? -1 : 1)));
        }
    }
    return std::max(glm::length(stance.slip - ahead * along) / limit, std::abs(ahead) / (limit + easing));
}

struct Slide {
    const Stance* stance = nullptr;
    EntityId foot = no_entity;
    double excess = 0;           // times over its limit
    double height = 0;           // of the foot, as it starts
    std::vector<EntityId> with;  // other feet that slide too
    std::size_t steps = 1;       // that this one stands for

    void absorb(const Slide& other) {
        steps += other.steps;
        if (other.foot != foot && std::ranges::count(with, other.foot) == 0) with.push_back(other.foot);
    }
};

/// Feet that slide at one time are one fault. It is put on the foot that is more surely down, if they go equally far.
std::vector<Slide> join_feet(const Inspection& at, std::span<const Slide> slides) {
    std::vector<Slide> joined;
    for (Slide slide : slides) {
        const FrameSpan frames = slide.stance->rush;
        const auto same = std::ranges::find_if(joined, [&](const Slide& each) {
            const FrameSpan other = each.stance->rush;
            return at.motion.is_captured
                       ? std::max(frames.from, other.from) - std::min(frames.from, other.from) <= at.motion.stride
                       : frames.from <= other.to && other.from <= frames.to;
        });
        if (same == joined.end()) {
            joined.push_back(slide);
            continue;
        }
        if (slide.excess > 0.4 * same->excess && slide.height < same->height - 1e-3 * at.rig.size)
            std::swap(slide, *same);
        same->absorb(slide);
    }
    return joined;
}

void report_slide(Inspection& at, const Slide& slide, std::size_t stances, bool is_norm) {
    const std::size_t last = at.motion.frames() - 1;
    const auto [from, to] = slide.stance->rush;
    const std::size_t end = (to - 1) % last + 1;
    const double distance = glm::length(slide.stance->slip);
    const auto foot = std::ranges::find(at.rig.feet, slide.foot, &Foot::joint) - at.rig.feet.begin();
    const bool drags = at.gait.feet[foot].landings.empty();
    const bool root_is_off = is_norm && at.gait.travels && 2 * slide.steps > stances;
    Finding& finding =
        at.add_at(slide.foot, from % last, distance,
                  fmt::format("{} slides {} while it is down, from {} to {}{}{}; {}", at.name(slide.foot),
                              at.length(distance), at.frame(from % last), at.frame(end), and_others(at, slide.with),
                              is_norm ? fmt::format(" ({} of {} steps slide)", slide.steps, stances) : "",
                              root_is_off                           ? "match the root's speed to the stride"
                              : at.gait.ground_velocity == Vec3d(0) ? "pin the foot, or lift it"
                              : drags                               ? "lift it as it swings"
                                                                    : "move planted feet at one steady velocity"));
    // In a loop it may run over the seam.
    finding.until = at.motion.times[end > from % last ? end : last];
}

}  // namespace

void find_foot_slides(Inspection& at) {
    at.problem = at.gait.problem;
    if (!at.problem.empty()) return;
    std::vector<Slide> slides;
    std::size_t stances = 0;
    for (std::size_t foot = 0; foot < at.gait.feet.size(); ++foot) {
        for (const Stance& stance : at.gait.feet[foot].stances) {
            ++stances;
            if (const double excess = slip_over_limit(at, at.gait.feet[foot], stance); excess > 1)
                slides.push_back({&stance, at.rig.feet[foot].joint, excess,
                                  at.gait.feet[foot].middle[stance.rush.from % (at.motion.frames() - 1)]});
        }
    }
    if (stances == 0) at.problem = "no foot stays on the ground; if the rig is not Y-up, pass --up";
    if (slides.empty()) return;
    std::ranges::stable_sort(slides, std::greater<>(), &Slide::excess);
    // A walk that slides on nearly every step has one fault, and so has a cycle. A long take has a few at most.
    const bool has_one_cause =
        at.gait.walks() && slides.size() > 1 && (at.motion.closes || 4 * slides.size() > 3 * stances);
    const std::size_t most = has_one_cause || (!at.gait.walks() && !at.motion.is_captured) ? 1 : most_slides;
    slides = join_feet(at, slides);
    const bool is_cut = slides.size() > most || has_one_cause;
    for (; slides.size() > most; slides.pop_back()) slides[most - 1].absorb(slides.back());
    for (const Slide& slide : slides) report_slide(at, slide, stances, is_cut && &slide == &slides.back());
    std::ranges::stable_sort(at.findings, {}, &Finding::time);
}

}  // namespace animstep
