// Says what changed between two versions of a file's clips.
#pragma once

#include <animstep/bake/bake.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/verdict.hpp>
#include <animstep/measure/names.hpp>
#include <animstep/measure/pose_error.hpp>
#include <animstep/measure/surface_pairing.hpp>

namespace animstep {

struct DiffOptions {
    Distance tolerance{0.001, true};
    Distance reach{0.1, true};
    double value_tolerance = default_value_tolerance;
    std::optional<Rate> rate;         ///< compare on its frames only
    std::vector<std::string> ignore;  ///< patterns for an entity's id or path
    bool surface = true;              ///< compare meshes too, where both clips were loaded with them
    NameMap map;                      ///< pairs joints and clips that no rule can
};

/// An event, or one end of a range, that fires at another time.
struct MovedEvent {
    std::string name;
    Time from;
    Time to;
};

/// One pair of clips.
struct ClipDiff {
    const Sequence* before = nullptr;
    const Sequence* after = nullptr;
    std::string name;
    double metres = 1;     ///< in one unit
    double tolerance = 0;  ///< in the units of `before`
    double reach = 0;
    std::vector<EntityId> match;  ///< for each entity before, the one after
    std::vector<EntityPair> pairs;
    ErrorProfile profile;
    PoseParts worst_parts;
    std::vector<Stretch> over_tolerance;
    std::vector<Finding> changes;
    bool explained = false;  ///< the first change accounts for all the pose error
    std::vector<MovedEvent> moved_events;
    Evidence evidence;

    std::shared_ptr<const SurfacePairing> meshes;  ///< null unless both sides have geometry
    ErrorProfile surface;                          ///< as surface_error gives it; no entity is worst if no vertex pairs
    std::vector<EntityPair> carriers;              ///< left out of `pairs`, since only their meshes show where they are

    [[nodiscard]] const Sequence& clip(std::size_t side) const { return side == 0 ? *before : *after; }

    /// Of the pose and the surface.
    [[nodiscard]] const PoseError& largest_error() const {
        return surface.worst.distance > profile.worst.distance ? surface.worst : profile.worst;
    }
};

/// The findings are the changes to the list of clips, and then each pair's.
struct Diff : Verdict {
    std::vector<ClipDiff> clips;
    std::vector<const Sequence*> unpaired;  ///< those that were removed, and then those that were added

    [[nodiscard]] bool same() const { return passes(false); }

    /// Of the pairs that changed, or else of all, the one with the largest error. Null if there are no pairs.
    [[nodiscard]] const ClipDiff* worst() const;
};

/// The change for a clip with a new name. Its cause is the part that differs, which a batch of renames shares.
[[nodiscard]] Finding renamed_clip(const std::string& from, const std::string& to);

/// A line for each setting and each leaf of the data, in a fixed order.
[[nodiscard]] std::vector<std::string> data_lines(const Sequence& clip);

/// The `ignore` patterns that match no entity of any pair.
[[nodiscard]] std::vector<std::string> unused_patterns(const Diff& diff, const DiffOptions& options);

/// Pairs clips by name, or two single clips whatever their names; a chain counts as its scenes. The clips outlive the
/// result. Throws Error if `ignore` leaves no entity to compare.
[[nodiscard]] Diff diff_clips(std::span<const Sequence> before, std::span<const Sequence> after,
                              const DiffOptions& options);

/// The same, for a caller that compares the clips of two files one at a time.
[[nodiscard]] Diff diff_clips(std::span<const Sequence> before, std::span<const Sequence> after,
                              const DiffOptions& options, SurfacePairings& pairings);

}  // namespace animstep
