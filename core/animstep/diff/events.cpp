#include <animstep/base/fail.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/diff/parts.hpp>
#include <animstep/sequence/signal.hpp>
#include <animstep/sequence/windows.hpp>
#include <map>

namespace animstep {
namespace {

/// Takes the times that both lists have out of both.
void drop_common(std::vector<Time>& a, std::vector<Time>& b) {
    std::vector<Time> only_a;
    std::vector<Time> only_b;
    for (std::size_t i = 0, j = 0; i < a.size() || j < b.size();) {
        if (i < a.size() && j < b.size() && abs(a[i] - b[j]) <= slack_at(a[i])) {
            ++i;
            ++j;
        } else if (j == b.size() || (i < a.size() && a[i] < b[j])) {
            only_a.push_back(a[i++]);
        } else {
            only_b.push_back(b[j++]);
        }
    }
    a = std::move(only_a);
    b = std::move(only_b);
}

using Passed = std::pair<Time, std::string>;

/// All that a handler is told besides the name.
std::string payload_of(const Sequence& clip, const Signal& signal) {
    const Track& track = clip.tracks[signal.track];
    const bool has_arguments =
        !track.texts.empty() && !track.texts[signal.key].empty() && signal.role != SignalRole::end;
    return std::string(track.kind == TrackKind::audio     ? "a sound"
                       : signal.role == SignalRole::point ? "an event"
                                                          : "a range") +
           (has_arguments ? " with the arguments " + printable(track.texts[signal.key]) : "");
}

/// Each firing is held against the one at its time, or in its turn if both sides have as many.
void report_payloads(const std::string& name, std::array<std::vector<Passed>, 2>& sides, ClipDiff& diff) {
    for (std::vector<Passed>& side : sides) std::ranges::sort(side);
    const auto& [ours, theirs] = sides;
    for (std::size_t i = 0, j = 0; i < ours.size() && j < theirs.size();) {
        if (ours.size() != theirs.size() && abs(ours[i].first - theirs[j].first) > slack_at(ours[i].first)) {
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
    std::map<std::string, std::array<std::vector<Time>, 2>> times;
    std::map<std::string, std::array<std::vector<Passed>, 2>> passed;
    for (const std::size_t side : {0, 1}) {
        const Sequence& clip = side == 0 ? *diff.before : *diff.after;
        for (const Signal& signal : signals_of(clip)) {
            if (is_windows_track(clip.tracks[signal.track])) continue;
            times[signal.name][side].push_back(signal.time);
            passed[signal.name][side].push_back({signal.time, payload_of(clip, signal)});
            diff.evidence.count("events", 1 - side);
        }
    }
    for (auto& [name, sides] : times) {
        drop_common(sides[0], sides[1]);
        report_event(name, sides[0], sides[1], diff);
        report_payloads(name, passed[name], diff);
    }
}

}  // namespace animstep
