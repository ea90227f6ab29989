// What a clip or an entity states once, and no track drives.
#include <animstep/diff/parts.hpp>
#include <animstep/sequence/validate.hpp>

namespace animstep {

namespace {

std::string id_or(const Sequence& clip, EntityId entity, const char* none) {
    return entity == no_entity ? none : quote(clip.entities[entity].id);
}

std::string vector_text(const Vec3& v) { return fmt::format("[{}, {}, {}]", v.x, v.y, v.z); }

Finding& add_setting(const std::string& subject, const std::string& what, std::string_view from, std::string_view to,
                     ClipDiff& diff, const Check& check = checks::setting) {
    return diff.changes.emplace_back(Finding{check, subject, fmt::format("{} changed from {} to {}", what, from, to)});
}

std::string lens_text(const Entity& entity) {
    std::vector<std::string> parts;
    for (const auto& [name, number] : entity.lens) parts.push_back(fmt::format("{} {:.5g}", printable(name), number));
    return parts.empty() ? "none" : join(parts, ", ");
}

/// Joints and nothing both leave no mark in a game.
std::string shape_text(Shape shape) { return std::string(to_string(shape == Shape::joint ? Shape::none : shape)); }

void compare_looks(const DiffOptions& options, const Entity& a, const Entity& b, ClipDiff& diff) {
    const auto add = [&](const char* what, const std::string& from, const std::string& to) -> Finding& {
        return add_setting(a.id, fmt::format("the {} of {}", what, quote(a.id)), from, to, diff);
    };
    if (shape_text(a.shape) != shape_text(b.shape)) add("shape", shape_text(a.shape), shape_text(b.shape));
    if (const double apart = distance_between(a.size, b.size); apart > diff.tolerance)
        add("size", vector_text(a.size), vector_text(b.size)).size = apart;

    const Color p = a.color.value_or(Color{-1});
    const Color q = b.color.value_or(Color{-1});
    if (std::max({std::abs(p.r - q.r), std::abs(p.g - q.g), std::abs(p.b - q.b), std::abs(p.a - q.a)}) >
        options.value_tolerance)
        add("color", a.color ? to_string(p) : "none", b.color ? to_string(q) : "none");

    // An export to a format that has no tips loses them, and that is no change.
    const Sequence& without = a.tip ? *diff.after : *diff.before;
    if (a.tip.has_value() != b.tip.has_value() && (!without.guesses_frame || without.data.contains(bvh_data)))
        add("tip", a.tip ? vector_text(*a.tip) : "none", b.tip ? vector_text(*b.tip) : "none");
    if (a.tip && b.tip && distance_between(*a.tip, *b.tip) > diff.tolerance)
        add("tip", vector_text(*a.tip), vector_text(*b.tip)).size = distance_between(*a.tip, *b.tip);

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
    if (both_know && a.up != b.up) add_setting("up", "the up axis", to_string(a.up), to_string(b.up), diff);
    const auto view = [](const Sequence& clip) {
        return clip.view ? fmt::format("{} x {}", clip.view->x, clip.view->y) : "fitted";
    };
    if (a.view != b.view) add_setting("view", "the view", view(a), view(b), diff);
}

void compare_rules(ClipDiff& diff) {
    std::map<std::string, std::array<const Rule*, 2>> by_text;
    for (const std::size_t side : {0, 1}) {
        for (const Rule& rule : diff.clip(side).rules)
            by_text[describe(rule, rule.entity == no_entity ? "" : latest_id(diff, side, rule.entity))][side] = &rule;
    }
    for (const auto& [text, rules] : by_text) {
        const auto [was, now] = rules;
        if (now == nullptr)
            diff.changes.push_back({checks::rule_removed, was->events[0], "the rule " + text + " was removed"});
        else if (was == nullptr)
            diff.changes.push_back({checks::rule_added, now->events[0], "the rule " + text + " was added"});
    }
    diff.evidence.count("rules", diff.before->rules.size());
}

}  // namespace

void compare_entity(const DiffOptions& options, const EntityPair& pair, ClipDiff& diff) {
    const Entity& a = diff.before->entities[pair.expected];
    const Entity& b = diff.after->entities[pair.actual];
    if (a.name != b.name && !b.is_passenger)
        diff.changes.push_back(
            {checks::entity_renamed, a.id, fmt::format("{} was renamed to {}", quote(a.id), quote(b.id))});
    if (!are_partners(diff.match, a.parent, b.parent)) {
        diff.changes.push_back(
            {checks::entity_reparented, a.id,
             fmt::format("{} moved from {} to {}", quote(a.id), id_or(*diff.before, a.parent, "no parent"),
                         id_or(*diff.after, b.parent, "no parent"))});
    }
    if (!are_partners(diff.match, a.follow, b.follow))
        add_setting(a.id, "what " + quote(a.id) + " follows", id_or(*diff.before, a.follow, "nothing"),
                    id_or(*diff.after, b.follow, "nothing"), diff);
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
        const std::string message = fmt::format("the {} changed from {} to {} ({} to {})", what, describe(from),
                                                describe(to), frame_number(from, a.rate), describe_frames(to, b.rate));
        diff.changes.push_back({check, what, message, {}, (to - from).seconds()});
    };
    compare_length(checks::duration, "duration", a.timing.duration, b.timing.duration);
    compare_length(checks::fade, "fade-in", a.fade_in, b.fade_in);
    compare_length(checks::fade, "fade-out", a.fade_out, b.fade_out);
    compare_frame(diff);
    const auto looping = [](const Timing& timing) {
        return std::string(to_string(timing.loop)) +
               (timing.laps && timing.loop != Loop::once ? " for " + counted(*timing.laps, "lap") : "");
    };
    if (looping(a.timing) != looping(b.timing))
        add_setting("loop", "the loop mode", looping(a.timing), looping(b.timing), diff, checks::loop);
    const auto slowest = [](const Sequence& clip) { return clip.min_fps ? to_string(*clip.min_fps) : "none"; };
    if (a.min_fps != b.min_fps) add_setting("min_fps", "min_fps", slowest(a), slowest(b), diff);
    compare_rules(diff);
}

}  // namespace animstep
