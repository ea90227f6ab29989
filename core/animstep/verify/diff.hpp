#pragma once

#include <animstep/bake/bake.hpp>
#include <animstep/bake/pose_error.hpp>
#include <animstep/base/quantity.hpp>

namespace animstep {

struct DiffOptions {
    Distance tolerance{0.001, true};
    Distance reach{0.1, true};
    double value_tolerance = default_value_tolerance;
    std::optional<Rate> rate;         ///< compare on its frames only
    std::vector<std::string> ignore;  ///< patterns for an entity's id or path
};

/// What lies behind a pose error, in world space.
struct PoseParts {
    double position = 0;
    double degrees = 0;
    double scale = 0;  ///< the largest change in an axis's length, as a share of it
};

struct Change {
    std::string kind;     ///< "pose", "event-moved" and so on; docs/diff.md lists them
    std::string subject;  ///< the entity, event, value or clip
    std::string message;
    std::optional<Time> time;
    std::optional<double> size;
    std::string clip;

    // For "pose", whose subject is the joint where the change starts:
    std::string worst_entity;
    std::vector<std::string> carried;  ///< descendants that it takes over the tolerance
    std::optional<PoseParts> parts;    ///< of that joint's own, local change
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
    std::vector<Change> changes;
};

struct Diff {
    std::vector<ClipDiff> clips;
    std::vector<Change> changes;  ///< those to the list of clips, then each pair's

    [[nodiscard]] bool same() const { return changes.empty(); }

    /// Of the pairs that changed, or else of all, the one with the largest pose error. Null if there are no pairs.
    [[nodiscard]] const ClipDiff* worst() const;
};

/// The `ignore` patterns that match no entity of any pair.
[[nodiscard]] std::vector<std::string> unused_patterns(const Diff& diff, const DiffOptions& options);

/// Pairs clips by name, or two single clips whatever their names; a chain counts as its scenes. The clips outlive the
/// result.
[[nodiscard]] Diff diff_clips(std::span<const Sequence> before, std::span<const Sequence> after,
                              const DiffOptions& options);

}  // namespace animstep
