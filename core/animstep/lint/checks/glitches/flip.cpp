// A joint that goes the long way round between two poses that are close, or that turns over and stays so.
#include <algorithm>
#include <animstep/lint/checks.hpp>
#include <animstep/lint/checks/inspection.hpp>

namespace animstep {
namespace {

constexpr double long_way = 270;  // degrees
constexpr double turned_over = 140;
constexpr double calmer = 4;  // than this many times the speed on either side; a spin attack winds up and down

/// A curve through q and then -q, or from 179 degrees to -179.
bool find_flip_between_keys(Inspection& at, const Track& track) {
    const auto speed = [&](std::size_t key) {
        return key + 1 < track.size() ? std::abs(track.values[key + 1] - track.values[key]) /
                                            (track.times[key + 1] - track.times[key]).seconds()
                                      : 0;
    };
    for (std::size_t key = 0; key + 1 < track.size(); ++key) {
        const CurveKind stretch = stretch_after(track, key);
        double apart = 0;
        if (is_in_degrees(track)) {
            const double from = track.values[key];
            const double to = track.values[key + 1];
            // A whole turn that is keyed as one is meant. A wrap has both its ends inside one turn.
            const bool wraps = std::abs(to - from) < 359.9 && std::abs(to - from) > long_way && track.size() > 2;
            if (stretch == CurveKind::step || !wraps ||
                speed(key) < calmer * std::max(key == 0 ? 0 : speed(key - 1), speed(key + 1)))
                continue;
            apart = std::abs(short_turn(from, to));
        } else {
            const Quat from = quat_from(track.value(key).data());
            const Quat to = quat_from(track.value(key + 1).data());
            if (stretch != CurveKind::cubic || glm::dot(from, to) >= 0) continue;
            apart = degrees_between(normalised(from), normalised(to));
            if (apart > 360 - long_way) continue;
        }
        at.add(track.target, track.times[key], 360 - apart,
               fmt::format("{} goes the long way round after {}, to a key that is only {:.0f} degrees away; {}",
                           at.name(track.target), at.when(track.times[key]), apart,
                           is_in_degrees(track) ? "add or take 360 degrees from the keys that follow"
                                                : "negate one of the two quaternions"))
            .where = track.lines.empty() ? Location{at.clip.file} : key_location(track, key);
        return true;
    }
    return false;
}

/// The same once it has been baked into frames: a burst far faster than what is on either side of it.
void find_flips_in_frames(const Inspection& at, const JointCurve& curve, std::vector<Fault>& faults) {
    const std::size_t count = curve.steps.size();
    const auto speed = [&](std::size_t step) { return step < count ? glm::length(curve.steps[step]) : 0; };
    const std::size_t longest = 6 * at.motion.stride;
    const double slowest = 0.25 * long_way / static_cast<double>(longest);
    for (std::size_t from = 0; from < count; ++from) {
        if (speed(from) < slowest || speed(from) < 2 * speed(from - 1)) continue;
        Vec3d sum(0);
        for (std::size_t to = from; to < std::min(count, from + longest); ++to) {
            sum += curve.steps[to];
            const auto steps = static_cast<double>(to - from + 1);
            const double turned = glm::length(sum);
            if (turned < turned_over ||
                turned / steps < calmer * std::max({speed(from - 1), speed(from - 2), speed(to + 1), speed(to + 2)}))
                continue;
            // One that is undone at once, or is on the first or last frame, is a pop.
            const bool stays = to - from < at.motion.stride && from > 1 && to + 2 < count &&
                               glm::length(curve.change(from - std::min(from, 2 * at.motion.stride),
                                                        std::min(count, to + 1 + 2 * at.motion.stride))) > turned / 2;
            // A clip that is nothing but a spin has nothing to break.
            if (!stays && (turned < long_way || to == from || (from <= 1 && to + 2 >= count))) continue;
            while (speed(from) < 0.6 * turned / steps) ++from;
            faults.push_back({&curve, {from, to + 1}, turned});
            from = to;
            break;
        }
    }
}

}  // namespace

void find_flips(Inspection& at) {
    std::vector<EntityId> told;
    for (const Track* track : at.motion.channels) {
        if (track->kind == TrackKind::rotation && at.rig.joints[track->target].matters &&
            find_flip_between_keys(at, *track))
            told.push_back(track->target);
    }
    std::vector<Fault> faults;
    for (const JointCurve& curve : at.motion.curves) {
        if (curve.kind != TrackKind::rotation || curve.jumps || !curve.is_baked ||
            std::ranges::count(told, curve.entity) > 0)
            continue;
        const std::size_t before = faults.size();
        find_flips_in_frames(at, curve, faults);
        faults.resize(std::min(faults.size(), before + 5));
    }
    for (const Fault& fault : blame_once(at, std::move(faults))) {
        const EntityId entity = fault.curve->entity;
        at.add_at(entity, fault.frames.from + 1, fault.size,
                  fmt::format("{} {} by {:.0f} degrees in {} after {}{}; run an Euler filter on it, or check its IK "
                              "pole, and bake again",
                              at.name(entity), fault.size > long_way ? "spins the long way round" : "turns over",
                              fault.size, counted(fault.frames.to - fault.frames.from, "frame"),
                              at.frame(fault.frames.from), and_others(at, fault.with)),
                  fault.curve->track);
    }
}

}  // namespace animstep
