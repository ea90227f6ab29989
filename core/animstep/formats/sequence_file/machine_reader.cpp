#include <algorithm>
#include <animstep/base/limits.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/sequence_file/machine_reader.hpp>

namespace animstep {
namespace {

constexpr std::string_view any_state_word = "any";

std::vector<Node> one_or_list(const Node& map, std::string_view key) {
    const auto node = map.find(key);
    return node && node->is_scalar() ? std::vector{*node} : map.items(key);
}

/// The name, if it is one of `known`'s keys.
template <class Map>
std::string name_among(const Node& node, std::string_view name, const Map& known, std::string_view what) {
    if (known.contains(std::string(name))) return std::string(name);
    std::vector<std::string_view> names;
    names.reserve(known.size());
    for (const auto& [each, value] : known) names.emplace_back(each);
    node.fail("there is no {} {}{}", what, quote(name), suggestion(name, names));
}

class OwnMachineReader {
public:
    Machine read(const Node& node, std::span<const Sequence> clips) {
        node.allow("a machine", {"clips", "parameters", "states", "start", "transitions", "resets", "rules"});
        machine_.file = node.where().file;
        for (const Sequence& clip : clips) {
            if (!machine_.clips.emplace(clip.name, std::make_shared<const Sequence>(clip)).second)
                node.at("clips").fail("there are two clips called {}; give each a `name`", quote(clip.name));
        }
        if (const auto parameters = node.find("parameters")) {
            for (const auto& [name, value] : parameters->members()) add_parameter(name, value);
        }
        const bool resets = node.find("resets") && node.at("resets").boolean();
        MachineNode root{.kind = NodeKind::machine, .line = node.line()};
        for (const Node& state : node.at("states").items()) root.children.push_back(read_state(state, resets));
        if (root.children.empty()) node.at("states").fail("`states` is empty");
        root.first_state = node.find("start") ? state_at(node.at("start")) : root.children[0].name;
        for (const Node& transition : node.items("transitions"))
            root.transitions.push_back(read_transition(transition));
        for (const Node& rule : node.items("rules")) machine_.rules.push_back(read_machine_rule(rule));
        machine_.layers.push_back({.root = std::move(root)});
        return std::move(machine_);
    }

private:
    void add_parameter(const Node& name, const Node& value) {
        Parameter parameter{name.string(), ParameterKind::trigger};
        if (const auto number = try_number(value.text())) {
            parameter = {name.string(), ParameterKind::number, *number};
        } else if (const auto flag = value.try_boolean()) {
            parameter = {name.string(), ParameterKind::flag, *flag ? 1.0 : 0.0};
        } else if (!same_word(value.text(), "trigger")) {
            value.fail("a parameter is a number, true, false or trigger, and not {}", quote(value.text()));
        }
        if (!parameters_.emplace(parameter.name, parameter.kind).second)
            name.fail("the parameter {} is there twice", quote(parameter.name));
        machine_.parameters.push_back(std::move(parameter));
    }

    [[nodiscard]] std::string state_at(const Node& node) const {
        return name_among(node, node.text(), states_, "state");
    }

    [[nodiscard]] MachineNode clip_at(const Node& node) const {
        return {
            .kind = NodeKind::clip, .clip = name_among(node, node.text(), machine_.clips, "clip"), .line = node.line()};
    }

    MachineNode read_state(const Node& node, bool resets) {
        node.allow("a state", {"name", "clip", "blend", "clips", "speed"});
        const std::string name = node.at("name").string();
        if (name.empty() || name == any_state_word || name == any_state || name == machine_entry ||
            name == machine_exit)
            node.fail("a state can't be called {}", quote(name));
        if (!states_.emplace(name, true).second) node.fail("there are two states called {}; rename one", quote(name));
        if (node.find("blend").has_value() != node.find("clips").has_value() ||
            (node.find("blend") && node.find("clip")))
            node.fail("a state has a `clip`, or else a `blend` with its `clips`");
        MachineNode state = node.find("clip") ? clip_at(node.at("clip")) : MachineNode{};
        if (const auto axis = node.find("blend")) {
            state.kind = NodeKind::blend_1d;
            state.parameters = {name_among(*axis, axis->text(), parameters_, "parameter")};
            for (const auto& [clip, place] : node.at("clips").members())
                state.children.emplace_back(clip_at(clip)).position.x = place.number();
        }
        state.name = name;
        state.line = node.line();
        state.writes_defaults = resets;
        state.settings["resets"] = resets ? "on" : "off";
        if (const auto speed = node.find("speed")) state.speed = speed->number();
        return state;
    }

    /// "jump", "not grounded" or "speed > 0.5".
    [[nodiscard]] Condition read_condition(const Node& node) const {
        using enum Comparison;
        constexpr std::array<Named<Comparison>, 4> signs{
            {{" > ", greater}, {" < ", less}, {" == ", equal}, {" != ", not_equal}}};
        std::string_view name = trim(node.text());
        Condition condition;
        for (const auto& [sign, comparison] : signs) {
            const std::size_t at = name.find(sign);
            if (at == std::string_view::npos) continue;
            condition = {{}, comparison, node.blame([&, after = name.substr(at + sign.size())] {
                             return parse_number(trim(after));
                         })};
            name = trim(name.substr(0, at));
        }
        if (condition.comparison == is_set && name.starts_with("not ")) {
            condition.comparison = is_not_set;
            name = trim(name.substr(4));
        }
        if (name.find_first_of("<>=") != std::string_view::npos)
            node.fail("{} is not a condition; write it like `speed > 0.5`, with >, <, == or != between spaces",
                      quote(node.text()));
        condition.parameter = name_among(node, name, parameters_, "parameter");
        return condition;
    }

    [[nodiscard]] Transition read_transition(const Node& node) const {
        node.allow("a transition", {"from", "to", "when", "exit", "fade", "offset"});
        Transition transition{
            .from = node.at("from").text() == any_state_word ? std::string(any_state) : state_at(node.at("from")),
            .to = state_at(node.at("to")),
            .to_self = false,
            .line = node.line()};
        for (const Node& condition : one_or_list(node, "when"))
            transition.conditions.push_back(read_condition(condition));
        if (transition.conditions.empty()) transition.exit_time = 1;
        if (const auto exit = node.find("exit")) transition.exit_time = exit->as(parse_tolerance);
        if (const auto fade = node.find("fade")) transition.duration = fade->as(parse_length, std::nullopt).seconds();
        if (const auto offset = node.find("offset")) transition.offset = offset->as(parse_tolerance);
        return transition;
    }

    Machine machine_{.engine = MachineEngine::own};
    std::map<std::string, ParameterKind> parameters_;
    std::map<std::string, bool> states_;
};

}  // namespace

Machine read_own_machine(const Node& node, std::span<const Sequence> clips) {
    return OwnMachineReader().read(node, clips);
}

bool is_machine_rule(const Node& node) { return node.peek("always") || node.peek("pair"); }

MachineRule read_machine_rule(const Node& node) {
    MachineRule rule{.where = node.where()};
    if (const auto pair = node.find("pair")) {
        node.allow("a pair rule", {"pair", "clips"});
        const std::vector<Node> events = pair->items();
        if (events.size() != 2 || events[0].text() == events[1].text())
            pair->fail("`pair` lists two events: one that opens, and another that closes");
        rule.event = events[0].string();
        rule.closer = events[1].string();
    } else {
        node.allow("a machine's rule", {"always", "pair", "clips"});
        rule.event = node.at("always").string();
    }
    for (const Node& pattern : one_or_list(node, "clips")) rule.clips.push_back(pattern.string());
    if (node.find("clips") && rule.clips.empty())
        node.fail("`clips` is empty; leave it out to mean every clip with the event");
    return rule;
}

}  // namespace animstep
