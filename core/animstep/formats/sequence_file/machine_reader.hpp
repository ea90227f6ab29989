// The `machine` of a sequence file, and the rules that are about machines.
#pragma once

#include <animstep/io/document.hpp>
#include <animstep/machine/machine.hpp>

namespace animstep {

/// `clips` are those of its `clips`, which the caller has read.
[[nodiscard]] Machine read_own_machine(const Node& node, std::span<const Sequence> clips);

[[nodiscard]] bool is_machine_rule(const Node& node);
[[nodiscard]] MachineRule read_machine_rule(const Node& node);

}  // namespace animstep
