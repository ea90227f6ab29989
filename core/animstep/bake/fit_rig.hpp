// Gives a clip's channels the cheapest keys that hold a bound.
#pragma once

#include <animstep/bake/key_search.hpp>
#include <animstep/bake/reference.hpp>
#include <animstep/bake/repeats.hpp>

namespace animstep {

/// One channel on its way to being baked.
struct ChannelJob {
    const Track* source = nullptr;
    Track sites;               ///< lines and holds close to the source, which become the result
    std::optional<Track> own;  ///< the source's keys, if they aren't the sites and the output can hold them
    bool sites_are_own = false;
    bool follows_curves = true;  ///< the sites have a key wherever the source bends
    bool settled = false;        ///< the sites are the result already
    std::size_t repeats = 1;
};

struct FitTerms {
    KeyForm form = KeyForm::floats;
    bool cubics = false;
    double ceiling = 0;  ///< on the error of the joints' points and their vertices
    const Repeats* repeats = nullptr;
    std::function<void(double)> advance;  ///< told of each further share of the work that is done
};

/// For positions, rotations and scales. Parents go first, and each joint is judged by its true error in the world, on
/// a box around all that it carries. So it can use what those above it left of the ceiling, and undo what they took.
void fit_rig(const Reference& reference, std::span<ChannelJob* const> jobs, const FitTerms& terms);

/// For morph weights or a value, with no lane out by more than the ceiling.
void fit_lanes(ChannelJob& job, Time end, const FitTerms& terms);

/// Adds the tracks at whose keys the job's errors have to be looked at.
void add_shaping_tracks(const ChannelJob& job, std::vector<const Track*>& tracks);

/// Makes the fit the job's result; without one, its own keys or its sites.
void settle_job(ChannelJob& job, const ChannelGoal& goal, const std::optional<KeyFit>& fit);

[[nodiscard]] SearchTerms search_terms(const ChannelJob& job, const FitTerms& terms);

}  // namespace animstep
