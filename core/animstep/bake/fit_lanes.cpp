#include <animstep/bake/fit_rig.hpp>

namespace animstep {

void add_shaping_tracks(const ChannelJob& job, std::vector<const Track*>& tracks) {
    tracks.push_back(&job.sites);
    // The sites cut a curve finely enough, but may have moved its jumps, or have left out keys that aren't on frames.
    const Track& source = *job.source;
    bool differs = source.styles.empty() && !job.sites_are_own && !is_constant(source);
    for (std::size_t key = 1; key < source.styles.size(); ++key)
        differs = differs || jumps_at(source, key) || !job.follows_curves;
    if (differs) tracks.push_back(&source);
}

SearchTerms search_terms(const ChannelJob& job, const FitTerms& terms) {
    const Track* own = job.own ? &*job.own : job.sites_are_own ? &job.sites : nullptr;
    return {.form = terms.form, .own = own, .cubics = terms.cubics, .repeats = job.repeats};
}

void settle_job(ChannelJob& job, const ChannelGoal& goal, const std::optional<KeyFit>& fit) {
    if (fit) {
        job.sites = to_track(goal, *fit);
    } else if (job.own) {
        job.sites = std::move(*job.own);
    }
    job.settled = true;
}

namespace {

/// Between lines that are keyed at the ends, the error is largest there. A curve may have a corner or a bulge anywhere.
std::vector<Time> lane_columns(const ChannelJob& job, Time end) {
    std::vector<const Track*> tracks;
    add_shaping_tracks(job, tracks);
    std::vector<Stretch> stretches;
    for (const Stretch& whole : smooth_stretches(tracks, end)) {
        if (!job.sites_are_own) stretches.push_back({whole.from, whole.middle()});
        stretches.push_back({job.sites_are_own ? whole.from : whole.middle(), whole.to});
    }
    return probe_times(stretches);
}

}  // namespace

void fit_lanes(ChannelJob& job, Time end, const FitTerms& terms) {
    const std::vector<Time> times = lane_columns(job, end);
    const std::size_t lanes = job.sites.lanes;
    ChannelGoal goal{times, &job.sites, (lanes + 3) / 4, in_fours(sample_track(*job.source, times), lanes)};
    goal.aim = goal.source;
    float largest = 0;
    for (const Four value : goal.source) largest = std::max(largest, most_of(lane_sizes(value)));
    const float allowed = std::max(static_cast<float>(terms.ceiling) - 4e-7F * largest, 1e-18F);
    goal.room.assign(times.size(), allowed);

    Batch rows(4 * goal.groups, times.size());
    const FitJudge judge = [&](const KeyFit& fit, std::vector<float>& overshoot) {
        sample_fit(goal, fit, rows.rows());
        overshoot.assign(times.size(), 0);
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            for (std::size_t column = 0; column < times.size(); ++column) {
                const float off =
                    (rows.rows()[lane][column] - goal.source[column * goal.groups + lane / 4][lane % 4]) / allowed;
                overshoot[column] = std::max(overshoot[column], off * off);
            }
        }
        return std::ranges::max(overshoot);
    };
    if (std::ranges::none_of(job.sites.styles, &KeyStyle::teleport)) {
        const KeyFit still = fit_through(goal, make_timeline(goal, {0}), false);
        if (std::vector<float> overshoot; judge(still, overshoot) <= 1) return settle_job(job, goal, still);
    }
    SharedTimelines none;
    settle_job(job, goal, cheapest_keys(goal, search_terms(job, terms), judge, none));
}

}  // namespace animstep
