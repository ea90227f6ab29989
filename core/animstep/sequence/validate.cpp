#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/sequence/drivers.hpp>
#include <animstep/sequence/hierarchy.hpp>
#include <animstep/sequence/timeline.hpp>
#include <animstep/sequence/validate.hpp>
#include <animstep/sequence/well_formed.hpp>
#include <animstep/sequence/windows.hpp>
#include <cmath>
#include <set>
#include <tuple>
#include <utility>

namespace animstep {
namespace {

/// Quantised exports are off by up to 1%, and so are quaternions typed to two decimals.
constexpr double unit_slack = 0.02;

/// Muted tracks count, so that muting one breaks a rule rather than the file.
std::vector<std::string> event_names(const Sequence& scene) {
    std::set<std::string> names;
    for (const Track& track : scene.tracks) {
        for (const Cue& cue : track.cues) {
            names.insert(cue.name);
            if (cue.until) names.insert({cue.name + ".begin", cue.name + ".end"});
        }
    }
    return {names.begin(), names.end()};
}

void validate_rules(const Sequence& scene) {
    if (scene.rules.empty()) return;
    const std::vector<std::string> names = event_names(scene);
    for (const Rule& rule : scene.rules) {
        for (const std::string& name : rule.events) {
            if (std::ranges::binary_search(names, name)) continue;
            std::vector<std::string> known = switch_names(scene);
            if (std::ranges::any_of(known, [&](const std::string& each) { return is_window_of(name, each); }))
                fail_at(rule.where, "the rule names {}, a range that never opens in this clip", quote(name));
            known.insert(known.begin(), names.begin(), names.end());
            fail_at(rule.where, "the rule names {}, which is not an event{}", quote(name), suggestion(name, known));
        }
        if (rule.kind == RuleKind::seen && !std::ranges::binary_search(names, rule.events[0] + ".end")) {
            fail_at(rule.where, "`seen` needs a range, and {} is not one; give its key an `until`",
                    quote(rule.events[0]));
        }
    }
}

void warn_of_overrides(const Sequence& scene, Diagnostics& warnings) {
    const Drivers drivers(scene.tracks);
    const Track* warned = nullptr;
    for (const auto& [earlier, later] : drivers.overrides()) {
        if (earlier->where.file == later->where.file && std::exchange(warned, later) != later)
            warn(warnings, later->where, "this track overrides an earlier one for the {}", describe(scene, *later));
    }
}

void find_event_faults(const Sequence& scene, std::vector<Finding>& faults) {
    const Time duration = scene.timing.duration;
    std::set<std::tuple<std::string, Time, TrackKind, bool, std::string>> seen;
    for (const Track& track : scene.tracks) {
        for (std::size_t key = 0; !track.muted && key < track.cues.size(); ++key) {
            const Cue& cue = track.cues[key];
            const Time time = track.times[key];
            const auto add = [&](const Check& check, const std::string& problem) {
                faults.push_back({check,
                                  cue.name,
                                  fmt::format("{} at {} {}", quote(cue.name), describe(time), problem),
                                  time,
                                  {},
                                  key_location(track, key)});
            };
            const Time until = cue.until.value_or(time);
            if (time < Time{} || time > duration) {
                add(checks::outside, fmt::format("lies outside the clip's {}, so it never fires", describe(duration)));
            } else if (until > duration) {
                add(checks::outside,
                    fmt::format("lasts until {}, past the clip's {}", describe(until), describe(duration)));
            }
            if (until < time) add(checks::range, fmt::format("ends at {}, before it begins", describe(until)));
            if (!seen.insert({cue.name, time, track.kind, cue.until.has_value(),
                              track.texts.empty() ? "" : track.texts[key]})
                     .second) {
                add(checks::duplicate, "is there twice, so it fires twice");
            }
        }
    }
}

/// One fault a track: the first zero quaternion, or else the first that is far from unit.
void find_quaternion_fault(const Sequence& scene, const Track& track, std::vector<Finding>& faults) {
    const std::size_t lane = track.kind == TrackKind::transform ? rotation_lane : 0;
    std::optional<Finding> fault;
    for (std::size_t key = 0; key < track.size(); ++key) {
        const double squared = squared_length(quat_from(&track.values[key * track.lanes + lane]));
        const bool zero = squared < 1e-12;
        if (!zero && (fault || std::abs(squared - 1) <= 2 * unit_slack)) continue;
        const std::string& entity = scene.entities[track.target].id;
        const std::string problem = zero ? "is a zero quaternion; no rotation is written [0, 0, 0, 1]"
                                         : fmt::format("is a quaternion of length {:.3g}, not 1", std::sqrt(squared));
        fault = Finding{checks::quaternion,
                        entity,
                        fmt::format("the rotation of {} at {} {}", quote(entity), describe(track.times[key]), problem),
                        track.times[key],
                        zero ? 0 : std::sqrt(squared),
                        key_location(track, key)};
        if (zero) break;
    }
    if (fault) faults.push_back(*fault);
}

}  // namespace

void validate(const Sequence& sequence) {
    require_well_formed(sequence);
    for (const Sequence& scene : scenes_of(sequence)) {
        require_finite(scene);
        Diagnostics unheard;
        validate_scene(scene, unheard);
        for (const Finding& fault : content_faults(scene)) {
            if (is_fatal(fault)) throw Error(fault.where, fault.message);
        }
    }
}

void validate_scene(const Sequence& scene, Diagnostics& warnings) {
    if (scene.timing.loop != Loop::once && scene.timing.duration <= Time{}) {
        fail_at({scene.file}, "a looping clip can't have length 0; give it a duration, or set loop: once");
    }
    located({scene.file}, [&] { return total_length(scene); });
    std::ignore = rest_hierarchy(scene);
    for (const Time time : reparent_times(scene)) {
        try {
            std::ignore = hierarchy_at(scene, time);
        } catch (const Error& error) {
            fail_at(error.where(), "at {}, {}", describe(time), error.message());
        }
    }
    validate_rules(scene);
    warn_of_overrides(scene, warnings);
}

std::vector<Finding> content_faults(const Sequence& scene) {
    std::vector<Finding> faults;
    find_event_faults(scene, faults);
    for (const Track& track : scene.tracks) {
        const bool turns =
            track.kind == TrackKind::transform || (track.kind == TrackKind::rotation && track.lanes == 4);
        if (turns && !track.muted) find_quaternion_fault(scene, track, faults);
    }
    return faults;
}

std::string describe(const Sequence& scene, const Track& track) {
    if (has_target(track.kind))
        return fmt::format("{} of {}", to_string(track.kind), quote(scene.entities[track.target].id));
    return std::string(to_string(track.kind)) + (track.name.empty() ? "" : " " + quote(track.name));
}

std::string describe(const Rule& rule, std::string_view entity) {
    const std::string events = printable(join(rule.events, ", "));
    const std::string by = rule.by == Gap::time ? to_string(rule.time) : rule.by == Gap::step ? "step" : "frame";
    const auto bound = [](const char* name, std::optional<std::int64_t> value) {
        return value ? fmt::format(", {}: {}", name, *value) : "";
    };
    switch (rule.kind) {
        case RuleKind::count:
            return "{count: " + events +
                   (rule.least == rule.most ? bound("is", rule.least)
                                            : bound("min", rule.least) + bound("max", rule.most)) +
                   "}";
        case RuleKind::order:
            return fmt::format("{{order: [{}]}}", events);
        case RuleKind::apart:
            return fmt::format("{{apart: [{}], by: {}}}", events, by);
        case RuleKind::late:
            return fmt::format("{{late: {}, max: {}}}", events, to_string(rule.time));
        case RuleKind::seen:
            return fmt::format("{{seen: {}, by: {}}}", events, by);
        default:
            return fmt::format("{{during: {}, {}: {}}}", events,
                               rule.kind == RuleKind::while_camera ? "camera" : "visible", printable(entity));
    }
}

}  // namespace animstep
