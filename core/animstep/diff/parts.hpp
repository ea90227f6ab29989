// The comparisons behind diff_clips. Each adds to the pair's changes.
#pragma once

#include <fmt/format.h>
#include <animstep/base/text.hpp>
#include <animstep/diff/diff.hpp>
#include <animstep/diff/moments.hpp>
#include <animstep/measure/match.hpp>
#include <animstep/sequence/float_time.hpp>
#include <animstep/sequence/references.hpp>
#include <set>

namespace animstep {

/// The two clips as they are measured, which may be nearer the origin than the files have them.
struct Motions {
    Sampler before;
    Sampler after;
    double noise = 0;  ///< what rounding alone can add to an error
};

[[nodiscard]] inline bool has_change(const ClipDiff& diff, const Check& check) {
    return std::ranges::count(diff.changes, check, &Finding::check) > 0;
}

[[nodiscard]] bool is_ignored(const Sequence& sequence, EntityId entity, const DiffOptions& options);

/// The id that an entity of the clip before (0) or after (1) goes by now, or went by if it was removed.
[[nodiscard]] const std::string& latest_id(const ClipDiff& diff, std::size_t side, EntityId entity);

/// Every change as it is measured, with no explanation of the whole.
[[nodiscard]] ClipDiff compare_pair(const Sequence& a, const Sequence& b, const DiffOptions& options,
                                    SurfacePairings& pairings);

/// Fills in the match, and compares the poses, the meshes and then the settings.
void compare_entities(const DiffOptions& options, SurfacePairings& pairings, ClipDiff& diff);

/// Names the joints where the profile's errors start.
void blame_poses(const Motions& motions, ClipDiff& diff);

struct OwnChange {
    EntityId joint = no_entity;
    Time time;
};

/// For each joint that is over the tolerance under a parent that is too: when its own transform differs most, if it
/// ever does. They are in time order.
[[nodiscard]] std::vector<OwnChange> own_changes(const Motions& motions, const ClipDiff& diff);

/// The change for a joint whose motion is within the tolerance close by, and takes a mesh over it. `error` is the
/// mesh's, at the world position `point`, which hangs from `joint`.
[[nodiscard]] Finding blame_for_mesh(const Motions& motions, const PoseError& error, EntityId joint, const Vec3& point,
                                     ClipDiff& diff);

/// Fills in `meshes` and `surface`, and compares as they are stored the meshes that can't be measured.
void measure_surfaces(const Motions& motions, const DiffOptions& options, SurfacePairings& pairings, ClipDiff& diff);

/// The id of the entity that carries a patch, or of the one above if an optimiser added that without a name.
[[nodiscard]] std::string mesh_name(const ClipDiff& diff, std::size_t side, std::size_t patch);

/// What an entity's mesh has to say about a change to that entity.
struct Carrying {
    bool only_meshes = false;  ///< nothing but meshes hangs from it, and they were compared
    bool excused = false;      ///< and its own transform makes no difference to where they end up
};

/// For each entity of the clip before (0) or after (1).
[[nodiscard]] std::vector<Carrying> carrying_of(const ClipDiff& diff, std::size_t side);

/// For each of a mesh's morph targets, the one that has its shape on the other side, or nothing if any has none.
struct MorphMatch {
    EntityPair carriers;
    std::optional<std::vector<std::size_t>> targets;
    bool within_tolerance = true;  ///< the mesh is
    std::string mesh;
    std::vector<std::string> changes;  ///< to the targets themselves, whether or not the clip uses them
};

/// One for each mesh that has morph targets on either side.
[[nodiscard]] std::vector<MorphMatch> match_morphs(const ClipDiff& diff);

/// Morph weights, by the shapes that they drive where there are meshes.
void compare_weights(const DiffOptions& options, std::span<const MorphMatch> morphs, ClipDiff& diff);

/// Meshes that deform differently, each with its cause. The poses have been blamed. Returns the names that it reported.
std::set<std::string> blame_surfaces(const Motions& motions, std::span<const MorphMatch> morphs, ClipDiff& diff);

/// Meshes that have come or gone, lost their skin, or have other faces or morph targets. None of that depends on the
/// motion. Those in `blamed` have been reported with their error, and its cause.
void compare_mesh_parts(const std::set<std::string>& blamed, std::vector<MorphMatch> morphs, ClipDiff& diff);

/// Cuts, visibility, parents, teleports and values.
void compare_tracks(const DiffOptions& options, ClipDiff& diff);

/// The change for two number or text tracks of one name that differ at `time`, said as what they stand for. Nothing for
/// plain numbers, which change by an amount.
[[nodiscard]] std::optional<Finding> typed_change(const ClipDiff& diff, const Track& before, const Track& after,
                                                  Time time);

/// The frames of `--rate`, up to the end of the longer clip.
[[nodiscard]] std::vector<Time> compared_frames(const ClipDiff& diff, Rate rate);

/// The clip's length, loop, fades, units, view and rules.
void compare_settings(ClipDiff& diff);

/// A text of the clip before, with the assets in it called what they are called after.
[[nodiscard]] inline std::string in_later_names(const std::string& text, const ClipDiff& diff) {
    return in_later_names(text, diff.before->references, diff.after->references);
}

/// The settings that engines apply, and each part of the data that both clips have.
void compare_data(const DiffOptions& options, ClipDiff& diff);

/// The name, the parent, and what says how it is drawn.
void compare_entity(const DiffOptions& options, const EntityPair& pair, ClipDiff& diff);

/// The change, if `after` is the same motion as `before` some frames later or earlier.
[[nodiscard]] std::optional<Finding> find_shift(const Motions& motions, const ClipDiff& diff);

/// Moved, added, removed and changed events.
void compare_events(ClipDiff& diff);

/// Two keys this close are at the same time.
[[nodiscard]] inline Time slack_at(Time time) { return std::max(float_slack(time), nanoseconds(1000)); }

[[nodiscard]] inline bool is_same_moment(Time a, Time b) { return abs(a - b) <= slack_at(a); }

}  // namespace animstep
