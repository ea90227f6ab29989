// What a suite or its command line asks to have judged, and which some case has to meet: a rule for certain clips, a
// `player`, a filter. Without such a case it could never fail.
#pragma once

#include "suite/job.hpp"

namespace animstep::cli {

struct Demand {
    std::string unmet;  ///< the gap that is left if no case meets it
    std::function<bool(const Job&, const Listing&)> is_met_by;
};

[[nodiscard]] std::vector<Demand> demands_of(const Suite& suite);

/// Drops those that the job's cases meet.
void drop_met(const Job& job, std::span<const Listing> listed, std::vector<Demand>& demands);

}  // namespace animstep::cli
