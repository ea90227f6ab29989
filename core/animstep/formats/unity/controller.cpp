#include <algorithm>
#include <animstep/base/limits.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/unity/controller.hpp>

namespace animstep {
namespace {

// For each kind of object: what is read into the model or only serves the editor, and the words for the rest.
constexpr std::string_view read_of_layer =
    "m_Name, m_StateMachine, m_Motions, m_Behaviours, m_BlendingMode, m_SyncedLayerIndex, m_DefaultWeight, "
    "m_Controller";
constexpr std::array layer_words{FieldWords{"m_Mask", "mask"}, FieldWords{"m_IKPass", "IK Pass", off_or_on},
                                 FieldWords{"m_SyncedLayerAffectsTiming", "Timing", off_or_on}};
constexpr std::string_view read_of_machine =
    "m_Name, m_Child*, m_*Transitions, m_StateMachineBehaviours, m_*Position, m_DefaultState";
constexpr std::string_view read_of_state =
    "m_Name, m_Speed, m_CycleOffset, m_Transitions, m_StateMachineBehaviours, m_Position, m_Motion, m_*Parameter, "
    "m_*ParameterActive";
constexpr std::array state_words{FieldWords{"m_WriteDefaultValues", "Write Defaults", off_or_on, ""},
                                 FieldWords{"m_IKOnFeet", "Foot IK", off_or_on},
                                 FieldWords{"m_Mirror", "Mirror", off_or_on}, FieldWords{"m_Tag", "tag"}};
constexpr std::string_view read_of_transition =
    "m_Name, m_Conditions, m_Dst*, m_Solo, m_Mute, m_IsExit, m_TransitionDuration, m_TransitionOffset, m_*ExitTime, "
    "m_HasFixedDuration, m_InterruptionSource, m_OrderedInterruption, m_CanTransitionToSelf";
constexpr std::string_view read_of_tree =
    "m_Name, m_Childs, m_BlendParameter*, m_M??Threshold, m_UseAutomaticThresholds, m_NormalizedBlendValues, "
    "m_BlendType";
constexpr std::string_view read_of_blend_part =
    "m_Motion, m_Threshold, m_Position, m_TimeScale, m_CycleOffset, m_DirectBlendParameter";

constexpr std::size_t most_machine_nodes = 200'000;  // trees may be shared, and so be far larger than their file

double double_under(const Node& map, std::string_view key, double otherwise = 0) {
    const auto value = map.find(key);
    return value ? value->as(parse_number) : otherwise;
}

bool flag_under(const Node& map, std::string_view key, bool otherwise = false) {
    return double_under(map, key, otherwise ? 1 : 0) != 0;
}

Parameter read_parameter(const Node& node) {
    const double type = double_under(node, "m_Type");
    const ParameterKind kind = type == 3   ? ParameterKind::whole
                               : type == 4 ? ParameterKind::flag
                               : type == 9 ? ParameterKind::trigger
                                           : ParameterKind::number;
    return {text_under(node, "m_Name"), kind,
            double_under(node, type == 3                ? "m_DefaultInt"
                               : type == 4 || type == 9 ? "m_DefaultBool"
                                                        : "m_DefaultFloat")};
}

Condition read_condition(const Node& node) {
    using enum Comparison;
    constexpr std::array modes{is_set, is_set, is_not_set, greater, less, is_set, equal, not_equal};
    const Comparison comparison = modes[static_cast<std::size_t>(node.at("m_ConditionMode").integer(0, 7))];
    const bool has_value = comparison != is_set && comparison != is_not_set;
    return {text_under(node, "m_ConditionEvent"), comparison, has_value ? double_under(node, "m_EventTreshold") : 0};
}

class ControllerReader {
public:
    ControllerReader(UnityFile& file, const NameAsset& name_asset) : file_(&file), name_asset_(&name_asset) {}

    Machine read(const Node& controller) {
        std::ignore = controller.at("m_AnimatorLayers");
        Machine machine{.file = file_->name()};
        for (const Node& node : listed(controller, "m_AnimatorParameters"))
            machine.parameters.push_back(read_parameter(node));
        const std::vector<Node> layers = listed(controller, "m_AnimatorLayers");
        for (const Node& node : layers) machine.layers.push_back(read_layer(node, layers, machine.layers.empty()));
        return machine;
    }

    Machine read_tree(const UnityObject& tree) {
        const Node fields = file_->fields(tree);
        return {.file = file_->name(), .layers = {{"tree", read_motion({tree.id}, fields, "the blend tree", 0)}}};
    }

private:
    /// The fields of an object that the file must have.
    Node follow(const Node& reference) {
        const UnityObject* object = file_->find(read_reference(reference).id);
        if (object == nullptr)
            reference.fail("this refers to an object that isn't in the file, which is damaged or cut off; restore it");
        return file_->fields(*object);
    }

    /// Unity passes over a state or transition that a merge has lost.
    std::optional<Node> follow_if_there(const std::optional<Node>& reference) {
        const bool is_there = reference && reference->is_map() && file_->find(read_reference(*reference).id) != nullptr;
        return is_there ? std::optional(follow(*reference)) : std::nullopt;
    }

    Settings rest_of(const Node& node, std::string_view read, std::span<const FieldWords> words,
                     const std::string& label) {
        return as_settings(flatten(node, read), words, {*name_asset_, label, node.line()});
    }

    void count_node(const Node& at, std::size_t depth) {
        if (depth > limits::nesting) at.fail("state machines or blend trees contain themselves; the file is damaged");
        if (++nodes_ > most_machine_nodes)
            at.fail("there are more states and motions than the limit of {}", most_machine_nodes);
    }

    MachineLayer read_layer(const Node& node, std::span<const Node> all, bool is_first) {
        MachineLayer layer{.name = text_under(node, "m_Name"),
                           .weight = is_first ? 1 : double_under(node, "m_DefaultWeight"),
                           .additive = flag_under(node, "m_BlendingMode")};
        layer.settings = rest_of(node, read_of_layer, layer_words, "the layer " + layer.name);
        const double synced = double_under(node, "m_SyncedLayerIndex", -1);
        const bool is_synced = synced >= 0 && synced < static_cast<double>(all.size());
        const Node& source = is_synced ? all[static_cast<std::size_t>(synced)] : node;
        synced_.reset();
        if (is_synced) {
            layer.settings["source layer"] = text_under(source, "m_Name");
            synced_.emplace();
            for (const char* list : {"m_Motions", "m_Behaviours"}) {
                for (const Node& entry : listed(node, list))
                    synced_->emplace(reference_under(entry, "m_State").id, entry);
            }
        }
        layer.root.kind = NodeKind::machine;
        if (reference_under(source, "m_StateMachine").is_none()) return layer;
        paths_.clear();
        name_states(follow(source.at("m_StateMachine")), "", 0);
        layer.root = read_machine(follow(source.at("m_StateMachine")), "the layer " + layer.name);
        return layer;
    }

    /// A transition may lead to any state of its layer, so all have their paths first.
    void name_states(const Node& machine, const std::string& start, std::size_t depth) {
        for (const auto& [list, key] :
             {std::pair("m_ChildStates", "m_State"), {"m_ChildStateMachines", "m_StateMachine"}}) {
            for (const Node& child : listed(machine, list)) {
                const auto fields = follow_if_there(child.find(key));
                if (!fields) continue;
                count_node(child, depth);
                const std::string path = paths_[reference_under(child, key).id] = start + text_under(*fields, "m_Name");
                if (fields->find("m_ChildStates")) name_states(*fields, path + "/", depth + 1);
            }
        }
    }

    [[nodiscard]] std::string path_of(const UnityRef& state) const {
        const auto found = paths_.find(state.id);
        return found == paths_.end() ? "" : found->second;
    }

    MachineNode read_machine(const Node& node, const std::string& label) {
        MachineNode machine{.kind = NodeKind::machine, .name = text_under(node, "m_Name"), .line = node.line()};
        machine.first_state = path_of(reference_under(node, "m_DefaultState"));
        machine.settings = rest_of(node, read_of_machine, {}, label);
        add_behaviours(node, label, machine.settings);
        add_transitions(listed(node, "m_AnyStateTransitions"), any_state, machine);
        add_transitions(listed(node, "m_EntryTransitions"), machine_entry, machine);
        for (const Node& child : listed(node, "m_ChildStates")) {
            const auto state = follow_if_there(child.find("m_State"));
            if (!state) continue;
            const UnityRef id = reference_under(child, "m_State");
            machine.children.push_back(read_state(*state, id));
            add_transitions(listed(*state, "m_Transitions"), path_of(id), machine);
        }
        for (const Node& child : listed(node, "m_ChildStateMachines")) {
            const auto inner = follow_if_there(child.find("m_StateMachine"));
            if (inner && inner->find("m_ChildStates"))
                machine.children.push_back(read_machine(*inner, "the state machine " + text_under(*inner, "m_Name")));
        }
        const auto ways_out = node.find("m_StateMachineTransitions");
        for (const Node& pair : ways_out && ways_out->is_list() ? ways_out->items() : std::vector<Node>{})
            add_transitions(listed(pair, "second"), path_of(reference_under(pair, "first")), machine);
        std::ranges::stable_sort(machine.children, {}, &MachineNode::name);
        std::ranges::stable_sort(machine.transitions, {}, &Transition::from);
        return machine;
    }

    MachineNode read_state(const Node& node, const UnityRef& id) {
        const std::string label = "the state " + path_of(id);
        // A synced layer has its own motions and behaviours for the states that it borrows.
        std::vector<Node> holders{node};
        if (synced_) {
            holders.clear();
            for (auto [entry, end] = synced_->equal_range(id.id); entry != end; ++entry)
                holders.push_back(entry->second);
        }
        MachineNode state;
        for (const Node& holder : holders) {
            if (holder.find("m_Motion"))
                state = read_motion(reference_under(holder, "m_Motion"), holder.at("m_Motion"), label, 0);
        }
        for (const Node& holder : holders) add_behaviours(holder, label, state.settings);
        state.name = text_under(node, "m_Name");
        state.line = node.line();
        state.speed = double_under(node, "m_Speed", 1);
        state.cycle_offset = double_under(node, "m_CycleOffset");
        state.settings.merge(rest_of(node, read_of_state, state_words, label));
        state.writes_defaults = flag_under(node, "m_WriteDefaultValues", true);
        state.is_scrubbed =
            flag_under(node, "m_TimeParameterActive") || flag_under(node, "m_CycleOffsetParameterActive");
        if (flag_under(node, "m_SpeedParameterActive")) state.speed_parameter = text_under(node, "m_SpeedParameter");
        for (const auto& [key, name] : {std::pair("m_MirrorParameter", "Mirror parameter"),
                                        {"m_CycleOffsetParameter", "Cycle Offset parameter"},
                                        {"m_TimeParameter", "Motion Time parameter"}}) {
            if (flag_under(node, std::string(key) + "Active")) state.settings[name] = text_under(node, key);
        }
        return state;
    }

    MachineNode read_motion(const UnityRef& motion, const Node& reference, const std::string& label,
                            std::size_t depth) {
        count_node(reference, depth);
        if (motion.is_none()) return {};
        const UnityObject* object = motion.guid.empty() ? file_->find(motion.id) : nullptr;
        if (object == nullptr || object->class_id != unity_class::blend_tree)
            return {.kind = NodeKind::clip, .clip = (*name_asset_)(motion, label, reference.line())};

        const Node tree = file_->fields(*object);
        const double type = double_under(tree, "m_BlendType");
        MachineNode blend{.kind = type == 0   ? NodeKind::blend_1d
                                  : type == 4 ? NodeKind::direct
                                              : NodeKind::blend_2d,
                          .name = text_under(tree, "m_Name"),
                          .settings = rest_of(tree, read_of_tree, {}, label)};
        if (blend.kind != NodeKind::direct) blend.parameters = {text_under(tree, "m_BlendParameter")};
        if (blend.kind == NodeKind::blend_2d) {
            blend.parameters.push_back(text_under(tree, "m_BlendParameterY"));
            blend.settings["blend type"] = type == 1   ? "Simple Directional"
                                           : type == 2 ? "Freeform Directional"
                                                       : "Freeform Cartesian";
        }
        if (blend.kind == NodeKind::direct && flag_under(tree, "m_NormalizedBlendValues"))
            blend.settings["Normalized Blend Values"] = "on";
        for (const Node& child : listed(tree, "m_Childs")) {
            MachineNode part = read_motion(reference_under(child, "m_Motion"), child, label, depth + 1);
            part.line = child.line();
            part.speed = double_under(child, "m_TimeScale", 1);
            part.cycle_offset = double_under(child, "m_CycleOffset");
            part.settings.merge(rest_of(child, read_of_blend_part, state_words, label));
            if (blend.kind == NodeKind::blend_1d) part.position.x = number_under(child, "m_Threshold");
            if (blend.kind == NodeKind::blend_2d)
                part.position = {number_under(child.at("m_Position"), "x"), number_under(child.at("m_Position"), "y")};
            if (blend.kind == NodeKind::direct) part.weight_parameter = text_under(child, "m_DirectBlendParameter");
            blend.children.push_back(std::move(part));
        }
        return blend;
    }

    void add_behaviours(const Node& holder, const std::string& label, Settings& settings) {
        constexpr std::array words{FieldWords{"m_Script", "script"},
                                   FieldWords{"m_Enabled", "Enabled", off_or_on, "1"}};
        int number = 0;
        for (const Node& reference : listed(holder, "m_StateMachineBehaviours")) {
            const auto behaviour = follow_if_there(reference);
            if (!behaviour) continue;
            ++number;
            Settings fields = rest_of(*behaviour, "", words, label);
            fields.erase("m_Name");
            for (const auto& [name, value] : fields) settings[fmt::format("{} of behaviour {}", name, number)] = value;
        }
    }

    void add_transitions(const std::vector<Node>& references, std::string_view from, MachineNode& machine) {
        for (const Node& reference : references) {
            const auto found = follow_if_there(reference);
            if (!found || from.empty()) continue;
            const Node& node = *found;
            count_node(node, 0);
            std::string to = path_of(reference_under(node, "m_DstState"));
            if (to.empty()) to = path_of(reference_under(node, "m_DstStateMachine"));
            if (flag_under(node, "m_IsExit")) to = machine_exit;
            // The layer's own machine has no path, and a transition to it starts the layer again.
            if (to.empty() && file_->find(reference_under(node, "m_DstStateMachine").id) != nullptr) to = machine_entry;
            if (to.empty()) continue;
            const auto source = node.find("m_InterruptionSource");
            Transition transition{.from = std::string(from),
                                  .to = to,
                                  .duration = double_under(node, "m_TransitionDuration"),
                                  .in_seconds = flag_under(node, "m_HasFixedDuration"),
                                  .offset = double_under(node, "m_TransitionOffset"),
                                  .interruption = static_cast<Interruption>(source ? source->integer(0, 4) : 0),
                                  .ordered_interruption = flag_under(node, "m_OrderedInterruption", true),
                                  .to_self = flag_under(node, "m_CanTransitionToSelf", true),
                                  .muted = flag_under(node, "m_Mute"),
                                  .solo = flag_under(node, "m_Solo"),
                                  .is_instant = !node.find("m_TransitionDuration"),
                                  .settings = rest_of(node, read_of_transition, {}, "a transition"),
                                  .line = node.line()};
            if (flag_under(node, "m_HasExitTime")) transition.exit_time = double_under(node, "m_ExitTime");
            for (const Node& condition : listed(node, "m_Conditions"))
                transition.conditions.push_back(read_condition(condition));
            machine.transitions.push_back(std::move(transition));
        }
    }

    UnityFile* file_;
    const NameAsset* name_asset_;
    std::map<FileId, std::string> paths_;                // of the states of the layer that is being read
    std::optional<std::multimap<FileId, Node>> synced_;  // by state, what that layer has of its own
    std::size_t nodes_ = 0;
};

}  // namespace

Machine read_controller(UnityFile& file, const UnityObject& controller, const NameAsset& name_asset) {
    return ControllerReader(file, name_asset).read(file.fields(controller));
}

Machine read_blend_tree(UnityFile& file, const UnityObject& any_tree, const NameAsset& name_asset) {
    constexpr FileId main_tree = 20'600'000;
    return ControllerReader(file, name_asset)
        .read_tree(file.find(main_tree) != nullptr ? *file.find(main_tree) : any_tree);
}

std::vector<ClipOverride> read_overrides(const Node& override_controller) {
    std::ignore = override_controller.at("m_Clips");
    std::vector<ClipOverride> overrides;
    for (const Node& pair : listed(override_controller, "m_Clips")) {
        ClipOverride each{reference_under(pair, "m_OriginalClip"), reference_under(pair, "m_OverrideClip"),
                          pair.line()};
        if (!each.original.is_none() && !each.replacement.is_none() && each.original != each.replacement)
            overrides.push_back(std::move(each));
    }
    return overrides;
}

SetupItem read_mask(const Node& mask) {
    constexpr std::array<std::string_view, 13> parts{
        "root",         "body",          "head",         "left leg",      "right leg",    "left arm",     "right arm",
        "left fingers", "right fingers", "left foot IK", "right foot IK", "left hand IK", "right hand IK"};
    SetupItem item{.kind = "mask"};
    const std::string_view flags = mask.at("m_Mask").text();  // a little-endian word for each part
    for (std::size_t part = 0; part < parts.size() && 8 * part < flags.size(); ++part)
        item.fields["humanoid " + std::string(parts[part])] = flags.substr(8 * part, 2) == "00" ? "off" : "on";
    for (const Node& element : listed(mask, "m_Elements")) {
        const std::string path = text_under(element, "m_Path");
        item.fields[path.empty() ? "root transform" : "transform " + path] =
            flag_under(element, "m_Weight") ? "on" : "off";
    }
    return item;
}

}  // namespace animstep
