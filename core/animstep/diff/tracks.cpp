#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/diff/parts.hpp>
#include <animstep/sequence/drivers.hpp>
#include <map>
#include <set>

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

/// When an entity's transform jumps, and whether a key marks that as a teleport.
std::map<Time, bool> jumps_of(const Drivers& drivers, EntityId entity) {
    std::map<Time, bool> jumps;
    for (const TrackKind kind : transform_parts) {
        const Track* track = drivers.find(kind, entity);
        for (std::size_t key = 0; track != nullptr && key < track->styles.size(); ++key) {
            if (jumps_at(*track, key)) jumps[track->times[key]] |= track->styles[key].teleport;
        }
    }
    return jumps;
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
        for (const EntityPair& pair : diff_->pairs) {
            const Entity& a = a_->entities[pair.expected];
            const Entity& b = b_->entities[pair.actual];
            compare_held(checks::visibility, quote(a.id), TrackKind::visible, pair, a.visible ? 1 : 0,
                         b.visible ? 1 : 0);
            if (ours_.find(TrackKind::parent, pair.expected) != nullptr ||
                theirs_.find(TrackKind::parent, pair.actual) != nullptr) {
                compare_held(checks::parent, "the parent of " + quote(a.id), TrackKind::parent, pair, a.parent,
                             b.parent);
            }
            compare_weights(pair);
            compare_teleports(pair);
        }
        compare_values();
    }

private:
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
            const bool names_entity = (kind == TrackKind::camera || kind == TrackKind::parent) && state != no_entity;
            if (names_entity && diff_->match[state] == no_entity) return false;
            return (names_entity ? diff_->match[state] : state) == b.at(time + slack_at(time));
        };
        const auto from = std::ranges::find_if_not(times, agree);
        if (from == times.end()) return;
        const auto to = std::find_if(from, times.end(), agree);
        const Time probe = *from + slack_at(*from);
        diff_->changes.push_back(
            {change, pair.expected == no_entity ? std::string(to_string(kind)) : a_->entities[pair.expected].id,
             fmt::format("from {} to {}, {} was {} and is now {}", describe(*from),
                         describe(to == times.end() ? end_ : *to), what, state_name(*a_, kind, a.at(probe)),
                         state_name(*b_, kind, b.at(probe))),
             *from});
    }

    void compare_texts(const std::string& subject, const std::string& what, const Track& a, const Track& b) {
        const auto text_at = [](const Track& track, Time time) {
            return track.texts[key_at(track, time + slack_at(time)).value_or(0)];
        };
        std::set<Time> times(a.times.begin(), a.times.end());
        times.insert(b.times.begin(), b.times.end());
        for (const Time time : times) {
            if (time > end_ || text_at(a, time) == text_at(b, time)) continue;
            return diff_->changes.push_back(
                {checks::value, subject,
                 fmt::format("{} was {} at {}, and is now {}", what, quote(text_at(a, time)), describe(time),
                             quote(text_at(b, time))),
                 time});
        }
    }

    void compare_blended(const Check& change, const std::string& subject, const std::string& what, const Track& a,
                         const Track& b) {
        if (a.lanes != b.lanes || a.kind != b.kind) {
            diff_->changes.push_back({change, subject,
                                      fmt::format("{} changed from {} of {} to {} of {}", what, to_string(a.kind),
                                                  counted(a.lanes, "number"), to_string(b.kind), b.lanes)});
            return;
        }
        if (a.kind == TrackKind::text) return compare_texts(subject, what, a, b);
        if (a.lanes == 0) return;
        const ValueError error = frames_.empty() ? value_error(a, b, end_) : value_error(a, b, frames_);
        if (error.difference <= options_->value_tolerance) return;
        diff_->changes.push_back(
            {change, subject, fmt::format("{} changed by {:.4g} at {}", what, error.difference, describe(error.time)),
             error.time, error.difference});
    }

    void compare_weights(const EntityPair& pair) {
        const auto weights_of = [](const Drivers& drivers, const Sequence& sequence, EntityId entity) {
            if (const Track* track = drivers.find(TrackKind::weights, entity)) return *track;
            const std::vector<float>& rest = sequence.entities[entity].weights;
            return Track{.kind = TrackKind::weights, .lanes = rest.size(), .times = {Time{}}, .values = rest};
        };
        const std::string& id = a_->entities[pair.expected].id;
        compare_blended(checks::weights, id, "the morph weights of " + quote(id), weights_of(ours_, *a_, pair.expected),
                        weights_of(theirs_, *b_, pair.actual));
    }

    /// A jump that is marked on one side only samples the same, but streaks when it is drawn between steps.
    void compare_teleports(const EntityPair& pair) {
        const std::map<Time, bool> after = jumps_of(theirs_, pair.actual);
        for (const auto& [time, marked] : jumps_of(ours_, pair.expected)) {
            const auto other = after.lower_bound(time - slack_at(time));
            if (other == after.end() || other->first > time + slack_at(time) || other->second == marked) continue;
            const std::string& id = a_->entities[pair.expected].id;
            return diff_->changes.push_back({checks::teleport, id,
                                             fmt::format("the jump of {} at {} is {} a teleport", quote(id),
                                                         describe(time), marked ? "no longer" : "now"),
                                             time});
        }
    }

    void compare_values() {
        for (const auto& [name, track] : ours_.values()) {
            const auto other = theirs_.values().find(name);
            if (other == theirs_.values().end())
                diff_->changes.push_back({checks::value_removed, name, "the value " + quote(name) + " was removed"});
            if (other != theirs_.values().end())
                compare_blended(checks::value, name, "the value " + quote(name), *track, *other->second);
        }
        for (const auto& [name, track] : theirs_.values()) {
            if (!ours_.values().contains(name))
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

void compare_tracks(const DiffOptions& options, ClipDiff& diff) { TrackComparer(options, diff).run(); }

}  // namespace animstep
