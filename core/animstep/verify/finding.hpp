#pragma once

#include <animstep/base/error.hpp>
#include <animstep/base/time.hpp>
#include <map>
#include <optional>

namespace animstep {

struct Finding {
    std::string rule;   ///< "lost", "doubled", "count", "seam" and so on
    std::string event;  ///< or the entity, for content
    std::string message;
    Location where;
    std::optional<Time> due;            ///< time played
    std::optional<std::int64_t> frame;  ///< the one that went wrong, from 0
    std::string clip;
    bool from_file_rule = false;  ///< it breaks one of the file's `rules`
};

/// Keeps the first hundred findings of each rule and event, since a fault in a loop comes round on every lap.
class Findings {
public:
    [[nodiscard]] bool has_room(const std::string& rule, const std::string& event) {
        return counts_[{rule, event}] < 100;
    }

    void add(Finding finding) {
        if (!has_room(finding.rule, finding.event)) return;
        ++counts_[{finding.rule, finding.event}];
        all_.push_back(std::move(finding));
    }

    [[nodiscard]] const std::vector<Finding>& all() const { return all_; }

private:
    std::vector<Finding> all_;
    std::map<std::pair<std::string, std::string>, int> counts_;
};

}  // namespace animstep
