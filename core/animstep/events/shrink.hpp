// Makes a failing script as simple as it can be.
#pragma once

#include <animstep/events/stress.hpp>

namespace animstep {

/// The same rule, broken by the same event. A range that an interruption leaves open is a fault of its own.
[[nodiscard]] inline bool same_fault(const Finding& a, const Finding& b) {
    return a.check == b.check && a.subject == b.subject && a.cause == b.cause;
}

/// Takes each failure to fewer moves, and then to rounder numbers, for as long as it shows the same fault.
void shrink(std::vector<Failure>& failures, const CheckOptions& check);

}  // namespace animstep
