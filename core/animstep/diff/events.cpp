#include <animstep/base/fail.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/diff/parts.hpp>
#include <animstep/sequence/signal.hpp>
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

/// Pairs what is left in order. The longer list gives up a time when its next one is closer.
void report_event(const std::string& name, const std::vector<Time>& a, const std::vector<Time>& b,
                  std::vector<Finding>& changes) {
    for (std::size_t i = 0, j = 0; i < a.size() || j < b.size();) {
        const std::size_t left_a = a.size() - i;
        const std::size_t left_b = b.size() - j;
        if (left_a > left_b && (left_b == 0 || abs(a[i + 1] - b[j]) < abs(a[i] - b[j]))) {
            changes.push_back({checks::event_removed, name,
                               fmt::format("the event {} at {} was removed", quote(name), describe(a[i])), a[i]});
            ++i;
        } else if (left_b > left_a && (left_a == 0 || abs(b[j + 1] - a[i]) < abs(b[j] - a[i]))) {
            changes.push_back({checks::event_added, name,
                               fmt::format("the event {} was added at {}", quote(name), describe(b[j])), b[j]});
            ++j;
        } else {
            changes.push_back(
                {checks::event_moved, name,
                 fmt::format("the event {} moved from {} to {}", quote(name), describe(a[i]), describe(b[j])), a[i],
                 (b[j] - a[i]).seconds()});
            ++i;
            ++j;
        }
    }
}

}  // namespace

void compare_events(ClipDiff& diff) {
    std::map<std::string, std::array<std::vector<Time>, 2>> times;
    for (const Signal& signal : signals_of(*diff.before)) times[signal.name][0].push_back(signal.time);
    for (const Signal& signal : signals_of(*diff.after)) times[signal.name][1].push_back(signal.time);
    for (auto& [name, sides] : times) {
        drop_common(sides[0], sides[1]);
        report_event(name, sides[0], sides[1], diff.changes);
    }
}

}  // namespace animstep
