#include <algorithm>
#include <animstep/base/borrowed.hpp>
#include <animstep/base/trig.hpp>
#include <animstep/diff/parts.hpp>
#include <animstep/sequence/player.hpp>
#include <cmath>
#include <utility>

namespace animstep {
namespace {

PoseParts parts_between(const Transform& a, const Transform& b) {
    PoseParts parts{distance_between(a.position, b.position), degrees_between(a.rotation, b.rotation)};
    for (int axis = 0; axis < 3; ++axis) {
        const double base = std::abs(a.scale[axis]) > 1e-9 ? std::abs(a.scale[axis]) : 1;
        parts.scale = std::max(parts.scale, std::abs(double{b.scale[axis]} - a.scale[axis]) / base);
    }
    return parts;
}

/// About how far a joint's change takes a point that is `lever` away.
double effect_of(const PoseParts& parts, double lever) {
    return parts.position + (parts.degrees * portable::pi / 180 + parts.scale) * lever;
}

std::vector<Stretch> ranges_over(const ErrorProfile& profile, double tolerance) {
    std::vector<Stretch> ranges;
    bool inside = false;
    for (const auto& [stretch, errors, bound] : profile.stretches) {
        const std::array times{stretch.from, stretch.middle(), stretch.to};
        for (std::size_t i = 0; i < times.size(); ++i) {
            if (errors[i] > tolerance && !inside) ranges.push_back({times[i], times[i]});
            inside = errors[i] > tolerance;
            if (inside) ranges.back().to = times[i];
        }
    }
    return ranges;
}

/// Both clips at one time.
struct Snapshot {
    Pose before;
    Pose after;
    std::vector<Affine> world_before;
    std::vector<Affine> world_after;
};

/// Traces each entity's error up the hierarchy to the joints whose own transform changed.
class Blame {
public:
    Blame(const Motions& motions, ClipDiff& diff)
        : diff_(&diff), before_(borrowed(motions.before)), after_(borrowed(motions.after)) {}

    /// Good until the next call.
    const Snapshot& at(Time time) {
        if (std::exchange(snapshot_time_, time) == time) return snapshot_;
        snapshot_ = {before_.at(time), after_.at(time)};
        snapshot_.world_before = world_transforms(*diff_->before, snapshot_.before);
        snapshot_.world_after = world_transforms(*diff_->after, snapshot_.after);
        return snapshot_;
    }

    void add_changes(std::span<const OwnChange> own_changes) {
        std::vector<PoseError> errors = diff_->profile.by_pair;
        std::erase_if(errors, [&](const PoseError& error) { return error.distance <= diff_->tolerance; });
        // In time order first, so that each moment is posed once.
        std::vector<PoseError> by_time = errors;
        std::ranges::stable_sort(by_time, {}, &PoseError::time);
        std::map<EntityId, std::vector<Origin>> origins;
        for (const PoseError& error : by_time) origins[error.entity] = origins_of(error);
        std::ranges::stable_sort(errors, std::greater<>(), &PoseError::distance);
        std::map<EntityId, std::size_t> change_of;
        for (const PoseError& error : errors) {
            for (const auto& [origin, effect, parts] : origins[error.entity]) {
                const auto [slot, added] = change_of.emplace(origin, diff_->changes.size());
                if (added)
                    diff_->changes.push_back(
                        change_at(origin, {static_cast<float>(effect), error.entity, error.time}, parts));
                if (origin != error.entity) diff_->changes[slot->second].carried.push_back(id_of(error.entity));
            }
        }
        for (const OwnChange& own : own_changes) add_if_hidden(own.joint, own.time, change_of);
        for (const auto& [origin, index] : change_of) diff_->changes[index].message = sentence(diff_->changes[index]);
    }

    Finding change_for_mesh(const PoseError& error, EntityId joint, const Vec3& point) {
        const std::vector<Origin> origins =
            origins_of({error.distance, joint == no_entity ? error.entity : joint, error.time}, point);
        const Origin origin = origins.empty() ? Origin{error.entity} : origins[0];
        Finding change = change_at(origin.joint, error, origin.parts);
        change.message = fmt::format("{} at {}, which takes the mesh {} out by {}", change.cause,
                                     describe_moment(error.time, diff_->before->rate), quote(id_of(error.entity)),
                                     describe_distance(error.distance, diff_->metres));
        return change;
    }

private:
    struct Origin {
        EntityId joint = no_entity;
        double effect = 0;
        PoseParts parts;
    };

    [[nodiscard]] const std::string& id_of(EntityId entity) const { return diff_->before->entities[entity].id; }

    [[nodiscard]] PoseParts local_parts(const Snapshot& snapshot, EntityId joint) const {
        const EntityState& before = snapshot.before.entities[joint];
        const EntityState& after = snapshot.after.entities[diff_->match[joint]];
        if (!are_partners(diff_->match, before.parent, after.parent))
            return parts_between(decompose(snapshot.world_before[joint]),
                                 decompose(snapshot.world_after[diff_->match[joint]]));
        PoseParts parts = parts_between(before.local, after.local);
        if (before.parent != no_entity) {
            const Affine& frame = snapshot.world_before[before.parent];
            parts.position = distance_between(transform_point(frame, before.local.position),
                                              transform_point(frame, after.local.position));
        }
        return parts;
    }

    /// The ancestor, or the entity itself, whose change moves it most, and any other that alone takes it over the
    /// tolerance.
    std::vector<Origin> origins_of(const PoseError& error, const std::optional<Vec3>& point = {}) {
        const Snapshot& snapshot = at(error.time);
        std::vector<Origin> effects;
        for (EntityId joint = error.entity; joint != no_entity;) {
            if (diff_->match[joint] != no_entity &&
                std::ranges::count(diff_->carriers, joint, &EntityPair::expected) == 0) {
                const PoseParts parts = local_parts(snapshot, joint);
                const double lever = distance_between(snapshot.world_before[joint][3],
                                                      point.value_or(snapshot.world_before[error.entity][3])) +
                                     (point ? 0 : diff_->reach);
                effects.push_back({joint, effect_of(parts, lever), parts});
            }
            const EntityId parent = snapshot.before.entities[joint].parent;
            joint = parent != no_entity ? parent : diff_->before->entities[joint].follow;
        }
        std::ranges::stable_sort(effects, std::greater<>(), &Origin::effect);
        while (effects.size() > 1 && effects.back().effect <= diff_->tolerance) effects.pop_back();
        for (auto& [joint, effect, parts] : effects)
            effect = joint == effects[0].joint ? error.distance : std::min<double>(effect, error.distance);
        return effects;
    }

    /// Reports a joint's own change at `time`, unless one that is nearly as large has been.
    void add_if_hidden(EntityId joint, Time time, std::map<EntityId, std::size_t>& change_of) {
        const auto known = change_of.find(joint);
        const double shown = known == change_of.end()
                                 ? 0
                                 : effect_of(diff_->changes[known->second].parts.value_or(PoseParts{}), diff_->reach);
        const Snapshot& snapshot = at(time);
        const PoseParts parts = local_parts(snapshot, joint);
        if (effect_of(parts, diff_->reach) <= std::max(diff_->tolerance, 1.5 * shown)) return;

        PoseError worst;
        std::vector<std::string> carried;
        for (const PoseError& error : diff_->profile.by_pair) {
            EntityId above = error.distance > diff_->tolerance ? error.entity : no_entity;
            while (above != no_entity && above != joint) above = snapshot.before.entities[above].parent;
            if (above == no_entity) continue;
            if (error.entity != joint) carried.push_back(id_of(error.entity));
            const double lever =
                distance_between(snapshot.world_before[joint][3], snapshot.world_before[error.entity][3]);
            const auto effect = static_cast<float>(effect_of(parts, lever + diff_->reach));
            keep_worse(worst, {std::min(effect, error.distance), error.entity, time});
        }
        Finding change = change_at(joint, worst, parts);
        change.carried = std::move(carried);
        if (known == change_of.end()) {
            change_of.emplace(joint, diff_->changes.size());
            diff_->changes.push_back(std::move(change));
        } else if (change.size > diff_->changes[known->second].size) {
            diff_->changes[known->second] = std::move(change);
        }
    }

    [[nodiscard]] Finding change_at(EntityId origin, const PoseError& error, const PoseParts& parts) const {
        return {.check = checks::pose,
                .subject = id_of(origin),
                .time = error.time,
                .size = error.distance,
                .worst_entity = id_of(error.entity),
                .parts = parts,
                .cause = quote(id_of(origin)) + " " + what_changed(parts)};
    }

    [[nodiscard]] std::string what_changed(const PoseParts& parts) const {
        std::vector<std::string> what;
        if (parts.position > diff_->tolerance / 10)
            what.push_back("moved " + describe_distance(parts.position, diff_->metres));
        if (parts.degrees > 0.005) what.push_back(fmt::format("turned {} degrees", trimmed_decimals(parts.degrees, 2)));
        if (parts.scale > 1e-4)
            what.push_back(fmt::format("changed scale by {}%", trimmed_decimals(parts.scale * 100, 2)));
        return what.empty() ? "changed" : join(what, ", ");
    }

    [[nodiscard]] std::string sentence(const Finding& change) const {
        const std::string text =
            change.cause + " at " + describe_moment(change.time.value_or(Time{}), diff_->before->rate);
        const std::string error = describe_distance(change.size.value_or(0), diff_->metres);
        if (change.carried.empty()) return fmt::format("{}, with an error of {}", text, error);
        return fmt::format("{}, and carries {} (error {} at {})", text, counted(change.carried.size(), "descendant"),
                           error, quote(change.worst_entity));
    }

    ClipDiff* diff_;
    Poser before_;
    Poser after_;
    std::optional<Time> snapshot_time_;
    Snapshot snapshot_;
};

}  // namespace

Finding blame_for_mesh(const Motions& motions, const PoseError& error, EntityId joint, const Vec3& point,
                       ClipDiff& diff) {
    return Blame(motions, diff).change_for_mesh(error, joint, point);
}

void blame_poses(const Motions& motions, ClipDiff& diff) {
    const PoseError& worst = diff.profile.worst;
    if (worst.entity == no_entity || worst.distance == 0) return;
    Blame blame(motions, diff);
    const Snapshot& snapshot = blame.at(worst.time);
    diff.worst_parts = parts_between(decompose(snapshot.world_before[worst.entity]),
                                     decompose(snapshot.world_after[diff.match[worst.entity]]));
    if (worst.distance <= diff.tolerance) return;
    diff.over_tolerance = ranges_over(diff.profile, diff.tolerance);
    const auto shift = find_shift(motions, diff);
    if (shift) diff.changes.push_back(*shift);
    const std::size_t first = diff.changes.size();
    blame.add_changes(shift ? std::vector<OwnChange>{} : own_changes(motions, diff));
    if (shift) diff.changes.resize(first + 1);  // a shift moves every joint; the worst is enough
}

}  // namespace animstep
