#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/sequence_file/machine_reader.hpp>
#include <animstep/formats/sequence_file/reader.hpp>

namespace animstep {
namespace {

std::vector<std::string> read_names(const Node& node) {
    std::vector<std::string> names;
    for (const Node& item : node.items()) names.push_back(item.string());
    return names;
}

void read_gap(const Node& node, Rate rate, Rule& rule) {
    if (same_word(node.text(), "step") || same_word(node.text(), "frame")) {
        rule.by = same_word(node.text(), "step") ? Gap::step : Gap::frame;
        return;
    }
    if (rule.kind == RuleKind::seen) node.fail("`by` is step or frame here, not {}", quote(node.text()));
    if (node.text().find_first_of("0123456789") == std::string_view::npos) {
        node.fail("`by` is step, frame or a time, not {}", quote(node.text()));
    }
    rule.by = Gap::time;
    rule.time = node.as(parse_length, rate);
}

void read_count(const Node& node, Rule& rule) {
    node.allow("a count rule", {"count", "is", "min", "max"});
    const auto bound = [&](std::string_view key) -> std::optional<std::int64_t> {
        const auto value = node.find(key) ? node.find(key) : node.find("is");
        return value ? std::optional(value->integer(0, 1'000'000'000)) : std::nullopt;
    };
    if (node.find("is") && (node.find("min") || node.find("max"))) node.fail("give `is`, or `min` and `max`, not both");
    rule.least = bound("min");
    rule.most = bound("max");
    if (!rule.least && !rule.most) node.fail("a count rule needs `is`, `min` or `max`");
    if (rule.least && rule.most && *rule.least > *rule.most)
        node.fail("`min` is above `max`, so the rule can never hold");
}

void read_during(const Node& node, const EntityIndex& entities, Rule& rule) {
    node.allow("a during rule", {"during", "visible", "camera"});
    const auto visible = node.find("visible");
    if (visible.has_value() == node.find("camera").has_value())
        node.fail("a during rule needs one of `visible` and `camera`");
    rule.kind = visible ? RuleKind::while_visible : RuleKind::while_camera;
    rule.entity = entities.find(visible ? *visible : node.at("camera"), "the rule names");
    if (rule.entity == no_entity) node.fail("a during rule needs an entity's name");
}

}  // namespace

Rule read_rule(const Node& node, Rate rate, const EntityIndex& entities) {
    if (is_machine_rule(node))
        node.fail("`always` and `pair` are about a state machine; put this in the `rules` of a `machine` or a suite");
    node.allow("a rule",
               {"count", "order", "apart", "late", "seen", "during", "is", "min", "max", "by", "visible", "camera"});
    Rule rule{.where = node.where()};
    if (const auto count = node.find("count")) {
        rule.events = {count->string()};
        read_count(node, rule);
    } else if (const auto order = node.find("order")) {
        node.allow("an order rule", {"order"});
        rule.kind = RuleKind::order;
        rule.events = read_names(*order);
        if (rule.events.size() < 2) order->fail("`order` lists two events or more");
    } else if (const auto apart = node.find("apart")) {
        node.allow("an apart rule", {"apart", "by"});
        rule.kind = RuleKind::apart;
        rule.events = read_names(*apart);
        if (rule.events.size() != 2) apart->fail("`apart` lists exactly two events");
        read_gap(node.at("by"), rate, rule);
    } else if (const auto late = node.find("late")) {
        node.allow("a late rule", {"late", "max"});
        rule.kind = RuleKind::late;
        rule.events = {late->string()};
        rule.time = node.at("max").as(parse_length, rate);
    } else if (const auto seen = node.find("seen")) {
        node.allow("a seen rule", {"seen", "by"});
        rule.kind = RuleKind::seen;
        rule.events = {seen->string()};
        read_gap(node.at("by"), rate, rule);
    } else if (const auto during = node.find("during")) {
        rule.events = {during->string()};
        read_during(node, entities, rule);
    } else {
        node.fail("a rule starts with count, order, apart, late, seen or during");
    }
    return rule;
}

}  // namespace animstep
