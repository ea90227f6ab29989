// Guesses that the old motion was trimmed, played at another speed, or sampled on other frames.
#include <animstep/bake/resample.hpp>
#include <animstep/diff/explain.hpp>
#include <animstep/diff/parts.hpp>
#include <utility>

namespace animstep {

namespace {

/// A few of the clip's frames. They are the same in an export whatever it does between them.
std::vector<Time> some_frames(const Sequence& clip) {
    std::vector<Time> times(8);
    for (int i = 0; i < 8; ++i)
        times[i] = frame_time(clip.rate, frame_at(clip.rate, scaled(clip.timing.duration, 2 * i + 1, 16)));
    return times;
}

void move_times(Sequence& clip, const std::function<Time(Time)>& moved) {
    for (Track& track : clip.tracks) {
        for (Time& time : track.times) time = moved(time);
        for (Cue& cue : track.cues) {
            if (cue.until) cue.until = moved(*cue.until);
        }
    }
}

Sequence stretched_like(Sequence clip, const Sequence& other) {
    const Time from = clip.timing.duration;
    const Time to = clip.timing.duration = other.timing.duration;
    clip.rate = other.rate;
    move_times(clip, [&](Time time) { return scaled(time, to.ticks, from.ticks); });
    for (Track& track : clip.tracks) {
        for (float& tangent : track.in_tangents) tangent *= static_cast<float>(ratio(from, to));
        for (float& tangent : track.out_tangents) tangent *= static_cast<float>(ratio(from, to));
    }
    return clip;
}

Sequence trimmed_like(Sequence clip, const Sequence& other, Time start) {
    clip.timing.duration = other.timing.duration;
    clip.rate = other.rate;
    move_times(clip, [&](Time time) { return time - start; });
    for (Track& track : clip.tracks) {
        for (std::size_t key = 0; key < track.cues.size(); ++key) {
            if (track.cues[key].until > Time{}) track.times[key] = std::max(track.times[key], Time{});
        }
    }
    return clip;
}

/// A track with a key on every frame was sampled from a curve. This is the nearest thing to that curve.
Sequence with_curves(Sequence clip) {
    const Time widest = scaled(frame_time(clip.rate, 1), 101, 100);
    for (Track& track : clip.tracks) {
        const bool dense = std::ranges::adjacent_find(track.times, [&](Time a, Time b) { return b - a > widest; }) ==
                           track.times.end();
        if (track.kind > TrackKind::weights || track.size() < 3 || !track.styles.empty() || !dense) continue;
        keep_to_one_hemisphere(track);
        track.in_tangents.resize(track.values.size());
        for (std::size_t key = 0; key < track.size(); ++key) {
            // The slope of the parabola through three keys.
            const std::size_t middle = std::clamp<std::size_t>(key, 1, track.size() - 2);
            const auto since = [&](std::size_t other) { return (track.times[other] - track.times[middle]).seconds(); };
            for (std::size_t lane = 0; lane < track.lanes; ++lane) {
                const auto slope = [&](std::size_t other) {
                    return (double{track.value(other)[lane]} - track.value(middle)[lane]) / since(other);
                };
                const double bend = (slope(middle + 1) - slope(middle - 1)) / (since(middle + 1) - since(middle - 1));
                track.in_tangents[key * track.lanes + lane] =
                    static_cast<float>(slope(middle + 1) + bend * (2 * since(key) - since(middle + 1)));
            }
        }
        track.out_tangents = track.in_tangents;
        track.styles.assign(track.size(), {{CurveKind::cubic}});
    }
    return clip;
}

Sequence on_its_frames(Sequence clip) {
    const auto geometry = std::exchange(clip.geometry, nullptr);  // which a bake would measure
    Sequence sampled = bake(clip, {.rate = clip.rate}).sequence;
    sampled.geometry = geometry;
    return sampled;
}

class TimingGuesser {
public:
    TimingGuesser(const ClipDiff& diff, const TryGuess& attempt)
        : diff_(&diff), attempt_(&attempt), a_(diff.before), b_(diff.after), before_(*a_), after_(*b_) {}

    bool trimmed() {
        const Time lost = a_->timing.duration - b_->timing.duration;
        std::optional<Time> start = best_start(lost);
        const bool is_exact = start.has_value();
        if (!is_exact) start = likely_start(lost);
        if (!start) return false;
        std::vector<std::string> cuts;
        if (*start > Time{}) cuts.push_back(describe_frames(*start, a_->rate) + " at the start");
        if (lost - *start > slack_at(a_->timing.duration))
            cuts.push_back(describe_frames(lost - *start, a_->rate) + " at the end");
        const Finding finding = explanation(
            checks::trimmed, "trimmed by " + join(cuts, " and "),
            ": it keeps what was " + describe_from_to(*start, *start + b_->timing.duration, a_->rate), lost.seconds());
        return (*attempt_)({{finding}, trimmed_like(*a_, *b_, *start), 1, !is_exact});
    }

    bool retimed() {
        const double factor = ratio(b_->timing.duration, a_->timing.duration);
        const std::string frames = describe_frames(a_->timing.duration, a_->rate);
        const std::string frames_now = describe_frames(b_->timing.duration, b_->rate);
        const std::string detail = frames == frames_now && a_->rate != b_->rate
                                       ? fmt::format(": its {} now have a frame rate of {} in place of {}", frames,
                                                     rate_text(*b_), rate_text(*a_))
                                       : fmt::format(": {} ({}) in place of {} ({})", describe(b_->timing.duration),
                                                     frames_now, describe(a_->timing.duration), frames);
        Finding finding = explanation(checks::retimed, trimmed_decimals(factor, 4) + " times as long", detail, factor);
        Sequence outcome = stretched_like(*a_, *b_);
        if (mostly_agrees(outcome) && (*attempt_)({{finding}, outcome, 1, true})) return true;
        // Few enough frames would fit any motion, so sampling has to be the lesser part of the difference.
        const Sampler exact(outcome);
        const ErrorProfile lost =
            PoseComparer(exact, after_, diff_->pairs).at(probe_times(smooth_stretches(outcome, *b_)));
        if (4 * lost.worst.distance > diff_->profile.worst.distance) return false;
        finding.message += "; sampling it on new frames " + straying(lost.worst, b_->rate);
        return fits_when_sampled(finding, stretched_like);
    }

    /// The new frames seldom fit the length, so an exporter ends on the one before or after.
    bool resampled() {
        const Time apart = abs(a_->timing.duration - b_->timing.duration);
        if (a_->rate == b_->rate || apart >= frame_time(b_->rate, 1)) return false;
        std::string detail = ": between its frames it " + straying(diff_->largest_error(), a_->rate);
        if (has_change(*diff_, checks::duration))
            detail += fmt::format(", and it ends at {} in place of {}", describe(b_->timing.duration),
                                  describe(a_->timing.duration));
        return fits_when_sampled(
            explanation(checks::resampled,
                        fmt::format("at a frame rate of {} in place of {}", rate_text(*b_), rate_text(*a_)), detail,
                        b_->rate.hz()),
            [](Sequence clip, const Sequence& other) { return trimmed_like(std::move(clip), other, {}); });
    }

private:
    static std::string rate_text(const Sequence& clip) { return trimmed_decimals(clip.rate.hz(), 3); }

    [[nodiscard]] std::string straying(const PoseError& error, Rate rate) const {
        return fmt::format("strays by up to {}, at {} at {}", describe_distance(error.distance, diff_->metres),
                           quote(a_->entities[error.entity].id), describe_moment(error.time, rate));
    }

    [[nodiscard]] Finding explanation(const Check& check, const std::string& how, const std::string& detail,
                                      double size) const {
        const std::string cause = "the same motion, " + how;
        return {.check = check, .subject = diff_->name, .message = cause + detail, .size = size, .cause = cause};
    }

    [[nodiscard]] bool agrees_on_frames(const Sequence& outcome) const {
        const Sampler sampler(outcome);
        return PoseComparer(sampler, after_, diff_->pairs).at(some_frames(*b_)).worst.distance <= diff_->tolerance;
    }

    /// How many joints that the plain comparison has wrong are right in the profile.
    [[nodiscard]] std::size_t mended_in(const ErrorProfile& profile) const {
        std::size_t mended = 0;
        for (std::size_t i = 0; i < profile.by_pair.size() && i < diff_->profile.by_pair.size(); ++i)
            mended +=
                profile.by_pair[i].distance <= diff_->tolerance && diff_->profile.by_pair[i].distance > diff_->tolerance
                    ? 1
                    : 0;
        return mended;
    }

    [[nodiscard]] bool is_most(std::size_t joints) const {
        const auto is_over = [&](const PoseError& error) { return error.distance > diff_->tolerance; };
        return std::cmp_greater(2 * joints, std::ranges::count_if(diff_->profile.by_pair, is_over));
    }

    [[nodiscard]] bool mostly_agrees(const Sequence& outcome) const {
        const Sampler sampler(outcome);
        const ErrorProfile profile = PoseComparer(sampler, after_, diff_->pairs).at(some_frames(*b_));
        return profile.worst.distance <= diff_->tolerance || is_most(mended_in(profile));
    }

    /// The start that fits most joints, for a clip that was also edited.
    [[nodiscard]] std::optional<Time> likely_start(Time lost) const {
        constexpr std::size_t most_tried = 300;
        std::vector<Time> starts = frame_times(a_->rate, lost);
        starts.resize(std::min(starts.size(), most_tried));
        std::optional<Time> best;
        std::size_t most = 0;
        for (const Time start : starts) {
            std::vector<Time> times = some_frames(*b_);
            for (Time& time : times) time += start;
            const std::size_t mended = mended_in(PoseComparer(before_, after_, diff_->pairs, -start).at(times));
            if (mended > most && is_most(mended)) best = start;
            most = std::max(most, mended);
        }
        return best;
    }

    [[nodiscard]] bool fits_when_sampled(const Finding& finding,
                                         Sequence (*fit_length)(Sequence, const Sequence&)) const {
        constexpr std::int64_t fewest_frames = 4;
        if (frame_at(b_->rate, b_->timing.duration) < fewest_frames) return false;
        return std::ranges::any_of(std::array{false, true}, [&](bool curved) {
            Sequence outcome = fit_length(curved ? with_curves(*a_) : *a_, *b_);
            return agrees_on_frames(outcome) && (*attempt_)({{finding}, on_its_frames(std::move(outcome))});
        });
    }

    /// Where in the old clip the new one fits best, if it fits anywhere.
    [[nodiscard]] std::optional<Time> best_start(Time lost) const {
        std::vector<Time> starts = frame_times(a_->rate, lost);
        if (starts.size() > 1 && lost - starts[starts.size() - 2] <= slack_at(a_->timing.duration)) starts.pop_back();
        // A shift past an end holds the new clip there, so one pass tries that end's pose against every start.
        for (const bool last : {false, true}) {
            std::vector<Time> times = starts;
            for (Time& time : times) time += last ? b_->timing.duration : Time{};
            const ErrorProfile errors =
                PoseComparer(before_, after_, diff_->pairs, last ? a_->timing.duration : -a_->timing.duration)
                    .at(times);
            std::vector<Time> kept;
            for (std::size_t i = 0; i < starts.size(); ++i) {
                if (errors.stretches[i].worst() <= diff_->tolerance) kept.push_back(starts[i]);
            }
            starts = std::move(kept);
        }
        constexpr std::size_t most_tried = 1000;
        std::optional<Time> best;
        double best_error = diff_->tolerance;
        for (const Time start : std::span(starts).first(std::min(starts.size(), most_tried))) {
            std::vector<Time> times = some_frames(*b_);
            for (Time& time : times) time += start;
            const double error = PoseComparer(before_, after_, diff_->pairs, -start).at(times).worst.distance;
            if (best ? error >= best_error : error > best_error) continue;
            best = start;
            best_error = error;
        }
        return best;
    }

    const ClipDiff* diff_;
    const TryGuess* attempt_;
    const Sequence* a_;
    const Sequence* b_;
    Sampler before_;
    Sampler after_;
};

}  // namespace

bool guess_timing(const ClipDiff& diff, const TryGuess& attempt) {
    const Time from = diff.before->timing.duration;
    const Time to = diff.after->timing.duration;
    if (from == Time{} || to == Time{}) return false;
    const bool same_length = !has_change(diff, checks::duration);
    if (same_length && diff.before->rate == diff.after->rate) return false;
    TimingGuesser guesser(diff, attempt);
    return guesser.resampled() || (!same_length && ((to < from && guesser.trimmed()) || guesser.retimed()));
}

}  // namespace animstep
