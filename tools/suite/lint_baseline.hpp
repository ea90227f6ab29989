// The `lint` that `init` writes. It turns the warnings that the clips have today into notes, so that a strict suite
// starts out passing and fails on the next one.
#pragma once

#include <animstep/formats/asset.hpp>

namespace animstep::cli {

struct LintBaseline {
    std::string lines;  ///< one under `clips` for each clip that has warnings
    std::size_t warnings = 0;
    std::size_t errors = 0;  ///< which are not excused

    void add(const LintBaseline& other);

    /// The suite's whole `lint` entry.
    [[nodiscard]] std::string text() const;

    /// What to tell the user, if anything.
    [[nodiscard]] std::string advice() const;
};

/// Whose errors are listed like warnings. A file with no feet may be an effect, which jumps and spins on purpose.
enum class ExcusedErrors { none, of_effects, all };

/// `name` is the file's path from the suite.
[[nodiscard]] LintBaseline lint_baseline(const Asset& asset, const std::string& name, ExcusedErrors excused);

}  // namespace animstep::cli
