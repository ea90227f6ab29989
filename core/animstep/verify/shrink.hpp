#pragma once

#include <animstep/verify/stress.hpp>

namespace animstep {

/// The same rule, broken by the same event.
[[nodiscard]] inline bool same_fault(const Finding& a, const Finding& b) {
    return a.rule == b.rule && a.event == b.event && a.from_file_rule == b.from_file_rule;
}

/// Takes each failure to fewer moves, and then to rounder numbers, for as long as it shows the same fault.
void shrink(std::vector<Failure>& failures, const CheckOptions& check);

}  // namespace animstep
