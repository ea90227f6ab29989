#include <algorithm>
#include <animstep/bake/bake_context.hpp>
#include <animstep/bake/fit_rig.hpp>
#include <animstep/bake/resample.hpp>
#include <animstep/base/fail.hpp>
#include <animstep/base/limits.hpp>
#include <animstep/base/parallel.hpp>
#include <animstep/sequence/drivers.hpp>
#include <animstep/sequence/float_time.hpp>
#include <animstep/sequence/validate.hpp>
#include <animstep/sequence/well_formed.hpp>
#include <tuple>

namespace animstep {
namespace {

bool is_baked(const Track& track) { return track.plays() && is_blended(track.kind); }

bool has_surface(const Sequence& scene) {
    const std::size_t vertices = scene.geometry ? count_vertices(*scene.geometry) : 0;
    return vertices > 0 && vertices <= limits::measured_vertices;
}

/// Bakes one scene.
class Baker {
public:
    Baker(const Sequence& source, const BakeOptions& options, const BakeContext& context)
        : source_(&source),
          context_(&context),
          options_(options),
          end_(source.timing.duration),
          rate_(options.rate.value_or(source.rate)),
          channels_(separate_channels(source.tracks, separated_)) {
        if (has_surface(source)) meshes_ = context.shared->meshes.with_itself(source);
    }

    /// Fitting looks at some times, and at boxes that hold the mesh for ordinary skins. If the true error comes out
    /// larger, it tries again with less of the tolerance, and at last with none.
    [[nodiscard]] Bake run() const {
        if (!options_.tolerance || options_.keep_keys)
            return measured(options_.rate ? on_frames() : convert(std::identity()));
        Bake result;
        for (const double share : {0.985, 0.93, 0.8, 0.5, 0.12, 0.02, 0.0}) {
            result = measured(fitted(share));
            if (result.within_tolerance) break;
        }
        return result;
    }

private:
    [[nodiscard]] Sequence on_frames() const {
        const std::vector<Time> frames = frame_times(rate_, end_);
        const auto moving = std::ranges::count_if(
            channels_, [](const Track* track) { return is_baked(*track) && !is_constant(*track); });
        if (frames.size() * moving > limits::keys)
            fail("the bake would have {} keys, and the limit is {}; lower the rate", frames.size() * moving,
                 limits::keys);
        return convert([&](const Track& track) { return resample(track, frames); });
    }

    [[nodiscard]] Bake measured(Sequence baked) const {
        PoseError pose{0, baked.entities.empty() ? no_entity : 0};
        PoseError surface;
        if (!keeps_keys(baked, meshes_ ? has_target : moves_entity))
            std::tie(pose, surface) = reference().errors(baked);
        Bake result{{}, located_error(pose), worst_value_error(baked)};
        result.sequence = std::move(baked);
        if (meshes_) result.surface_error = located_error(surface);
        result.within_tolerance =
            !options_.tolerance || (std::max(pose.distance, surface.distance) <= *options_.tolerance &&
                                    result.value_error.size <= options_.value_tolerance);
        return result;
    }

    [[nodiscard]] BakeError located_error(const PoseError& error) const {
        return {error.distance, error.entity == no_entity ? "" : source_->entities[error.entity].id, error.time,
                clip_label(*source_)};
    }

    /// Exports are mostly baked at the rate that they were keyed at, and then no key moves.
    [[nodiscard]] bool keeps_keys(const Sequence& baked, bool (*counts)(TrackKind)) const {
        return std::ranges::equal(channels_, baked.tracks, [&](const Track* source, const Track& track) {
            return !is_baked(track) || !counts(track.kind) || has_same_keys(*source, track);
        });
    }

    /// Where morph weights move a mesh, they get this part of the tolerance and the joints the rest.
    [[nodiscard]] double morph_share() const {
        const auto moves = [&](const Track* track) { return is_baked(*track) && !is_constant(*track); };
        const auto moves_mesh = [&](const Track* track) {
            return track->kind == TrackKind::weights && moves(track) &&
                   reference().leverages()[track->target].morphs > 0;
        };
        if (!meshes_ || std::ranges::none_of(channels_, moves_mesh)) return 0;
        return std::ranges::any_of(channels_,
                                   [&](const Track* each) { return moves_entity(each->kind) && moves(each); })
                   ? 0.25
                   : 0.9;
    }

    /// For a track that is no position, rotation or scale.
    [[nodiscard]] double tolerance_of(const Track& track, double morphs) const {
        const double lever = track.kind == TrackKind::weights ? reference().leverages()[track.target].morphs : 0;
        if (lever == 0 || morphs == 0) return options_.value_tolerance;
        return std::min(options_.value_tolerance, options_.tolerance.value_or(0) * morphs / lever);
    }

    template <class Convert>
    [[nodiscard]] Sequence convert(const Convert& convert_track) const {
        Sequence result = without_tracks(*source_);
        result.rate = rate_;
        result.tracks.resize(channels_.size());
        parallel_for(channels_.size(), [&](std::size_t i) {
            result.tracks[i] = is_baked(*channels_[i]) ? convert_track(*channels_[i]) : *channels_[i];
        });
        if (options_.float_times) round_times(result.tracks);
        return result;
    }

    void round_times(std::vector<Track>& tracks) const {
        std::vector<Time> exact;
        std::vector<Time> rounded;
        for (Track& track : tracks) {
            if (!is_baked(track) || is_value(track.kind) || track.size() == 1) continue;
            if (track.times != exact) {
                exact = track.times;
                rounded = from_float_times(to_float_times(exact, rate_), rate_);
            }
            track.times = rounded;
        }
    }

    /// Made on first use, so never ask for it from inside a parallel loop such as `convert`'s.
    [[nodiscard]] const Reference& reference() const {
        constexpr double none = std::numeric_limits<double>::infinity();
        if (!reference_)
            reference_.emplace(*source_, options_.reach, options_.tolerance.value_or(none), meshes_.get(),
                               context_->shared->loads);
        return *reference_;
    }

    /// Whether the output can hold the source's keys as they are.
    [[nodiscard]] bool can_keep(const Track& track) const {
        return !options_.rate && track.times.back() <= end_ && !is_in_degrees(track) &&
               (!options_.float_times || is_value(track.kind) || gltf_can_state(track));
    }

    /// With curves as lines that use up little of `share` of the tolerance, so that there are sites to choose from.
    [[nodiscard]] Sequence in_lines(double share, double morphs) const {
        const Reference& levers = reference();
        return convert([&](const Track& track) {
            double each = 0;
            if (!moves_entity(track.kind)) {
                each = tolerance_of(track, morphs) / 4;
            } else if (!track.styles.empty() || is_in_degrees(track)) {
                const auto links = static_cast<double>(levers.leverages()[track.target].links);
                each = options_.tolerance.value_or(0) / (4 + 2 * links) / std::max(levers.lever_of(track), 1e-20);
            }
            return without_repeated_holds(linearise(track, end_, each * std::max(share, 0.002), rate_,
                                                    options_.float_times && !is_value(track.kind)));
        });
    }

    [[nodiscard]] ChannelJob job_for(const Track& source, Track sites) const {
        ChannelJob job{.source = &source, .sites = std::move(sites), .follows_curves = !options_.rate};
        if (job.sites.size() == 1 || !can_keep(source)) return job;
        const auto is_curve = [](const KeyStyle& style) { return style.curve.kind > CurveKind::step; };
        job.sites_are_own = std::ranges::none_of(source.styles, is_curve);
        if (!job.sites_are_own) {
            Track& own = job.own.emplace(source);
            if (options_.float_times && !is_value(own.kind))
                own.times = from_float_times(to_float_times(own.times, rate_), rate_);
        }
        job.repeats = context_->shared->repeats.of(source);
        return job;
    }

    [[nodiscard]] Sequence fitted(double share) const {
        const double noise = reference().near_noise();
        const double morphs = morph_share();
        Sequence baked = options_.rate ? on_frames() : in_lines(share, morphs);
        std::vector<ChannelJob> jobs(channels_.size());
        std::vector<ChannelJob*> of_joints;
        std::vector<ChannelJob*> of_lanes;
        for (std::size_t i = 0; i < jobs.size(); ++i) {
            if (!is_baked(*channels_[i])) continue;
            jobs[i] = job_for(*channels_[i], options_.rate ? without_repeated_holds(std::move(baked.tracks[i]))
                                                           : std::move(baked.tracks[i]));
            if (moves_entity(jobs[i].sites.kind)) of_joints.push_back(&jobs[i]);
            if (!moves_entity(jobs[i].sites.kind) && jobs[i].sites.size() > 1 && share > 0)
                of_lanes.push_back(&jobs[i]);
        }
        parallel_for(of_lanes.size(), [&](std::size_t i) {
            const Track& track = *of_lanes[i]->source;
            // A value mostly travels in the extras, as text.
            fit_lanes(*of_lanes[i], end_,
                      {is_value(track.kind) ? KeyForm::floats : options_.form, !options_.rate,
                       tolerance_of(track, morphs) * share});
        });
        // Rounding differs from one time to the next, so the measured error has to stay that far under the bound.
        const double ceiling = options_.tolerance.value_or(0) * share * (1 - morphs) - 2 * noise;
        if (ceiling > noise)
            fit_rig(reference(), of_joints,
                    {options_.form, !options_.rate, ceiling, &context_->shared->repeats, context_->advance});
        for (std::size_t i = 0; i < jobs.size(); ++i) {
            if (jobs[i].source == nullptr) continue;
            if (!jobs[i].settled) settle_job(jobs[i], {}, {});
            baked.tracks[i] = std::move(jobs[i].sites);
            if (baked.tracks[i].size() == 1) baked.tracks[i].times = {Time{}};
        }
        return baked;
    }

    [[nodiscard]] BakeError worst_value_error(const Sequence& baked) const {
        BakeError worst;
        for (std::size_t i = 0; i < channels_.size(); ++i) {
            const Track& track = *channels_[i];
            if (!is_baked(track) || moves_entity(track.kind)) continue;
            const ValueError error = value_error(track, baked.tracks[i], end_);
            if (error.difference > worst.size)
                worst = {error.difference, describe(*source_, track), error.time, clip_label(*source_)};
        }
        return worst;
    }

    const Sequence* source_;
    const BakeContext* context_;
    BakeOptions options_;
    Time end_;
    Rate rate_;
    std::deque<Track> separated_;
    std::vector<const Track*> channels_;
    std::shared_ptr<const SurfacePairing> meshes_;
    mutable std::optional<Reference> reference_;
};

}  // namespace

Bake bake(const Sequence& source, const BakeOptions& options) {
    SharedByClips shared{Repeats({&source, 1})};
    return bake(source, options, {&shared});
}

Bake bake(const Sequence& source, const BakeOptions& options, const BakeContext& context) {
    require_well_formed(source);
    if (!options.rate && !options.tolerance && !options.float_times) {
        const BakeError none{.scene = clip_label(source)};
        return {.sequence = source,
                .pose_error = none,
                .surface_error = has_surface(source) ? std::optional(none) : std::nullopt};
    }
    if (source.scenes.empty()) return Baker(source, options, context).run();
    Bake whole{without_tracks(source)};
    whole.sequence.rate = options.rate.value_or(source.rate);
    for (const Sequence& scene : source.scenes) {
        Bake part = Baker(scene, options, context).run();
        if (part.pose_error.size >= whole.pose_error.size) whole.pose_error = part.pose_error;
        if (part.value_error.size > whole.value_error.size) whole.value_error = part.value_error;
        if (part.surface_error && part.surface_error->size >= whole.surface_error.value_or(BakeError{}).size)
            whole.surface_error = part.surface_error;
        whole.within_tolerance = whole.within_tolerance && part.within_tolerance;
        whole.sequence.scenes.push_back(std::move(part.sequence));
    }
    return whole;
}

}  // namespace animstep
