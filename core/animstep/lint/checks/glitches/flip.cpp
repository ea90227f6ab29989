// A joint that goes the long way round between two poses that are close, or that turns over and stays so.
#include <animstep/lint/checks/inspection.hpp>

namespace animstep {
namespace {

using threshold::long_way;

/// How a joint gets from one of the file's keys to the next.
struct Passage {
    Time from;
    double seconds = 0;
    double turned = 0;  ///< degrees along the way
    double apart = 0;   ///< degrees by the short way
    bool jumps = false;

    [[nodiscard]] double speed() const { return turned / seconds; }
};

double degrees_between_keys(const Track& track, std::size_t from, std::size_t to) {
    if (is_in_degrees(track)) return std::abs(track.values[to] - track.values[from]);
    return degrees_between(normalised(quat_from(track.value(from).data())),
                           normalised(quat_from(track.value(to).data())));
}

/// A reader that turns Euler angles into quaternions adds keys along the way that the angles take.
std::vector<Passage> passages_of(const Track& track) {
    const std::span<const Time> times = track.keyed_times();
    std::vector<Passage> passages;
    for (std::size_t i = 1, key = 0; i < times.size(); ++i) {
        Passage passage{times[i - 1], (times[i] - times[i - 1]).seconds()};
        const std::size_t first = key;
        for (; key + 1 < track.size() && track.times[key + 1] <= times[i]; ++key) {
            const double degrees = degrees_between_keys(track, key, key + 1);
            passage.turned += degrees;
            passage.jumps = passage.jumps || (degrees > 0 && stretch_after(track, key) == CurveKind::step);
        }
        passage.apart = std::abs(short_turn(0, degrees_between_keys(track, first, key)));
        passages.push_back(passage);
    }
    return passages;
}

/// From 179 degrees to -179. A whole turn that is keyed as one is meant, and so is a spin that winds up and down.
std::optional<Passage> find_wrap(const Track& track, Rate rate) {
    const std::vector<Passage> passages = passages_of(track);
    for (std::size_t i = 0; passages.size() > 1 && i < passages.size(); ++i) {
        const Passage& own = passages[i];
        const double around =
            std::max(i > 0 ? passages[i - 1].speed() : 0, i + 1 < passages.size() ? passages[i + 1].speed() : 0);
        if (own.jumps || own.turned <= long_way || own.apart >= 360 - long_way || own.apart < 0.1 ||
            own.speed() < threshold::burst * around)
            continue;
        // Angles on several axes may wrap at once, and an animator may key most of a turn between two holds.
        const bool is_unmeant = is_in_degrees(track)
                                    ? own.turned < 360
                                    : own.seconds * rate.hz() < 1.5 ||
                                          (own.turned < 360 && own.apart / own.seconds < threshold::burst * around);
        if (is_unmeant) return own;
    }
    return {};
}

/// A curve through q and then -q.
std::optional<Passage> find_negated_key(const Track& track) {
    for (std::size_t key = 0; !is_in_degrees(track) && key + 1 < track.size(); ++key) {
        if (stretch_after(track, key) != CurveKind::cubic ||
            glm::dot(quat_from(track.value(key).data()), quat_from(track.value(key + 1).data())) >= 0)
            continue;
        if (const double apart = degrees_between_keys(track, key, key + 1); apart <= 360 - long_way)
            return Passage{.from = track.times[key], .apart = apart};
    }
    return {};
}

bool find_flip_between_keys(Inspection& at, const Track& track) {
    const bool has_angles = is_in_degrees(track) || !track.times_in_file.empty();
    const auto flip = has_angles ? find_wrap(track, at.clip.rate) : find_negated_key(track);
    if (!flip) return false;
    Finding& finding =
        at.add(track.target, flip->from, 360 - flip->apart,
               fmt::format("{} goes the long way round after {}, to a key that is only {:.0f} degrees away; {}",
                           at.name(track.target), at.when(flip->from), flip->apart,
                           has_angles ? "add or take 360 degrees from the keys that follow"
                                      : "negate one of the two quaternions"));
    // Half way round, the part is across the joint from where it should be.
    rank_by(at.visibility(2 * at.rig.joints[track.target].lever, 0), finding).where =
        track.lines.empty() ? Location{at.clip.file} : key_location(track, key_at(track, flip->from).value_or(0));
    return true;
}

/// The same once it has been baked into frames: a burst far faster than what is on either side of it.
void find_flips_in_frames(const Inspection& at, const JointCurve& curve, std::vector<Fault>& faults) {
    if (2 * curve.range < threshold::turned_over) return;
    const std::size_t count = curve.steps.size();
    const std::size_t stride = at.motion.stride;
    const double tempo = tempo_of(curve.steps);
    const std::size_t longest = (threshold::longest_stray + 1) * stride;
    for (std::size_t from = 0; from < count; ++from) {
        if (curve.speed(from) * static_cast<double>(4 * longest) < long_way ||
            curve.speed(from) < 2 * curve.speed(from - 1))
            continue;
        Vec3d sum(0);
        for (std::size_t to = from; to < std::min(count, from + longest); ++to) {
            sum += curve.steps[to];
            const double turned = glm::length(sum);
            const double speed = turned / static_cast<double>(to - from + 1);
            const double around =
                std::max({curve.speed(from - 1), curve.speed(from - 2), curve.speed(to + 1), curve.speed(to + 2)});
            if (turned < threshold::turned_over || speed < threshold::burst * around) continue;
            // One that is undone at once, or is on the first or last frame, is a pop.
            const bool stays =
                to - from < stride && from > 1 && to + 2 < count &&
                glm::length(curve.change(from - std::min(from, longest), std::min(count, to + longest))) > turned / 2;
            // A clip that is nothing but a spin has nothing to break.
            if (!stays && (turned < long_way || to == from || (from <= 1 && to + 2 >= count))) continue;
            while (curve.speed(from) < speed / 2) ++from;
            const double hides = threshold::hidden_by_pace * at.motion.pace_around(curve.entity, {from, to}) +
                                 (stays ? threshold::leap_hidden * tempo * curve.lever : 0);
            const double visibility = at.visibility(2 * at.rig.joints[curve.entity].lever, hides);
            if (visibility >= 1) faults.push_back({&curve, {from + 1, to + 1}, turned, visibility, stays});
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
        if (curve.kind == TrackKind::rotation && !curve.jumps && curve.is_baked &&
            std::ranges::count(told, curve.entity) == 0)
            find_flips_in_frames(at, curve, faults);
    }
    // A joint that keeps flipping has one cure. Its size is that of all its flips, so that one more is news.
    faults = blame_once(at, std::move(faults));
    for (const Fault& fault : faults) {
        if (&*std::ranges::find(faults, fault.curve, &Fault::curve) != &fault) continue;
        const auto times = static_cast<std::size_t>(std::ranges::count(faults, fault.curve, &Fault::curve));
        at.add_fault(fault, fmt::format(
                                "{} {} by {:.0f} degrees in {} after {}{}{}; run an Euler filter on it, or check its "
                                "IK pole, and bake again",
                                at.name(fault.curve->entity), fault.stays ? "turns over" : "spins the long way round",
                                fault.size, counted(fault.frames.to - fault.frames.from + 1, "frame"),
                                at.frame(fault.frames.from - 1),
                                times > 1 ? " and " + counted(times - 1, "more time") : "", and_others(at, fault.with)))
            .size = fault.size * static_cast<double>(times);
    }
}

}  // namespace animstep
