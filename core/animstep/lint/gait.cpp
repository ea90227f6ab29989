#include <algorithm>
#include <animstep/lint/gait.hpp>
#include <glm/geometric.hpp>

namespace animstep {
namespace {

// Heights and distances are shares of the rig's size.
constexpr double touching = 0.01;
constexpr double lifted = 0.018;
constexpr double highest_ankle = 0.08;
constexpr double uneven_ground = 0.025;
constexpr double far_from_home = 0.25;
constexpr double slowest_belt = 0.08;  // a second

/// One foot's probes, and how high each is above the level at which it stands.
struct Sole {
    std::span<const Vec3> points;
    std::size_t probes = 0;
    std::vector<double> offsets;  // a joint stands higher than the sole under it
    std::vector<double> heights;  // of the sole, on each frame
    std::vector<double> levels;   // of the ground, on each frame

    [[nodiscard]] const Vec3& at(std::size_t frame, std::size_t probe) const { return points[frame * probes + probe]; }
    [[nodiscard]] double clearance(std::size_t frame) const { return heights[frame] - levels[frame]; }
};

class GaitFinder {
public:
    GaitFinder(const Sequence& clip, const Rig& rig, const Motion& motion)
        : rig_(&rig), motion_(&motion), hz_(clip.rate.hz()) {
        gait_.up = !rig.has_mesh && clip.up == Up::y && stands_along_z() ? 2 : up_axis(clip);
    }

    Gait find(const LintSettings& settings) {
        measure_travel(settings);
        if (rig_->feet.empty()) {
            gait_.problem = "no feet were found; name them with --foot, or `feet` in a suite";
            return std::move(gait_);
        }
        for (std::size_t foot = 0; foot < rig_->feet.size(); ++foot) add_sole(foot);
        find_levels(settings);
        find_upright();
        gait_.steps = soles_.size() >= 2;
        for (std::size_t foot = 0; foot < soles_.size(); ++foot) {
            gait_.feet[foot].landings = landings_of(soles_[foot]);
            gait_.steps = gait_.steps && !gait_.feet[foot].landings.empty();
        }
        // The ground is taken to move only if that explains the feet better.
        const double on_still_ground = find_stances();
        if (gait_.travels || !gait_.steps) return std::move(gait_);
        gait_.belt = usual_velocity();
        if (glm::length(gait_.belt) < slowest_belt * rig_->size || find_stances() > 0.7 * on_still_ground) {
            gait_.belt = Vec3d(0);
            find_stances();
        }
        return std::move(gait_);
    }

private:
    [[nodiscard]] std::size_t frames() const { return motion_->frames(); }
    [[nodiscard]] std::size_t frames_in(double length) const { return static_cast<std::size_t>(length * hz_ + 0.5); }

    [[nodiscard]] Vec3d flat(Vec3d vector) const {
        vector[gait_.up] = 0;
        return vector;
    }

    /// BVH doesn't say which way is up.
    [[nodiscard]] bool stands_along_z() const {
        if (rig_->feet.empty() || motion_->root_path.empty()) return false;
        std::size_t standing = 0;
        for (std::size_t frame = 0; frame < frames(); ++frame) {
            const Vec3& foot = motion_->probes[0][frame * rig_->feet[0].probes.size()];
            const Vec3 leg = motion_->root_path[frame] - foot;
            standing +=
                leg.z > 1.5F * std::abs(leg.y) && leg.z > 0.3 * rig_->size && std::abs(foot.z) < 0.2 * rig_->size ? 1
                                                                                                                  : 0;
        }
        return 10 * standing > 7 * frames();
    }

    void measure_travel(const LintSettings& settings) {
        const std::vector<Vec3>& path = motion_->root_path;
        if (path.empty()) return;
        gait_.travel = flat(path.back() - path[0]);
        gait_.travels = settings.travel == Travel::travelling || std::ranges::any_of(path, [&](const Vec3& point) {
                            return glm::length(flat(point - path[0])) > far_from_home * rig_->size;
                        });
    }

    void add_sole(std::size_t index) {
        const Foot& foot = rig_->feet[index];
        Sole& sole = soles_.emplace_back(Sole{motion_->probes[index], foot.probes.size()});
        sole.offsets.resize(sole.probes);
        if (!foot.on_mesh) {
            std::vector<double> heights(frames());
            for (std::size_t probe = 0; probe < sole.probes; ++probe) {
                for (std::size_t frame = 0; frame < frames(); ++frame) heights[frame] = sole.at(frame, probe)[gait_.up];
                sole.offsets[probe] = quantile(heights, 0.2);
            }
            const double least = std::ranges::min(sole.offsets);
            for (double& offset : sole.offsets) offset = std::min(offset - least, highest_ankle * rig_->size);
        }
        FootPath& path = gait_.feet.emplace_back();
        for (std::size_t frame = 0; frame < frames(); ++frame) {
            double lowest = std::numeric_limits<double>::max();
            double height = lowest;
            for (std::size_t probe = 0; probe < sole.probes; ++probe) {
                lowest = std::min<double>(lowest, sole.at(frame, probe)[gait_.up]);
                height = std::min(height, sole.at(frame, probe)[gait_.up] - sole.offsets[probe]);
            }
            path.lowest.push_back(lowest);
            sole.heights.push_back(height);
        }
    }

    /// Contact is judged from where the feet really stand, so that a clip that sinks is not also said to slide.
    void find_levels(const LintSettings& settings) {
        double level = std::numeric_limits<double>::max();
        double at_rest = level;
        for (std::size_t foot = 0; foot < soles_.size(); ++foot) {
            level = std::min(level, quantile(soles_[foot].heights, 0.15));
            for (const Probe& probe : rig_->feet[foot].probes)
                at_rest = std::min<double>(at_rest, probe.rest[gait_.up]);
        }
        const bool built_elsewhere =
            std::abs(at_rest) > 0.15 * rig_->size && std::abs(level - at_rest) < std::abs(level);
        gait_.floor = settings.floor.value_or(built_elsewhere ? at_rest : 0);
        // A capture's floor is never quite level, so it is found anew for each second or so.
        const std::size_t block = std::max<std::size_t>(1, frames_in(0.4));
        for (Sole& sole : soles_) {
            for (std::size_t first = 0; first < frames(); first += block) {
                const auto from =
                    sole.heights.begin() + static_cast<std::ptrdiff_t>(first - std::min(first, 2 * block));
                const auto to =
                    sole.heights.begin() + static_cast<std::ptrdiff_t>(std::min(frames(), first + 3 * block));
                const double local = std::min(quantile({from, to}, 0.15), level + uneven_ground * rig_->size);
                sole.levels.resize(std::min(frames(), first + block), local);
            }
        }
    }

    void find_upright() {
        gait_.upright.assign(frames(), true);
        if (rig_->hips == no_entity) return;
        const double leg =
            distance_between(rig_->joints[rig_->hips].rest[3], rig_->joints[rig_->feet[0].joint].rest[3]);
        // A root that lies on the floor says nothing about posture.
        double tallest = 0;
        for (const Probe& probe : rig_->feet[0].probes)
            tallest =
                std::max<double>(tallest, std::abs(rig_->joints[rig_->hips].rest[3][gait_.up] - probe.rest[gait_.up]));
        if (rig_->has_mesh && tallest < 0.1 * rig_->size) return;
        if (leg < 0.12 * rig_->size) return;
        for (std::size_t frame = 0; frame < frames(); ++frame) {
            double lowest = std::numeric_limits<double>::max();
            for (const FootPath& foot : gait_.feet) lowest = std::min(lowest, foot.lowest[frame]);
            gait_.upright[frame] = motion_->root_path[frame][gait_.up] - lowest > 0.55 * leg;
        }
    }

    /// A clip that closes is gone through twice, so that a swing across its seam is seen whole.
    [[nodiscard]] std::vector<FrameSpan> landings_of(const Sole& sole) const {
        std::vector<FrameSpan> landings;
        const std::size_t lap = motion_->closes ? frames() - 1 : frames();
        double peak = 0;
        std::size_t high = 0;
        for (std::size_t i = 0; i < (motion_->closes ? 2 * lap : lap); ++i) {
            const double clearance = sole.clearance(i % lap) / rig_->size;
            peak = std::max(peak, clearance);
            if (clearance > std::min(0.3 * peak, 2.5 * touching)) high = i + 1;
            if (peak < lifted || clearance > std::min(0.15 * peak, touching)) continue;
            const std::size_t lead = std::min(i - std::min(high, i), frames_in(0.1));
            if (!motion_->closes || i >= lap) landings.push_back({(i - lead) % lap, (i - lead) % lap + lead});
            peak = 0;
        }
        return landings;
    }

    /// How the stillest of the points that are down moves over the ground, up to `frame`.
    [[nodiscard]] Vec3d slip_at(const Sole& sole, std::size_t frame) const {
        const Vec3d ground = gait_.belt * (motion_->times[frame] - motion_->times[frame - 1]).seconds();
        std::optional<Vec3d> least;
        for (std::size_t probe = 0; probe < sole.probes; ++probe) {
            if (sole.at(frame, probe)[gait_.up] - sole.offsets[probe] > sole.heights[frame] + touching * rig_->size)
                continue;
            const Vec3d slip = flat(sole.at(frame, probe) - sole.at(frame - 1, probe)) - ground;
            if (!least || glm::dot(slip, slip) < glm::dot(*least, *least)) least = slip;
        }
        return least.value_or(Vec3d(0));
    }

    [[nodiscard]] bool is_down(const Sole& sole, std::size_t frame) const {
        return gait_.upright[frame] && sole.clearance(frame) < touching * rig_->size;
    }

    [[nodiscard]] Stance measure_stance(const Sole& sole, FrameSpan span) const {
        Stance stance{span, Vec3d(0), span.from, span.from};
        std::vector<double> speeds;
        Vec3d sum(0);
        for (std::size_t frame = span.from + 1; frame <= span.to; ++frame) {
            const Vec3d slip = slip_at(sole, frame);
            speeds.push_back(glm::length(slip));
            sum += slip;
            if (glm::dot(sum, sum) > glm::dot(stance.slip, stance.slip)) stance.slip = sum;
        }
        const auto fastest = std::ranges::max_element(speeds);
        auto begins = fastest;
        while (begins != speeds.begin() && *(begins - 1) > 0.3 * *fastest) --begins;
        stance.fastest += static_cast<std::size_t>(fastest - speeds.begin()) + 1;
        stance.begins += static_cast<std::size_t>(begins - speeds.begin());
        return stance;
    }

    /// Returns how far the feet slip in all.
    double find_stances() {
        double total = 0;
        for (std::size_t foot = 0; foot < soles_.size(); ++foot) {
            std::vector<Stance>& stances = gait_.feet[foot].stances;
            stances.clear();
            for (std::size_t from = 0, end = 0; from < frames(); from = end + 1) {
                for (end = from; end < frames() && is_down(soles_[foot], end);) ++end;
                // A foot skims the ground as it lands and as it leaves.
                const std::size_t first = from == 0 ? 0 : from + motion_->stride;
                const std::size_t after = end == frames() ? end : end - std::min(end, motion_->stride);
                if (after < first + 1 + std::max<std::size_t>(1, frames_in(0.06))) continue;
                total += glm::length(stances.emplace_back(measure_stance(soles_[foot], {first, after - 1})).slip);
            }
        }
        return total;
    }

    /// Of the feet while they are down.
    [[nodiscard]] Vec3d usual_velocity() const {
        Vec3d sum(0);
        double count = 0;
        for (const Sole& sole : soles_) {
            for (std::size_t frame = 1; frame < frames(); ++frame) {
                if (!is_down(sole, frame) || !is_down(sole, frame - 1)) continue;
                sum += slip_at(sole, frame);
                count += 1;
            }
        }
        if (count == 0 || sum == Vec3d(0)) return Vec3d(0);
        const Vec3d along = glm::normalize(sum);
        std::vector<double> speeds;
        for (const Sole& sole : soles_) {
            for (std::size_t frame = 1; frame < frames(); ++frame) {
                if (is_down(sole, frame) && is_down(sole, frame - 1))
                    speeds.push_back(glm::dot(slip_at(sole, frame), along));
            }
        }
        return along * (quantile(std::move(speeds), 0.5) * hz_);
    }

    const Rig* rig_;
    const Motion* motion_;
    double hz_;
    Gait gait_;
    std::vector<Sole> soles_;
};

}  // namespace

Gait make_gait(const Sequence& clip, const Rig& rig, const Motion& motion, const LintSettings& settings) {
    return GaitFinder(clip, rig, motion).find(settings);
}

}  // namespace animstep
