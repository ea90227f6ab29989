#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/parallel.hpp>
#include <animstep/diff/explain.hpp>
#include <animstep/diff/lookalikes.hpp>
#include <animstep/diff/parts.hpp>
#include <utility>

namespace animstep {
namespace {

/// Of the entities on either side of any pair.
template <class Test>
bool any_entity(const Diff& diff, const Test& test) {
    for (const ClipDiff& clip : diff.clips) {
        for (const Sequence* side : {clip.before, clip.after}) {
            for (EntityId entity = 0; entity < side->entities.size(); ++entity) {
                if (test(*side, entity)) return true;
            }
        }
    }
    return false;
}

bool ignores_any(const Diff& diff, const DiffOptions& options) {
    return any_entity(diff, [&](const Sequence& clip, EntityId entity) { return is_ignored(clip, entity, options); });
}

ClipDiff diff_pair(const Sequence& a, const Sequence& b, const DiffOptions& options, SurfacePairings& pairings) {
    ClipDiff diff = compare_pair(a, b, options, pairings);
    explain_motion(options, pairings, diff);
    for (Finding& change : diff.changes) {
        change.clip = diff.name;
        // A finding that speaks of the new clip's frames has said so.
        if (change.time && !change.frame && change.check != checks::shift)
            change.frame = nearest_frame(a.rate, *change.time);
    }
    return diff;
}

std::vector<const Sequence*> all_scenes(std::span<const Sequence> clips) {
    std::vector<const Sequence*> scenes;
    for (const Sequence& clip : clips) {
        for (const Sequence& scene : scenes_of(clip)) scenes.push_back(&scene);
    }
    return scenes;
}

void add_unpaired(const Sequence& clip, const Check& check, Diff& diff) {
    const std::string name = clip_label(clip);
    const char* what = check == checks::clip_added ? "added" : "removed";
    diff.findings.push_back({.check = check,
                             .subject = name,
                             .message = fmt::format("the clip {} was {}", quote(name), what),
                             .clip = name});
    diff.unpaired.push_back(&clip);
}

/// Takes out of both lists the clips whose names say that they are one, however their motion differs.
void pair_across_names(std::vector<const Sequence*>& gone, std::vector<const Sequence*>& come,
                       const DiffOptions& options, Diff& diff) {
    const auto names_of = [](std::span<const Sequence* const> clips) {
        std::vector<std::string> names(clips.size());
        std::ranges::transform(clips, names.begin(),
                               [](const Sequence* clip) { return clip != nullptr ? clip->name : ""; });
        return names;
    };
    const auto pairs = pair_names(names_of(gone), names_of(come), options.map);
    for (std::size_t i = 0; i < gone.size(); ++i) {
        if (!pairs[i]) continue;
        const ClipDiff& pair =
            diff.clips.emplace_back(ClipDiff{std::exchange(gone[i], nullptr), std::exchange(come[*pairs[i]], nullptr)});
        if (pair.before->name != pair.after->name)
            diff.findings.push_back(renamed_clip(pair.before->name, pair.after->name));
    }
    std::erase(gone, nullptr);
}

/// A clip left over on one side was renamed if one left over on the other is the same in all else.
void pair_renamed(std::span<const Sequence* const> gone, std::vector<const Sequence*> come, const DiffOptions& options,
                  SurfacePairings& pairings, Diff& diff) {
    const bool both = !gone.empty() && !come.empty();
    const auto sketches_of = [&](std::span<const Sequence* const> clips) {
        std::vector<Sketch> sketches(clips.size());
        parallel_for(both ? clips.size() : 0, [&](std::size_t i) { sketches[i] = sketch_of(*clips[i], options); });
        return sketches;
    };
    const std::vector<Sketch> ours = sketches_of(gone);
    Lookalikes theirs(both ? sketches_of(come) : std::vector<Sketch>{});
    for (std::size_t i = 0; i < gone.size(); ++i) {
        ClipDiff pair;
        const auto other = theirs.claim(ours[i], [&](std::size_t index) {
            pair = compare_pair(*gone[i], *come[index], options, pairings);
            return pair.changes.empty();
        });
        if (!other) {
            add_unpaired(*gone[i], checks::clip_removed, diff);
            continue;
        }
        diff.findings.push_back(renamed_clip(pair.name, clip_label(*std::exchange(come[*other], nullptr))));
        diff.clips.push_back(std::move(pair));
    }
    for (const Sequence* clip : come) {
        if (clip != nullptr) add_unpaired(*clip, checks::clip_added, diff);
    }
}

}  // namespace

ClipDiff compare_pair(const Sequence& a, const Sequence& b, const DiffOptions& options, SurfacePairings& pairings) {
    const double metres = a.units.value_or(metres_per_unit(b));
    ClipDiff diff{&a, &b, clip_label(a), metres, options.tolerance.in_units(metres), options.reach.in_units(metres)};
    diff.evidence = {.checked = {{"clips", 1}}, .given = true, .judged = true};
    for (const Sequence* side : {&a, &b}) {
        for (const std::string& reason : side->not_checked) diff.evidence.skip(reason);
    }
    compare_entities(options, pairings, diff);
    compare_events(diff);
    compare_tracks(options, diff);
    compare_data(options, diff);
    return diff;
}

Finding renamed_clip(const std::string& from, const std::string& to) {
    std::string_view lost = from;
    std::string_view gained = to;
    const bool only_prefix = lost.ends_with(gained) || gained.ends_with(lost);
    const auto start =
        only_prefix ? 0 : static_cast<std::size_t>(std::ranges::mismatch(lost, gained).in1 - lost.begin());
    lost.remove_prefix(start);
    gained.remove_prefix(start);
    while (!lost.empty() && gained.ends_with(lost.back())) {
        lost.remove_suffix(1);
        gained.remove_suffix(1);
    }
    return {.check = checks::clip_renamed,
            .subject = from,
            .message = fmt::format("the clip {} was renamed to {}", quote(from), quote(to)),
            .clip = from,
            .cause = lost.empty()     ? "the name gained " + quote(gained)
                     : gained.empty() ? "the name lost " + quote(lost)
                                      : fmt::format("the name has {} in place of {}", quote(gained), quote(lost))};
}

const ClipDiff* Diff::worst() const {
    const auto rank = [](const ClipDiff& clip) {
        return std::pair(!clip.changes.empty(), clip.largest_error().distance * clip.metres);
    };
    const auto found = std::ranges::max_element(clips, {}, rank);
    return found == clips.end() ? nullptr : &*found;
}

Diff diff_clips(std::span<const Sequence> before, std::span<const Sequence> after, const DiffOptions& options) {
    SurfacePairings pairings;
    return diff_clips(before, after, options, pairings);
}

Diff diff_clips(std::span<const Sequence> before, std::span<const Sequence> after, const DiffOptions& options,
                SurfacePairings& pairings) {
    const std::vector<const Sequence*> ours = all_scenes(before);
    std::vector<const Sequence*> others = all_scenes(after);
    const bool single = ours.size() == 1 && others.size() == 1;
    Diff diff;
    std::vector<const Sequence*> unpaired;
    std::multimap<std::string_view, std::size_t> by_name;
    for (std::size_t i = 0; i < others.size(); ++i) by_name.emplace((single ? ours[0] : others[i])->name, i);
    for (const Sequence* clip : ours) {
        const auto other = by_name.lower_bound(clip->name);
        const bool is_mapped = !single && options.map.contains(clip->name);
        if (other == by_name.end() || other->first != clip->name || is_mapped) {
            unpaired.push_back(clip);
            continue;
        }
        diff.clips.push_back({clip, std::exchange(others[other->second], nullptr)});
        by_name.erase(other);
    }
    pair_across_names(unpaired, others, options, diff);
    parallel_for(diff.clips.size(), [&](std::size_t i) {
        diff.clips[i] = diff_pair(*diff.clips[i].before, *diff.clips[i].after, options, pairings);
    });
    const bool chains = !before.empty() && !after.empty() && !before[0].scenes.empty() && !after[0].scenes.empty();
    if (chains && !std::ranges::is_sorted(diff.clips, {}, &ClipDiff::after))
        diff.findings.push_back({checks::scene_order, "scenes", "the scenes play in another order"});
    std::erase(others, nullptr);
    pair_renamed(unpaired, std::move(others), options, pairings, diff);
    const auto is_compared = [&](const Sequence& clip, EntityId entity) { return !is_ignored(clip, entity, options); };
    if (!any_entity(diff, is_compared) && ignores_any(diff, options))
        fail("ignoring {} leaves no entity to compare; narrow the pattern", quote(join(options.ignore, ", ")));
    diff.evidence.judged = !diff.findings.empty();
    for (const ClipDiff& clip : diff.clips) diff.add({clip.changes, clip.evidence});
    return diff;
}

std::vector<std::string> unused_patterns(const Diff& diff, const DiffOptions& options) {
    std::vector<std::string> unused = options.ignore;
    std::erase_if(unused, [&](const std::string& pattern) { return ignores_any(diff, {.ignore = {pattern}}); });
    return unused;
}

std::vector<Time> compared_frames(const ClipDiff& diff, Rate rate) {
    std::vector<Time> frames = frame_times(rate, std::max(diff.before->timing.duration, diff.after->timing.duration));
    const Time end = frames.back();
    if (abs(end - frame_time(rate, nearest_frame(rate, end))) > float_slack(end)) frames.pop_back();
    return frames;
}

}  // namespace animstep
