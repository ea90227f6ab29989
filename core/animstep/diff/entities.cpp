// Pairs two clips' entities, measures them and their meshes, and reports those that came, went or changed.
#include <animstep/diff/parts.hpp>
#include <animstep/measure/recentre.hpp>

namespace animstep {

namespace {

void measure_poses(const Motions& motions, const DiffOptions& options, ClipDiff& diff) {
    const PoseComparer comparer(motions.before, motions.after, diff.pairs);
    diff.profile = options.rate ? comparer.at(compared_frames(diff, *options.rate))
                                : comparer.everywhere(diff.tolerance, motions.noise);
}

/// Takes out of the pose error each node that is over the tolerance with no effect on the meshes that are all it
/// carries.
void excuse_carriers(const Motions& motions, const DiffOptions& options, ClipDiff& diff) {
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
    if (!diff.carriers.empty()) measure_poses(motions, options, diff);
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

void compare_membership(const DiffOptions& options, ClipDiff& diff) {
    const Sequence& a = *diff.before;
    const Sequence& b = *diff.after;
    // A node that only holds a mesh may come, go or change its parent, unless it hides that mesh.
    std::array<std::vector<Carrying>, 2> carrying;  // worked out on first use
    const auto is_silent = [&](std::size_t side, EntityId entity) {
        if (carrying[side].empty()) carrying[side] = carrying_of(diff, side);
        const auto hides = [&](const Track& track) {
            return track.kind == TrackKind::visible && track.target == entity && track.plays();
        };
        return carrying[side][entity].only_meshes && diff.clip(side).entities[entity].visible &&
               std::ranges::none_of(diff.clip(side).tracks, hides);
    };
    std::vector<bool> matched(b.entities.size());
    for (EntityId entity = 0; entity < a.entities.size(); ++entity) {
        const EntityId other = diff.match[entity];
        if (other != no_entity) matched[other] = true;
        if (is_ignored(a, entity, options)) continue;
        const std::string& id = a.entities[entity].id;
        if (other == no_entity) {
            if (!is_silent(0, entity)) diff.changes.push_back({checks::entity_removed, id, quote(id) + " was removed"});
            continue;
        }
        const auto first = std::ssize(diff.changes);
        compare_entity(options, {entity, other}, diff);
        const auto moved = std::ranges::find(diff.changes.begin() + first, diff.changes.end(),
                                             checks::entity_reparented, &Finding::check);
        if (moved != diff.changes.end() && is_silent(0, entity) && is_silent(1, other)) diff.changes.erase(moved);
    }
    for (EntityId entity = 0; entity < b.entities.size(); ++entity) {
        const std::string& id = b.entities[entity].id;
        if (!matched[entity] && !b.entities[entity].is_passenger && !is_ignored(b, entity, options) &&
            !is_silent(1, entity))
            diff.changes.push_back({checks::entity_added, id, quote(id) + " was added"});
    }
}

/// A rig with new names is one change. JSON still has each name.
void gather_renames(ClipDiff& diff) {
    constexpr std::size_t many = 4;
    if (!has_change(diff, checks::entity_renamed)) return;
    std::map<std::string_view, EntityId> by_id;
    for (EntityId entity = 0; entity < diff.match.size(); ++entity) by_id[diff.before->entities[entity].id] = entity;
    std::map<std::string, std::vector<std::size_t>> groups;
    for (std::size_t i = 0; i < diff.changes.size(); ++i) {
        if (diff.changes[i].check != checks::entity_renamed) continue;
        const EntityId entity = by_id.at(diff.changes[i].subject);
        const std::string& name = diff.before->entities[entity].name;
        const auto [was, now] = prefixes_of(name, diff.after->entities[diff.match[entity]].name);
        groups[was.size() == name.size() ? ""
               : was.empty()             ? "gained the prefix " + quote(now)
               : now.empty()             ? "lost the prefix " + quote(was)
                                         : fmt::format("changed their prefix from {} to {}", quote(was), quote(now))]
            .push_back(i);
    }
    for (const auto& [how, members] : groups) {
        if (members.size() < (how.empty() ? many : 2)) continue;
        Finding whole = diff.changes[members[0]];
        whole.message = how.empty()
                            ? fmt::format("{} joints have new names; {}, and so on", members.size(), whole.message)
                            : fmt::format("the names of {} joints {}", members.size(), how);
        for (const std::size_t i : members) diff.changes[i].explained_by = checks::entity_renamed.id;
        diff.changes.push_back(std::move(whole));
    }
}

/// "root/hips/spine"
std::string entity_path(const Sequence& sequence, EntityId entity) {
    std::string path = sequence.entities[entity].id;
    while ((entity = sequence.entities[entity].parent) != no_entity) path.insert(0, sequence.entities[entity].id + "/");
    return path;
}

}  // namespace

bool is_ignored(const Sequence& sequence, EntityId entity, const DiffOptions& options) {
    return std::ranges::any_of(options.ignore, [&](const std::string& pattern) {
        return matches_pattern(pattern, sequence.entities[entity].id) ||
               matches_pattern(pattern, sequence.entities[entity].name) ||
               (contains(pattern, "/") && matches_pattern(pattern, entity_path(sequence, entity)));
    });
}

const std::string& latest_id(const ClipDiff& diff, std::size_t side, EntityId entity) {
    const EntityId now = side == 0 ? diff.match[entity] : entity;
    return now == no_entity ? diff.before->entities[entity].id : diff.after->entities[now].id;
}

void compare_entities(const DiffOptions& options, SurfacePairings& pairings, ClipDiff& diff) {
    Motions motions{Sampler(*diff.before), Sampler(*diff.after)};
    diff.match = match_entities(motions.before, motions.after, options.map);
    for (EntityPair pair : pair_by_index(*diff.before, diff.reach)) {
        pair.actual = diff.match[pair.expected];
        if (pair.actual != no_entity && !is_ignored(*diff.before, pair.expected, options)) diff.pairs.push_back(pair);
    }
    diff.evidence.count("entities", diff.pairs.size());
    motions.noise = rounding_noise(motions.before, diff.reach);
    // Nearer the origin, floats have more digits to measure with.
    const auto nearer = 16 * motions.noise > diff.tolerance
                            ? recentred(*diff.before, *diff.after, diff.match, 10'000 * diff.tolerance)
                            : std::nullopt;
    if (nearer) {
        motions = {Sampler((*nearer)[0]), Sampler((*nearer)[1])};
        motions.noise = rounding_noise(motions.before, diff.reach);
    }
    measure_poses(motions, options, diff);
    measure_surfaces(motions, options, pairings, diff);
    excuse_carriers(motions, options, diff);
    blame_poses(motions, diff);
    const std::vector<MorphMatch> morphs = match_morphs(diff);
    compare_weights(options, morphs, diff);
    if (diff.meshes) compare_mesh_parts(blame_surfaces(motions, morphs, diff), morphs, diff);
    note_coarse_floats(motions.noise, diff);
    compare_settings(diff);
    compare_membership(options, diff);
    gather_renames(diff);
}

}  // namespace animstep
