#include "suite/engine_plan.hpp"

#include <animstep/base/quantity.hpp>
#include <animstep/system/command_line.hpp>

#include "cli/console.hpp"
#include "platform/process.hpp"

namespace animstep::cli {
namespace {

std::optional<Adapter> read_suite_adapter(const Node& node, const Path& folder) {
    if (node.is_null() || node.try_boolean() == false) return {};
    if (node.is_map() || node.try_boolean())
        node.fail("this is a command, as one string or a list of words; or false for none");
    if (node.is_scalar()) return Adapter{.words = node.as(os::split_words, os::own_shell), .folder = folder};
    Adapter adapter{.folder = folder};
    for (const Node& word : node.items()) {
        if (word.is_map()) word.fail(R"(put quotes around "{{moves}}" and "{{log}}", or YAML reads them as maps)");
        adapter.words.push_back(word.string());
    }
    if (adapter.words.empty()) node.fail("the command is empty");
    return adapter;
}

std::optional<StressOptions> read_suite_stress(const Node& node) {
    StressOptions options;
    if (node.is_map()) {
        node.allow("`stress`", {"cases", "seed"});
        if (const auto cases = node.find("cases")) options.cases = cases->integer(1, most_stress_cases);
        if (const auto seed = node.find("seed"))
            options.seed = seed->integer(0, std::numeric_limits<std::int64_t>::max());
    } else if (node.is_scalar() && try_integer(node.text())) {
        options.cases = node.integer(1, most_stress_cases);
    } else if (!node.boolean()) {
        return {};
    }
    return options;
}

}  // namespace

void read_engine_plan(const Node& map, const Path& folder, EnginePlan& plan) {
    if (const auto node = map.find("player")) plan.player = read_suite_adapter(*node, folder);
    if (const auto node = map.find("game")) plan.game = read_suite_adapter(*node, folder);
    if (const auto node = map.find("stress")) plan.stress = read_suite_stress(*node);
    const auto timeout = map.find("timeout");
    if (timeout && plan.player) plan.player->timeout = timeout->as(parse_length, std::nullopt);
    if (timeout && plan.game) plan.game->timeout = timeout->as(parse_length, std::nullopt);
}

std::string command_of(const Adapter& adapter) {
    std::vector<std::string> words = adapter.words;
    for (std::string& word : words) word = shell_word(word);
    return join(words, " ");
}

}  // namespace animstep::cli
