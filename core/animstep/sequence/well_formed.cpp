#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/limits.hpp>
#include <animstep/base/text.hpp>
#include <animstep/sequence/well_formed.hpp>

namespace animstep {

namespace {

bool is_in_range(Time time) {
    constexpr Time longest = milliseconds(limits::trace_days * 86'400'000);
    return time >= -longest && time <= longest;
}

bool is_known(const Curve& curve) {
    return curve.kind <= CurveKind::bezier && (curve.kind != CurveKind::eased || curve.easing < count_easings());
}

/// Empty if nothing is wrong.
std::string_view problem_of(const Track& track, std::size_t entities) {
    const std::size_t keys = track.size();
    const bool names_entities = track.kind == TrackKind::parent || track.kind == TrackKind::camera;
    const bool numeric = !names_entities && !is_signal(track.kind) && track.kind != TrackKind::text;
    if (track.kind > TrackKind::text) return "is of no known kind";
    if (track.target >= entities && (has_target(track.kind) || track.target != no_entity))
        return "has a `target` that is not an index into `entities`";
    if (numeric && keys > 0 && !has_right_lanes(track)) return "has the wrong number of `lanes` for its kind";
    if (track.values.size() != (numeric ? keys * track.lanes : 0))
        return "needs `lanes` values for each key, or none if its keys are cues or entities";
    if (track.entities.size() != (names_entities ? keys : 0))
        return "needs one of `entities` for each key, or none if it is no parent or camera track";
    if (track.cues.size() != (is_signal(track.kind) ? keys : 0))
        return "needs one of `cues` for each key, or none if it is no event or audio track";
    if ((!track.texts.empty() || track.kind == TrackKind::text) && track.texts.size() != keys)
        return "needs one of `texts` for each key";
    if (!track.styles.empty() && track.styles.size() != keys) return "needs one of `styles` for each key, or none";
    for (const auto* tangents : {&track.in_tangents, &track.out_tangents}) {
        if (!tangents->empty() && tangents->size() != track.values.size())
            return "needs a tangent for each value, or none";
    }
    for (const EntityId entity : track.entities) {
        if (entity != no_entity && entity >= entities) return "has a key that is not an index into `entities`";
    }
    for (const KeyStyle& style : track.styles) {
        if (!is_known(style.curve)) return "has an unknown curve; get one from parse_curve";
    }
    for (std::size_t key = 0; key < track.cues.size(); ++key) {
        if (!is_in_range(track.times[key]) || !is_in_range(track.cues[key].until.value_or(Time{})))
            return "has a time that is out of range";
    }
    if (is_signal(track.kind) || keys == 0) return {};
    if (std::ranges::adjacent_find(track.times, std::greater_equal<>()) != track.times.end())
        return "has `times` that don't rise; sort the keys";
    return is_in_range(track.times.front()) && is_in_range(track.times.back()) ? "" : "has a time that is out of range";
}

std::string_view problem_of(const Rule& rule, std::size_t entities) {
    const std::size_t least = rule.kind == RuleKind::order || rule.kind == RuleKind::apart ? 2 : 1;
    if (rule.kind > RuleKind::while_camera) return "is of no known kind";
    if (rule.events.size() < least) return "names too few `events` for its kind";
    if (rule.kind >= RuleKind::while_visible && rule.entity >= entities)
        return "has an `entity` that is not an index into `entities`";
    return {};
}

void require_timing(const Sequence& sequence) {
    const Location where{sequence.file};
    for (const Time length : {sequence.timing.duration, sequence.fade_in, sequence.fade_out}) {
        if (length < Time{} || (sequence.scenes.empty() && !is_in_range(length)))
            fail_at(where, "the duration and the fades must be from 0 to {} days", limits::trace_days);
    }
    if (sequence.timing.laps.value_or(1) < 1) fail_at(where, "`laps` must be 1 or more, or unset");
    if (sequence.rate.numerator < 1 || sequence.rate.denominator < 1 || sequence.rate.denominator > 20'000'000)
        fail_at(where, "the rate must be above 0, with a denominator of at most 20 million");
    if (!(metres_per_unit(sequence) > 0)) fail_at(where, "`units` must be above 0, or unset");
}

bool all_finite(std::span<const float> numbers) {
    return std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); });
}

}  // namespace

bool has_right_lanes(const Track& track) {
    const std::size_t lanes = track.lanes;
    switch (track.kind) {
        case TrackKind::position:
        case TrackKind::scale:
            return lanes == 3;
        case TrackKind::rotation:
            return lanes == 4 || lanes == 1;
        case TrackKind::transform:
            return lanes == transform_lanes;
        case TrackKind::weights:
            return lanes >= 1 && lanes <= limits::morph_targets;
        case TrackKind::point:
            return lanes == 2 || lanes == 3;
        case TrackKind::color:
            return lanes == 4;
        default:
            return lanes == 1;
    }
}

void require_well_formed(const Sequence& sequence) {
    require_timing(sequence);
    const std::size_t entities = sequence.entities.size();
    for (const Entity& entity : sequence.entities) {
        for (const EntityId other : {entity.parent, entity.follow}) {
            if (other != no_entity && other >= entities)
                fail_at({sequence.file}, "the `parent` or `follow` of {} is not an index into `entities`",
                        quote(entity.name));
        }
    }
    for (std::size_t i = 0; i < sequence.tracks.size(); ++i) {
        const std::string_view problem = problem_of(sequence.tracks[i], entities);
        if (!problem.empty()) fail_at({sequence.file}, "track {} {}", i, problem);
    }
    for (std::size_t i = 0; i < sequence.rules.size(); ++i) {
        const std::string_view problem = problem_of(sequence.rules[i], entities);
        if (!problem.empty()) fail_at({sequence.file}, "rule {} {}", i, problem);
    }
    for (const Sequence& scene : sequence.scenes) {
        if (!scene.scenes.empty()) fail_at({sequence.file}, "a scene can't have `scenes` of its own");
        require_well_formed(scene);
    }
}

void require_finite(const Sequence& scene) {
    for (const Entity& entity : scene.entities) {
        if (!all_finite(write_lanes(entity.rest)) || !all_finite(entity.weights))
            fail_at({scene.file}, "the rest pose of {} has a number that isn't finite", quote(entity.name));
    }
    for (std::size_t i = 0; i < scene.tracks.size(); ++i) {
        const Track& track = scene.tracks[i];
        if (!all_finite(track.values) || !all_finite(track.in_tangents) || !all_finite(track.out_tangents))
            fail_at({scene.file}, "track {} has a number that isn't finite", i);
    }
}

}  // namespace animstep
