#include <algorithm>
#include <animstep/machine/animator/layout.hpp>
#include <cmath>

namespace animstep::machines {
namespace {

/// So many ways through forks are followed from one transition.
constexpr std::size_t most_branches = 256;

class AnimatorLayerBuilder {
public:
    AnimatorLayerBuilder(AnimatorLayout& layout, const MachineLayer& layer)
        : layout_(&layout), layer_(&layer), index_(layout.layers.size()) {}

    void build() {
        layout_->layers.emplace_back();
        if (layer_->root.kind == NodeKind::machine) {
            declare(layer_->root, "");
            layout_->layers[index_].entry = {.fork = machines_[""]};
            connect(layer_->root, "", "");
        } else {
            add_state(layer_->root, layer_->root.name);  // a blend tree in a file of its own
            layout_->layers[index_].entry = {.state = own_states_[0]};
        }

        std::set<std::size_t> entered;
        std::vector<Way> from_anywhere;
        for (const Link& link : layout_->layers[index_].from_any_state)
            add_ways(link, empty_state_length, from_anywhere);
        std::vector<Way> at_start;
        branch({}, layout_->layers[index_].entry, 0, most_branches, at_start);
        for (const std::size_t state : own_states_) {
            Place& place = layout_->places[state];
            for (const Link& link : layout_->states[state].links) add_ways(link, place.seconds, place.ways);
            for (const Way& way : place.ways) entered.insert(way.to);
        }
        for (const std::vector<Way>* ways : {&at_start, &from_anywhere}) {
            for (const Way& way : *ways) entered.insert(way.to);
        }
        AnimatorLayer& layer = layout_->layers[index_];
        for (std::size_t i = 0; i < layer.from_any_state.size(); ++i)
            layer.any_state_index.add(i, layer.from_any_state[i].requirements, layout_->parameters);
        for (std::size_t i = 0; i < from_anywhere.size(); ++i)
            layout_->shared_way_indices[layout_->shared_ways.size()].add(i, from_anywhere[i].requirements,
                                                                         layout_->parameters);
        layout_->shared_ways.push_back(std::move(from_anywhere));
        layout_->add_script_ways(own_states_, layout_->shared_ways.size() - 1, entered);
    }

private:
    /// Each machine has two forks: its entry, and then its exit.
    void declare(const MachineNode& machine, const std::string& path) {
        machines_[path] = layout_->forks.size();
        layout_->forks.resize(layout_->forks.size() + 2);
        for (const MachineNode& child : machine.children) {
            const std::string own = path.empty() ? child.name : path + "/" + child.name;
            child.kind == NodeKind::machine ? declare(child, own) : add_state(child, own);
        }
    }

    void add_state(const MachineNode& node, const std::string& path) {
        const std::string name = index_ == 0 ? path : layer_->name + "/" + path;
        const std::size_t place =
            layout_->add_place({.name = name,
                                .line = node.line,
                                .jump = MachineMove{.op = MachineMove::Op::travel, .to = name},
                                .resets = node.writes_defaults,
                                .has_own_pace = node.speed_parameter.empty() && !node.is_scrubbed});
        AnimatorState state{.layer = index_, .path = path};
        MachineMoves favour;
        double speed = 1;
        if (!node.speed_parameter.empty()) {
            state.speed_parameter = layout_->parameter(node.speed_parameter);
            speed = layout_->parameters[state.speed_parameter].start;
            if (speed == 0) favour.push_back(layout_->setting(state.speed_parameter, speed = 1));
        }
        state.motion = motion_of(node, place, favour, speed);
        layout_->states.push_back(std::move(state));
        states_[path] = place;
        own_states_.push_back(place);
        std::string dotted = layer_->name + "/" + path;
        std::ranges::replace(dotted, '/', '.');
        layout_->states_by_name[name] = place;
        for (const std::string& each : {dotted, node.name}) layout_->states_by_name.emplace(each, place);
    }

    AnimatorMotion motion_of(const MachineNode& node, std::size_t place, const MachineMoves& favour, double speed) {
        AnimatorMotion motion{&node};
        speed *= node.speed;
        if (node.kind == NodeKind::clip) motion.use = layout_->add_use(node.clip, place, favour);
        if (motion.use != none) {
            for (const ClipSwitch& each : layout_->uses[motion.use].clip->switches)
                layout_->layers[index_].switches.insert(each.index);
        }
        if (node.children.empty() && speed != 0) {
            const double length = motion.use == none ? empty_state_length : layout_->uses[motion.use].clip->length;
            double& longest = layout_->places[place].seconds;
            longest = std::max(longest, length / std::abs(speed));
        }
        const std::size_t axes = node.kind == NodeKind::blend_1d ? 1 : node.kind == NodeKind::blend_2d ? 2 : 0;
        for (std::size_t axis = 0; axis < axes; ++axis)
            motion.parameters.push_back(layout_->parameter(axis < node.parameters.size() ? node.parameters[axis] : ""));
        for (const MachineNode& part : node.children) {
            MachineMoves own = favour;
            for (std::size_t axis = 0; axis < axes; ++axis)
                own.push_back(layout_->setting(motion.parameters[axis], part.position[static_cast<int>(axis)]));
            if (axes == 0)
                own.push_back(
                    layout_->setting(motion.parameters.emplace_back(layout_->parameter(part.weight_parameter)), 1));
            motion.points.emplace_back(part.position);
            motion.parts.push_back(motion_of(part, place, own, speed));
        }
        return motion;
    }

    [[nodiscard]] LinkEnd end_at(const std::string& path) const {
        if (const auto state = states_.find(path); state != states_.end()) return {.state = state->second};
        if (path == machine_entry) return {.fork = machines_.at("")};
        const auto machine = machines_.find(path);
        return {.fork = machine == machines_.end() || path.empty() ? none : machine->second};
    }

    /// One that leaves a machine and finds no way on enters the parent again.
    void connect(const MachineNode& machine, const std::string& path, const std::string& parent) {
        const std::size_t entry = machines_[path];
        layout_->forks[entry].otherwise = end_at(machine.first_state);
        if (machine.first_state.empty())
            layout_->forks[entry].otherwise = {.fork = path.empty() ? none : machines_[parent]};
        layout_->forks[entry + 1].otherwise = {.fork = machines_[parent]};
        std::set<std::string_view> soloing;
        for (const Transition& transition : machine.transitions) {
            if (transition.solo) soloing.insert(transition.from);
        }
        for (const Transition& transition : machine.transitions) {
            const bool is_ignored = !transition.is_instant && !transition.exit_time && transition.conditions.empty();
            if (transition.muted || is_ignored || (!transition.solo && soloing.contains(transition.from))) continue;
            const Link link{&transition, layout_->requirements_of(transition.conditions),
                            transition.to == machine_exit ? LinkEnd{.fork = entry + 1} : end_at(transition.to)};
            const LinkEnd start = transition.from == machine_entry ? LinkEnd{} : end_at(transition.from);
            if (link.end.state == none && link.end.fork == none) continue;
            if (start.state != none) {
                layout_->states[start.state].links.push_back(link);
            } else if (start.fork != none || transition.from == machine_entry) {
                layout_->forks[start.fork != none ? start.fork + 1 : entry].links.push_back(link);
            } else if (transition.from == any_state) {
                layout_->layers[index_].from_any_state.push_back(link);
            }
        }
        for (const MachineNode& child : machine.children) {
            if (child.kind == NodeKind::machine)
                connect(child, path.empty() ? child.name : path + "/" + child.name, path);
        }
    }

    void add_ways(const Link& link, double seconds, std::vector<Way>& ways) const {
        const Transition& transition = *link.transition;
        const Way way{
            .requirements = link.requirements,
            .due = transition.exit_time,
            .fade = transition.duration * (transition.in_seconds ? 1 : seconds),
            .offset = transition.offset,
            .can_restart = transition.to_self || transition.from != any_state,
            .is_instant = link.requirements.empty() && transition.exit_time == 0.0 && transition.duration == 0};
        branch(way, link.end, 0, ways.size() + most_branches, ways);
    }

    /// A way that ends nowhere stands for a ring of forks, and for the branches that aren't followed.
    void branch(Way way, const LinkEnd& end, int depth, std::size_t most, std::vector<Way>& ways) const {
        if (end.fork == none || depth > 16 || ways.size() >= most) {
            way.to = end.state;
            return ways.push_back(std::move(way));
        }
        for (const Link& link : layout_->forks[end.fork].links) {
            Way further = way;
            further.requirements.insert(further.requirements.end(), link.requirements.begin(), link.requirements.end());
            further.is_instant = way.is_instant && link.requirements.empty();
            if (ways.size() < most) branch(std::move(further), link.end, depth + 1, most, ways);
            if (link.requirements.empty()) return;
        }
        branch(std::move(way), layout_->forks[end.fork].otherwise, depth + 1, most, ways);
    }

    AnimatorLayout* layout_;
    const MachineLayer* layer_;
    std::size_t index_;
    std::map<std::string, std::size_t> states_;
    std::map<std::string, std::size_t> machines_;
    std::vector<std::size_t> own_states_;
};

}  // namespace

AnimatorLayout::AnimatorLayout(const Machine& machine) : Layout(machine) {
    for (const MachineLayer& layer : machine.layers) AnimatorLayerBuilder(*this, layer).build();
    for (const auto& [name, clip] : clips.by_name) {
        std::vector<double>& times = event_times[&clip];
        for (const ClipEvent& event : clip.events) times.push_back(event.time);
    }
}

}  // namespace animstep::machines
