#include "suite/suite_file.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/formats/sequence_file/reader.hpp>
#include <animstep/render/image_diff.hpp>
#include <animstep/system/files.hpp>
#include <animstep/system/paths.hpp>

namespace animstep::cli {
namespace {

/// The table's settings and a few more keys may stand in a case, or at the top of the file for every case.
void allow_keys(const Node& node, std::string_view what, std::vector<std::string_view> own) {
    for (const Setting& setting : all_settings()) own.push_back(setting.key);
    own.insert(own.end(), {"rules", "lint", "player", "game", "stress"});
    node.allow(what, own);
}

std::vector<Pattern> read_patterns(const Node& parent, std::string_view key) {
    std::vector<Pattern> patterns;
    for (const Node& node : one_or_more(parent, key)) {
        std::string text = node.string();
        std::ranges::replace(text, '\\', '/');
        if (text.empty()) node.fail("the pattern is empty");
        patterns.push_back({text, node.where()});
    }
    return patterns;
}

std::string spelled_out(const Node& node) {
    if (node.is_scalar()) return fmt::format("{}:{}", node.text().size(), node.text());
    std::string text = "(";
    for (const Node& item : node.is_map() ? std::vector<Node>{} : node.items()) text += spelled_out(item);
    for (const auto& [key, value] : node.is_map() ? node.members() : std::vector<std::pair<Node, Node>>{}) {
        if (!same_word(key.text(), "cases")) text += spelled_out(key) + spelled_out(value);
    }
    return text + ")";
}

void read_shared(const Node& node, const Path& folder, SuiteEntry& entry) {
    read_engine_plan(node, folder, entry.engines);
    read_settings(node, entry);
    if (const auto value = node.find("lint")) read_lint_plan(*value, entry.lint);
    read_suite_rules(node, entry.rules);
    entry.settings += spelled_out(node);
}

std::optional<SuiteStrip> read_strip(const Node& node) {
    SuiteStrip strip;
    if (!node.is_map()) return node.boolean() ? std::optional(strip) : std::nullopt;
    node.allow("a strip", {"count", "view", "layout", "draw", "follow", "threshold", "max_pixels"});
    if (const auto value = node.find("count")) strip.count = static_cast<int>(value->integer(1, limits::strip_frames));
    if (const auto value = node.find("view")) strip.options.request.view = value->as(parse_view);
    if (const auto value = node.find("layout")) strip.options.layout = value->as(parse_layout);
    if (const auto value = node.find("draw")) strip.options.request.parts = value->as(parse_parts);
    if (const auto value = node.find("follow")) strip.options.request.follow = value->boolean();
    if (const auto value = node.find("threshold")) strip.threshold = value->as(parse_threshold);
    if (const auto value = node.find("max_pixels")) strip.max_pixels = value->integer(0, limits::image_pixels);
    return strip;
}

void read_convert(const Node& node, SuiteEntry& entry) {
    if (!node.is_list())
        node.fail(R"(`convert` is a list of words, run without a shell: [./to-glb, "{{in}}", "{{out}}"])");
    for (const Node& word : node.items()) {
        if (word.is_map()) word.fail(R"(put quotes around "{{in}}" and "{{out}}", or YAML reads them as maps)");
        entry.convert.push_back(word.string());
    }
    if (std::ranges::none_of(entry.convert, [](const std::string& word) { return contains(word, "{out}"); })) {
        node.fail("`convert` needs \"{{out}}\", the .glb file that the converter is to write");
    }
}

void read_simulation(const Node& node, SuiteEntry& entry) {
    entry.traces = read_patterns(node, "traces");
    for (const char* key : {"clocks", "hz", "display", "blend", "process", "pid", "swap_chain", "unit", "column",
                            "timestamps", "limits"}) {
        if (entry.traces.empty() && node.find(key)) node.at(key).fail("`{}` does nothing without `traces`", key);
    }

    if (const auto value = node.find("display")) entry.loop.display = value->as(parse_rate);
    if (const auto value = node.find("blend")) entry.draw.blend = value->as(parse_blend_mode);
    const auto hz = node.find("hz") ? std::optional(node.at("hz").as(parse_rate)) : std::nullopt;
    for (const Node& clock : one_or_more(node, "clocks")) {
        for (const std::string_view name : clock.text() == "all" ? clock_names() : std::vector{clock.text()}) {
            entry.clocks.push_back(clock.blame([&] { return parse_clock(name, hz, entry.loop.display); }));
        }
    }
    if (entry.clocks.empty()) entry.clocks.push_back(parse_clock("capped", hz));
    if (!node.find("limits")) return;
    for (const auto& member : node.at("limits").members())
        entry.limits.push_back(member.first.as(make_limit, member.second.text()));
}

}  // namespace

Suite parse_suite(std::string bytes, const Path& file) {
    const Document document = parse_document(std::move(bytes), path_text(file));
    const Node root = document.root();
    allow_keys(root, "a suite", {"animstep", "goldens", "cases", "$schema"});
    check_format_version(root);
    const auto goldens = root.find("goldens");
    std::string goldens_name = goldens ? goldens->string() : "goldens";
    std::ranges::replace(goldens_name, '\\', '/');
    Suite suite{file, file.parent_path(), path_from(file.parent_path(), goldens_name)};
    if (goldens && goldens->text().empty()) goldens->fail("`goldens` is a folder's name, and can't be empty");
    SuiteEntry usual;
    read_shared(root, suite.folder, usual);
    if (usual.engines.game && root.items("cases").empty()) suite.entries.push_back(usual);
    for (const Node& node : usual.engines.game ? root.items("cases") : root.at("cases").items()) {
        allow_keys(node, "a case",
                   {"inputs", "exclude", "clip", "convert", "timeout", "strip", "traces", "clocks", "hz", "display",
                    "blend", "limits"});
        SuiteEntry& entry = suite.entries.emplace_back(usual);
        read_shared(node, suite.folder, entry);
        entry.inputs = read_patterns(node, "inputs");
        if (entry.inputs.empty() && !entry.engines.game)
            node.fail("a case needs `inputs`: a file or a pattern, or a list of them; or else a `game`");
        for (const char* key : {"exclude", "clip", "convert", "strip", "clocks", "hz", "player", "rules", "lint"}) {
            if (entry.inputs.empty() && node.find(key)) node.at(key).fail("`{}` does nothing without `inputs`", key);
        }
        entry.excluded = read_patterns(node, "exclude");
        if (const auto value = node.find("clip")) entry.clip = value->string();
        if (const auto value = node.find("convert")) read_convert(*value, entry);
        if (const auto value = node.find("timeout")) entry.timeout = value->as(parse_length, std::nullopt);
        if (const auto value = node.find("strip")) entry.strip = read_strip(*value);
        entry.load.meshes = entry.strip && entry.strip->options.request.parts != Parts::skeleton;
        read_simulation(node, entry);
        for (const Limit& limit : entry.limits) {
            if (entry.inputs.empty() && limit.figure.starts_with("artifacts"))
                node.at("limits").fail("a limit on {} needs `inputs` to draw", limit.figure);
        }
    }
    if (suite.entries.empty()) root.at("cases").fail("the suite has no cases");
    return suite;
}

}  // namespace animstep::cli
