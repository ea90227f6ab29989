// The `lint` that `init` writes. It turns the warnings that the clips have today into notes, so that a strict suite
// starts out passing and fails on the next one.
#pragma once

#include <animstep/formats/asset.hpp>

namespace animstep::cli {

struct LintBaseline {
    std::string lines;  ///< one under `clips` for each clip that has warnings
    std::size_t warnings = 0;
    std::size_t errors = 0;  ///< which are never excused

    void add(const LintBaseline& other);

    /// The suite's whole `lint` entry.
    [[nodiscard]] std::string text() const;

    /// What to tell the user, if anything.
    [[nodiscard]] std::string advice() const;
};

/// `name` is the file's path from the suite.
[[nodiscard]] LintBaseline lint_baseline(const Asset& asset, const std::string& name);

}  // namespace animstep::cli
