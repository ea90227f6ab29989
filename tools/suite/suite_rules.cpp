#include "suite/suite_rules.hpp"

#include <tuple>

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/formats/sequence_file/reader.hpp>
#include <animstep/io/document.hpp>
#include <animstep/sequence/validate.hpp>
#include <animstep/sequence/windows.hpp>
#include <utility>

#include "cli/settings.hpp"

namespace animstep::cli {
namespace {

/// Tries the rule alone, so that one that names nothing doesn't take the others with it.
void add_suite_rule(Rule rule, Sequence& scene, std::vector<Finding>& broken) {
    std::vector<Rule> rules = std::exchange(scene.rules, {rule});
    add_windows_for_rules(scene);
    try {
        Diagnostics heard_before;
        validate_scene(scene, heard_before);
        rules.push_back(std::move(rule));
    } catch (const Error& error) {
        if (rule.kind != RuleKind::count || rule.least.value_or(0) > 0)
            broken.push_back({.check = checks::count_rule, .message = error.message(), .where = error.where()});
    }
    scene.rules = std::move(rules);
    std::erase_if(scene.tracks, is_windows_track);
}

}  // namespace

bool SuiteRule::applies_to(const std::string& file, const std::string& clip) const {
    return clips.empty() || std::ranges::any_of(clips, [&](const std::string& pattern) {
               return matches_pattern(pattern, clip) ||
                      (contains(pattern, "#") && matches_pattern(pattern, file + "#" + clip));
           });
}

SuiteRule read_suite_rule(const Node& node) {
    auto text = std::make_shared<Document>(node.where().file);
    text->add(NodeType::map, {}, node.line(), node.where().column);
    for (const auto& [key, value] : node.members()) {
        if (same_word(key.text(), "clips")) continue;
        text->add_copy(key);
        text->add_copy(value);
    }
    text->close();

    // A mistake in the rule itself is the suite's, and not each clip's.
    std::vector<Entity> named;
    for (const char* key : {"visible", "camera"}) {
        if (const auto entity = node.find(key)) named.push_back({.id = entity->string()});
    }
    std::ignore = read_rule(text->root(), {}, EntityIndex(named));

    SuiteRule rule{std::move(text)};
    for (const Node& pattern : one_or_more(node, "clips")) rule.clips.push_back(pattern.string());
    if (node.find("clips") && rule.clips.empty()) node.fail("`clips` is empty; leave it out to mean every clip");
    return rule;
}

std::optional<Sequence> with_suite_rules(const Sequence& clip, const std::string& file,
                                         std::span<const SuiteRule> rules, std::vector<Finding>& broken) {
    const auto applies = [&](const SuiteRule& rule) { return rule.applies_to(file, clip_label(clip)); };
    if (std::ranges::none_of(rules, applies)) return {};
    Sequence ruled = clip;
    for (Sequence& scene : scenes_of(ruled)) {
        const EntityIndex entities(scene.entities);
        for (const SuiteRule& rule : rules) {
            if (applies(rule)) add_suite_rule(read_rule(rule.text->root(), scene.rate, entities), scene, broken);
        }
        add_windows_for_rules(scene);
    }
    return ruled;
}

}  // namespace animstep::cli
