// Reads a suite file.
#pragma once

#include <animstep/machine/rules.hpp>
#include <animstep/project/project.hpp>

#include "cli/settings.hpp"
#include "suite/suite_rules.hpp"

namespace animstep::cli {

/// One entry under `cases`, with the suite's own settings beneath it.
struct SuiteEntry : CaseSettings {
    std::vector<SuiteRule> suite_rules;
    std::vector<MachineRule> machine_rules;
    std::string as_written;  ///< for the cache
};

struct Suite {
    Path file;
    Path goldens;     ///< with the folder in front
    Project project;  ///< the file's folder, which paths are relative to
    std::vector<SuiteEntry> entries;
    std::shared_ptr<const Document> document;

    /// Set where `goldens` is a scratch folder that stands for another version: the team's own folder.
    std::optional<Path> kept_goldens;

    /// That other version, and what each one's sprites are read through, if not its project's own source.
    std::optional<Project> earlier;
    std::array<std::shared_ptr<Source>, 2> picture_sources;

    /// Where what is known of the suite as a whole is kept.
    [[nodiscard]] Path own_goldens() const { return goldens / ("@" + file.filename().string()); }
};

/// Throws Error, with file and line, for anything wrong in it.
[[nodiscard]] Suite parse_suite(std::string bytes, const Path& file, const std::shared_ptr<Source>& source = disk());

}  // namespace animstep::cli
