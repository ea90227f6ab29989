// Which of a machine's clips each rule is about.
#pragma once

#include <animstep/machine/layout.hpp>
#include <animstep/machine/rules.hpp>

namespace animstep::machines {

/// Events are indices among the clip's own.
struct ClipDuties {
    std::set<std::size_t> always;
    std::map<std::size_t, std::string> closers;  ///< by the event that opens the pair
};

using Duties = std::map<const MachineClip*, ClipDuties>;

/// Whether the rule speaks of any clip that the machine plays.
[[nodiscard]] bool is_about(const MachineRule& rule, const Machine& machine);

/// A rule that names a clip which lacks its events can't hold, and goes to `broken`.
[[nodiscard]] Duties duties_of(const Layout& layout, std::span<const MachineRule> rules, std::vector<Finding>& broken);

}  // namespace animstep::machines
