#include "cli/settings.hpp"

#include <animstep/base/text.hpp>

namespace animstep::cli {

namespace {

using Type = Setting::Type;
using Text = std::string_view;

Time parse_unit(std::string_view name) {
    const auto unit = try_time_unit(lower(name));
    if (!unit) fail("unknown unit {}; the choices are ns, us, ms, s", quote(name));
    return *unit;
}

std::uint64_t parse_address(std::string_view text) {
    const auto address = try_address(text);
    if (!address) fail("{} is not an address; write it like 0x2A70D2CAC00, as `animstep trace` lists it", quote(text));
    return *address;
}

constexpr std::array setting_rows{
    Setting{"units", "UNIT", Type::number, Group::loading,
            "What one unit of the file is: m (default), cm, mm, in, ft, or metres as a number",
            [](CaseSettings& to, Text value) { to.load.units = parse_units(value); }},
    Setting{"up", "y|z|-y", Type::text, Group::loading, "The axis that points up (default y)",
            [](CaseSettings& to, Text value) { to.load.up = parse_up(value); }},
    Setting{"source_rate", "RATE", Type::number, Group::loading,
            "The frame rate of a file from another tool, in place of the one inferred",
            [](CaseSettings& to, Text value) { to.load.source_rate = parse_rate(value); }},
    Setting{"bvh_positions", "replace|add", Type::text, Group::loading,
            "What BVH position channels do to OFFSET (default replace)",
            [](CaseSettings& to, Text value) { to.load.bvh_positions = parse_bvh_positions(value); }},
    Setting{"allow_outside", "", Type::off_by_default, Group::loading,
            "Let a glTF refer to files outside its own folder, and a Godot scene outside its project",
            [](CaseSettings& to, Text value) { to.load.outside_files = value == "true"; }},
    Setting{"meta", "", Type::on_by_default, Group::loading,
            "Cut an FBX into the clips that Unity's .meta file beside it lists",
            [](CaseSettings& to, Text value) { to.load.meta = value == "true"; }},

    Setting{"value_tolerance", "N", Type::number, Group::measuring,
            "The tolerance for morph weights and value tracks (default 0.001)",
            [](CaseSettings& to, Text value) { to.diff.value_tolerance = parse_tolerance(value); }},
    Setting{"reach", "DISTANCE", Type::number, Group::measuring,
            "How far from each entity the pose error is measured (default 10cm)",
            [](CaseSettings& to, Text value) { to.diff.reach = parse_distance(value); }},

    Setting{"surface", "", Type::on_by_default, Group::measuring, "Measure the meshes as well as the joints",
            [](CaseSettings& to, Text value) { to.diff.surface = value == "true"; }},

    Setting{"tolerance", "DISTANCE", Type::number, Group::comparing,
            "The error that still counts as the same (default 1mm)",
            [](CaseSettings& to, Text value) { to.diff.tolerance = parse_distance(value); }},
    Setting{"rate", "RATE", Type::number, Group::comparing, "Compare on these frames only",
            [](CaseSettings& to, Text value) { to.diff.rate = parse_rate(value); }},
    Setting{"ignore", "PATTERN", Type::list, Group::comparing,
            "Leave out the entities whose name or path matches, with * and ?; what they carry still counts",
            [](CaseSettings& to, Text value) { to.diff.ignore.emplace_back(value); }},

    Setting{"process", "NAME", Type::text, Group::tracing,
            "Take the stream of this program (default: the busiest but the desktop's)",
            [](CaseSettings& to, Text value) { to.stream.process = value; }},
    Setting{"pid", "N", Type::number, Group::tracing, "Take the stream of this process",
            [](CaseSettings& to, Text value) { to.stream.pid = parse_integer(value, 0, std::int64_t{1} << 40); }},
    Setting{"swap_chain", "ADDRESS", Type::number, Group::tracing, "Take the stream of this swap chain",
            [](CaseSettings& to, Text value) { to.stream.swap_chain = parse_address(value); }},
    Setting{"unit", "ns|us|ms|s", Type::text, Group::tracing,
            "The unit of a column of frame times whose header doesn't say",
            [](CaseSettings& to, Text value) { to.capture.unit = parse_unit(value); }},
    Setting{"column", "NAME", Type::text, Group::tracing,
            "The column of frame times in your own CSV; its ending gives the unit, as in frame_ms",
            [](CaseSettings& to, Text value) { to.capture.column = value; }},
    Setting{"timestamps", "", Type::off_by_default, Group::tracing,
            "The column holds the time of each frame, and not its length",
            [](CaseSettings& to, Text value) { to.capture.timestamps = value == "true"; }},

    Setting{"min_fps", "RATE", Type::number, Group::playing,
            "The slowest frames that events and rules have to stand, in place of the sequence's own",
            [](CaseSettings& to, Text value) { to.min_fps = parse_rate(value); }},

    Setting{"strict", "", Type::off_by_default, Group::judging,
            "Fail on what only warns: what was not checked, lint's warnings, stale goldens",
            [](CaseSettings& to, Text value) { to.strict = value == "true"; }},
};

}  // namespace

std::string Setting::flag() const {
    std::string name(key);
    std::ranges::replace(name, '_', '-');
    return (type == Type::on_by_default ? "--no-" : "--") + name;
}

std::span<const Setting> all_settings() { return setting_rows; }

Options options_of(Group group) {
    Options options;
    for (const Setting& setting : setting_rows) {
        if (setting.group != group) continue;
        const std::string help(setting.help);
        options.push_back(
            {setting.flag(), std::string(setting.value),
             setting.type == Type::on_by_default ? "Don't " + lower(help.substr(0, 1)) + help.substr(1) : help,
             setting.type == Type::list ? Option::Times::any : Option::Times::optional});
    }
    return options;
}

CaseSettings read_settings(const Arguments& arguments, std::initializer_list<Group> groups) {
    CaseSettings settings;
    for (const Setting& setting : setting_rows) {
        if (std::ranges::count(groups, setting.group) == 0) continue;
        for (const std::string& value : arguments.all(setting.flag())) {
            const Text switched = setting.type == Type::on_by_default ? "false" : "true";
            located({setting.flag()}, [&] { setting.apply(settings, setting.is_switch() ? switched : value); });
        }
    }
    return settings;
}

void read_settings(const Node& map, CaseSettings& settings) {
    for (const Setting& setting : setting_rows) {
        const auto given = map.find(setting.key);
        if (!given) continue;
        for (const Node& node : setting.type == Type::list ? one_or_more(map, setting.key) : std::vector{*given}) {
            const Text value = !setting.is_switch() ? node.text() : node.boolean() ? "true" : "false";
            node.blame([&] { setting.apply(settings, value); });
        }
    }
}

std::vector<Node> one_or_more(const Node& map, std::string_view key) {
    const auto node = map.find(key);
    return node && node->is_scalar() ? std::vector{*node} : map.items(key);
}

}  // namespace animstep::cli
