#include "suite/suite_file.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/formats/sequence_file/machine_reader.hpp>
#include <animstep/formats/sequence_file/reader.hpp>
#include <animstep/system/files.hpp>
#include <animstep/system/paths.hpp>

namespace animstep::cli {
namespace {

std::string spelled_out(const Node& node) {
    if (node.is_scalar()) return fmt::format("{}:{}", node.text().size(), node.text());
    std::string text = "(";
    for (const Node& item : node.is_map() ? std::vector<Node>{} : node.items()) text += spelled_out(item);
    for (const auto& [key, value] : node.is_map() ? node.members() : std::vector<std::pair<Node, Node>>{}) {
        if (!same_word(key.text(), "cases")) text += spelled_out(key) + spelled_out(value);
    }
    return text + ")";
}

void add_settings(const Node& node, SuiteEntry& entry) {
    read_settings(node, entry);
    for (const Node& rule : std::exchange(entry.rules, {})) {
        is_machine_rule(rule) ? entry.machine_rules.push_back(read_machine_rule(rule))
                              : entry.suite_rules.push_back(read_suite_rule(rule));
    }
    entry.as_written += spelled_out(node);
}

void refuse_idle_keys(const Node& node, const SuiteEntry& entry) {
    for (const Setting& setting : all_settings()) {
        const auto given = node.find(setting.key);
        if (given && entry.traces.empty() && setting.group >= Group::frames)
            given->fail("`{}` does nothing without `traces`", setting.key);
    }
    if (!entry.inputs.empty()) return;
    if (entry.game.empty() && entry.limits.empty())
        node.fail(
            "a case needs `inputs`: a file or a pattern, or a list of them; or else a `game`, or `traces` with "
            "`limits`");
    for (const char* key : {"clocks", "hz"}) {
        if (node.find(key) && !entry.game.empty()) node.at(key).fail("`{}` does nothing without `inputs`", key);
    }
    for (const char* key : {"exclude", "clip", "convert", "strip", "player", "rules", "lint"}) {
        if (node.find(key)) node.at(key).fail("`{}` does nothing without `inputs`", key);
    }
    for (const Limit& limit : entry.limits) {
        if (limit.figure.starts_with("artifacts"))
            node.at("limits").fail("a limit on {} needs `inputs` to draw", limit.figure);
    }
}

}  // namespace

Suite parse_suite(std::string bytes, const Path& file, const std::shared_ptr<Source>& source) {
    const auto document = std::make_shared<Document>(parse_document(std::move(bytes), path_text(file)));
    const Node root = document->root();
    std::vector<std::string_view> keys{"animstep", "goldens", "cases", "$schema"};
    for (const Setting& setting : all_settings()) {
        if (setting.is_for_whole_suites()) keys.push_back(setting.key);
    }
    root.allow("a suite", keys);
    check_format_version(root);

    std::string name = root.find("goldens") ? root.at("goldens").string() : "goldens";
    if (name.empty()) root.at("goldens").fail("`goldens` is a folder's name, and can't be empty");
    std::ranges::replace(name, '\\', '/');
    const Path goldens = path_from(file.parent_path(), name);
    Suite suite{file, goldens, {source, file.parent_path(), {goldens}}, {}, document};

    SuiteEntry usual;
    add_settings(root, usual);
    if (!usual.game.empty() && root.items("cases").empty()) suite.entries.push_back(usual);
    for (const Node& node : usual.game.empty() ? root.at("cases").items() : root.items("cases")) {
        node.allow("a case", keys_in());
        SuiteEntry& entry = suite.entries.emplace_back(usual);
        add_settings(node, entry);
        refuse_idle_keys(node, entry);
        std::ignore = entry.clocks();
    }
    if (suite.entries.empty()) root.at("cases").fail("the suite has no cases");
    return suite;
}

}  // namespace animstep::cli
