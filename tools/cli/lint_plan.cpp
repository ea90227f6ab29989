#include "cli/lint_plan.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/lint/checks.hpp>
#include <filesystem>

#include "cli/settings.hpp"

namespace animstep::cli {
namespace {

/// How a suite writes it. A flag is given once for each item, and for a map as ID=VALUE.
enum class LintShape : std::uint8_t { one, list, map };

struct LintKey {
    std::string_view key;
    std::string_view flag;
    std::string_view value;
    LintShape shape;
    std::string_view help;
    void (*apply)(LintSettings& to, std::string_view value);
};

std::string check_id(std::string_view text) { return std::string(find_lint_check(trim(text)).check.id); }

void add_check_ids(std::string_view text, std::vector<std::string>& ids) {
    for (const std::string_view id : split(text, ',')) ids.push_back(check_id(id));
}

std::pair<std::string_view, std::string_view> split_setting(std::string_view text, std::string_view example) {
    const std::size_t mark = text.find('=');
    if (mark == std::string_view::npos) fail("{} needs a check and a value, as in {}", quote(text), example);
    return {text.substr(0, mark), text.substr(mark + 1)};
}

void set_limit(LintSettings& to, std::string_view text) {
    const auto [id, value] = split_setting(text, "pop=10");
    to.limits[check_id(id)] = parse_lint_limit(find_lint_check(trim(id)), value);
}

void set_severity(LintSettings& to, std::string_view text) {
    constexpr std::array<Named<Severity>, 3> names{
        {{"error", Severity::error}, {"warning", Severity::warning}, {"note", Severity::note}}};
    const auto [id, value] = split_setting(text, "jitter=error");
    to.severities[check_id(id)] = choose("severity", value, names);
}

void add_accepted(LintSettings& to, std::string_view text) {
    const std::size_t mark = text.find(':');
    to.accepted.push_back({check_id(text.substr(0, mark)),
                           mark == std::string_view::npos ? "*" : std::string(trim(text.substr(mark + 1)))});
}

void set_travel(LintSettings& to, std::string_view text) {
    constexpr std::array<Named<Travel>, 3> names{
        {{"in-place", Travel::in_place}, {"travelling", Travel::travelling}, {"traveling", Travel::travelling}}};
    to.travel = choose("motion", text, names);
}

void set_speed(LintSettings& to, std::string_view text) {
    to.speed = parse_distance(text.ends_with("/s") ? text.substr(0, text.size() - 2) : text);
}

using Word = std::string_view;

constexpr std::array lint_keys{
    LintKey{"loop", "--loop", "PATTERN", LintShape::list,
            "The clips that are meant to loop, in formats that can't say so",
            [](LintSettings& to, Word value) { to.loop = value == "true"; }},
    LintKey{"only", "--only", "ID", LintShape::list, "Run only these checks",
            [](LintSettings& to, Word value) { add_check_ids(value, to.only); }},
    LintKey{"skip", "--skip", "ID", LintShape::list, "Leave out these checks",
            [](LintSettings& to, Word value) { add_check_ids(value, to.skip); }},
    LintKey{"limits", "--limit", "ID=N", LintShape::map, "A check's limit, in the unit that --list gives", set_limit},
    LintKey{"severity", "--severity", "ID=LEVEL", LintShape::map,
            "Make all of a check's findings an error, a warning or a note", set_severity},
    LintKey{"accept", "--accept", "ID[:JOINT]", LintShape::list,
            "Findings that are meant, which are counted and not shown", add_accepted},
    LintKey{"known", "--known", "ID", LintShape::list, "Show these checks' warnings as notes; their errors still fail",
            [](LintSettings& to, Word value) { add_check_ids(value, to.known); }},
    LintKey{"feet", "--foot", "PATTERN", LintShape::list, "The feet (default: found by name, or by the rig's shape)",
            [](LintSettings& to, Word value) { to.feet.emplace_back(value); }},
    LintKey{"root", "--root", "JOINT", LintShape::one, "The joint that carries the body along (default: the hips)",
            [](LintSettings& to, Word value) { to.root = value; }},
    LintKey{"floor", "--floor", "HEIGHT", LintShape::one, "The floor's height, in the file's units (default 0)",
            [](LintSettings& to, Word value) { to.floor = parse_number(value); }},
    LintKey{"footsteps", "--footstep", "PATTERN", LintShape::list,
            "The events that are footsteps (default: those named foot or step)",
            [](LintSettings& to, Word value) { to.footsteps.emplace_back(value); }},
    LintKey{"require", "--require", "PATTERN", LintShape::list, "Joints that the rig must have",
            [](LintSettings& to, Word value) { to.required.emplace_back(value); }},
    LintKey{"must_move", "--must-move", "PATTERN", LintShape::list, "Joints that the clip must move",
            [](LintSettings& to, Word value) { to.must_move.emplace_back(value); }},
    LintKey{"speed", "--speed", "DISTANCE", LintShape::one, "How far the clip should go in a second", set_speed},
    LintKey{"motion", "--motion", "in-place|travelling", LintShape::one, "Whether the root should end where it starts",
            set_travel},
};

/// Throws Error for a bad value now, while its place is known.
void add_choice(const LintKey& key, std::string value, const std::string& clips, LintPlan& plan) {
    LintSettings trial;
    key.apply(trial, value);
    plan.choices.push_back({key.key, std::move(value), clips});
}

void read_loops(const Node& map, const Node& given, const std::string& clips, LintPlan& plan) {
    if (const auto loops = given.is_scalar() ? given.try_boolean() : std::nullopt) {
        plan.choices.push_back({"loop", *loops ? "true" : "false", clips});
        return;
    }
    if (clips != "*") given.fail("under a clip's pattern, `loop` is true or false");
    for (const Node& pattern : one_or_more(map, "loop")) plan.choices.push_back({"loop", "true", pattern.string()});
}

/// An accepted finding may be written `pop: forearm.l`, which YAML makes a map.
void read_pairs(const LintKey& key, const Node& map, char mark, const std::string& clips, LintPlan& plan) {
    for (const auto& member : map.members()) {
        for (const Node& value :
             member.second.is_list() && mark == ':' ? member.second.items() : std::vector{member.second})
            member.first.blame([&] { add_choice(key, member.first.string() + mark + value.string(), clips, plan); });
    }
}

void read_choices(const Node& map, const std::string& clips, std::vector<std::string_view> other_keys, LintPlan& plan) {
    for (const LintKey& key : lint_keys) other_keys.push_back(key.key);
    map.allow("`lint`", other_keys);
    for (const LintKey& key : lint_keys) {
        const auto given = map.find(key.key);
        if (!given) continue;
        if (key.key == "loop") {
            read_loops(map, *given, clips, plan);
        } else if (key.shape == LintShape::map) {
            read_pairs(key, *given, '=', clips, plan);
        } else {
            for (const Node& item :
                 key.shape == LintShape::list && given->is_list() ? given->items() : std::vector{*given}) {
                if (item.is_map() && key.key == "accept") {
                    read_pairs(key, item, ':', clips, plan);
                } else {
                    item.blame([&] { add_choice(key, item.string(), clips, plan); });
                }
            }
        }
    }
}

LintSettings apply_choices(const LintPlan& plan, const Sequence* clip) {
    LintSettings settings;
    for (const LintChoice& choice : plan.choices) {
        if (choice.clips == "*" || (clip != nullptr && names_clip(choice.clips, *clip)))
            std::ranges::find(lint_keys, choice.key, &LintKey::key)->apply(settings, choice.value);
    }
    return settings;
}

}  // namespace

bool names_clip(std::string_view pattern, const Sequence& clip) {
    const std::string label = clip_label(clip);
    const std::string path =
        "/" + std::filesystem::path(clip.file.substr(0, clip.file.rfind(" (converted)"))).generic_string();
    const std::string tail = "*/" + std::string(pattern.substr(pattern.starts_with("./")  ? 2
                                                               : pattern.starts_with('/') ? 1
                                                                                          : 0));
    if (matches_pattern(pattern, label)) return true;
    if (contains(pattern, "#")) return matches_pattern(tail, path + "#" + label);
    // Only a pattern that looks like a file's, or else "Walk*" would take in every clip of Walkers.glb.
    return (contains(pattern, ".") || contains(pattern, "/")) && matches_pattern(tail, path);
}

LintSettings settings_for(const LintPlan& plan, const Sequence& clip) { return apply_choices(plan, &clip); }

LintSettings shared_settings(const LintPlan& plan) { return apply_choices(plan, nullptr); }

Options lint_options() {
    Options options;
    for (const LintKey& key : lint_keys)
        options.push_back({std::string(key.flag), std::string(key.value), std::string(key.help),
                           key.shape == LintShape::one ? Option::Times::optional : Option::Times::any});
    options.push_back({"--same-rig", "", "All the files must have one skeleton"});
    options.push_back({"--blend-set", "A,B",
                       "Patterns for clips that are blended, and so must agree in length and gait",
                       Option::Times::any});
    return options;
}

LintPlan read_lint_plan(const Arguments& arguments) {
    LintPlan plan{.same_rig = arguments.has("--same-rig")};
    for (const LintKey& key : lint_keys) {
        for (const std::string& value : arguments.all(key.flag)) {
            const bool loops = key.key == "loop";
            located({std::string(key.flag)},
                    [&] { add_choice(key, loops ? "true" : value, loops ? value : "*", plan); });
        }
    }
    for (const std::string& set : arguments.all("--blend-set")) {
        std::vector<std::string>& patterns = plan.blend_sets.emplace_back();
        for (const std::string_view pattern : split(set, ',')) patterns.emplace_back(trim(pattern));
    }
    return plan;
}

void read_lint_plan(const Node& node, std::optional<LintPlan>& plan) {
    if (!node.is_map() && !node.boolean()) return plan.reset();
    LintPlan& filled = plan ? *plan : plan.emplace();
    if (!node.is_map()) return;
    read_choices(node, "*", {"clips", "same_rig", "blend_sets"}, filled);
    if (const auto clips = node.find("clips")) {
        for (const auto& [pattern, map] : clips->members()) read_choices(map, pattern.string(), {}, filled);
    }
    if (const auto value = node.find("same_rig")) filled.same_rig = value->boolean();
    for (const Node& set : node.items("blend_sets")) {
        std::vector<std::string>& patterns = filled.blend_sets.emplace_back();
        for (const Node& pattern : set.is_list() ? set.items() : std::vector{set}) patterns.push_back(pattern.string());
    }
}

}  // namespace animstep::cli
