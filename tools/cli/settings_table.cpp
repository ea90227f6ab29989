// Every setting, and how its value is read.
#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/lint/checks.hpp>
#include <animstep/render/image_diff.hpp>
#include <animstep/system/command_line.hpp>

#include "cli/settings.hpp"

namespace animstep::cli {
namespace {

using To = CaseSettings&;
using Given = const Node&;
using ToClip = LintSettings&;
using Text = std::string_view;

/// What follows a flag is always text, where a suite's `true` or `no` is a boolean.
std::optional<bool> boolean_in_suite(Given given) {
    return given.line() > 0 && given.is_scalar() ? given.try_boolean() : std::nullopt;
}

bool is_section_on(Given given) { return given.is_map() || given.boolean(); }

Phrase read_pattern(Given given) {
    std::string text = given.string();
    std::ranges::replace(text, '\\', '/');
    if (text.empty()) fail("the pattern is empty");
    return {text, given.where()};
}

std::vector<std::string> read_words(Given given) {
    std::vector<std::string> words;
    for (const Node& word : given.items()) {
        if (word.is_map()) word.fail(R"(put quotes around words such as "{{in}}", or YAML reads them as maps)");
        words.push_back(word.string());
    }
    if (words.empty()) fail("the command is empty");
    return words;
}

std::vector<std::string> read_converter(Given given) {
    if (!given.is_list()) fail(R"(`convert` is a list of words, run without a shell: [./to-glb, "{{in}}", "{{out}}"])");
    std::vector<std::string> words = read_words(given);
    if (std::ranges::none_of(words, [](const std::string& word) { return contains(word, "{out}"); }))
        fail("`convert` needs \"{{out}}\", the .glb file that the converter is to write");
    return words;
}

std::vector<std::string> read_adapter_words(Given given) {
    if (given.is_null() || boolean_in_suite(given) == false) return {};
    if (given.is_map() || boolean_in_suite(given))
        fail("this is a command, as one string or a list of words; or false for none");
    return given.is_scalar() ? os::split_words(given.text()) : read_words(given);
}

void read_stress(To to, Given given) {
    const bool is_count = given.is_scalar() && try_integer(given.text());
    to.stresses = is_count || is_section_on(given);
    to.stress = {};
    if (is_count) to.stress.cases = given.integer(1, most_stress_cases);
}

Time parse_unit(Text name) {
    const auto unit = try_time_unit(lower(name));
    if (!unit) fail("unknown unit {}; the choices are ns, us, ms, s", quote(name));
    return *unit;
}

std::uint64_t parse_address(Text text) {
    const auto address = try_address(text);
    if (!address) fail("{} is not an address; write it like 0x2A70D2CAC00, as `animstep trace` lists it", quote(text));
    return *address;
}

std::pair<Text, Text> split_pair(Text text, Text example) {
    const std::size_t mark = text.find('=');
    if (mark == Text::npos) fail("{} is not NAME=VALUE, such as {}", quote(text), example);
    return {text.substr(0, mark), text.substr(mark + 1)};
}

const Check& lint_check(Text id) { return find_lint_check(trim(id)).check; }

void add_check_ids(Text text, std::vector<std::string>& ids) {
    for (const Text id : split(text, ',')) ids.emplace_back(lint_check(id).id);
}

void set_lint_limit(ToClip to, Text text) {
    const auto [id, value] = split_pair(text, "pop=10");
    to.limits[std::string(lint_check(id).id)] = parse_lint_limit(find_lint_check(trim(id)), value);
}

void set_severity(ToClip to, Text text) {
    constexpr std::array<Named<Severity>, 3> names{
        {{"error", Severity::error}, {"warning", Severity::warning}, {"note", Severity::note}}};
    const auto [id, value] = split_pair(text, "jitter=error");
    to.severities[std::string(lint_check(id).id)] = choose("severity", value, names);
}

void add_accepted(ToClip to, Text text) {
    const std::size_t mark = text.find(':');
    const std::string joint(mark == Text::npos ? "*" : trim(text.substr(mark + 1)));
    to.known.push_back(
        {.like = {.check = lint_check(text.substr(0, mark)), .subject = joint, .severity = Severity::error},
         .everywhere = true,
         .hides = true});
}

void add_known(ToClip to, Text text) {
    for (const Text id : split(text, ','))
        to.known.push_back({{.check = lint_check(id), .subject = "*", .severity = Severity::warning}, true});
}

void set_travel(ToClip to, Text text) {
    constexpr std::array<Named<Travel>, 3> names{
        {{"in-place", Travel::in_place}, {"travelling", Travel::travelling}, {"traveling", Travel::travelling}}};
    to.travel = choose("motion", text, names);
}

void read_loop(To to, Given given) {
    const auto loops = boolean_in_suite(given);
    if (!loops && to.lint.for_clips != "*") fail("under a clip's pattern, `loop` is true or false");
    to.lint.choices.push_back({"loop", loops.value_or(true) ? "true" : "false",
                               loops ? to.lint.for_clips : given.string(),
                               [](ToClip clip, Text value) { clip.loop = value == "true"; }});
}

void read_clip_settings(To to, Given given) {
    std::vector<Text> keys = keys_in("lint");
    std::erase_if(keys, [](Text key) { return key == "clips" || key == "same_rig" || key == "blend_sets"; });
    for (const auto& [pattern, map] : given.members()) {
        map.allow("a clip's `lint`", keys);
        to.lint.for_clips = pattern.string();
        read_settings(map, to, "lint");
    }
    to.lint.for_clips = "*";
}

void add_blend_set(To to, Given given) {
    std::vector<std::string>& patterns = to.lint.blend_sets.emplace_back();
    if (given.is_list()) patterns = read_words(given);
    for (const Text pattern : given.is_list() ? std::vector<Text>{} : split(given.text(), ','))
        patterns.emplace_back(trim(pattern));
}

using enum Setting::Type;
using enum Group;

constexpr Setting setting_rows[]{
    {"inputs", "", "PATTERN", list, inputs,
     "Files, patterns with * and **, or folders, which stand for all their clips",
     [](To to, Given given) { to.inputs.push_back(read_pattern(given)); }},
    {"exclude", "", "PATTERN", list, inputs, "Files, patterns or folders to leave out",
     [](To to, Given given) { to.excluded.push_back(read_pattern(given)); }},
    {"clip", "--clip", "X", number, inputs, "One clip, by name or else by index; FILE#X does the same",
     [](To to, Given given) { to.clip = given.string(); }},
    {"convert", "", "", other, inputs, "A program that turns {in} into the .glb {out}, as a list of words",
     [](To to, Given given) { to.convert = read_converter(given); }},

    {"units", "--units", "UNIT", number, loading,
     "What one unit of the file is: m (default), cm, mm, in, ft, or metres as a number",
     [](To to, Given given) { to.load.units = given.as(parse_units); }},
    {"up", "--up", "y|z|-y", text, loading, "The axis that points up (default y)",
     [](To to, Given given) { to.load.up = given.as(parse_up); }},
    {"source_rate", "--source-rate", "RATE", number, loading,
     "The frame rate of a file from another tool, in place of the one inferred",
     [](To to, Given given) { to.load.source_rate = given.as(parse_rate); }},
    {"bvh_positions", "--bvh-positions", "replace|add", text, loading,
     "What BVH position channels do to OFFSET (default replace)",
     [](To to, Given given) { to.load.bvh_positions = given.as(parse_bvh_positions); }},
    {"allow_outside", "--allow-outside", "", off_by_default, loading,
     "Let a glTF refer to files outside its own folder, and a Godot scene outside its project",
     [](To to, Given given) { to.load.outside_files = given.boolean(); }},
    {"meta", "--no-meta", "", on_by_default, loading,
     "Read a model as its engine imports it, by the .meta or .import file beside it",
     [](To to, Given given) { to.load.meta = given.boolean(); }},
    {"rig", "--rig", "FILE", text, lending, "The character whose meshes are lent to clips that come without any",
     [](To to, Given given) { to.rig = given.string(); }},
    {"map", "--map", "OLD=NEW", list, lending, "Pair a joint or clip with one of another name, where no rule can",
     [](To to, Given given) {
         const std::string pair = given.string();
         const std::size_t sign = pair.find('=');
         if (sign == 0 || sign >= pair.size() - 1)
             given.fail("{} is not a pair of names; write it as OLD=NEW", quote(pair));
         to.diff.map[pair.substr(0, sign)] = pair.substr(sign + 1);
     }},

    {"value_tolerance", "--value-tolerance", "N", number, measuring,
     "The tolerance for morph weights and value tracks (default 0.001)",
     [](To to, Given given) { to.diff.value_tolerance = given.as(parse_tolerance); }},
    {"reach", "--reach", "DISTANCE", number, measuring,
     "How far from each entity the pose error is measured (default 10cm)",
     [](To to, Given given) { to.diff.reach = given.as(parse_distance); }},
    {"surface", "--no-surface", "", on_by_default, measuring, "Measure the meshes as well as the joints",
     [](To to, Given given) { to.diff.surface = given.boolean(); }},
    {"tolerance", "--tolerance", "DISTANCE", number, comparing, "The error that still counts as the same (default 1mm)",
     [](To to, Given given) { to.diff.tolerance = given.as(parse_distance); }},
    {"rate", "--rate", "RATE", number, comparing, "Compare on these frames only",
     [](To to, Given given) { to.diff.rate = given.as(parse_rate); }},
    {"ignore", "--ignore", "PATTERN", list, comparing,
     "Leave out the entities whose name or path matches, with * and ?; what they carry still counts",
     [](To to, Given given) { to.diff.ignore.push_back(given.string()); }},
    {"strict", "--strict", "", off_by_default, judging, "Fail on lint's warnings, and on what an adapter can't answer",
     [](To to, Given given) { to.strict = given.boolean(); }},

    {"strip", "", "", section, inputs, "Keep a golden picture of each clip",
     [](To to, Given given) { to.draws_strip = is_section_on(given); }},
    {"strip.count", "--count", "N", number, inputs, "How many frames (default 8)",
     [](To to, Given given) { to.strip.count = static_cast<int>(given.integer(1, limits::strip_frames)); }},
    {"strip.view", "--view", "NAME", text, inputs, "front, back, side, top, three-quarter or camera",
     [](To to, Given given) { to.strip.options.request.view = given.as(parse_view); }},
    {"strip.layout", "--layout", "NAME", text, inputs, "grid (default), row, onion, trails or curves",
     [](To to, Given given) { to.strip.options.layout = given.as(parse_layout); }},
    {"strip.draw", "--draw", "PARTS", text, inputs,
     "mesh (default, with sprites and collision shapes), skeleton or both",
     [](To to, Given given) { to.strip.options.request.parts = given.as(parse_parts); }},
    {"strip.follow", "--follow", "", off_by_default, inputs, "Keep the root in the middle",
     [](To to, Given given) { to.strip.options.request.follow = given.boolean(); }},
    {"strip.threshold", "--threshold", "N", number, inputs,
     "The change in a pixel's channel, 1 to 255 or a share below 1, that doesn't count (default 0, and 32 in a suite)",
     [](To to, Given given) { to.strip.threshold = given.as(parse_threshold); }},
    {"strip.max_pixels", "--max-pixels", "N", number, inputs, "How many pixels may differ (default 0)",
     [](To to, Given given) { to.strip.max_pixels = given.integer(0, limits::image_pixels); }},

    {"rules", "", "", other, playing, "Rules for every clip, or for those that `clips` names",
     [](To to, Given given) { std::ranges::copy(given.items(), std::back_inserter(to.rules)); }},
    {"min_fps", "--min-fps", "RATE", number, playing,
     "The slowest frames that events, rules and a game have to stand, in place of the sequence's own",
     [](To to, Given given) { to.min_fps = given.as(parse_rate); }},
    {"player", "--player", "CMD", other, playing, "An engine adapter, run without a shell; see docs/engines.md",
     [](To to, Given given) { to.player = read_adapter_words(given); }},
    {"game", "--game", "CMD", other, playing,
     "Your own game, behind an adapter or with --own-loop, run without a shell; see docs/games.md",
     [](To to, Given given) { to.game = read_adapter_words(given); }},
    {"own_loop", "--own-loop", "", off_by_default, playing,
     "The game keeps its loop and prints a line a frame, and animstep replaces its clock (Linux)",
     [](To to, Given given) { to.own_loop = given.boolean(); }},
    {"state_tolerance", "--state-tolerance", "[NAME=]X", list, playing,
     "How far a value of the game's state may differ: a number, or with % a share of its range (default: rounding, and "
     "2% with a variable step)",
     [](To to, Given given) { to.state_tolerances.push_back(given.as(parse_state_tolerance)); }},
    {"timeout", "--timeout", "TIME", number, playing,
     "How long one launch of an adapter may take (default 30s), or of a converter (600s)",
     [](To to, Given given) { to.timeout = given.as(parse_length, std::nullopt); }},
    {"stress", "", "N", section, playing, "Search the player and the game for the timing that breaks them",
     read_stress},
    {"stress.cases", "--cases", "N", number, playing, "How many playbacks to try (default 1000)",
     [](To to, Given given) { to.stress.cases = given.integer(1, most_stress_cases); }},
    {"stress.seed", "--seed", "N", number, playing, "Which search to run (default 1)",
     [](To to, Given given) { to.stress.seed = given.integer(0, std::numeric_limits<std::int64_t>::max()); }},

    {"traces", "", "PATTERN", list, frames, "Captures, or generators such as gen:vsync, to play each clip under",
     [](To to, Given given) { to.traces.push_back(read_pattern(given)); }},
    {"clocks", "--clock", "NAME", list, frames, "A clock, or all; with limits, capped,max-steps=8",
     [](To to, Given given) {
         to.clock_names.push_back({given.string(), given.where()});
     }},
    {"hz", "--hz", "RATE", number, frames, "Steps a second (default: the clock's own, else 60)",
     [](To to, Given given) { to.hz = given.as(parse_rate); }},
    {"display", "--display", "RATE", number, frames, "The display's refresh rate, for a trace with no display times",
     [](To to, Given given) { to.display = given.as(parse_rate); }},
    {"blend", "--blend", "MODE", list, frames,
     "guarded (default), plain, unseeded or none; give several to compare them",
     [](To to, Given given) { to.blends.push_back(given.as(parse_blend_mode)); }},
    {"limits", "--limit", "NAME=VALUE", pairs, frames,
     "Fail if a figure is larger, or for fps smaller: frame_ms.p99=20, dropped_ms=0, streak=0",
     [](To to, Given given) { to.limits.push_back(std::apply(make_limit, split_pair(given.text(), "dropped_ms=0"))); }},
    {"process", "--process", "NAME", text, tracing,
     "Take the stream of this program (default: the busiest but the desktop's)",
     [](To to, Given given) { to.stream.process = given.string(); }},
    {"pid", "--pid", "N", number, tracing, "Take the stream of this process",
     [](To to, Given given) { to.stream.pid = given.integer(0, std::int64_t{1} << 40); }},
    {"swap_chain", "--swap-chain", "ADDRESS", number, tracing, "Take the stream of this swap chain",
     [](To to, Given given) { to.stream.swap_chain = given.as(parse_address); }},
    {"unit", "--unit", "ns|us|ms|s", text, tracing, "The unit of a column of frame times whose header doesn't say",
     [](To to, Given given) { to.capture.unit = given.as(parse_unit); }},
    {"column", "--column", "NAME", text, tracing,
     "The column of frame times in your own CSV; its ending gives the unit, as in frame_ms",
     [](To to, Given given) { to.capture.column = given.string(); }},
    {"event", "--event", "NAME", text, tracing,
     "The event that starts each frame, in a Chrome, Perfetto or Tracy export",
     [](To to, Given given) { to.capture.event = given.string(); }},
    {"timestamps", "--timestamps", "", off_by_default, tracing,
     "The column holds the time of each frame, and not its length",
     [](To to, Given given) { to.capture.timestamps = given.boolean(); }},

    {"lint", "", "", section, linting, "Find pops, sliding feet and the like",
     [](To to, Given given) {
         to.lints = is_section_on(given);
         if (!to.lints) to.lint = {};
     }},
    {"lint.loop", "--loop", "PATTERN", list, linting, "The clips that are meant to loop, in formats that can't say so",
     read_loop},
    {"lint.only", "--only", "ID", list, linting, "Run only these checks", nullptr,
     [](ToClip to, Text value) { add_check_ids(value, to.only); }},
    {"lint.skip", "--skip", "ID", list, linting, "Leave out these checks", nullptr,
     [](ToClip to, Text value) { add_check_ids(value, to.skip); }},
    {"lint.limits", "--limit", "ID=N", pairs, linting, "A check's limit, in the unit that --list gives", nullptr,
     set_lint_limit},
    {"lint.severity", "--severity", "ID=LEVEL", pairs, linting,
     "Make all of a check's findings an error, a warning or a note", nullptr, set_severity},
    {"lint.accept", "--accept", "ID[:JOINT]", list, linting, "Findings that are meant, which are counted and not shown",
     nullptr, add_accepted},
    {"lint.known", "--known", "ID", list, linting, "Show these checks' warnings as notes; their errors still fail",
     nullptr, add_known},
    {"lint.feet", "--foot", "PATTERN", list, linting, "The feet (default: found by name, or by the rig's shape)",
     nullptr, [](ToClip to, Text value) { to.feet.emplace_back(value); }},
    {"lint.root", "--root", "JOINT", text, linting, "The joint that carries the body along (default: the hips)",
     nullptr, [](ToClip to, Text value) { to.root = value; }},
    {"lint.floor", "--floor", "HEIGHT", number, linting, "The floor's height, in the file's units (default 0)", nullptr,
     [](ToClip to, Text value) { to.floor = parse_number(value); }},
    {"lint.footsteps", "--footstep", "PATTERN", list, linting,
     "The events that are footsteps (default: those named foot or step)", nullptr,
     [](ToClip to, Text value) { to.footsteps.emplace_back(value); }},
    {"lint.require", "--require", "PATTERN", list, linting, "Joints that the rig must have", nullptr,
     [](ToClip to, Text value) { to.required.emplace_back(value); }},
    {"lint.must_move", "--must-move", "PATTERN", list, linting, "Joints that the clip must move", nullptr,
     [](ToClip to, Text value) { to.must_move.emplace_back(value); }},
    {"lint.speed", "--speed", "DISTANCE", number, linting, "How far the clip should go in a second", nullptr,
     [](ToClip to, Text value) { to.speed = parse_distance(value.substr(0, value.rfind("/s"))); }},
    {"lint.motion", "--motion", "in-place|travelling", text, linting, "Whether the root should end where it starts",
     nullptr, set_travel},
    {"lint.clips", "", "", other, linting, "Settings for the clips that match each pattern", read_clip_settings},
    {"lint.same_rig", "--same-rig", "", off_by_default, linting, "All the files must have one skeleton",
     [](To to, Given given) { to.lint.same_rig = given.boolean(); }},
    {"lint.blend_sets", "--blend-set", "A,B", list, linting,
     "Patterns for clips that are blended, and so must agree in length and gait", add_blend_set},
};

}  // namespace

std::span<const Setting> all_settings() { return setting_rows; }

}  // namespace animstep::cli
