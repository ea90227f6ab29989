// Says why a mesh deforms differently. It gives the new mesh the old motion: what then still differs is in the mesh.
#include <animstep/base/borrowed.hpp>
#include <animstep/diff/parts.hpp>
#include <animstep/sequence/player.hpp>
#include <tuple>

namespace animstep {

namespace {

/// The pair of points that is furthest apart at one time.
struct Furthest {
    double distance = 0;
    PointPair pair;
    Time time;
    Vec3 place{0};
};

class SurfaceBlame {
public:
    SurfaceBlame(const Motions& motions, std::span<const MorphMatch> morphs, const ClipDiff& diff)
        : diff_(&diff),
          pairing_(diff.meshes.get()),
          before_(borrowed(motions.before)),
          after_(borrowed(motions.after)),
          morphs_(morphs) {}

    /// For each mesh instance.
    std::vector<Furthest> furthest_at(Time time, bool old_motion, bool morphed = true) {
        Pose ours = before_.at(time);
        Pose theirs = after_.at(time);
        if (old_motion) lend_motion(ours, theirs);
        for (Pose* pose : {&ours, &theirs}) {
            for (std::size_t i = 0; !morphed && i < pose->entities.size(); ++i) pose->entities[i].weights.clear();
        }
        const std::vector<Vec3> a = posed_points(pairing_->sides[0], *diff_->before, ours);
        const std::vector<Vec3> b = posed_points(pairing_->sides[1], *diff_->after, theirs);
        std::vector<Furthest> furthest(diff_->surface.by_pair.size());
        for (const PointCluster& cluster : pairing_->clusters) {
            for (const PointPair& pair : pairing_->pairs_in(cluster)) {
                const double distance = distance_between(a[pair.expected], b[pair.actual]);
                Furthest& kept = furthest[cluster.instance];
                if (std::tie(distance, pair) >= std::tie(kept.distance, kept.pair))
                    kept = {distance, pair, time, a[pair.expected]};
            }
        }
        return furthest;
    }

    std::string cause_of(const Furthest& found, std::size_t instance) {
        const auto& [a, b] = pairing_->sides;
        const Patch& ours = a.patch_of(found.pair.expected);
        const Patch& theirs = b.patch_of(found.pair.actual);
        if (ours.skinned != theirs.skinned) return ours.skinned ? "it is no longer skinned" : "it is now skinned";
        if (a.shapes + b.shapes > 0 && 2 * furthest_at(found.time, true, false)[instance].distance < found.distance) {
            const auto match = std::ranges::find(morphs_, a.carrier_of(ours),
                                                 [](const MorphMatch& each) { return each.carriers.expected; });
            return match != morphs_.end() && is_reordered(*match) ? "its morph targets are in another order"
                                                                  : "its morph targets changed";
        }
        const bool same_place = a.points[found.pair.expected].position == b.points[found.pair.actual].position;
        if (!ours.skinned)
            return same_place ? "the node that carries it moved" : "its vertices, or the node that carries them, moved";
        const auto in_skin = [](const MeshPoints& mesh) {
            return [&](const Influence& each) { return mesh.anchors[each.joint].place_in_skin; };
        };
        const auto bind = [](const MeshPoints& mesh) {
            return [&](const Influence& each) { return mesh.anchors[each.joint].bind; };
        };
        const std::span<const Influence> old_weights = a.influences_of(found.pair.expected);
        const std::span<const Influence> new_weights = b.influences_of(found.pair.actual);
        const double apart = weight_apart({&a, &b}, diff_->match, found.pair);
        if (apart > 1e-6 && has_other_joint_list(ours, theirs) &&
            std::ranges::is_permutation(old_weights, new_weights, {}, in_skin(a), in_skin(b)))
            return "its skin's joint order changed";
        if (apart > 1e-6 && 2 * shift_on_joints(found.pair) < found.distance) return "its skin weights changed";
        if (same_place) return "its inverse bind matrices changed";
        return std::ranges::is_permutation(old_weights, new_weights, {}, bind(a), bind(b))
                   ? "its vertices moved"
                   : "its vertices or its inverse bind matrices changed";
    }

private:
    /// How far a point has moved on the joints that pull it in both files. Quantising changes positions and bind
    /// matrices together, and leaves this small.
    [[nodiscard]] double shift_on_joints(const PointPair& pair) const {
        const auto& [a, b] = pairing_->sides;
        double shift = 0;
        for (const Influence& ours : a.influences_of(pair.expected)) {
            const Anchor& before = a.anchors[ours.joint];
            const double scale =
                distance_between(a.rest[ours.joint][0], {}) / std::max(distance_between(before.bind[0], {}), 1e-30);
            for (const Influence& theirs : b.influences_of(pair.actual)) {
                const Anchor& after = b.anchors[theirs.joint];
                if (before.entity == no_entity || diff_->match[before.entity] != after.entity) continue;
                shift += std::min(ours.weight, theirs.weight) * scale *
                         distance_between(transform_point(before.bind, a.points[pair.expected].position),
                                          transform_point(after.bind, b.points[pair.actual].position));
            }
        }
        return shift;
    }

    static bool is_reordered(const MorphMatch& match) {
        return match.targets && !std::ranges::is_sorted(*match.targets);
    }

    [[nodiscard]] bool has_other_joint_list(const Patch& ours, const Patch& theirs) const {
        const auto joints = [](const MeshPoints& mesh, const Patch& patch) {
            return mesh.geometry->skins[mesh.geometry->instances[patch.instance].skin.value_or(0)].joints;
        };
        return !std::ranges::equal(joints(pairing_->sides[0], ours), joints(pairing_->sides[1], theirs), {},
                                   [&](EntityId joint) { return diff_->match[joint]; });
    }

    void lend_motion(const Pose& ours, Pose& theirs) const {
        for (const EntityPair& pair : diff_->pairs) {
            const EntityState& from = ours.entities[pair.expected];
            EntityState& to = theirs.entities[pair.actual];
            if (are_partners(diff_->match, from.parent, to.parent)) to.local = from.local;
        }
        for (const MorphMatch& match : morphs_) {
            if (match.targets && !is_reordered(match))
                theirs.entities[match.carriers.actual].weights = ours.entities[match.carriers.expected].weights;
        }
    }

    const ClipDiff* diff_;
    const SurfacePairing* pairing_;
    Poser before_;
    Poser after_;
    std::span<const MorphMatch> morphs_;
};

}  // namespace

std::set<std::string> blame_surfaces(const Motions& motions, std::span<const MorphMatch> morphs, ClipDiff& diff) {
    const bool explained = has_change(diff, checks::pose) || has_change(diff, checks::weights);
    std::vector<std::size_t> over;
    for (std::size_t i = 0; i < diff.surface.by_pair.size(); ++i) {
        if (diff.surface.by_pair[i].distance > diff.tolerance) over.push_back(i);
    }
    if (over.empty()) return {};
    std::ranges::stable_sort(over, std::greater<>(), [&](std::size_t i) { return diff.surface.by_pair[i].distance; });
    SurfaceBlame blame(motions, morphs, diff);
    std::set<std::string> named;
    std::map<Time, std::vector<Furthest>> with_old_motion;
    const MeshPoints& mesh = diff.meshes->sides[0];
    for (const std::size_t instance : over) {
        const PoseError& error = diff.surface.by_pair[instance];
        if (!with_old_motion.contains(error.time)) with_old_motion[error.time] = blame.furthest_at(error.time, true);
        const Furthest& found = with_old_motion[error.time][instance];
        if (found.distance > diff.tolerance || (!explained && 2 * found.distance > error.distance)) {
            const std::string name = mesh_name(diff, 0, mesh.points[found.pair.expected].patch);
            if (!named.insert(name).second) continue;
            const double size = explained ? found.distance : error.distance;
            const std::string cause = blame.cause_of(found, instance);
            diff.changes.push_back({checks::surface, name,
                                    fmt::format("the mesh {} is {} out at {}, because {}", quote(name),
                                                describe_distance(size, diff.metres),
                                                describe_moment(error.time, diff.before->rate), cause),
                                    error.time, size});
            diff.changes.back().cause = fmt::format("the mesh {}: {}", quote(name), cause);
        } else if (!explained) {
            const Furthest moved = blame.furthest_at(error.time, false)[instance];
            Finding change = blame_for_mesh(motions, error, mesh.main_joint_of(moved.pair.expected), moved.place, diff);
            if (named.insert(change.subject).second) diff.changes.push_back(std::move(change));
        }
    }
    return named;
}

}  // namespace animstep
