// Reads a suite file.
#pragma once

#include <animstep/diff/diff.hpp>
#include <animstep/formats/asset.hpp>
#include <animstep/formats/captures/capture.hpp>
#include <animstep/io/files.hpp>
#include <animstep/render/strip.hpp>

#include "cli/lint_plan.hpp"
#include "cli/settings.hpp"
#include "suite/engine_plan.hpp"
#include "suite/suite_rules.hpp"

namespace animstep::cli {

struct Pattern {
    std::string text;
    Location where;
};

struct SuiteStrip {
    int count = 8;
    StripOptions options;
    int threshold = 32;  ///< motion within the tolerance still shifts the smoothed edges a little
    std::int64_t max_pixels = 0;
};

/// One entry under `cases`.
struct SuiteEntry : CaseSettings {
    std::vector<Pattern> inputs;
    std::vector<Pattern> excluded;
    std::optional<std::string> clip;
    std::vector<std::string> convert;
    Time timeout = milliseconds(600'000);  ///< for the converter

    std::vector<SuiteRule> rules;  ///< the suite's, and then the case's own
    std::optional<LintPlan> lint;
    EnginePlan engines;
    std::optional<SuiteStrip> strip;
    std::vector<Pattern> traces;

    std::vector<ClockSpec> clocks;
    LoopOptions loop;
    DrawOptions draw;
    std::vector<Limit> limits;
    std::string settings;  ///< all of the above as written, for the cache
};

struct Suite {
    Path file;
    Path folder;   ///< that paths are relative to; empty for this one
    Path goldens;  ///< with the folder in front
    std::vector<SuiteEntry> entries;
};

/// Throws Error, with file and line, for anything wrong in it.
[[nodiscard]] Suite parse_suite(std::string bytes, const Path& file);

}  // namespace animstep::cli
