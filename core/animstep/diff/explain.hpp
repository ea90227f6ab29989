// Whole-clip explanations. Each is a guess at what was done to the old clip. The guess is carried out, and counts only
// if the outcome has the new clip's motion, but for a few edits; whatever else differs from the outcome is still
// reported.
#pragma once

#include <animstep/diff/diff.hpp>
#include <functional>

namespace animstep {

struct Guess {
    std::vector<Finding> findings;  ///< what to say if it holds
    Sequence outcome;               ///< has the old clip's entities
    double shrinks_by = 1;          ///< the tolerance shrinks with the rig, or a small one would fit anything
    bool allows_edits = false;      ///< for a guess that most joints bear out, but not all
};

/// Returns whether the guess held, which ends the search.
using TryGuess = std::function<bool(const Guess&)>;

/// Trimmed, slowed or sped up, or sampled at another rate.
bool guess_timing(const ClipDiff& diff, const TryGuess& attempt);

/// Rescaled, or turned from one axis to another.
bool guess_placement(const ClipDiff& diff, const TryGuess& attempt);

/// Its bones point along other axes, and are where they were.
bool guess_bone_axes(const ClipDiff& diff, const TryGuess& attempt);

/// Puts the first guess that holds in place of the changes of pose.
void explain_motion(const DiffOptions& options, SurfacePairings& pairings, ClipDiff& diff);

}  // namespace animstep
