#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/limits.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/godot/tree_properties.hpp>

namespace animstep::godot {
namespace {

struct TreeNodeType {
    std::string_view name;  // after "AnimationNode"
    NodeKind kind;
    std::size_t inputs = 0;
    std::string_view parameter;
};

constexpr std::array<TreeNodeType, 14> tree_node_types{{{"Animation", NodeKind::clip},
                                                        {"StateMachine", NodeKind::machine},
                                                        {"BlendTree", NodeKind::graph},
                                                        {"BlendSpace1D", NodeKind::blend_1d, 0, "blend_position"},
                                                        {"BlendSpace2D", NodeKind::blend_2d, 0, "blend_position"},
                                                        {"Blend2", NodeKind::mix, 2, "blend_amount"},
                                                        {"Blend3", NodeKind::mix, 3, "blend_amount"},
                                                        {"Add2", NodeKind::add, 2, "add_amount"},
                                                        {"Add3", NodeKind::add, 3, "add_amount"},
                                                        {"Sub2", NodeKind::subtract, 2, "sub_amount"},
                                                        {"OneShot", NodeKind::one_shot, 2, "request"},
                                                        {"Transition", NodeKind::choice, 0, "transition_request"},
                                                        {"TimeScale", NodeKind::time_scale, 1, "scale"},
                                                        {"TimeSeek", NodeKind::time_seek, 1, "seek_request"}}};

constexpr std::size_t most_inputs = 1024;

class TreeReader {
public:
    TreeReader(const Properties& tree, const OpenResource& open) : tree_(&tree), open_(&open) {}

    Machine machine{.engine = MachineEngine::godot};

    /// `path` is where its parameters are: "parameters/Move/". An empty slot gives an empty node.
    MachineNode read(const Variant& reference, const ResourceFile& file, const std::string& path) {
        if (reference.type == Variant::Type::null) return {};
        if (const Section* resource = (*open_)(reference, file)) return read(*resource, path);
        const std::string missing = spell(reference, file);
        return {.kind = NodeKind::unknown, .settings = {{"type", missing + ", which can't be read"}}};
    }

    MachineNode read(const Section& resource, const std::string& path) {
        if (std::ranges::count(open_resources_, &resource) > 0)
            fail_at(resource.where(), "this {} contains itself; make one of its uses unique",
                    printable(resource.type()));
        const Nested nested(*this, resource);
        MachineNode node{.kind = NodeKind::unknown, .line = resource.line};
        std::string type = resource.type();
        if (type.starts_with("AnimationNode")) type.erase(0, std::string_view("AnimationNode").size());
        TreeProperties properties(resource, *open_, node.settings);
        if (const auto* known = std::ranges::find(tree_node_types, type, &TreeNodeType::name);
            known != tree_node_types.end()) {
            node.kind = known->kind;
            node.children.resize(known->inputs);
            if (!known->parameter.empty()) node.parameters = {path + std::string(known->parameter)};
        }
        node.settings["type"] = type;
        read_own_part(properties, path, node);
        properties.finish();
        return node;
    }

private:
    /// Shared resources can make a small file into a vast tree.
    struct Nested {
        Nested(TreeReader& owner, const Section& resource) : reader(&owner) {
            if (owner.open_resources_.size() >= limits::nesting || ++owner.nodes_ > limits::entities)
                fail_at(resource.where(), "the tree is past the limit of {} nodes, {} deep", limits::entities,
                        limits::nesting);
            owner.open_resources_.push_back(&resource);
        }
        Nested(const Nested&) = delete;
        Nested& operator=(const Nested&) = delete;
        ~Nested() { reader->open_resources_.pop_back(); }
        TreeReader* reader;
    };

    void read_own_part(TreeProperties& from, const std::string& path, MachineNode& node) {
        switch (node.kind) {
            case NodeKind::clip:
                return read_animation(from, node);
            case NodeKind::machine:
                return read_states(from, path, node);
            case NodeKind::graph:
                return read_graph(from, path, node);
            case NodeKind::blend_1d:
            case NodeKind::blend_2d:
                return read_blend_space(from, path, node);
            case NodeKind::one_shot:
                read_one_shot(from, node);
                return machine.parameters.push_back({node.parameters[0], ParameterKind::whole});
            case NodeKind::choice:
                return read_choice(from, path, node);
            case NodeKind::time_scale:
                return add_starting_values(node, 1);
            case NodeKind::time_seek:
                from.flag("explicit_elapse", true);
                return machine.parameters.push_back({node.parameters[0], ParameterKind::number, -1});
            case NodeKind::unknown:
                return add_unknown_parameters(path, node);
            default:
                node.tree.sync = from.flag("sync", false);
                read_filter(from, node);
                return add_starting_values(node, 0);
        }
    }

    /// A 2D position becomes a parameter for each axis.
    void add_starting_values(MachineNode& node, double usual) {
        const std::string name = node.parameters[0];
        if (node.kind == NodeKind::blend_2d) node.parameters = {name + ":x", name + ":y"};
        const Variant saved = value_of(*tree_, name);
        std::vector<std::string> words;
        for (std::size_t axis = 0; axis < node.parameters.size(); ++axis) {
            // A node that was replaced by another type can leave a value of the wrong one.
            const Variant& value =
                node.kind == NodeKind::blend_2d && saved.items.size() == 2 ? saved.items[axis] : saved;
            const double start = value.is_number() ? tree_number(value, *tree_->at(name).file, name) : usual;
            machine.parameters.push_back({node.parameters[axis], ParameterKind::number, start});
            words.push_back(setup_number(start));
        }
        node.settings["starting " + name.substr(name.rfind('/') + 1)] = join(words, " ");
    }

    void add_unknown_parameters(const std::string& path, MachineNode& node) const {
        for (auto each = tree_->lower_bound(path); each != tree_->end() && each->first.starts_with(path); ++each) {
            const std::string name = each->first.substr(path.size());
            if (!name.starts_with("current_") && !name.ends_with("playback"))
                node.settings["starting " + name] = spell(each->second.value(), *each->second.file);
        }
    }

    void read_choice(TreeProperties& from, const std::string& path, MachineNode& node) {
        TreeOptions& tree = node.tree;
        tree.sync = from.flag("sync", false);
        tree.fade_in = from.number("xfade_time", 0, " s");
        tree.to_self = from.flag("allow_transition_to_self", false);
        const Variant stated = from.take("input_count");
        const std::size_t named = from.names_between("input_", "/name").size();
        const double count = stated.is_number() ? stated.number : static_cast<double>(named);
        if (!(count <= most_inputs)) fail_at(from.resource().where(), "there are more than {} inputs", most_inputs);
        for (int i = 0; i < count; ++i) {
            const std::string input = fmt::format("input_{}/", i);
            tree.inputs.push_back({from.text(input + "name"), from.flag(input + "auto_advance", false),
                                   from.flag(input + "break_loop_at_end", false), from.flag(input + "reset", true)});
        }
        node.children.resize(tree.inputs.size());
        machine.parameters.push_back({node.parameters[0], ParameterKind::whole, -1});
        if (tree.inputs.empty()) return;
        const auto called = [&](const char* parameter) {
            const std::string name = value_of(*tree_, path + parameter).name();
            return name.empty() ? tree.inputs.end() : std::ranges::find(tree.inputs, name, &ChoiceInput::name);
        };
        const Variant index = value_of(*tree_, path + (from.resource().file->godot3 ? "current" : "current_index"));
        auto first = called("transition_request");
        if (first == tree.inputs.end() && index.is_number() && index.number >= 0 && index.number < count)
            first = tree.inputs.begin() + static_cast<std::ptrdiff_t>(index.number);
        if (first == tree.inputs.end()) first = called("current_state");
        node.first_state = (first == tree.inputs.end() ? tree.inputs[0] : *first).name;
        node.settings["starting input"] = "'" + node.first_state + "'";
    }

    void read_blend_space(TreeProperties& from, const std::string& path, MachineNode& node) {
        const ResourceFile& file = *from.resource().file;
        node.tree.sync = from.flag("sync", false);
        node.tree.blend_mode =
            static_cast<SpaceMode>(from.choice("blend_mode", 0, {"Interpolated", "Discrete", "Carry"}));
        add_starting_values(node, 0);
        for (std::size_t i = 0; from.resource().properties.contains(fmt::format("blend_point_{}/node", i)); ++i) {
            const std::string point = fmt::format("blend_point_{}/", i);
            std::string name = from.take(point + "name").name();
            if (name.empty()) name = std::to_string(i);
            MachineNode& part = node.children.emplace_back(read(from.take(point + "node"), file, path + name + "/"));
            part.name = name;
            part.position = place_of(from.take(point + "pos"), file, point + "pos");
        }
        const Variant corners = from.take("triangles");
        if (node.kind == NodeKind::blend_1d || from.flag("auto_triangles", true)) return;
        node.settings["list of triangles"] = spell(corners, file);
        node.tree.triangles.emplace();
        for (const Variant& corner : corners.items) {
            if (!(corner.number >= 0 && corner.number < static_cast<double>(node.children.size())))
                fail_at({file.name, corners.line}, "`triangles` names a blend point that isn't there");
            node.tree.triangles->push_back(static_cast<std::size_t>(corner.number));
        }
    }

    static Vec2 place_of(const Variant& value, const ResourceFile& file, const std::string& name) {
        if (value.type == Variant::Type::null) return Vec2(0);
        if (value.items.size() != 2) return {tree_number(value, file, name), 0};
        return {tree_number(value.items[0], file, name), tree_number(value.items[1], file, name)};
    }

    /// A list of threes.
    static Variant take_triples(TreeProperties& from, const char* name) {
        Variant list = from.take(name);
        if (list.items.size() % 3 != 0 || (list.type != Variant::Type::array && list.type != Variant::Type::null))
            fail_at({from.resource().file->name, list.line}, "`{}` must be a list with three items for each", name);
        return list;
    }

    using Connections = std::map<std::string, std::map<std::size_t, std::string>>;

    /// A node's inputs become its children. One that doesn't lead to the output never plays, and is left out.
    void read_graph(TreeProperties& from, const std::string& path, MachineNode& node) {
        std::set<std::string> unused;
        for (const std::string& name : from.names_between("nodes/", "/node")) {
            unused.insert(name);
            from.take("nodes/" + name + "/node");
        }
        Connections connections;
        const Variant list = take_triples(from, "node_connections");
        for (std::size_t i = 0; i < list.items.size(); i += 3) {
            if (const double input = list.items[i + 1].number; input >= 0 && input < most_inputs)
                connections[list.items[i].name()][static_cast<std::size_t>(input)] = list.items[i + 2].name();
        }
        node.children.push_back(read_connected(from, path, connections["output"][0], connections, unused));
    }

    /// Godot refuses a second connection from one node, which also rules out a ring.
    MachineNode read_connected(TreeProperties& graph, const std::string& path, const std::string& name,
                               Connections& connections, std::set<std::string>& unused) {
        if (unused.erase(name) == 0) return {};
        const Nested nested(*this, graph.resource());
        MachineNode node = read(graph.take("nodes/" + name + "/node"), *graph.resource().file, path + name + "/");
        node.name = name;
        for (const auto& [input, source] : connections[name]) {
            if (node.kind == NodeKind::unknown) node.children.resize(input + 1);
            if (has_inputs(node.kind) && input < node.children.size())
                node.children[input] = read_connected(graph, path, source, connections, unused);
        }
        return node;
    }

    void read_states(TreeProperties& from, const std::string& path, MachineNode& node) {
        const ResourceFile& file = *from.resource().file;
        node.parameters = {path + "playback"};
        node.tree.nesting = static_cast<Nesting>(from.choice("state_machine_type", 0, {"Root", "Nested", "Grouped"}));
        node.tree.to_self = from.flag("allow_transition_to_self", false);
        node.tree.ends_reset = from.flag("reset_ends", false);
        std::set<std::string> names{std::string(tree_start), std::string(tree_end)};
        for (const std::string& name : from.names_between("states/", "/node")) names.insert(name);
        for (const std::string& name : names) {
            const std::string state = "states/" + name;
            const Variant reference = from.take(state + "/node");
            // Some versions save these two, and Godot 3 has no such states of its own.
            const bool implied = (name == tree_start || name == tree_end) && !file.godot3;
            MachineNode& child =
                node.children.emplace_back(implied ? MachineNode{} : read(reference, file, path + name + "/"));
            child.name = name;
            child.position = place_of(from.take(state + "/position"), file, state + "/position");
        }
        const Variant list = take_triples(from, "transitions");
        // Of equal priorities the last wins.
        for (std::size_t end = list.items.size(); end > 0; end -= 3) {
            const Variant& reference = list.items[end - 1];
            Transition transition{.from = list.items[end - 3].name(), .to = list.items[end - 2].name()};
            if (const Section* resource = reference.type == Variant::Type::null ? nullptr : (*open_)(reference, file)) {
                read_transition(*resource, path, node, transition);
            } else {
                transition.muted = true;
                transition.settings["resource"] = spell(reference, file) + ", which can't be read";
            }
            node.transitions.push_back(std::move(transition));
        }
        std::ranges::stable_sort(node.transitions, {}, [](const Transition& each) { return each.tree.priority; });
    }

    void read_transition(const Section& resource, const std::string& path, MachineNode& owner, Transition& transition) {
        const Nested nested(*this, resource);
        TreeProperties from(resource, *open_, transition.settings);
        read_switching(from, transition);
        if (const std::string condition = from.text("advance_condition"); !condition.empty()) {
            const std::string name = path + "conditions/" + condition;
            const bool starts_on = value_of(*tree_, name).number != 0;
            owner.settings["starting value of " + condition] = starts_on ? "on" : "off";
            add_condition(name, starts_on, transition);
        }
        if (const std::string expression = from.text("advance_expression"); !expression.empty())
            add_condition(std::string(expression_prefix) + expression, false, transition);
        from.finish();
    }

    void add_condition(const std::string& name, bool starts_on, Transition& transition) {
        if (conditions_.insert(name).second)
            machine.parameters.push_back({name, ParameterKind::flag, starts_on ? 1.0 : 0.0});
        transition.conditions.push_back({name});
    }

    const Properties* tree_;
    const OpenResource* open_;
    std::vector<const Section*> open_resources_;
    std::size_t nodes_ = 0;
    std::set<std::string> conditions_;
};

}  // namespace

Machine read_tree(const Properties& tree, const OpenResource& open) {
    TreeReader reader(tree, open);
    Machine& machine = reader.machine;
    MachineNode root;
    if (const auto saved = tree.find("tree_root"); saved != tree.end()) {
        if (saved->second.file->godot3) machine.engine = MachineEngine::godot3;
        root = reader.read(saved->second.value(), *saved->second.file, "parameters/");
    }
    machine.layers.push_back({.root = std::move(root)});
    if (const Variant value = value_of(tree, "deterministic"); value.type != Variant::Type::null)
        machine.mixer.deterministic = value.number != 0;
    if (const Variant mode = value_of(tree, "callback_mode_discrete"); mode.is_number() && mode.number < 2)
        machine.mixer.discrete = mode.number == 1 ? DiscreteMode::recessive : DiscreteMode::dominant;
    return std::move(machine);
}

Machine read_tree(const Section& root, const OpenResource& open) {
    const Properties none;
    TreeReader reader(none, open);
    MachineNode node = reader.read(root, "parameters/");
    reader.machine.layers.push_back({.root = std::move(node)});
    if (root.file->godot3) reader.machine.engine = MachineEngine::godot3;
    return std::move(reader.machine);
}

void play_as_its_version_does(std::string_view settings, Machine& machine) {
    const std::size_t start = settings.find("config/features");
    if (start == std::string_view::npos) return;
    const std::string_view features = settings.substr(start, settings.find('\n', start) - start);
    if (!contains(features, "\"4.0\"") && !contains(features, "\"4.1\"") && !contains(features, "\"4.2\"")) return;
    machine.mixer.discrete = DiscreteMode::dominant;
    machine.mixer.resets_at_start = false;
}

}  // namespace animstep::godot
