// What a clip or an entity states once, and no track drives.
#include <fmt/format.h>
#include <animstep/base/text.hpp>
#include <animstep/diff/parts.hpp>
#include <animstep/sequence/validate.hpp>

namespace animstep {

namespace {

std::string parent_name(const Sequence& sequence, EntityId parent) {
    return parent == no_entity ? "no parent" : quote(sequence.entities[parent].id);
}

std::string vector_text(const Vec3& v) { return fmt::format("[{}, {}, {}]", v.x, v.y, v.z); }

void add_setting(const std::string& subject, const std::string& what, const std::string& from, const std::string& to,
                 ClipDiff& diff) {
    diff.changes.push_back({checks::setting, subject, fmt::format("{} changed from {} to {}", what, from, to)});
}

std::string lens_text(const Entity& entity) {
    std::vector<std::string> parts;
    for (const auto& [name, number] : entity.lens) parts.push_back(fmt::format("{} {:.5g}", printable(name), number));
    return parts.empty() ? "none" : join(parts, ", ");
}

/// Joints and nothing both leave no mark in a game.
std::string shape_text(Shape shape) { return std::string(to_string(shape == Shape::joint ? Shape::none : shape)); }

void compare_looks(const DiffOptions& options, const Entity& a, const Entity& b, ClipDiff& diff) {
    const auto add = [&](const char* what, const std::string& from, const std::string& to) {
        add_setting(a.id, fmt::format("the {} of {}", what, quote(a.id)), from, to, diff);
    };
    if (shape_text(a.shape) != shape_text(b.shape)) add("shape", shape_text(a.shape), shape_text(b.shape));
    if (const double apart = distance_between(a.size, b.size); apart > diff.tolerance) {
        add("size", vector_text(a.size), vector_text(b.size));
        diff.changes.back().size = apart;
    }

    const Color p = a.color.value_or(Color{-1});
    const Color q = b.color.value_or(Color{-1});
    if (std::max({std::abs(p.r - q.r), std::abs(p.g - q.g), std::abs(p.b - q.b), std::abs(p.a - q.a)}) >
        options.value_tolerance)
        add("color", a.color ? to_string(p) : "none", b.color ? to_string(q) : "none");

    // An export to a format that has no tips loses them, and that is no change.
    const Sequence& without = a.tip ? *diff.after : *diff.before;
    const bool tip_lost =
        a.tip.has_value() != b.tip.has_value() && (!without.guesses_frame || without.data.contains(bvh_data));
    const double tips_apart = a.tip && b.tip ? distance_between(*a.tip, *b.tip) : 0;
    if (tip_lost || tips_apart > diff.tolerance) {
        add("tip", a.tip ? vector_text(*a.tip) : "none", b.tip ? vector_text(*b.tip) : "none");
        if (!tip_lost) diff.changes.back().size = tips_apart;
    }

    if (std::abs(a.fov.value_or(0) - b.fov.value_or(0)) > 0.001F)
        add("fov", fmt::to_string(a.fov.value_or(0)), fmt::to_string(b.fov.value_or(0)));
    const bool lens_unstated = (a.lens.empty() && a.fov) || (b.lens.empty() && b.fov);
    if (!lens_unstated && lens_text(a) != lens_text(b)) add("lens", lens_text(a), lens_text(b));
}

void compare_frame(ClipDiff& diff) {
    const Sequence& a = *diff.before;
    const Sequence& b = *diff.after;
    const bool both_know = !a.guesses_frame && !b.guesses_frame;
    if ((both_know || (a.units && b.units)) && metres_per_unit(a) != metres_per_unit(b)) {
        add_setting("units", "the units", units_name(metres_per_unit(a)),
                    units_name(metres_per_unit(b)) + "; poses are compared by their numbers", diff);
    }
    if (both_know && a.up != b.up)
        add_setting("up", "the up axis", std::string(to_string(a.up)), std::string(to_string(b.up)), diff);
    const auto view = [](const Sequence& clip) {
        return clip.view ? fmt::format("{} x {}", clip.view->x, clip.view->y) : "fitted";
    };
    if (a.view != b.view) add_setting("view", "the view", view(a), view(b), diff);
}

void compare_rules(ClipDiff& diff) {
    std::map<std::string, std::pair<int, std::string>> counts;  // 1 for before and 2 for after, and the event
    for (const Rule& rule : diff.before->rules) {
        const EntityId other = rule.entity == no_entity ? no_entity : diff.match[rule.entity];
        const std::string entity = other != no_entity         ? diff.after->entities[other].id
                                   : rule.entity != no_entity ? diff.before->entities[rule.entity].id
                                                              : "";
        counts[describe(rule, entity)] = {1, rule.events[0]};
    }
    for (const Rule& rule : diff.after->rules) {
        auto& count = counts[describe(rule, rule.entity == no_entity ? "" : diff.after->entities[rule.entity].id)];
        count = {count.first | 2, rule.events[0]};
    }
    for (const auto& [text, count] : counts) {
        const auto& [sides, event] = count;
        if (sides == 1) diff.changes.push_back({checks::rule_removed, event, "the rule " + text + " was removed"});
        if (sides == 2) diff.changes.push_back({checks::rule_added, event, "the rule " + text + " was added"});
    }
    diff.evidence.count("rules", diff.before->rules.size());
}

}  // namespace

void compare_entity(const DiffOptions& options, const EntityPair& pair, ClipDiff& diff) {
    const Entity& a = diff.before->entities[pair.expected];
    const Entity& b = diff.after->entities[pair.actual];
    const auto is_same = [&](EntityId ours, EntityId theirs) {
        return ours == no_entity ? theirs == no_entity : theirs != no_entity && diff.match[ours] == theirs;
    };
    if (a.name != b.name)
        diff.changes.push_back(
            {checks::entity_renamed, a.id, fmt::format("{} was renamed to {}", quote(a.id), quote(b.id))});
    if (!is_same(a.parent, b.parent)) {
        diff.changes.push_back({checks::entity_reparented, a.id,
                                fmt::format("{} moved from {} to {}", quote(a.id), parent_name(*diff.before, a.parent),
                                            parent_name(*diff.after, b.parent))});
    }
    if (!is_same(a.follow, b.follow)) {
        const auto name = [](const Sequence& clip, EntityId entity) {
            return entity == no_entity ? "nothing" : quote(clip.entities[entity].id);
        };
        add_setting(a.id, "what " + quote(a.id) + " follows", name(*diff.before, a.follow), name(*diff.after, b.follow),
                    diff);
    }
    if (a.interpolate != b.interpolate)
        diff.changes.push_back(
            {checks::setting, a.id, fmt::format("{} now has interpolate: {}", quote(a.id), b.interpolate)});
    compare_looks(options, a, b, diff);
}

void compare_settings(ClipDiff& diff) {
    const Sequence& a = *diff.before;
    const Sequence& b = *diff.after;
    const auto compare_length = [&](const Check& check, const char* what, Time from, Time to) {
        if (abs(to - from) <= std::max(float_slack(from), nanoseconds(10'000))) return;  // exporters print six digits
        diff.changes.push_back({check,
                                what,
                                fmt::format("the {} changed from {} to {} ({} to {})", what, describe(from),
                                            describe(to), frame_number(from, a.rate), describe_frames(to, b.rate)),
                                {},
                                (to - from).seconds()});
    };
    compare_length(checks::duration, "duration", a.timing.duration, b.timing.duration);
    compare_length(checks::fade, "fade-in", a.fade_in, b.fade_in);
    compare_length(checks::fade, "fade-out", a.fade_out, b.fade_out);
    compare_frame(diff);
    const auto looping = [](const Timing& timing) {
        return std::string(to_string(timing.loop)) +
               (timing.laps && timing.loop != Loop::once ? " for " + counted(*timing.laps, "lap") : "");
    };
    if (looping(a.timing) != looping(b.timing)) {
        diff.changes.push_back(
            {checks::loop, "loop",
             fmt::format("the loop mode changed from {} to {}", looping(a.timing), looping(b.timing))});
    }
    const auto slowest = [](const Sequence& clip) { return clip.min_fps ? to_string(*clip.min_fps) : "none"; };
    if (a.min_fps != b.min_fps) add_setting("min_fps", "min_fps", slowest(a), slowest(b), diff);
    compare_rules(diff);
}

}  // namespace animstep
