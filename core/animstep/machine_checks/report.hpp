// A machine's flaws as findings.
#pragma once

#include <animstep/machine_checks/explorer.hpp>

namespace animstep::machines {

[[nodiscard]] Finding finding_of(const FoundFlaw& found, const Machine& machine, const Layout& layout);

/// One for each ring of transitions that need nothing and take no time.
[[nodiscard]] std::vector<Finding> find_instant_cycles(const Machine& machine, const Layout& layout);

}  // namespace animstep::machines
