#include "cli/settings.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>

namespace animstep::cli {
namespace {

using Type = Setting::Type;

/// The last part of its key, if the row is in that section.
std::optional<std::string_view> key_within(std::string_view section, const Setting& setting) {
    const std::size_t dot = setting.key.find('.');
    const std::string_view own = dot == std::string_view::npos ? "" : setting.key.substr(0, dot);
    return own == section ? std::optional(setting.key.substr(dot + 1)) : std::nullopt;
}

void apply_value(const Setting& setting, const Node& value, CaseSettings& settings) {
    value.blame([&] {
        if (setting.apply != nullptr) return setting.apply(settings, value);
        settings.lint.choose(*key_within("lint", setting), value.string(), setting.apply_to_clip);
    });
}

void apply_text(const Setting& setting, const std::string& text, const Location& where, CaseSettings& settings) {
    Document document(where.file);
    document.add(NodeType::scalar, text, where.line, where.column);
    apply_value(setting, document.root(), settings);
}

void apply_pairs(const Setting& setting, const Node& map, char mark, CaseSettings& settings) {
    for (const auto& [key, given] : map.members()) {
        for (const Node& value : given.is_list() && mark == ':' ? given.items() : std::vector{given})
            apply_text(setting, key.string() + mark + value.string(), key.where(), settings);
    }
}

void apply_key(const Setting& setting, const Node& given, CaseSettings& settings) {
    if (setting.type == Type::pairs) return apply_pairs(setting, given, '=', settings);
    const bool is_list = setting.type == Type::list && (given.is_list() || given.is_null());
    for (const Node& item : is_list ? given.items() : std::vector{given}) {
        // YAML makes a map of `pop: forearm.l`.
        item.is_map() && contains(setting.value, "[:") ? apply_pairs(setting, item, ':', settings)
                                                       : apply_value(setting, item, settings);
    }
    if (setting.type != Type::section || !given.is_map()) return;
    given.allow(fmt::format("`{}`", setting.key), keys_in(setting.key));
    read_settings(given, settings, setting.key);
}

Option option_of(const Setting& setting) {
    const std::string help(setting.help);
    return {.name = std::string(setting.flag),
            .value = std::string(setting.value),
            .help = setting.type == Type::on_by_default ? "Don't " + lower(help.substr(0, 1)) + help.substr(1) : help,
            .times = setting.type == Type::list || setting.type == Type::pairs ? Option::Times::any
                                                                               : Option::Times::optional,
            .setting = &setting};
}

}  // namespace

std::vector<ClockSpec> CaseSettings::clocks() const {
    std::vector<ClockSpec> specs;
    for (const Phrase& given : clock_names) {
        for (const std::string_view name :
             given.text == "all" ? animstep::clock_names() : std::vector<std::string_view>{given.text})
            specs.push_back(located(given.where, [&] { return parse_clock(name, hz, display); }));
    }
    if (specs.empty()) specs.push_back(parse_clock("capped", hz));
    return specs;
}

Options options_of(Group group) {
    Options options;
    for (const Setting& setting : all_settings()) {
        if (setting.group == group && !setting.flag.empty()) options.push_back(option_of(setting));
    }
    return options;
}

Options options_of(std::initializer_list<std::string_view> keys) {
    Options options;
    for (const std::string_view key : keys)
        options.push_back(option_of(*std::ranges::find(all_settings(), key, &Setting::key)));
    return options;
}

CaseSettings read_settings(const Arguments& arguments) {
    CaseSettings settings;
    settings.load.source = arguments.source;
    lay_flags_over(arguments, settings);
    return settings;
}

void lay_flags_over(const Arguments& arguments, CaseSettings& settings) {
    for (const Option& option : arguments.options) {
        if (option.setting == nullptr) continue;
        const char* switched = option.setting->type == Type::on_by_default ? "false" : "true";
        for (const std::string& value : arguments.all(option.name))
            apply_text(*option.setting, option.value.empty() ? switched : value, {option.name}, settings);
    }
}

std::vector<std::string_view> keys_in(std::string_view section) {
    std::vector<std::string_view> keys;
    for (const Setting& setting : all_settings()) {
        if (const auto key = key_within(section, setting)) keys.push_back(*key);
    }
    return keys;
}

void read_settings(const Node& map, CaseSettings& settings, std::string_view section) {
    for (const Setting& setting : all_settings()) {
        const auto key = key_within(section, setting);
        if (const auto given = key ? map.find(*key) : std::nullopt) apply_key(setting, *given, settings);
    }
}

std::vector<Node> one_or_more(const Node& map, std::string_view key) {
    const auto node = map.find(key);
    return node && node->is_scalar() ? std::vector{*node} : map.items(key);
}

}  // namespace animstep::cli
