#include <algorithm>
#include <animstep/bake/bake_context.hpp>
#include <animstep/bake/quantise.hpp>
#include <animstep/bake/reduce_poses.hpp>
#include <animstep/bake/reduce_values.hpp>
#include <animstep/bake/resample.hpp>
#include <animstep/bake/storage.hpp>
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
        if (has_surface(source)) meshes_ = context.meshes->with_itself(source);
    }

    /// The bounds that reduction works with hold the mesh for ordinary skins. A stretched one may need tighter ones.
    [[nodiscard]] Bake run() {
        for (;; share_ /= 4) {
            Bake result = attempt();
            const bool mesh_is_out =
                result.surface_error && options_.tolerance && result.surface_error->size > *options_.tolerance;
            if (!mesh_is_out || options_.keep_keys || share_ < 0.01) return result;
        }
    }

private:
    [[nodiscard]] Bake attempt() const {
        Bake result;
        PoseError worst;
        if (options_.rate) {
            const std::vector<Time> frames = frame_times(rate_, end_);
            const auto moving = std::ranges::count_if(
                channels_, [](const Track* track) { return is_baked(*track) && !is_constant(*track); });
            if (frames.size() * moving > limits::keys) {
                fail("the bake would have {} keys, and the limit is {}; lower the rate", frames.size() * moving,
                     limits::keys);
            }
            result.sequence = convert([&](const Track& track) { return resample(track, frames); });
            worst = measure(result.sequence);
        } else if (options_.tolerance) {
            result.sequence = fine_enough_lines(worst);
        } else {
            result.sequence = convert([](const Track& track) { return track; });
            worst = measure(result.sequence);
        }
        if (options_.tolerance && !options_.keep_keys && (meshes_ || worst.distance <= *options_.tolerance))
            reduce(result.sequence, worst);
        if (meshes_) {
            // The true errors of the pose and of the mesh, in place of the one that bounds both.
            PoseError surface;
            if (!keeps_keys(result.sequence, has_target))
                std::tie(worst, surface) = reference().pose_and_surface_errors(result.sequence);
            result.surface_error = located_error(surface);
        }

        result.pose_error = located_error(worst);
        result.value_error = worst_value_error(result.sequence);
        result.within_tolerance =
            !options_.tolerance ||
            (worst.distance <= *options_.tolerance && result.value_error.size <= options_.value_tolerance &&
             result.surface_error.value_or(BakeError{}).size <= *options_.tolerance);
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
        const auto moves_mesh = [&](const Track* track) {
            return track->kind == TrackKind::weights && is_baked(*track) && !is_constant(*track) &&
                   reference().leverages()[track->target].morphs > 0;
        };
        return meshes_ && std::ranges::any_of(channels_, moves_mesh) ? 0.25 : 0;
    }

    /// For a track that is no position, rotation or scale. `levers` are the reference's.
    [[nodiscard]] double tolerance_of(const Track& track, std::span<const Leverage> levers, double morphs) const {
        if (track.kind != TrackKind::weights || levers[track.target].morphs == 0 || morphs == 0)
            return options_.value_tolerance;
        return std::min(options_.value_tolerance,
                        options_.tolerance.value_or(0) * share_ * morphs / levers[track.target].morphs);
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
        if (!reference_) reference_.emplace(*source_, options_.reach, options_.tolerance.value_or(none), meshes_.get());
        return *reference_;
    }

    [[nodiscard]] PoseError measure(const Sequence& baked) const {
        if (keeps_keys(baked, moves_entity)) return {0, baked.entities.empty() ? no_entity : 0};
        return reference().bounding_error(baked);
    }

    /// Turns curves into lines that use up little of the tolerance, so that reduction has keys to choose from.
    [[nodiscard]] Sequence fine_enough_lines(PoseError& worst) const {
        const double tolerance = options_.tolerance.value_or(0);
        const bool curved = std::ranges::any_of(channels_, [](const Track* track) { return !track->styles.empty(); });
        const double extent = reference().extent();
        const std::span<const Leverage> levers = reference().leverages();
        const double morphs = morph_share();
        for (double share = 1.0 / 32;; share /= 8) {
            Sequence lines = convert([&](const Track& track) {
                const double lever = track.kind == TrackKind::position ? 1 : 2 * extent;
                const double each = moves_entity(track.kind) ? tolerance * share * share_ / lever
                                                             : tolerance_of(track, levers, morphs) / 16;
                return without_repeated_holds(
                    linearise(track, end_, each, rate_, options_.float_times && !is_value(track.kind)));
            });
            worst = measure(lines);
            if (!curved || worst.distance <= std::max(tolerance / 8, 2 * reference().noise()) || share < 1e-5)
                return lines;
        }
    }

    void reduce(Sequence& baked, PoseError& worst) const {
        const double morphs = morph_share();
        for (std::size_t i = 0; i < channels_.size(); ++i) {
            Track& track = baked.tracks[i];
            if (!is_baked(track) || moves_entity(track.kind)) continue;
            const double allowed = tolerance_of(track, reference().leverages(), morphs);
            if (options_.form == KeyForm::meshopt && track.kind == TrackKind::weights && track.size() > 2 &&
                value_error(*channels_[i], track, end_).difference < allowed / 2)
                round_to_steps(track.values, allowed / 2);
            const double spent = value_error(*channels_[i], track, end_).difference;
            track = reduce_values(without_repeated_holds(track), std::max(0.0, allowed - 1.1 * spent));
        }
        // Rounding differs from one time to the next, so the measured error has to stay that far under the bound.
        const double ceiling = options_.tolerance.value_or(0) * share_ * (1 - morphs) - 2 * reference().near_noise();
        if (ceiling <= reference().near_noise()) return;
        if (options_.form == KeyForm::floats || !reduce_poses_as(options_.form, ceiling, baked, worst))
            reduce_poses_as(KeyForm::floats, ceiling, baked, worst);
        for (Track& track : baked.tracks) {
            if (is_baked(track) && track.size() == 1 && options_.form != KeyForm::floats) track.times = {Time{}};
        }
    }

    /// Rounds first, so that reduction judges, and verifies, the very keys that will be written. Returns false, and
    /// changes nothing, if the result would be worse than both the ceiling and `baked`.
    bool reduce_poses_as(KeyForm form, double ceiling, Sequence& baked, PoseError& worst) const {
        Reduction reduction{reference().pairs(),
                            tracks_to_keep_whole(baked, reference(), form, ceiling),
                            ceiling,
                            reference().near_noise(),
                            options_.form == KeyForm::floats,
                            context_->advance};
        std::optional<Sequence> rounded;
        if (form != KeyForm::floats) {
            rounded = rounded_within(baked, form, ceiling - worst.distance, reduction);
            if (!rounded) return false;
        }
        ReducedPoses reduced = reduce_rig(reference(), rounded ? *rounded : baked, reduction);
        if (reduced.worst.distance > std::max<double>(reduction.ceiling, worst.distance)) return false;
        baked = std::move(reduced.sequence);
        worst = reference().near_entities().size() < baked.entities.size() ? measure(baked) : reduced.worst;
        return true;
    }

    /// As coarse as `room` allows. Lowers the ceiling by what other players add to the error.
    [[nodiscard]] std::optional<Sequence> rounded_within(const Sequence& lines, KeyForm form, double room,
                                                         Reduction& reduction) const {
        RoundingBudget budget{2 * room, 3 * room};
        for (int attempt = 0; attempt < 12 && room > 0; ++attempt) {
            Sequence rounded = lines;
            round_for_storage(rounded, reference(), reduction.whole, form, budget);
            const double margin = unnormalised_error(rounded, reference());
            const double ceiling = reduction.ceiling - margin;
            if (margin > room / 3) {
                budget.shorts *= 0.7;
            } else if (form == KeyForm::meshopt && measure(rounded).distance > 0.96 * ceiling) {
                budget = {0.7 * budget.steps, 0.9 * budget.shorts};
            } else {  // plain 16 bits cost so little that reduction's own check is enough
                reduction.ceiling = ceiling;
                return rounded;
            }
        }
        return {};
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
    double share_ = 1;  // of the tolerance that reduction may use
    mutable std::optional<Reference> reference_;
};

}  // namespace

Bake bake(const Sequence& source, const BakeOptions& options) {
    SurfacePairings meshes;
    return bake(source, options, {&meshes});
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
