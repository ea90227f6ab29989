// What every judging command returns: its findings, what it checked, and what it could not check.
#pragma once

#include <animstep/base/finding.hpp>
#include <map>

namespace animstep {

struct Evidence {
    std::map<std::string, std::size_t> checked;  ///< how many of each thing, by its plural: "clips", "events"
    std::vector<Finding> gaps;                   ///< each with its remedy
    bool given = false;                          ///< there was something that the run exists to judge
    bool judged = false;                         ///< and some of that was judged

    void count(const std::string& things, std::size_t number);

    /// Each reason is kept once. `check` says whose gap it is, and so whether it fails.
    void skip(std::string reason, const Check& check = checks::not_checked);

    void add(const Evidence& other);

    /// The gaps' sentences.
    [[nodiscard]] std::vector<std::string> not_checked() const;
    [[nodiscard]] bool judged_nothing() const { return given && !judged; }
};

struct Verdict {
    std::vector<Finding> findings;
    Evidence evidence;

    void add(Verdict other);

    /// False for an error, and for a run that judged nothing. If `strict`, a warning fails too.
    [[nodiscard]] bool passes(bool strict) const;
};

}  // namespace animstep
