// Says what changed between two versions of a file's clips.
#pragma once

#include <animstep/bake/bake.hpp>
#include <animstep/base/finding.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/verdict.hpp>
#include <animstep/measure/pose_error.hpp>

namespace animstep {

struct DiffOptions {
    Distance tolerance{0.001, true};
    Distance reach{0.1, true};
    double value_tolerance = default_value_tolerance;
    std::optional<Rate> rate;         ///< compare on its frames only
    std::vector<std::string> ignore;  ///< patterns for an entity's id or path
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
    Evidence evidence;
};

/// The findings are the changes to the list of clips, and then each pair's.
struct Diff : Verdict {
    std::vector<ClipDiff> clips;

    [[nodiscard]] bool same() const { return passes(false); }

    /// Of the pairs that changed, or else of all, the one with the largest pose error. Null if there are no pairs.
    [[nodiscard]] const ClipDiff* worst() const;
};

/// The `ignore` patterns that match no entity of any pair.
[[nodiscard]] std::vector<std::string> unused_patterns(const Diff& diff, const DiffOptions& options);

/// Pairs clips by name, or two single clips whatever their names; a chain counts as its scenes. The clips outlive the
/// result. Throws Error if `ignore` leaves no entity to compare.
[[nodiscard]] Diff diff_clips(std::span<const Sequence> before, std::span<const Sequence> after,
                              const DiffOptions& options);

}  // namespace animstep
