#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/parallel.hpp>
#include <animstep/base/text.hpp>
#include <animstep/diff/parts.hpp>
#include <animstep/measure/match.hpp>
#include <animstep/measure/recentre.hpp>
#include <animstep/sequence/float_time.hpp>
#include <cmath>
#include <utility>

namespace animstep {
namespace {

void require_something_left(const Diff& diff, const DiffOptions& options) {
    bool any_ignored = false;
    for (const ClipDiff& clip : diff.clips) {
        for (const Sequence* side : {clip.before, clip.after}) {
            for (EntityId entity = 0; entity < side->entities.size(); ++entity) {
                if (!is_ignored(*side, entity, options)) return;
                any_ignored = true;
            }
        }
    }
    if (any_ignored)
        fail("ignoring {} leaves no entity to compare; narrow the pattern", quote(join(options.ignore, ", ")));
}

ClipDiff diff_pair(const Sequence& a, const Sequence& b, const DiffOptions& options, SurfacePairings& pairings) {
    const double metres = a.units.value_or(metres_per_unit(b));
    ClipDiff diff{&a, &b, clip_label(a), metres, options.tolerance.in_units(metres), options.reach.in_units(metres)};
    diff.evidence = {.checked = {{"clips", 1}}, .given = true, .judged = true};
    for (const Sequence* side : {&a, &b}) {
        for (const std::string& reason : side->not_checked) diff.evidence.skip(reason);
    }
    compare_entities(options, pairings, diff);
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
                     SurfacePairings& pairings, Diff& diff) {
    for (const Sequence*& other : others) {
        if (other == nullptr || abs(other->timing.duration - clip.timing.duration) > milliseconds(1)) continue;
        ClipDiff pair = diff_pair(clip, *other, options, pairings);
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
    for (const Sequence* clip : ours) {
        const auto other = std::ranges::find_if(
            others, [&](const Sequence* each) { return each != nullptr && (single || each->name == clip->name); });
        if (other == others.end()) unpaired.push_back(clip);
        if (other != others.end()) diff.clips.push_back({clip, std::exchange(*other, nullptr)});
    }
    parallel_for(diff.clips.size(), [&](std::size_t i) {
        diff.clips[i] = diff_pair(*diff.clips[i].before, *diff.clips[i].after, options, pairings);
    });
    const bool chains = !before.empty() && !after.empty() && !before[0].scenes.empty() && !after[0].scenes.empty();
    if (chains && !std::ranges::is_sorted(diff.clips, {}, &ClipDiff::after)) {
        diff.findings.push_back({checks::scene_order, "scenes", "the scenes play in another order"});
    }
    for (const Sequence* clip : unpaired) {
        if (!pair_if_renamed(*clip, others, options, pairings, diff))
            diff.findings.push_back(clip_change(*clip, checks::clip_removed));
    }
    for (const Sequence* other : others) {
        if (other != nullptr) diff.findings.push_back(clip_change(*other, checks::clip_added));
    }
    require_something_left(diff, options);
    diff.evidence.judged = !diff.findings.empty();
    for (const ClipDiff& clip : diff.clips) diff.add({clip.changes, clip.evidence});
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
