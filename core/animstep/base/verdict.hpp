// What every judging command returns: its findings, what it checked, and what it could not check.
#pragma once

#include <animstep/base/finding.hpp>
#include <map>

namespace animstep {

struct Evidence {
    std::map<std::string, std::size_t> checked;  ///< how many of each thing, by its plural: "clips", "events"
    std::vector<std::string> not_checked;        ///< a sentence for each gap, with its remedy
    bool given = false;                          ///< there was something that the run exists to judge
    bool judged = false;                         ///< and some of that was judged

    void count(const std::string& things, std::size_t number);

    /// Each reason is kept once.
    void skip(std::string reason);

    void add(const Evidence& other);

    [[nodiscard]] bool judged_nothing() const { return given && !judged; }
};

struct Verdict {
    std::vector<Finding> findings;
    Evidence evidence;

    void add(Verdict other);

    /// False for an error, and for a run that judged nothing. If `strict`, a warning or a gap fails too.
    [[nodiscard]] bool passes(bool strict) const;
};

}  // namespace animstep
