// An entry's traces, which its files share.
#pragma once

#include "suite/suite_file.hpp"

namespace animstep::cli {

/// Each is found and read when first needed. Its functions throw Error for a trace that is missing or bad.
class TraceSet {
public:
    struct Loaded {
        std::string name;
        Trace trace;
        Diagnostics warnings;
    };

    TraceSet(const Suite& suite, const SuiteEntry& entry) : project_(&suite.project), entry_(&entry) {}

    /// Of the names and the content.
    [[nodiscard]] const std::string& hash();
    [[nodiscard]] const std::vector<Loaded>& all();

private:
    /// Each one's name, and where it is.
    [[nodiscard]] std::vector<std::pair<std::string, std::string>> places() const;

    const Project* project_;
    const SuiteEntry* entry_;
    std::mutex mutex_;
    std::string hash_;
    std::optional<std::vector<Loaded>> loaded_;
};

}  // namespace animstep::cli
