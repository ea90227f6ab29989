// Says a change to a switch, a sprite or a reference in their own words.
#include <algorithm>
#include <animstep/diff/parts.hpp>
#include <animstep/sequence/windows.hpp>

namespace animstep {
namespace {

std::string seconds_text(Time time) { return trimmed_decimals(time.seconds(), 4); }

std::string windows_text(std::span<const SwitchSpan> windows) {
    constexpr std::size_t most = 3;
    std::vector<std::string> parts;
    for (const auto& [from, until] : windows.first(std::min(most, windows.size())))
        parts.push_back(fmt::format("from {} to {} s", seconds_text(from), seconds_text(until)));
    if (windows.size() > most) parts.push_back(counted(windows.size() - most, "more time"));
    return join(parts, " and ");
}

/// It speaks of the state that the switch is put in for a while, which is the one that the clip doesn't start in.
std::optional<Finding> switch_change(const ClipDiff& diff, const Track& before, const Track& after) {
    const bool on =
        (is_constant(before) ? after : before).values[0] == 0 || (is_constant(before) && is_constant(after));
    std::vector<SwitchSpan> was = windows_of(*diff.before, before, on);
    std::vector<SwitchSpan> now = windows_of(*diff.after, after, on);
    const auto is_same = [](const SwitchSpan& a, const SwitchSpan& b) {
        return is_same_moment(a.from, b.from) && is_same_moment(a.until, b.until);
    };
    const bool had_any = !was.empty();
    const bool has_any = !now.empty();
    const auto [ours, theirs] = std::ranges::mismatch(was, now, is_same);
    was.erase(was.begin(), ours);
    now.erase(now.begin(), theirs);
    for (; !was.empty() && !now.empty() && is_same(was.back(), now.back()); was.pop_back()) now.pop_back();
    if (was.empty() && now.empty()) return {};

    const char* state = on ? "on" : "off";
    const bool ends_elsewhere = was.size() == 1 && now.size() == 1 && is_same_moment(was[0].from, now[0].from);
    const std::string change =
        was.empty()   ? fmt::format("{} {} {}", had_any ? "is now also" : "is now", state, windows_text(now))
        : now.empty() ? fmt::format("was {} {}, and now {}", state, windows_text(was), has_any ? "is not" : "never is")
        : ends_elsewhere
            ? fmt::format("was {} {}, and now to {} s", state, windows_text(was), seconds_text(now[0].until))
            : fmt::format("was {} {}, and now {}", state, windows_text(was), windows_text(now));
    const Time first = was.empty()      ? now[0].from
                       : now.empty()    ? was[0].from
                       : ends_elsewhere ? std::min(was[0].until, now[0].until)
                                        : std::min(was[0].from, now[0].from);
    return Finding{checks::value, before.name, fmt::format("the switch {} {}", quote(before.name), change), first};
}

std::string held_text(const Track& track, ValueType type, Time time) {
    if (track.kind == TrackKind::text) return track.texts[key_at(track, time + slack_at(time)).value_or(0)];
    const float value = sample_track(track, std::array{time})[0];
    if (type == ValueType::on_off && (value == 0 || value == 1)) return value != 0 ? "on" : "off";
    return trimmed_decimals(value, 4);
}

}  // namespace

std::optional<Finding> typed_change(const ClipDiff& diff, const Track& before, const Track& after, Time time) {
    // A golden from before values had types has none.
    const ValueType type = after.type != ValueType::plain ? after.type : before.type;
    if (type == ValueType::plain && before.kind != TrackKind::text) return {};
    if (type == ValueType::on_off && is_switch(before) && is_switch(after)) {
        if (auto change = switch_change(diff, before, after)) return change;
    }
    std::string was = held_text(before, type, time);
    std::string now = held_text(after, type, time);
    if (before.kind == TrackKind::text) {
        was = quote(in_later_names(was, diff));
        now = quote(now);
    }
    const std::string name = quote(before.name);
    const std::string moment = describe_moment(time, diff.before->rate);
    return Finding{checks::value, before.name,
                   type == ValueType::sprite
                       ? fmt::format("{} shows {} at {}, in place of {}", name, now, moment, was)
                       : fmt::format("the {} {} was {} at {}, and is now {}",
                                     type == ValueType::plain ? "value" : to_string(type), name, was, moment, now),
                   time};
}

}  // namespace animstep
