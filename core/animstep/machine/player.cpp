#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/machine/player.hpp>

namespace animstep::machines {

MachinePlayer::MachinePlayer(std::shared_ptr<const Layout> layout) : layout_(std::move(layout)) {
    for (const MachineSwitch& each : layout_->clips.switches)
        switches_.push_back(each.in_scene ? as_switch(*each.in_scene) : SwitchValue::at_rest);
}

double MachinePlayer::parameter(std::size_t index) const {
    const auto found = changed_.find(index);
    return found == changed_.end() ? layout_->parameters[index].start : found->second;
}

bool MachinePlayer::meets(const Requirements& requirements) const {
    return std::ranges::all_of(requirements,
                               [&](const Requirement& each) { return each.is_met_by(parameter(each.parameter)); });
}

void MachinePlayer::set_parameter(std::size_t index, double value) {
    if (value == layout_->parameters[index].start) {
        changed_.erase(index);
    } else {
        changed_[index] = value;
    }
}

void MachinePlayer::set_numbers(const MachineMove& move) {
    if (move.value.empty()) fail("{} takes a number, true or false, and not {}", quote(move.name), quote(move.to));
    const auto& indices = layout_->parameter_indices;
    for (std::size_t axis = 0; axis < move.value.size(); ++axis) {
        const auto found = indices.find(move.name + (move.value.size() == 1 ? "" : axis == 0 ? ":x" : ":y"));
        if (found != indices.end()) {
            set_parameter(found->second, move.value[axis]);
            continue;
        }
        if (indices.contains(move.name) || indices.contains(move.name + ":x"))
            fail("{} takes {}", quote(move.name), move.value.size() == 1 ? "a list of two numbers" : "one value");
        std::vector<std::string> names;
        names.reserve(indices.size());
        for (const auto& [name, index] : indices) names.push_back(name);
        fail("the machine has no parameter {}{}", quote(move.name), suggestion(move.name, names));
    }
}

Readings readings_of(const Machine& machine) {
    return is_tree(machine) ? tree_readings(machine) : animator_readings(machine);
}

}  // namespace animstep::machines
