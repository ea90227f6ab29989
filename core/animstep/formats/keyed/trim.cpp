#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/keyed/cut.hpp>
#include <animstep/formats/keyed/trim.hpp>
#include <set>

namespace animstep {
namespace {

struct Kept {
    Time from;
    Time to;
    Rate rate;

    [[nodiscard]] Time moved(Time time) const { return snap_to_frame(rate, std::clamp(time, from, to) - from); }
};

/// Adds the names of those that go to `lost`.
Track trimmed_cues(const Track& track, const Kept& kept, std::set<std::string>& lost) {
    Track part = without_keys(track);
    for (std::size_t key = 0; key < track.size(); ++key) {
        const Time time = track.times[key];
        const Cue& cue = track.cues[key];
        const bool is_range = cue.until && *cue.until > time;
        if (is_range ? time >= kept.to || cue.until <= kept.from : time < kept.from || time > kept.to) {
            lost.insert(cue.name);
            continue;
        }
        part.times.push_back(kept.moved(time));
        part.cues.push_back({cue.name, cue.until ? std::optional(kept.moved(*cue.until)) : std::nullopt});
        if (!track.texts.empty()) part.texts.push_back(track.texts[key]);
    }
    return part;
}

/// A parent, a camera or a text: the one in force at the start, and then each change.
Track trimmed_holds(const Track& track, const Kept& kept) {
    Track part = without_keys(track);
    for (std::size_t key = key_at(track, kept.from).value_or(0); key < track.size() && track.times[key] <= kept.to;
         ++key) {
        const Time time = kept.moved(track.times[key]);
        part.times.push_back(part.times.empty() ? time : std::max(time, part.times.back() + one_tick));
        if (!track.entities.empty()) part.entities.push_back(track.entities[key]);
        if (!track.texts.empty()) part.texts.push_back(track.texts[key]);
        if (!track.styles.empty()) part.styles.push_back(track.styles[key]);
    }
    return part;
}

}  // namespace

Sequence trimmed(const Sequence& clip, Time from, Time to) {
    if (!clip.scenes.empty()) fail_at({clip.file}, "a chain of scenes can't be trimmed; bake the scene's own file");
    const Time end = clip.timing.duration;
    const Kept kept{snap_to_frame(clip.rate, from), std::min(snap_to_frame(clip.rate, to), end), clip.rate};
    if (kept.from >= kept.to) {
        fail_at({clip.file},
                "nothing of {}, which lasts {}, lies from {} to {}; change --from or --to, or pick a clip with --clip",
                quote(clip_label(clip)), describe(end), describe(from), describe(to));
    }
    Sequence part = without_tracks(clip);
    const Time length = part.timing.duration = kept.moved(kept.to);
    part.fade_in = kept.from == Time{} ? std::min(clip.fade_in, length) : Time{};
    part.fade_out = kept.to == end ? std::min(clip.fade_out, length) : Time{};
    std::set<std::string> lost;
    for (const Track& track : clip.tracks) {
        part.tracks.push_back(is_signal(track.kind)  ? trimmed_cues(track, kept, lost)
                              : track.values.empty() ? trimmed_holds(track, kept)
                                                     : cut_track(track, kept.from, kept.to - kept.from, clip.rate));
        if (part.tracks.back().times.empty()) part.tracks.pop_back();
    }
    std::erase_if(part.rules, [&](const Rule& rule) {
        return std::ranges::any_of(rule.events, [&](const std::string& name) { return lost.contains(name); });
    });
    return part;
}

}  // namespace animstep
