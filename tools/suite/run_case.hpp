// Tests one clip: against its goldens, by its own rules, and under each trace.
#pragma once

#include <animstep/formats/asset.hpp>

#include "reports/suite_result.hpp"
#include "suite/convert.hpp"
#include "suite/run_job.hpp"
#include "suite/surface_golden.hpp"

namespace animstep::cli {

/// What the cases of one file share.
struct CaseContext {
    const Job& job;
    const JobOptions& options;
    const Asset& asset;
    SurfaceGolden& surface;
    FilesRead& read;
};

/// `golden_name` has no folder or extension. Bad input gives the result the status `error`.
void run_case(const CaseContext& context, const Sequence& clip, const std::string& golden_name, CaseResult& result);

/// Lets the review page play a clip that has failed or has a warning, unless it already plays it beside its golden.
void add_players(const Sequence& clip, CaseResult& result);

void add_error(const Error& error, CaseResult& result);

}  // namespace animstep::cli
