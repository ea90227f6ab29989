// Pairs two clips' entities, measures them and their meshes, and reports those that came, went or changed.
#include <fmt/format.h>
#include <animstep/base/text.hpp>
#include <animstep/diff/parts.hpp>
#include <animstep/measure/match.hpp>
#include <animstep/measure/recentre.hpp>

namespace animstep {

namespace {

void measure_poses(const Sampler& before, const Sampler& after, const DiffOptions& options, double noise,
                   ClipDiff& diff) {
    const PoseComparer comparer(before, after, diff.pairs);
    diff.profile =
        options.rate ? comparer.at(compared_frames(diff, *options.rate)) : comparer.everywhere(diff.tolerance, noise);
}

/// Takes out of the pose error each node that is over the tolerance with no effect on the meshes that are all it
/// carries.
void excuse_carriers(const Sampler& before, const Sampler& after, const DiffOptions& options, double noise,
                     ClipDiff& diff) {
    if (!diff.meshes || diff.profile.worst.distance <= diff.tolerance) return;
    const std::array carrying{carrying_of(diff, 0), carrying_of(diff, 1)};
    std::vector<EntityPair> kept;
    for (std::size_t i = 0; i < diff.pairs.size(); ++i) {
        const EntityPair& pair = diff.pairs[i];
        const bool excused = diff.profile.by_pair[i].distance > diff.tolerance && carrying[0][pair.expected].excused &&
                             carrying[1][pair.actual].excused;
        (excused ? diff.carriers : kept).push_back(pair);
    }
    diff.pairs = std::move(kept);
    if (!diff.carriers.empty()) measure_poses(before, after, options, noise, diff);
}

void note_coarse_floats(double noise, ClipDiff& diff) {
    if (noise <= diff.tolerance || diff.tolerance == 0 || diff.largest_error().distance > diff.tolerance ||
        has_same_motion(*diff.before, *diff.after, diff.match))
        return;
    diff.evidence.skip(fmt::format(
        "changes of pose under {} in {}, which is too large for 32-bit floats to show {}; raise the tolerance",
        describe_distance(noise, diff.metres), quote(diff.name), describe_distance(diff.tolerance, diff.metres)));
    diff.evidence.judged = noise <= 4 * diff.tolerance;
}

void compare_motion(const Sampler& before, const Sampler& after, const DiffOptions& options, double noise,
                    SurfacePairings& pairings, ClipDiff& diff) {
    measure_poses(before, after, options, noise, diff);
    measure_surfaces(before, after, options, noise, pairings, diff);
    excuse_carriers(before, after, options, noise, diff);
    blame_poses(before, after, diff);
    compare_weights(options, diff);
    blame_surfaces(before, after, diff);
    note_coarse_floats(noise, diff);
}

/// A node that only holds a mesh may come, go or change its parent, unless it hides that mesh.
class SilentNodes {
public:
    explicit SilentNodes(const ClipDiff& diff) : diff_(&diff) {}

    bool has(std::size_t side, EntityId entity) {
        if (!diff_->meshes) return false;
        if (carrying_[side].empty()) carrying_[side] = carrying_of(*diff_, side);
        const Sequence& clip = side == 0 ? *diff_->before : *diff_->after;
        const auto hides = [&](const Track& track) {
            return track.kind == TrackKind::visible && track.target == entity && track.plays();
        };
        return carrying_[side][entity].only_meshes && clip.entities[entity].visible &&
               std::ranges::none_of(clip.tracks, hides);
    }

private:
    const ClipDiff* diff_;
    std::array<std::vector<Carrying>, 2> carrying_;
};

void compare_membership(const DiffOptions& options, ClipDiff& diff) {
    const Sequence& a = *diff.before;
    const Sequence& b = *diff.after;
    SilentNodes silent(diff);
    std::vector<bool> matched(b.entities.size());
    for (EntityId entity = 0; entity < a.entities.size(); ++entity) {
        const EntityId other = diff.match[entity];
        if (other != no_entity) matched[other] = true;
        if (is_ignored(a, entity, options)) continue;
        const std::string& id = a.entities[entity].id;
        if (other == no_entity) {
            if (!silent.has(0, entity))
                diff.changes.push_back({checks::entity_removed, id, quote(id) + " was removed"});
            continue;
        }
        const auto first = std::ssize(diff.changes);
        compare_entity(options, {entity, other}, diff);
        const auto moved = std::ranges::find(diff.changes.begin() + first, diff.changes.end(),
                                             checks::entity_reparented, &Finding::check);
        if (moved != diff.changes.end() && silent.has(0, entity) && silent.has(1, other)) diff.changes.erase(moved);
    }
    for (EntityId entity = 0; entity < b.entities.size(); ++entity) {
        const std::string& id = b.entities[entity].id;
        if (!matched[entity] && !is_ignored(b, entity, options) && !silent.has(1, entity))
            diff.changes.push_back({checks::entity_added, id, quote(id) + " was added"});
    }
}

}  // namespace

bool is_ignored(const Sequence& sequence, EntityId entity, const DiffOptions& options) {
    return std::ranges::any_of(options.ignore, [&](const std::string& pattern) {
        return matches_pattern(pattern, sequence.entities[entity].id) ||
               matches_pattern(pattern, sequence.entities[entity].name) ||
               (contains(pattern, "/") && matches_pattern(pattern, entity_path(sequence, entity)));
    });
}

void compare_entities(const DiffOptions& options, SurfacePairings& pairings, ClipDiff& diff) {
    const Sampler before(*diff.before);
    const Sampler after(*diff.after);
    diff.match = match_entities(before, after);
    for (EntityPair pair : pair_by_index(*diff.before, diff.reach)) {
        pair.actual = diff.match[pair.expected];
        if (pair.actual != no_entity && !is_ignored(*diff.before, pair.expected, options)) diff.pairs.push_back(pair);
    }
    diff.evidence.count("entities", diff.pairs.size());
    // Nearer the origin, floats have more digits to measure with.
    const double noise = extent_of(before, diff.reach).noise;
    if (const auto nearer = 16 * noise > diff.tolerance
                                ? recentred(*diff.before, *diff.after, diff.match, 10'000 * diff.tolerance)
                                : std::nullopt) {
        const Sampler ours((*nearer)[0]);
        compare_motion(ours, Sampler((*nearer)[1]), options, extent_of(ours, diff.reach).noise, pairings, diff);
    } else {
        compare_motion(before, after, options, noise, pairings, diff);
    }
    compare_settings(diff);
    compare_membership(options, diff);
}

}  // namespace animstep
