#include <algorithm>
#include <animstep/diff/parts.hpp>
#include <animstep/sequence/drivers.hpp>
#include <animstep/timestep/simulate/step_pair.hpp>
#include <map>

namespace animstep {
namespace {

/// A held track, or the state that stands where there is none. Entities are held as their ids.
struct Held {
    const Track* track = nullptr;
    std::int64_t otherwise = 0;
    Time end;

    [[nodiscard]] std::int64_t at(Time time) const {
        const auto key = track == nullptr ? std::nullopt : key_at(*track, std::min(time, end));
        if (!key) return otherwise;
        return track->entities.empty() ? static_cast<std::int64_t>(track->values[*key]) : track->entities[*key];
    }
};

/// When these tracks jump, and whether a key marks that as a teleport. A jump at a loop's seam is at 0.
std::map<Time, bool> jumps_of(const Sequence& clip, const std::vector<const Track*>& tracks) {
    std::map<Time, bool> jumps;
    for (const Track* track : tracks) {
        if (track == nullptr || !is_blended(track->kind)) continue;
        for (std::size_t key = 0; key < track->styles.size(); ++key) {
            if (jumps_at(*track, key) && track->times[key] <= clip.timing.duration)
                jumps[track->times[key]] |= track->styles[key].teleport;
        }
        if (clip.timing.loop != Loop::loop) continue;
        const std::vector<float> ends = sample_track(*track, std::array{Time{}, clip.timing.duration});
        if (visibly_differ(track->kind, std::span(ends).first(ends.size() / 2), std::span(ends).last(ends.size() / 2)))
            jumps[{}] |= track->style(0).teleport;
    }
    return jumps;
}

std::vector<const Track*> movers_of(const Drivers& drivers, EntityId entity) {
    std::vector<const Track*> tracks{drivers.find(TrackKind::weights, entity)};
    for (const TrackKind kind : transform_parts) tracks.push_back(drivers.find(kind, entity));
    return tracks;
}

class TrackComparer {
public:
    TrackComparer(const DiffOptions& options, ClipDiff& diff)
        : options_(&options),
          diff_(&diff),
          a_(diff.before),
          b_(diff.after),
          ours_(a_->tracks),
          theirs_(b_->tracks),
          end_(std::max(a_->timing.duration, b_->timing.duration)) {
        if (options.rate) frames_ = compared_frames(diff, *options.rate);
    }

    void run() {
        compare_held(checks::cut, "the camera", TrackKind::camera, {}, no_entity, no_entity);
        compare_held(checks::fade, "the fade", TrackKind::fade, {}, 0, 0);
        for (const EntityPair& pair : all_pairs()) {
            const Entity& a = a_->entities[pair.expected];
            const Entity& b = b_->entities[pair.actual];
            compare_held(checks::visibility, quote(a.id), TrackKind::visible, pair, a.visible ? 1 : 0,
                         b.visible ? 1 : 0);
            if (ours_.find(TrackKind::parent, pair.expected) != nullptr ||
                theirs_.find(TrackKind::parent, pair.actual) != nullptr) {
                compare_held(checks::parent, "the parent of " + quote(a.id), TrackKind::parent, pair, a.parent,
                             b.parent);
            }
            compare_teleports(a.id, movers_of(ours_, pair.expected), movers_of(theirs_, pair.actual));
        }
        compare_values();
    }

    void compare_all_weights(std::span<const MorphMatch> morphs) {
        std::set<EntityId> ours;
        std::set<EntityId> theirs;
        for (const MorphMatch& match : morphs) {
            ours.insert(match.carriers.expected);
            theirs.insert(match.carriers.actual);
            // With other targets, or reordered ones and the mesh out, weights mean nothing. The surface says why.
            if (!match.targets || (!match.within_tolerance && !std::ranges::is_sorted(*match.targets))) continue;
            constexpr double rounding_to_a_byte = 1.0 / 255;
            compare_weights(match.carriers, *match.targets, match.within_tolerance ? rounding_to_a_byte : 0);
        }
        for (const EntityPair& pair : all_pairs()) {
            if (!ours.contains(pair.expected) && !theirs.contains(pair.actual)) compare_weights(pair, {}, 0);
        }
    }

private:
    [[nodiscard]] std::vector<EntityPair> all_pairs() const {
        std::vector<EntityPair> pairs = diff_->pairs;
        pairs.insert(pairs.end(), diff_->carriers.begin(), diff_->carriers.end());
        return pairs;
    }

    static std::string state_name(const Sequence& sequence, TrackKind kind, std::int64_t state) {
        if (kind == TrackKind::visible) return state != 0 ? "visible" : "hidden";
        if (kind == TrackKind::fade) return std::to_string(state);
        return state == no_entity ? "none" : quote(sequence.entities[state].id);
    }

    void compare_held(const Check& change, const std::string& what, TrackKind kind, const EntityPair& pair,
                      std::int64_t ours, std::int64_t theirs) {
        const Held a{ours_.find(kind, pair.expected), ours, a_->timing.duration};
        const Held b{theirs_.find(kind, pair.actual), theirs, b_->timing.duration};
        std::set<Time> times{Time{}};
        for (const Track* track : {a.track, b.track}) {
            if (track == nullptr) continue;
            frames_.empty() ? times.insert(track->times.begin(), track->times.end())
                            : times.insert(frames_.begin(), frames_.end());
        }
        const auto agree = [&](Time time) {
            const std::int64_t state = a.at(time + slack_at(time));
            const std::int64_t other = b.at(time + slack_at(time));
            return kind == TrackKind::camera || kind == TrackKind::parent ? are_partners(diff_->match, state, other)
                                                                          : state == other;
        };
        const auto from = std::ranges::find_if_not(times, agree);
        if (from == times.end()) return;
        const auto to = std::find_if(from, times.end(), agree);
        const Time until = to == times.end() ? end_ : *to;
        const Time probe = *from + slack_at(*from);
        diff_->changes.push_back(
            {change, pair.expected == no_entity ? std::string(to_string(kind)) : a_->entities[pair.expected].id,
             fmt::format("{}, {} was {} and is now {}", describe_from_to(*from, until, a_->rate), what,
                         state_name(*a_, kind, a.at(probe)), state_name(*b_, kind, b.at(probe))),
             *from});
        diff_->changes.back().until = until;
    }

    [[nodiscard]] std::optional<Time> first_other_text(const Track& a, const Track& b) const {
        const auto differs = [&](Time time) {
            const Time probe = time + slack_at(time);
            return time <= end_ && in_later_names(a.texts[key_at(a, probe).value_or(0)], *diff_) !=
                                       b.texts[key_at(b, probe).value_or(0)];
        };
        std::set<Time> times(a.times.begin(), a.times.end());
        times.insert(b.times.begin(), b.times.end());
        const auto first = std::ranges::find_if(times, differs);
        return first == times.end() ? std::nullopt : std::optional(*first);
    }

    bool add_typed(const Track& a, const Track& b, std::optional<Time> time) {
        const auto change = time ? typed_change(*diff_, a, b, *time) : std::nullopt;
        if (change) diff_->changes.push_back(*change);
        return change.has_value();
    }

    void compare_blended(const Check& change, const std::string& subject, const std::string& what, const Track& a,
                         const Track& b, double least_tolerance = 0) {
        if (a.lanes != b.lanes || a.kind != b.kind) {
            diff_->changes.push_back({change, subject,
                                      fmt::format("{} changed from {} of {} to {} of {}", what, to_string(a.kind),
                                                  counted(a.lanes, "number"), to_string(b.kind), b.lanes)});
            return;
        }
        if (a.kind == TrackKind::text) add_typed(a, b, first_other_text(a, b));
        if (a.kind == TrackKind::text || a.lanes == 0) return;
        const ValueError error = frames_.empty() ? value_error(a, b, end_) : value_error(a, b, frames_);
        if (error.difference <= std::max(options_->value_tolerance, least_tolerance) || add_typed(a, b, error.time))
            return;
        diff_->changes.push_back(
            {change, subject,
             fmt::format("{} changed by {:.4g} at {}", what, error.difference, describe_moment(error.time, a_->rate)),
             error.time, error.difference});
        diff_->changes.back().cause = fmt::format("{} changed by {:.4g}", what, error.difference);
    }

    /// `order` is empty, or has for each of our lanes the one that it is on the other side.
    void compare_weights(const EntityPair& pair, std::span<const std::size_t> order, double least_tolerance) {
        const auto weights_of = [](const Drivers& drivers, const Sequence& sequence, EntityId entity) {
            if (const Track* track = drivers.find(TrackKind::weights, entity)) return *track;
            const std::vector<float>& rest = sequence.entities[entity].weights;
            return Track{.kind = TrackKind::weights, .lanes = rest.size(), .times = {Time{}}, .values = rest};
        };
        const std::string& id = a_->entities[pair.expected].id;
        const Track theirs = weights_of(theirs_, *b_, pair.actual);
        Track ordered = theirs;
        for (const auto array : {&Track::values, &Track::in_tangents, &Track::out_tangents}) {
            for (std::size_t i = 0; order.size() == theirs.lanes && i < (theirs.*array).size(); ++i)
                (ordered.*array)[i] = (theirs.*array)[i - i % order.size() + order[i % order.size()]];
        }
        compare_blended(checks::weights, id, "the morph weights of " + quote(id), weights_of(ours_, *a_, pair.expected),
                        ordered, least_tolerance);
    }

    /// A jump that is marked on one side only samples the same, but streaks when it is drawn between steps.
    void compare_teleports(const std::string& id, const std::vector<const Track*>& a,
                           const std::vector<const Track*>& b) {
        const std::map<Time, bool> after = jumps_of(*b_, b);
        for (const auto& [time, marked] : jumps_of(*a_, a)) {
            const auto other = after.lower_bound(time - slack_at(time));
            if (other == after.end() || other->first > time + slack_at(time) || other->second == marked) continue;
            return diff_->changes.push_back(
                {checks::teleport, id,
                 fmt::format("the jump of {} at {} is {} a teleport", quote(id),
                             time == Time{} ? "the loop's seam" : describe_moment(time, a_->rate),
                             marked ? "no longer" : "now"),
                 time});
        }
    }

    void compare_values() {
        std::set<std::string> kept;
        for (const auto& [name, track] : ours_.values()) {
            const auto other = theirs_.values().find(*kept.insert(in_later_names(name, *diff_)).first);
            if (other == theirs_.values().end()) {
                diff_->changes.push_back({checks::value_removed, name, "the value " + quote(name) + " was removed"});
                continue;
            }
            compare_blended(checks::value, name, "the value " + quote(name), *track, *other->second);
            compare_teleports(name, {track}, {other->second});
            diff_->evidence.count("values", 1);
        }
        for (const auto& [name, track] : theirs_.values()) {
            if (!kept.contains(name))
                diff_->changes.push_back({checks::value_added, name, "the value " + quote(name) + " was added"});
        }
    }

    const DiffOptions* options_;
    ClipDiff* diff_;
    const Sequence* a_;
    const Sequence* b_;
    Drivers ours_;
    Drivers theirs_;
    Time end_;
    std::vector<Time> frames_;
};

}  // namespace

void compare_weights(const DiffOptions& options, std::span<const MorphMatch> morphs, ClipDiff& diff) {
    const auto has_weights = [](const Sequence* clip) {
        return std::ranges::count(clip->tracks, TrackKind::weights, &Track::kind) > 0 ||
               std::ranges::any_of(clip->entities, [](const Entity& entity) { return !entity.weights.empty(); });
    };
    if (has_weights(diff.before) || has_weights(diff.after)) TrackComparer(options, diff).compare_all_weights(morphs);
}

void compare_tracks(const DiffOptions& options, ClipDiff& diff) { TrackComparer(options, diff).run(); }

}  // namespace animstep
