#include <animstep/diff/parts.hpp>
#include <animstep/sequence/signal.hpp>
#include <animstep/sequence/windows.hpp>
#include <map>

namespace animstep {
namespace {

/// One name's firings before and after, in time order: when each is, and what it passes to its handler.
using Firings = std::array<std::vector<std::pair<Time, std::string>>, 2>;

/// The times at which only one side fires.
std::array<std::vector<Time>, 2> unshared_times(const Firings& firings) {
    const auto& [a, b] = firings;
    std::array<std::vector<Time>, 2> only;
    for (std::size_t i = 0, j = 0; i < a.size() || j < b.size();) {
        if (i < a.size() && j < b.size() && is_same_moment(a[i].first, b[j].first)) {
            ++i;
            ++j;
        } else if (j == b.size() || (i < a.size() && a[i].first < b[j].first)) {
            only[0].push_back(a[i++].first);
        } else {
            only[1].push_back(b[j++].first);
        }
    }
    return only;
}

/// All that a handler is told besides the name.
std::string payload_of(const ClipDiff& diff, std::size_t side, const Signal& signal) {
    const Track& track = diff.clip(side).tracks[signal.track];
    const bool has_arguments =
        !track.texts.empty() && !track.texts[signal.key].empty() && signal.role != SignalRole::end;
    return std::string(track.kind == TrackKind::audio     ? "a sound"
                       : signal.role == SignalRole::point ? "an event"
                                                          : "a range") +
           (has_arguments ? " with the arguments " + printable(side == 0 ? in_later_names(track.texts[signal.key], diff)
                                                                         : track.texts[signal.key])
                          : "");
}

/// Each firing is held against the one at its time, or in its turn if both sides have as many.
void report_payloads(const std::string& name, const Firings& firings, ClipDiff& diff) {
    const auto& [ours, theirs] = firings;
    for (std::size_t i = 0, j = 0; i < ours.size() && j < theirs.size();) {
        if (ours.size() != theirs.size() && !is_same_moment(ours[i].first, theirs[j].first)) {
            ++(ours[i].first < theirs[j].first ? i : j);
            continue;
        }
        if (ours[i].second != theirs[j].second) {
            diff.changes.push_back(
                {checks::event_changed, name,
                 fmt::format("{} at {} was {}, and is now {}", quote(name),
                             describe_moment(ours[i].first, diff.before->rate), ours[i].second, theirs[j].second),
                 ours[i].first});
        }
        ++i;
        ++j;
    }
}

/// Pairs what is left in order. The longer list gives up a time when its next one is closer.
void report_event(const std::string& name, const std::vector<Time>& a, const std::vector<Time>& b, ClipDiff& diff) {
    std::vector<Finding>& changes = diff.changes;
    const Rate ours = diff.before->rate;
    const Rate theirs = diff.after->rate;
    for (std::size_t i = 0, j = 0; i < a.size() || j < b.size();) {
        const std::size_t left_a = a.size() - i;
        const std::size_t left_b = b.size() - j;
        if (left_a > left_b && (left_b == 0 || abs(a[i + 1] - b[j]) < abs(a[i] - b[j]))) {
            changes.push_back({checks::event_removed, name,
                               fmt::format("the event {} at {} was removed", quote(name), describe_moment(a[i], ours)),
                               a[i]});
            ++i;
        } else if (left_b > left_a && (left_a == 0 || abs(b[j + 1] - a[i]) < abs(b[j] - a[i]))) {
            changes.push_back({checks::event_added, name,
                               fmt::format("the event {} was added at {}", quote(name), describe_moment(b[j], theirs)),
                               b[j]});
            changes.back().frame = nearest_frame(theirs, b[j]);
            ++j;
        } else {
            changes.push_back(
                {checks::event_moved, name,
                 fmt::format("the event {} moved from {} to {} (frame {} to {})", quote(name), describe(a[i]),
                             describe(b[j]), frame_number(a[i], ours), frame_number(b[j], theirs)),
                 a[i], (b[j] - a[i]).seconds()});
            changes.back().cause = fmt::format("the event {} moved by {}", quote(name), describe(b[j] - a[i]));
            diff.moved_events.push_back({name, a[i], b[j]});
            ++i;
            ++j;
        }
    }
}

}  // namespace

void compare_events(ClipDiff& diff) {
    std::map<std::string, Firings> by_name;
    for (const std::size_t side : {0, 1}) {
        const Sequence& clip = diff.clip(side);
        for (const Signal& signal : signals_of(clip)) {
            if (is_windows_track(clip.tracks[signal.track])) continue;
            by_name[signal.name][side].emplace_back(signal.time, payload_of(diff, side, signal));
            diff.evidence.count("events", 1 - side);
        }
    }
    for (auto& [name, firings] : by_name) {
        for (auto& side : firings) std::ranges::sort(side);
        const auto [lost, gained] = unshared_times(firings);
        report_event(name, lost, gained, diff);
        report_payloads(name, firings, diff);
    }
}

}  // namespace animstep
