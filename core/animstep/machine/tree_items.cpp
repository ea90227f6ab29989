#include <fmt/format.h>

#include <animstep/base/text.hpp>
#include <animstep/machine/tree_items.hpp>

namespace animstep {
namespace {

std::string within_path(const std::string& path, const std::string& name) {
    return path.empty() ? name : path + "/" + name;
}

std::string input_label(const MachineNode& node, std::size_t input) {
    if (node.kind == NodeKind::graph) return "output's input";
    if (node.kind == NodeKind::one_shot) return input == 0 ? "input 'in'" : "input 'shot'";
    return node.children.size() == 1 ? "input" : fmt::format("input {}", input);
}

void add_tree_node(const MachineNode& node, SetupItem item, Setup& setup);

/// Nodes are named within their graph, however they are connected.
void add_tree_inputs(const MachineNode& node, SetupItem& item, const SetupItem& graph, Setup& setup) {
    for (std::size_t input = 0; input < node.children.size(); ++input) {
        const MachineNode& source = node.children[input];
        item.fields[input_label(node, input)] = source.name.empty() ? "not connected" : "'" + source.name + "'";
        if (source.name.empty()) continue;
        SetupItem own{.kind = "node", .name = within_path(graph.name, source.name), .within = graph.label()};
        if (has_inputs(source.kind)) add_tree_inputs(source, own, graph, setup);
        add_tree_node(source, std::move(own), setup);
    }
}

/// A point is known by its clip, since removing one renumbers the rest.
void add_blend_points(const MachineNode& space, const SetupItem& owner, Setup& setup) {
    std::map<std::string, int> uses;
    for (const MachineNode& point : space.children) {
        std::string name = point.kind == NodeKind::clip && !point.clip.empty() ? point.clip : point.name;
        if (const int use = ++uses[name]; use > 1) name += fmt::format(" #{}", use);
        SetupItem item{.kind = "blend point", .name = within_path(owner.name, name), .within = owner.label()};
        item.fields["position"] = setup_number(point.position.x);
        if (space.kind == NodeKind::blend_2d) item.fields["position"] += " " + setup_number(point.position.y);
        add_tree_node(point, std::move(item), setup);
    }
}

void add_tree_states(const MachineNode& machine, const SetupItem& owner, Setup& setup) {
    std::map<std::pair<std::string, double>, std::vector<std::string>> rivals;
    for (const Transition& transition : machine.transitions) {
        const std::string from = within_path(owner.name, transition.from);
        setup.items.push_back({"transition", from + " -> " + transition.to, transition.settings, {}, owner.label()});
        if (transition.tree.automatic) rivals[{from, transition.tree.priority}].push_back(transition.to);
    }
    for (const auto& [start, targets] : rivals) {
        if (targets.size() < 2) continue;
        setup.items.push_back({"automatic transitions from",
                               fmt::format("{} at priority {}", start.first, setup_number(start.second)),
                               {{"order", join(targets, ", ")}},
                               {},
                               owner.label(),
                               Presence::incidental});
    }
    for (const MachineNode& state : machine.children) {
        if (state.kind != NodeKind::empty || (state.name != tree_start && state.name != tree_end))
            add_tree_node(state, {"state", within_path(owner.name, state.name), {}, {}, owner.label()}, setup);
    }
}

void add_tree_node(const MachineNode& node, SetupItem item, Setup& setup) {
    item.fields.insert(node.settings.begin(), node.settings.end());
    if (node.kind == NodeKind::empty) item.fields["type"] = "none";
    if (node.kind == NodeKind::clip) item.fields["clip"] = node.clip.empty() ? "nothing" : node.clip;
    if (node.kind == NodeKind::graph) add_tree_inputs(node, item, item, setup);
    if (node.kind == NodeKind::machine) add_tree_states(node, item, setup);
    if (node.kind == NodeKind::blend_1d || node.kind == NodeKind::blend_2d) add_blend_points(node, item, setup);
    setup.items.push_back(std::move(item));
}

}  // namespace

void add_tree_items(const Machine& tree, Setup& setup) {
    for (const MachineLayer& layer : tree.layers) {
        if (layer.root.kind != NodeKind::empty) add_tree_node(layer.root, {"tree root", tree.name}, setup);
    }
}

}  // namespace animstep
