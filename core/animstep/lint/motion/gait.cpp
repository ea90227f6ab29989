#include <algorithm>
#include <animstep/lint/motion/gait.hpp>
#include <cmath>
#include <glm/geometric.hpp>

namespace animstep {
namespace {

// Heights and distances are shares of the rig's size.

constexpr double highest_ankle = 0.08;
constexpr double uneven_ground = 0.05;
constexpr double swinging_speed = 0.45;  // a second, past the other foot
constexpr double far_from_home = 0.25;

class GaitFinder {
public:
    GaitFinder(const Sequence& clip, const LintRig& rig, const SampledClip& motion)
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
        find_swings();
        find_contacts(soles_, *rig_, *motion_, hz_, gait_);
        return std::move(gait_);
    }

private:
    [[nodiscard]] std::size_t frames() const { return motion_->frames(); }
    [[nodiscard]] std::size_t frames_in(double length) const {
        return static_cast<std::size_t>(std::floor(length * hz_ + 0.5));
    }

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
        std::vector<std::size_t> underside;
        const auto at_rest = [&](const Probe& probe) { return probe.rest[gait_.up]; };
        const float bottom = at_rest(std::ranges::min(foot.probes, {}, at_rest));
        for (std::size_t probe = 0; probe < sole.probes; ++probe) {
            if (!foot.on_mesh || at_rest(foot.probes[probe]) < bottom + 0.015 * rig_->size) underside.push_back(probe);
        }
        FootPath& path = gait_.feet.emplace_back();
        for (std::size_t frame = 0; frame < frames(); ++frame) {
            double lowest = std::numeric_limits<double>::max();
            double height = lowest;
            for (std::size_t probe = 0; probe < sole.probes; ++probe) {
                lowest = std::min<double>(lowest, sole.at(frame, probe)[gait_.up]);
                height = std::min(height, sole.at(frame, probe)[gait_.up] - sole.offsets[probe]);
            }
            double highest = lowest;
            for (const std::size_t probe : underside)
                highest = std::max(highest, sole.at(frame, probe)[gait_.up] - sole.offsets[probe]);
            path.middle.push_back((lowest + highest) / 2);
            path.lowest.push_back(lowest);
            sole.heights.push_back(height);
        }
    }

    /// The height at which a foot spends much of its time, or else the usual one among its lowest. A toe that dips as
    /// it pushes off is lower still.
    [[nodiscard]] double standing_height(std::vector<double> heights) const {
        const double low = quantile(heights, 0.15);
        const double middle = quantile(heights, 0.5);
        const auto is_level = [&](double height) { return std::abs(height - middle) < 0.004 * rig_->size; };
        if (middle < low + 0.06 * rig_->size && 5 * std::ranges::count_if(heights, is_level) > 2 * std::ssize(heights))
            return middle;
        std::erase_if(heights, [&](double height) { return height > low + 0.012 * rig_->size; });
        return std::max(low, quantile(std::move(heights), 0.5));
    }

    /// Contact is judged from where the feet really stand, so that a clip that sinks is not also said to slide.
    void find_levels(const LintSettings& settings) {
        double level = std::numeric_limits<double>::max();
        double at_rest = level;
        for (std::size_t foot = 0; foot < soles_.size(); ++foot) {
            level = std::min(level, standing_height(soles_[foot].heights));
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
                const double local = std::min(standing_height({from, to}),
                                              level + (motion_->closes ? 0.5 : 1) * uneven_ground * rig_->size);
                sole.levels.resize(std::min(frames(), first + block), local);
            }
        }
    }

    /// A walker's foot clears the floor by a finger's width. It is known to be swinging because it passes the other
    /// foot, which stays down, and because its heel or its toe is up meanwhile.
    void find_swings() {
        for (Sole& sole : soles_) sole.swings.resize(frames());
        if (soles_.size() != 2) return;
        const auto passing = [&](std::size_t frame) {
            const auto gap = [&](std::size_t at) { return Vec3d(soles_[0].at(at, 0) - soles_[1].at(at, 0)); };
            return flat(gap(frame + 1) - gap(frame)) * (hz_ / rig_->size);
        };
        for (std::size_t from = 0, end = 0; from + 1 < frames(); from = std::max(end, from + 1)) {
            for (end = from; end + 1 < frames() && glm::length(passing(end)) > swinging_speed &&
                             glm::dot(passing(end), passing(from)) > 0;)
                ++end;
            for (std::size_t foot = 0; foot < 2 && end > from + frames_in(0.1); ++foot) {
                double raised = 0;
                std::size_t borne = 0;
                for (std::size_t frame = from; frame < end; ++frame) {
                    raised += gait_.feet[foot].middle[frame] - gait_.feet[1 - foot].middle[frame];
                    borne += soles_[1 - foot].clearance(frame) < 0.012 * rig_->size ? 1 : 0;
                }
                if (raised > 0.015 * rig_->size * static_cast<double>(end - from) && 10 * borne > 7 * (end - from))
                    std::fill_n(soles_[foot].swings.begin() + static_cast<std::ptrdiff_t>(from + 1), end - from - 1,
                                true);
            }
        }
    }

    void find_upright() {
        gait_.upright.assign(frames(), true);
        if (rig_->hips == no_entity) return;
        const Vec3 hips = rig_->joints[rig_->hips].rest[3];
        const Foot& first = rig_->feet[0];
        double leg = 0;
        for (const Probe& probe : first.probes)
            leg = std::max(leg, first.on_mesh ? hips[gait_.up] - probe.rest[gait_.up]
                                              : distance_between(hips, rig_->joints[first.joint].rest[3]));
        // A root that lies on the floor says nothing about posture.
        if (leg < 0.12 * rig_->size) return;
        for (std::size_t frame = 0; frame < frames(); ++frame) {
            double lowest = std::numeric_limits<double>::max();
            for (const FootPath& foot : gait_.feet) lowest = std::min(lowest, foot.lowest[frame]);
            gait_.upright[frame] = motion_->root_path[frame][gait_.up] - lowest > 0.55 * leg;
        }
    }

    const LintRig* rig_;
    const SampledClip* motion_;
    double hz_;
    Gait gait_;
    std::vector<Sole> soles_;
};

}  // namespace

Gait make_gait(const Sequence& clip, const LintRig& rig, const SampledClip& motion, const LintSettings& settings) {
    return GaitFinder(clip, rig, motion).find(settings);
}

}  // namespace animstep
