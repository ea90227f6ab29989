#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/sequence/drivers.hpp>
#include <animstep/sequence/windows.hpp>
#include <set>

namespace animstep {
namespace {

constexpr std::string_view windows_track_name = "(windows named in rules)";

std::map<std::string, const Track*> switches_of(const Sequence& scene) {
    const Drivers drivers(scene.tracks);
    std::map<std::string, const Track*> switches;
    for (const Track& track : scene.tracks) {
        if (!drivers.drives(track) || !is_switch(track)) continue;
        switches[track.kind == TrackKind::visible ? scene.entities[track.target].id + ":visible" : track.name] = &track;
    }
    return switches;
}

bool ends_with_parts(std::string_view whole, std::string_view end, char separator) {
    return whole == end || (whole.ends_with(end) && whole[whole.size() - end.size() - 1] == separator);
}

/// "Arm/Sword:BoxCollider.m_Enabled" answers to "Sword:m_Enabled" and to "m_Enabled". A name with no path is the
/// root's, which answers to "." and to its own name.
bool answers_to(std::string_view name, std::string_view typed, const Sequence& scene) {
    const auto path_of = [](std::string_view text) { return text.substr(0, contains(text, ":") ? text.find(':') : 0); };
    const auto property_of = [](std::string_view text) { return text.substr(text.find(':') + 1); };
    const std::string_view path = path_of(typed);
    const bool root = path == "." || (!scene.entities.empty() && path == scene.entities[0].id);
    return ends_with_parts(property_of(name), property_of(typed), '.') &&
           (path.empty() || (root && path_of(name).empty()) || ends_with_parts(path_of(name), path, '/'));
}

bool take_suffix(std::string_view& text, std::string_view suffix) {
    const bool found = text.ends_with(suffix);
    if (found) text.remove_suffix(suffix.size());
    return found;
}

}  // namespace

bool is_switch(const Track& track) {
    if (track.kind != TrackKind::number && track.kind != TrackKind::visible) return false;
    for (std::size_t key = 0; key < track.size(); ++key) {
        if (track.values[key] != 0 && track.values[key] != 1) return false;
        const CurveKind curve = stretch_after(track, key);
        if (curve == CurveKind::step) continue;
        const bool sloped = curve == CurveKind::cubic && !track.out_tangents.empty() && !track.in_tangents.empty() &&
                            (track.out_tangents[key] != 0 || track.in_tangents[key + 1] != 0);
        if (sloped || track.values[key] != track.values[key + 1]) return false;
    }
    return true;
}

std::vector<SwitchSpan> windows_of(const Sequence& scene, const Track& track, bool on) {
    const Time end = scene.timing.duration;
    const bool as_declared = track.kind == TrackKind::visible && track.times[0] > Time{};
    bool inside = (as_declared ? scene.entities[track.target].visible : track.values[0] != 0) == on;
    std::vector<SwitchSpan> windows;
    Time opened;
    for (std::size_t key = 0; key < track.size() && track.times[key] <= end; ++key) {
        if (((track.values[key] != 0) == on) == inside) continue;
        if (inside) windows.push_back({opened, track.times[key]});
        inside = !inside;
        opened = track.times[key];
    }
    // A key at the very end only sets things up for the next lap or clip.
    if (inside && (opened < end || end == Time{})) windows.push_back({opened, end});
    return windows;
}

bool is_windows_track(const Track& track) { return track.kind == TrackKind::event && track.name == windows_track_name; }

bool is_window_of(std::string_view name, std::string_view track) {
    for (const char* suffix : {".begin", ".end", "=false", "=true"}) take_suffix(name, suffix);
    return name == track;
}

std::vector<std::string> switch_names(const Sequence& scene) {
    std::vector<std::string> names;
    for (const auto& each : switches_of(scene)) names.push_back(each.first);
    return names;
}

void add_windows_for_rules(Sequence& scene) {
    if (scene.rules.empty()) return;
    std::erase_if(scene.tracks, is_windows_track);  // a bake has those of its day
    std::set<std::string, std::less<>> events;
    for (const Track& track : scene.tracks) {
        for (const Cue& cue : track.cues) events.insert(cue.name);
    }
    const std::map<std::string, const Track*> switches = switches_of(scene);
    Track windows{.kind = TrackKind::event, .name = std::string(windows_track_name)};
    std::set<std::string> added;
    for (Rule& rule : scene.rules) {
        for (std::string& named : rule.events) {
            std::string_view typed = named;
            const char* const side = take_suffix(typed, ".begin") ? ".begin" : take_suffix(typed, ".end") ? ".end" : "";
            if (events.contains(named) || events.contains(typed)) continue;
            const bool off = take_suffix(typed, "=false");
            const bool on = !off && take_suffix(typed, "=true");
            std::vector<std::string> found;
            for (const auto& each : switches) {
                if (switches.contains(std::string(typed)) ? each.first == typed : answers_to(each.first, typed, scene))
                    found.push_back(each.first);
            }
            if (found.empty()) continue;
            if (found.size() > 1)
                fail_at(rule.where, "{} could be any of {}; name one", quote(typed), printable(join(found, ", ")));
            const bool negative = ends_with_parts(found[0], "disabled", ':');
            const bool when_off = off || (negative && !on);
            const std::string name = found[0] + (when_off ? "=false" : negative ? "=true" : "");
            const Track& track = *switches.at(found[0]);
            if (windows.where.file.empty()) windows.where = track.where;
            named = name + side;
            if (!added.insert(name).second) continue;
            for (const auto& [from, until] : windows_of(scene, track, !when_off)) {
                windows.times.push_back(from);
                windows.cues.push_back({name, until});
            }
        }
    }
    if (windows.size() > 0) scene.tracks.push_back(std::move(windows));
}

}  // namespace animstep
