// Which cases `--filter` and `--case` pick.
#pragma once

#include "suite/demands.hpp"

namespace animstep::cli {

/// A name also goes by the form in which reports print it, so that a printed command always works.
class Selection {
public:
    Selection(std::span<const std::string> filters, std::span<const std::string> cases, std::span<const Job> jobs);

    [[nodiscard]] bool has_case(const std::string& name) const;

    /// Whether some case of the job could be meant. Its clips aren't known until it is read.
    [[nodiscard]] bool may_mean(const Job& job) const;

    /// Whether it names the job's file, so that a file which doesn't load matters.
    [[nodiscard]] bool names_file(const Job& job) const;

    /// One for each filter and name, whose `unmet` is just that. The selection outlives them.
    [[nodiscard]] std::vector<Demand> demands() const;

private:
    struct Pick {
        std::string text;
        bool is_filter = false;
        bool is_file = false;

        [[nodiscard]] bool has_case(const std::string& name) const;
        [[nodiscard]] bool names_file(const Job& job) const;
    };

    std::vector<Pick> picks_;
};

}  // namespace animstep::cli
