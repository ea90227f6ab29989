// Lint's rows of the registry, with their functions and limits.
#pragma once

#include <animstep/base/checks.hpp>
#include <animstep/base/quantity.hpp>
#include <span>

namespace animstep {

struct Inspection;

enum class LimitUnit : std::uint8_t {
    none,
    degrees,
    percent,
    frames,    ///< of 30 a second
    distance,  ///< a row's own is a percentage of the rig's size
};

enum class LintScope : std::uint8_t {
    clip,
    file,     ///< the same for all a file's clips, and so run on the first
    set,      ///< compares clips or files; see sets.hpp
    request,  ///< of a clip, and only if the user names it
};

struct LintCheck {
    Check check;
    void (*run)(Inspection&);
    std::string_view reason;
    LimitUnit unit = LimitUnit::none;
    double limit = 0;
    LintScope scope = LintScope::clip;
};

[[nodiscard]] std::span<const LintCheck> lint_checks();

/// Throws Error, with a suggestion, for an unknown id.
[[nodiscard]] const LintCheck& find_lint_check(std::string_view id);

/// Throws Error for a check that has no limit, and for text that isn't in its unit.
[[nodiscard]] Distance parse_lint_limit(const LintCheck& check, std::string_view text);

/// The row's own: "5 degrees".
[[nodiscard]] std::string describe_limit(const LintCheck& check);

#define CHECK(...)
#define LINT(name, id, severity, run, ...) void run(Inspection& at);
#define SET_LINT(...)
#include <animstep/base/checks.def>

}  // namespace animstep
