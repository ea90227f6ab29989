// Works out when each foot bears weight, and how it moves over the ground while it does.
#include <algorithm>
#include <animstep/lint/motion/gait.hpp>
#include <glm/geometric.hpp>

namespace animstep {
namespace {

// Shares of the rig's size.
constexpr double touching = 0.01;
constexpr double lifted = 0.018;
constexpr double slowest_ground = 0.08;  // a second
constexpr double slowest_swing = 0.3;    // likewise

constexpr double calm_degrees = 25;  // a second, on average over the joints that turn

/// The furthest that these steps lead and stay for three frames. A foot that is back sooner has popped.
Vec3d furthest_stay(std::span<const Vec3d> steps) {
    const auto length = [](const Vec3d& vector) { return glm::dot(vector, vector); };
    std::vector<Vec3d> places{Vec3d(0)};
    for (const Vec3d& step : steps) places.push_back(places.back() + step);
    Vec3d furthest = places.back();
    for (std::size_t i = 0; i + 2 < places.size(); ++i)
        furthest =
            std::ranges::max(furthest, std::ranges::min(std::span(places).subspan(i, 3), {}, length), {}, length);
    return furthest;
}

/// The stretch in which these steps keep to about their highest velocity, taken over `window` of them.
FrameSpan rush_in(std::span<const Vec3d> steps, std::size_t window) {
    window = std::min(window, steps.size());
    Vec3d sum(0);
    Vec3d peak(0);
    for (std::size_t i = 0; i < steps.size(); ++i) {
        sum += steps[i] - (i >= window ? steps[i - window] : Vec3d(0));
        if (glm::dot(sum, sum) > glm::dot(peak, peak)) peak = sum;
    }
    const double enough = 0.45 * glm::dot(peak, peak) / static_cast<double>(window);
    FrameSpan best{0, steps.size()};
    double most = 0;
    double gain = 0;
    for (std::size_t i = 0, start = 0; i < steps.size(); ++i) {
        if (gain <= 0) start = i;
        // One fast step doesn't pay for many slow ones.
        gain = std::max(gain, 0.0) + std::min(glm::dot(steps[i], peak), 3 * enough) - enough;
        if (gain > most) best = {start, i + 1};
        most = std::max(most, gain);
    }
    return best;
}

class ContactFinder {
public:
    ContactFinder(std::span<const Sole> soles, const LintRig& rig, const SampledClip& motion, double hz, Gait& gait)
        : soles_(soles),
          rig_(&rig),
          motion_(&motion),
          hz_(hz),
          gait_(&gait),
          lap_(motion.closes ? motion.frames() - 1 : motion.frames()) {}

    void find() {
        find_calm();
        std::size_t landing_feet = 0;
        for (std::size_t foot = 0; foot < soles_.size(); ++foot) {
            gait_->feet[foot].landings = landings_of(soles_[foot]);
            landing_feet += gait_->feet[foot].landings.empty() ? 0 : 1;
        }
        const bool all_step = soles_.size() >= 2 && landing_feet == soles_.size();
        const bool may_limp = soles_.size() >= 2 && landing_feet > 0 && motion_->closes;
        gait_->steps = all_step;
        // The ground is taken to move only if that explains the feet better.
        const double on_still_ground = find_stances();
        if (!gait_->travels && (all_step || may_limp)) {
            gait_->steps = true;
            gait_->ground_velocity = usual_velocity();
            if (glm::length(gait_->ground_velocity) < slowest_ground * rig_->size ||
                find_stances() > 0.7 * on_still_ground) {
                gait_->steps = all_step;
                gait_->ground_velocity = Vec3d(0);
                find_stances();
            }
        }
        for (std::size_t foot = 0; foot < soles_.size(); ++foot) settle_landings(soles_[foot], gait_->feet[foot]);
    }

private:
    [[nodiscard]] std::size_t frames_in(double length) const {
        return static_cast<std::size_t>(std::floor(length * hz_ + 0.5));
    }

    [[nodiscard]] Vec3d flat(Vec3d vector) const {
        vector[gait_->up] = 0;
        return vector;
    }

    [[nodiscard]] bool is_down(const Sole& sole, std::size_t frame) const {
        return gait_->upright[frame % lap_] && !sole.swings[frame % lap_] &&
               sole.clearance(frame % lap_) < touching * rig_->size;
    }

    /// The steps on which, and just around which, the joints that carry no foot are all but still.
    void find_calm() {
        const std::size_t count = motion_->frames() - 1;
        std::vector<double> speeds(count);
        double joints = 0;
        for (const JointCurve& curve : motion_->curves) {
            const auto carries = [&](const Foot& foot) {
                return rig_->is_under(foot.joint, curve.entity) || rig_->is_under(curve.entity, foot.joint);
            };
            if (curve.turns.empty() || std::ranges::any_of(rig_->feet, carries) ||
                names_minor_joint(rig_->joints[curve.entity].name))
                continue;
            joints += 1;
            for (std::size_t step = 0; step < count; ++step) speeds[step] += glm::length(curve.steps[step]) * hz_;
        }
        calm_.assign(count, true);
        const std::size_t near = frames_in(0.2);
        for (std::size_t step = 0; step < count; ++step) {
            if (speeds[step] <= calm_degrees * joints) continue;
            unsettle(step, near);
        }
        for (std::size_t step = 0; step < count; ++step) calm_[step] = calm_[step] || are_dragged(step);
        for (std::size_t frame = 0; frame <= count; ++frame) {
            if (!gait_->upright[frame]) unsettle(frame, frames_in(0.6));
        }
    }

    void unsettle(std::size_t step, std::size_t near) {
        for (std::size_t i = step - std::min(step, near); i < std::min(calm_.size(), step + near + 1); ++i)
            calm_[i] = false;
    }

    /// Whether all the feet that are down go one way, which no shift of stance explains.
    [[nodiscard]] bool are_dragged(std::size_t step) const {
        std::vector<Vec3d> slips;
        for (const Sole& sole : soles_) {
            if (is_down(sole, step) && is_down(sole, step + 1)) slips.push_back(slip_at(sole, step));
        }
        if (slips.size() < 2) return motion_->is_captured;
        // A person shifts one foot while standing on the other.
        const auto length = [](const Vec3d& slip) { return glm::length(slip); };
        if (motion_->is_captured)
            return length(std::ranges::min(slips, {}, length)) > 0.2 * length(std::ranges::max(slips, {}, length));
        return std::ranges::all_of(
            slips, [&](const Vec3d& slip) { return glm::length(slip - slips[0]) < 0.7 * glm::length(slips[0]); });
    }

    /// A clip that closes is gone through twice, so that a swing across its seam is seen whole.
    [[nodiscard]] std::vector<FrameSpan> landings_of(const Sole& sole) const {
        std::vector<FrameSpan> landings;
        double peak = 0;
        std::size_t high = 0;
        for (std::size_t i = 0; i < (motion_->closes ? 2 * lap_ : lap_); ++i) {
            const double clearance =
                std::max(sole.clearance(i % lap_) / rig_->size, sole.swings[i % lap_] ? lifted : -1.0);
            peak = std::max(peak, clearance);
            if (clearance > std::min(0.3 * peak, 2.5 * touching)) high = i + 1;
            if (peak < lifted || clearance > std::min(0.15 * peak, touching)) continue;
            const std::size_t lead = std::min(i - std::min(high, i), frames_in(0.07));
            if (!motion_->closes || i >= lap_) landings.push_back({(i - lead) % lap_, (i - lead) % lap_ + lead});
            peak = 0;
        }
        return landings;
    }

    /// The frame on which a foot that has come down on its heel or its toe is flat.
    [[nodiscard]] std::size_t flat_after(const FootPath& foot, std::size_t down) const {
        const std::size_t last = std::min(down + frames_in(0.15), motion_->closes ? 2 * lap_ : lap_ - 1);
        double lowest = foot.middle[down % lap_];
        for (std::size_t frame = down; frame <= last; ++frame) lowest = std::min(lowest, foot.middle[frame % lap_]);
        while (foot.middle[down % lap_] > lowest + 0.7 * touching * rig_->size) ++down;
        return down;
    }

    /// A foot that skims in has not landed until it stops, and a toe that scuffs the ground in mid-swing never does.
    void settle_landings(const Sole& sole, FootPath& foot) const {
        std::vector<FrameSpan> settled;
        for (const FrameSpan& landing : foot.landings) {
            std::optional<std::size_t> least;
            for (const Stance& stance : foot.stances) {
                const std::size_t wait = (stance.frames.from + 2 * lap_ - landing.from) % lap_;
                if (wait <= frames_in(0.37) && (motion_->closes || stance.frames.from >= landing.from))
                    least = std::min(wait, least.value_or(wait));
            }
            const bool is_scuff = !least && !foot.stances.empty() && (motion_->closes || landing.to + 1 < lap_) &&
                                  skims(sole, landing.to);
            if (is_scuff) continue;
            const std::size_t stop = landing.from + least.value_or(0);
            const std::size_t down = std::max(landing.to, stop - std::min(stop, motion_->stride));
            const FrameSpan frames{std::max(landing.from, down - std::min(down, frames_in(0.07))),
                                   flat_after(foot, down)};
            const auto repeats = [&](const FrameSpan& other) {
                return frames.from <= other.to && other.from <= frames.to;
            };
            if (std::ranges::none_of(settled, repeats)) settled.push_back(frames);
        }
        foot.landings = std::move(settled);
    }

    /// How the stillest of the points that are down moves over the ground, from `frame` to the next.
    [[nodiscard]] Vec3d slip_at(const Sole& sole, std::size_t frame) const {
        frame %= lap_;
        const Vec3d ground = gait_->ground_velocity * (motion_->times[frame + 1] - motion_->times[frame]).seconds();
        std::optional<Vec3d> least;
        for (std::size_t probe = 0; probe < sole.probes; ++probe) {
            if (sole.at(frame, probe)[gait_->up] - sole.offsets[probe] > sole.heights[frame] + touching * rig_->size)
                continue;
            const Vec3d slip = flat(sole.at(frame + 1, probe) - sole.at(frame, probe)) - ground;
            if (!least || glm::dot(slip, slip) < glm::dot(*least, *least)) least = slip;
        }
        return least.value_or(Vec3d(0));
    }

    /// Whether the foot is going forwards about as fast as the body, and so is swinging although it is low.
    [[nodiscard]] bool skims(const Sole& sole, std::size_t frame) const {
        const std::vector<Vec3>& path = motion_->root_path;
        const Vec3d ahead =
            gait_->travels ? flat(path[frame % lap_ + 1] - path[frame % lap_]) : -gait_->ground_velocity / hz_;
        const Vec3d slip = slip_at(sole, frame);
        return gait_->walks() && (!gait_->travels || glm::length(slip) * hz_ > slowest_swing * rig_->size) &&
               glm::dot(slip, ahead) > (gait_->travels ? 0.7 : 0.55) * glm::dot(ahead, ahead);
    }

    /// The part of a time on the ground in which the foot bears weight.
    [[nodiscard]] FrameSpan trimmed(const Sole& sole, FrameSpan down) const {
        FrameSpan core = down;
        while (core.from < core.to && skims(sole, core.from)) ++core.from;
        while (core.from < core.to && skims(sole, core.to - 1)) --core.to;
        // One that never stops was skating, unless it only brushed the ground while another bore the weight.
        const auto bears_weight = [&](const Sole& other) {
            const std::size_t middle = (down.from + down.to) / 2;
            return is_down(other, middle) && is_down(other, middle + 1) && !skims(other, middle);
        };
        if (core.from == core.to && down.to - down.from > frames_in(0.25) && std::ranges::none_of(soles_, bears_weight))
            core = down;
        if (!is_down(sole, down.from + lap_ - 1) && (motion_->closes || down.from > 0))
            core.from = std::max(core.from, down.from + motion_->stride);
        if (!is_down(sole, down.to + 1) && (motion_->closes || down.to + 1 < lap_))
            core.to = std::min(core.to, down.to - std::min(down.to, motion_->stride));
        return core;
    }

    [[nodiscard]] Stance measure_stance(const Sole& sole, FrameSpan span) const {
        Stance stance{span};
        std::vector<Vec3d> slips;
        std::vector<Vec3d> calm_slips;
        for (std::size_t frame = span.from; frame < span.to; ++frame) {
            slips.push_back(slip_at(sole, frame));
            calm_slips.push_back(calm_[frame % lap_] ? slips.back() : Vec3d(0));
        }
        // A stray first or last pose is a pop, however far it is from the rest.
        for (const bool last : {false, true}) {
            const std::size_t step = last ? slips.size() - 1 : 0;
            const bool is_at_end = last ? span.to + 1 == motion_->frames() : span.from == 0;
            if (is_at_end && slips.size() > 1 && glm::length(slips[step]) > 8 * glm::length(slips[last ? step - 1 : 1]))
                slips[step] = calm_slips[step] = Vec3d(0);
        }
        stance.slip = furthest_stay(slips);
        stance.creep = furthest_stay(calm_slips);
        FrameSpan rush = rush_in(slips, 6 * motion_->stride);
        // Along a stride in place, a posed foot eases in and out. Nothing but a slide takes it across.
        if (gait_->ground_velocity != Vec3d(0)) {
            const Vec3d ahead = glm::normalize(gait_->ground_velocity);
            std::vector<Vec3d> across = slips;
            for (Vec3d& slip : across) slip -= ahead * glm::dot(slip, ahead);
            const Vec3d aside = furthest_stay(across);
            stance.slip = ahead * glm::dot(stance.slip, ahead) + aside;
            if (glm::length(aside) > 2 * touching * rig_->size) rush = rush_in(across, 6 * motion_->stride);
        }
        stance.rush = {span.from + rush.from, span.from + rush.to};
        const Vec3d along = stance.slip == Vec3d(0) ? Vec3d(0) : glm::normalize(stance.slip);
        std::vector<double> speeds;
        speeds.reserve(slips.size());
        for (const Vec3d& slip : slips) speeds.push_back(glm::dot(slip, along));

        const double steady =
            speeds.size() < frames_in(0.6) ? 0 : quantile(speeds, 0.25) * static_cast<double>(speeds.size());
        if (steady > glm::length(stance.creep)) stance.creep = along * steady;
        return stance;
    }

    /// Returns how far the feet slip in all, leaving out any that never step.
    double find_stances() {
        double total = 0;
        for (std::size_t foot = 0; foot < soles_.size(); ++foot) {
            const Sole& sole = soles_[foot];
            std::vector<Stance>& stances = gait_->feet[foot].stances;
            stances.clear();
            std::size_t start = 0;
            while (motion_->closes && start < lap_ && is_down(sole, start)) ++start;
            const std::size_t stop = start == lap_ ? motion_->frames() : start + lap_;
            for (std::size_t from = start % lap_, end = 0; from < stop; from = end + 1) {
                for (end = from; end < stop && is_down(sole, end);) ++end;
                if (end == from) continue;
                // A foot that never lifts is dragged, and not swung.
                const bool drags = gait_->ground_velocity != Vec3d(0) && gait_->feet[foot].landings.empty();
                const FrameSpan core = drags ? FrameSpan{from, end - 1} : trimmed(sole, {from, end - 1});
                if (core.to < core.from + std::max<std::size_t>(1, frames_in(0.06))) continue;
                const double slip = glm::length(stances.emplace_back(measure_stance(sole, core)).slip);
                total += gait_->feet[foot].landings.empty() ? 0 : slip;
            }
        }
        return total;
    }

    /// Of the feet while they are down, leaving out any that skim the other way.
    [[nodiscard]] Vec3d usual_velocity() const {
        std::vector<Vec3d> slips;
        Vec3d heading(0);
        for (const Sole& sole : soles_) {
            for (std::size_t frame = 0; frame + 1 < motion_->frames(); ++frame) {
                if (!is_down(sole, frame) || !is_down(sole, frame + 1)) continue;
                heading += slips.emplace_back(slip_at(sole, frame));
            }
        }
        if (heading == Vec3d(0)) return heading;
        heading = glm::normalize(heading);
        std::vector<double> speeds;
        speeds.reserve(slips.size());
        for (const Vec3d& slip : slips) speeds.push_back(glm::dot(slip, heading));
        const double rough = quantile(speeds, 0.5);
        if (!(rough > 0)) return Vec3d(0);
        std::erase_if(slips, [&](const Vec3d& slip) { return glm::dot(slip, heading) < 0.3 * rough; });
        Vec3d usual(0);
        for (int axis = 0; axis < 3; ++axis) {
            speeds.clear();
            for (const Vec3d& slip : slips) speeds.push_back(slip[axis]);
            usual[axis] = quantile(speeds, 0.5) * hz_;
        }
        return usual;
    }

    std::span<const Sole> soles_;
    const LintRig* rig_;
    const SampledClip* motion_;
    double hz_;
    Gait* gait_;
    std::size_t lap_;  // frames until they repeat
    std::vector<bool> calm_;
};

}  // namespace

void find_contacts(std::span<const Sole> soles, const LintRig& rig, const SampledClip& motion, double hz, Gait& gait) {
    ContactFinder(soles, rig, motion, hz, gait).find();
}

}  // namespace animstep
