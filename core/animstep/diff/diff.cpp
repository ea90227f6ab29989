#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/diff/parts.hpp>
#include <animstep/measure/match.hpp>
#include <animstep/sequence/float_time.hpp>
#include <cmath>
#include <utility>

namespace animstep {
namespace {

bool is_ignored(const Sequence& sequence, EntityId entity, const DiffOptions& options) {
    return std::ranges::any_of(options.ignore, [&](const std::string& pattern) {
        return matches_pattern(pattern, sequence.entities[entity].id) ||
               matches_pattern(pattern, sequence.entities[entity].name) ||
               (contains(pattern, "/") && matches_pattern(pattern, entity_path(sequence, entity)));
    });
}

std::string parent_name(const Sequence& sequence, const Entity& entity) {
    return entity.parent == no_entity ? "no parent" : quote(sequence.entities[entity.parent].id);
}

void compare_entity(const Entity& a, const Entity& b, ClipDiff& diff) {
    if (a.name != b.name)
        diff.changes.push_back(
            {checks::entity_renamed, a.id, fmt::format("{} was renamed to {}", quote(a.id), quote(b.id))});
    const bool same_parent =
        a.parent == no_entity ? b.parent == no_entity : b.parent != no_entity && diff.match[a.parent] == b.parent;
    if (!same_parent) {
        diff.changes.push_back({checks::entity_reparented, a.id,
                                fmt::format("{} moved from {} to {}", quote(a.id), parent_name(*diff.before, a),
                                            parent_name(*diff.after, b))});
    }
    if (std::abs(a.fov.value_or(0) - b.fov.value_or(0)) > 0.001F) {
        diff.changes.push_back(
            {checks::setting, a.id,
             fmt::format("the fov of {} changed from {} to {}", quote(a.id), a.fov.value_or(0), b.fov.value_or(0))});
    }
    if (a.interpolate != b.interpolate) {
        diff.changes.push_back(
            {checks::setting, a.id, fmt::format("{} now has interpolate: {}", quote(a.id), b.interpolate)});
    }
}

void pair_entities(const DiffOptions& options, ClipDiff& diff) {
    const Sequence& a = *diff.before;
    const Sequence& b = *diff.after;
    std::vector<bool> matched(b.entities.size());
    for (EntityPair pair : pair_by_index(a, diff.reach)) {
        pair.actual = diff.match[pair.expected];
        if (pair.actual != no_entity) matched[pair.actual] = true;
        if (is_ignored(a, pair.expected, options)) continue;
        const Entity& entity = a.entities[pair.expected];
        if (pair.actual == no_entity) {
            diff.changes.push_back({checks::entity_removed, entity.id, quote(entity.id) + " was removed"});
        } else {
            compare_entity(entity, b.entities[pair.actual], diff);
            diff.pairs.push_back(pair);
        }
    }
    for (EntityId entity = 0; entity < b.entities.size(); ++entity) {
        const std::string& id = b.entities[entity].id;
        if (!matched[entity] && !is_ignored(b, entity, options))
            diff.changes.push_back({checks::entity_added, id, quote(id) + " was added"});
    }
}

void compare_settings(ClipDiff& diff) {
    const Sequence& a = *diff.before;
    const Sequence& b = *diff.after;
    const auto compare_length = [&](const Check& kind, const char* what, Time from, Time to) {
        if (abs(to - from) <= std::max(float_slack(from), nanoseconds(10'000))) return;  // exporters print six digits
        diff.changes.push_back({kind,
                                what,
                                fmt::format("the {} changed from {} to {}", what, describe(from), describe(to)),
                                {},
                                (to - from).seconds()});
    };
    compare_length(checks::duration, "duration", a.timing.duration, b.timing.duration);
    compare_length(checks::fade, "fade-in", a.fade_in, b.fade_in);
    compare_length(checks::fade, "fade-out", a.fade_out, b.fade_out);
    if (a.units && b.units && a.units != b.units) {
        diff.changes.push_back({checks::setting, "units",
                                fmt::format("the units changed from {} to {}; poses are compared by their numbers",
                                            units_name(metres_per_unit(a)), units_name(metres_per_unit(b)))});
    }
    const auto looping = [](const Timing& timing) {
        return std::string(to_string(timing.loop)) +
               (timing.laps && timing.loop != Loop::once ? " for " + counted(*timing.laps, "lap") : "");
    };
    if (looping(a.timing) != looping(b.timing)) {
        diff.changes.push_back(
            {checks::loop, "loop",
             fmt::format("the loop mode changed from {} to {}", looping(a.timing), looping(b.timing))});
    }
}

ClipDiff diff_pair(const Sequence& a, const Sequence& b, const DiffOptions& options) {
    const double metres = a.units.value_or(metres_per_unit(b));
    ClipDiff diff{&a, &b, clip_label(a), metres, options.tolerance.in_units(metres), options.reach.in_units(metres)};
    const Sampler before(a);
    const Sampler after(b);
    diff.match = match_entities(before, after);
    compare_settings(diff);
    pair_entities(options, diff);
    const auto structural = std::ssize(diff.changes);
    compare_poses(before, after, options, diff);
    std::rotate(diff.changes.begin(), diff.changes.begin() + structural, diff.changes.end());  // motion first
    compare_events(diff);
    compare_tracks(options, diff);
    for (Finding& change : diff.changes) change.clip = diff.name;
    return diff;
}

std::vector<const Sequence*> all_scenes(std::span<const Sequence> clips) {
    std::vector<const Sequence*> scenes;
    for (const Sequence& clip : clips) {
        for (const Sequence& scene : scenes_of(clip)) scenes.push_back(&scene);
    }
    return scenes;
}

/// A clip left over on one side with the motion of one left over on the other was renamed.
bool pair_if_renamed(const Sequence& clip, std::vector<const Sequence*>& others, const DiffOptions& options,
                     Diff& diff) {
    for (const Sequence*& other : others) {
        if (other == nullptr || abs(other->timing.duration - clip.timing.duration) > milliseconds(1)) continue;
        ClipDiff pair = diff_pair(clip, *other, options);
        if (!pair.changes.empty()) continue;
        diff.findings.push_back(
            {.check = checks::clip_renamed,
             .subject = pair.name,
             .message = fmt::format("the clip {} was renamed to {}", quote(pair.name), quote(clip_label(*other))),
             .clip = pair.name});
        diff.clips.push_back(std::move(pair));
        other = nullptr;
        return true;
    }
    return false;
}

Finding clip_change(const Sequence& clip, const Check& check) {
    const char* what = check == checks::clip_added ? "added" : "removed";
    return {.check = check,
            .subject = clip_label(clip),
            .message = fmt::format("the clip {} was {}", quote(clip_label(clip)), what),
            .clip = clip_label(clip)};
}

}  // namespace

const ClipDiff* Diff::worst() const {
    const auto rank = [](const ClipDiff& clip) {
        return std::pair(!clip.changes.empty(), clip.profile.worst.distance);
    };
    const auto found = std::ranges::max_element(clips, {}, rank);
    return found == clips.end() ? nullptr : &*found;
}

Diff diff_clips(std::span<const Sequence> before, std::span<const Sequence> after, const DiffOptions& options) {
    const std::vector<const Sequence*> ours = all_scenes(before);
    std::vector<const Sequence*> others = all_scenes(after);
    const bool single = ours.size() == 1 && others.size() == 1;
    Diff diff;
    std::vector<const Sequence*> unpaired;
    for (const Sequence* clip : ours) {
        const auto other = std::ranges::find_if(
            others, [&](const Sequence* each) { return each != nullptr && (single || each->name == clip->name); });
        if (other == others.end()) unpaired.push_back(clip);
        if (other != others.end()) diff.clips.push_back(diff_pair(*clip, *std::exchange(*other, nullptr), options));
    }
    const bool chains = !before.empty() && !after.empty() && !before[0].scenes.empty() && !after[0].scenes.empty();
    if (chains && !std::ranges::is_sorted(diff.clips, {}, &ClipDiff::after)) {
        diff.findings.push_back({checks::scene_order, "scenes", "the scenes play in another order"});
    }
    for (const Sequence* clip : unpaired) {
        if (!pair_if_renamed(*clip, others, options, diff))
            diff.findings.push_back(clip_change(*clip, checks::clip_removed));
    }
    for (const Sequence* other : others) {
        if (other != nullptr) diff.findings.push_back(clip_change(*other, checks::clip_added));
    }
    for (const ClipDiff& clip : diff.clips)
        diff.findings.insert(diff.findings.end(), clip.changes.begin(), clip.changes.end());
    return diff;
}

std::vector<std::string> unused_patterns(const Diff& diff, const DiffOptions& options) {
    std::vector<std::string> unused = options.ignore;
    for (const ClipDiff& clip : diff.clips) {
        for (const Sequence* side : {clip.before, clip.after}) {
            for (EntityId entity = 0; entity < side->entities.size(); ++entity)
                std::erase_if(unused, [&](const std::string& pattern) {
                    return is_ignored(*side, entity, {.ignore = {pattern}});
                });
        }
    }
    return unused;
}

std::vector<Time> compared_frames(const ClipDiff& diff, Rate rate) {
    std::vector<Time> frames = frame_times(rate, std::max(diff.before->timing.duration, diff.after->timing.duration));
    const Time end = frames.back();
    if (abs(end - frame_time(rate, nearest_frame(rate, end))) > float_slack(end)) frames.pop_back();
    return frames;
}

}  // namespace animstep
