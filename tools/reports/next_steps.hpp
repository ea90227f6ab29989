// The commands that show a failure, and that accept it.
#pragma once

#include "reports/suite_result.hpp"

namespace animstep::cli {

struct NextSteps {
    std::string show;
    std::string accept;  ///< empty if an update would change nothing
    std::string advice;  ///< what else it takes, or what else the command accepts
    bool clears = true;  ///< whether the cases pass after `accept`

    /// With what leads up to it, which depends on whether an `accept` that clears only a part is offered.
    [[nodiscard]] std::string advice_line(bool offers_part) const;

    /// "show: ...", "accept: ..." and the advice.
    [[nodiscard]] std::vector<std::string> lines() const;
};

/// The result outlives it.
class StepFinder {
public:
    explicit StepFinder(const SuiteResult& result);

    /// The commands never reach a case that this run left out, whose changes nobody has seen.
    [[nodiscard]] NextSteps of(std::span<const CaseResult* const> cases) const;

    /// The command that removes the stale goldens.
    [[nodiscard]] std::string prune() const;

    [[nodiscard]] const SuiteResult& result() const { return *result_; }

private:
    struct Counts {
        std::size_t ran = 0;
        std::size_t failed = 0;
    };

    const SuiteResult* result_;
    std::map<std::string_view, Counts> by_input_;
    std::size_t failed_ = 0;
};

/// As it would be typed in a shell.
[[nodiscard]] std::string command_line(std::span<const std::string> words);

}  // namespace animstep::cli
