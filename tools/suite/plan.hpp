// Turns a suite's patterns into a list of files to test.
#pragma once

#include <mutex>

#include "reports/suite_result.hpp"
#include "suite/suite_file.hpp"

namespace animstep::cli {

/// An entry's traces, which its files share. Each is read when first needed.
class TraceSet {
public:
    struct Loaded {
        Trace trace;
        Diagnostics warnings;
    };

    /// Throws Error for a pattern that matches nothing.
    TraceSet(const Suite& suite, const SuiteEntry& entry);

    [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

    /// Of the names and the content.
    [[nodiscard]] const std::string& hash() const { return hash_; }

    [[nodiscard]] std::string source_of(const std::string& name) const;

    /// Throws Error for a bad trace.
    [[nodiscard]] const Loaded& load(const std::string& name);

private:
    Path folder_;
    const CaseSettings* settings_;
    std::vector<std::string> names_;
    std::string hash_;
    std::mutex mutex_;
    std::map<std::string, Loaded> loaded_;
};

/// One file under one entry.
struct Job {
    const SuiteEntry* entry = nullptr;
    std::shared_ptr<TraceSet> traces;
    std::string name;  ///< the path from the suite's folder; "@2" follows when an earlier entry has the file too
    Path path;
    Path goldens;  ///< its own folder
    std::size_t order = 0;
    std::string converter;  ///< a hash of the program that PATH leads to
    bool is_game = false;   ///< it has no file, and runs the entry's game
};

/// In a fixed order: by entry, then by path. Throws Error for a pattern that matches nothing, unless `only_goldens`
/// says that the jobs will only be asked what they own.
[[nodiscard]] std::vector<Job> plan_jobs(const Suite& suite, bool only_goldens = false);

/// By a hash of the name, so that adding a file moves no other.
[[nodiscard]] bool is_in_shard(const Job& job, const Shard& shard);

/// `2/4`, counting from 1.
[[nodiscard]] Shard parse_shard(std::string_view text);

}  // namespace animstep::cli
