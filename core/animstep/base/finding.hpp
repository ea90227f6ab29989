// One thing that a check found: a lost event, a broken rule, a change.
#pragma once

#include <animstep/base/checks.hpp>
#include <animstep/base/time.hpp>
#include <map>
#include <optional>

namespace animstep {

/// What lies behind a pose error.
struct PoseParts {
    double position = 0;
    double degrees = 0;
    double scale = 0;  ///< the largest change in an axis's length, as a share of it
};

struct Finding {
    Check check;
    std::string subject;  ///< the entity, event, value or clip
    std::string message;
    std::optional<Time> time;  ///< for an event, when it was due, as time played
    std::optional<double> size;
    Location where;
    std::optional<std::int64_t> frame;  ///< the one that went wrong, from 0
    std::string clip;
    Severity severity = check.severity;

    // For a change of pose, whose subject is the joint where it starts:
    std::string worst_entity;
    std::vector<std::string> carried;  ///< descendants that it takes over the tolerance
    std::optional<PoseParts> parts;    ///< of that joint's own, local change

    std::optional<Time> until;      ///< where a finding that lasts ends; `time` is where it starts, or is worst
    std::string cause;              ///< what is the same wherever this shows; empty if that is the whole message
    std::string_view explained_by;  ///< the id of the change that this only follows from
    double excess = 0;              ///< a change's error as a multiple of the tolerance, by which reports rank it
    bool known = false;             ///< the team has seen it, which makes it a note

    [[nodiscard]] bool fails(bool strict) const { return severity >= (strict ? Severity::warning : Severity::error); }
};

/// Keeps the first hundred findings of each check and subject, since a fault in a loop comes round on every lap.
class Findings {
public:
    [[nodiscard]] bool has_room(const Check& check, const std::string& subject) {
        return counts_[{check.id, subject}] < 100;
    }

    void add(Finding finding) {
        if (!has_room(finding.check, finding.subject)) return;
        ++counts_[{finding.check.id, finding.subject}];
        all_.push_back(std::move(finding));
    }

    [[nodiscard]] const std::vector<Finding>& all() const { return all_; }

private:
    std::vector<Finding> all_;
    std::map<std::pair<std::string_view, std::string>, int> counts_;
};

}  // namespace animstep
