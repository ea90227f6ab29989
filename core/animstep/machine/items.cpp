// Spells a machine out as the items that are compared and stored.
#include <fmt/format.h>

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/machine/machine.hpp>
#include <animstep/machine/tree_items.hpp>

namespace animstep {
namespace {

std::string share_text(double share) { return setup_number(std::abs(share) < 1e-6 ? 0 : share * 100) + "%"; }

std::string condition_text(const Condition& condition) {
    constexpr std::array<std::string_view, 6> signs{"", "", ">", "<", "=", "!="};
    if (condition.comparison == Comparison::is_set) return condition.parameter;
    if (condition.comparison == Comparison::is_not_set) return "not " + condition.parameter;
    return fmt::format("{} {} {}", condition.parameter, signs[static_cast<std::size_t>(condition.comparison)],
                       setup_number(condition.value));
}

Settings transition_fields(const Transition& transition) {
    constexpr std::array<std::string_view, 5> sources{"", "Current State", "Next State",
                                                      "Current State Then Next State", "Next State Then Current State"};
    Settings fields = transition.settings;
    std::vector<std::string> conditions(transition.conditions.size());
    std::ranges::transform(transition.conditions, conditions.begin(), condition_text);
    std::ranges::sort(conditions);
    fields["condition"] = conditions.empty() ? "none" : join(conditions, " and ");
    if (transition.muted) fields["Mute"] = "on";
    if (transition.solo) fields["Solo"] = "on";
    if (transition.is_instant) return fields;
    fields["exit time"] = transition.exit_time ? share_text(*transition.exit_time) : "none";
    const std::string length = setup_number(transition.duration);
    fields["duration"] = transition.in_seconds || length == "0" ? length + " s" : share_text(transition.duration);
    if (setup_number(transition.offset) != "0") fields["offset"] = share_text(transition.offset);
    if (transition.interruption != Interruption::none) {
        fields["Interruption Source"] = sources[static_cast<std::size_t>(transition.interruption)];
        fields["Ordered Interruption"] = transition.ordered_interruption ? "on" : "off";
    }
    if (transition.from == any_state) fields["Can Transition To Self"] = transition.to_self ? "on" : "off";
    return fields;
}

class ItemWriter {
public:
    ItemWriter(const Machine& machine, Setup& setup)
        : setup_(&setup), start_(machine.name.empty() ? "" : machine.name + "/") {}

    void add_parameter(const Parameter& parameter) {
        constexpr std::array<std::string_view, 4> kinds{"float", "int", "bool", "trigger"};
        const bool is_flag = parameter.kind >= ParameterKind::flag;
        setup_->items.push_back({"parameter",
                                 start_ + parameter.name,
                                 {{"type", std::string(kinds[static_cast<std::size_t>(parameter.kind)])},
                                  {"starting value", is_flag ? (parameter.start != 0 ? "true" : "false")
                                                             : setup_number(parameter.start)}}});
    }

    /// The first layer's states go by their own names, as they do in scripts.
    void add_layer(const MachineLayer& layer, std::size_t index) {
        SetupItem item{"layer", start_ + layer.name, layer.settings};
        item.fields["index"] = std::to_string(index);
        item.fields["weight"] = setup_number(layer.weight);
        if (layer.additive) item.fields["blending"] = "Additive";
        layer_ = start_ + (index == 0 ? "" : layer.name + "/");
        add_node(layer.root, "", std::move(item));
    }

private:
    void add_node(const MachineNode& node, const std::string& path, SetupItem item) {
        constexpr std::array<std::string_view, 6> kinds{"", "", "1D", "2D", "direct", ""};
        Settings& fields = item.fields;
        fields.insert(node.settings.begin(), node.settings.end());
        if (node.kind == NodeKind::machine) {
            if (!node.first_state.empty()) fields["default state"] = node.first_state;
            add_states(node, path, item.label());
        } else {
            const bool blends = node.kind != NodeKind::empty && node.kind != NodeKind::clip;
            fields["clip"] = node.kind == NodeKind::clip ? node.clip
                             : blends ? fmt::format("a {} blend", kinds[static_cast<std::size_t>(node.kind)])
                                      : "nothing";
            fields["speed"] = setup_number(node.speed);
            if (!node.speed_parameter.empty()) fields["speed multiplier"] = node.speed_parameter;
            if (setup_number(node.cycle_offset) != "0") fields["cycle offset"] = setup_number(node.cycle_offset);
            if (!node.parameters.empty()) fields["blend parameter"] = join(node.parameters, " and ");
            add_blend_parts(node, item);
        }
        setup_->items.push_back(std::move(item));
    }

    /// A part is known by its place in the list, since its clip may be renamed.
    void add_blend_parts(const MachineNode& blend, const SetupItem& owner) {
        for (std::size_t i = 0; i < blend.children.size(); ++i) {
            const MachineNode& part = blend.children[i];
            const std::string& label = part.kind == NodeKind::clip ? part.clip : part.name;
            SetupItem item{.kind = "motion",
                           .name = owner.name + "/" + (label.empty() ? std::to_string(i + 1) : label),
                           .ids = {fmt::format("{}/{}", owner.ids.empty() ? owner.name : owner.ids[0], i + 1)},
                           .within = owner.label()};
            if (blend.kind == NodeKind::blend_1d) item.fields["threshold"] = setup_number(part.position.x);
            if (blend.kind == NodeKind::blend_2d)
                item.fields["position"] = setup_number(part.position.x) + " " + setup_number(part.position.y);
            if (blend.kind == NodeKind::direct) item.fields["weight parameter"] = part.weight_parameter;
            add_node(part, {}, std::move(item));
        }
    }

    void add_states(const MachineNode& machine, const std::string& path, const std::string& owner) {
        std::map<std::string, std::vector<std::string>> ways;  // by where they start
        std::map<std::string, int> uses;
        for (const Transition& transition : machine.transitions) {
            const bool is_own = transition.from == any_state || transition.from == machine_entry;
            const std::string from = layer_ + (is_own ? path : "") + transition.from;
            std::string to = transition.to;
            const std::string start = from + " -> ";
            if (const int use = ++uses[start + to]; use > 1) to += fmt::format(" #{}", use);
            setup_->items.push_back({"transition", start + to, transition_fields(transition), {}, owner});
            ways[from].push_back(std::move(to));
        }
        for (const auto& [from, targets] : ways) {
            if (targets.size() < 2) continue;
            setup_->items.push_back(
                {"transitions from", from, {{"order", join(targets, ", ")}}, {}, owner, Presence::incidental});
        }
        for (const MachineNode& state : machine.children) {
            const char* kind = state.kind == NodeKind::machine ? "state machine" : "state";
            add_node(state, path + state.name + "/", {kind, layer_ + path + state.name, {}, {}, owner});
        }
    }

    Setup* setup_;
    std::string start_;
    std::string layer_;
};

}  // namespace

void add_machine_items(const Machine& machine, Setup& setup) {
    if (is_tree(machine)) return add_tree_items(machine, setup);
    ItemWriter writer(machine, setup);
    for (const Parameter& parameter : machine.parameters) writer.add_parameter(parameter);
    for (std::size_t index = 0; index < machine.layers.size(); ++index) writer.add_layer(machine.layers[index], index);
}

}  // namespace animstep
