// Which signals a rule is about, and where they stand in a list of firings.
#pragma once

#include <animstep/sequence/sequence.hpp>
#include <map>
#include <set>

namespace animstep {

class RuleNames {
public:
    explicit RuleNames(const Sequence& clip);

    /// A range stands for its beginning, and in `seen` for both its ends.
    [[nodiscard]] std::vector<std::string> of(const Rule& rule) const;

private:
    std::set<std::string_view> ranges_;  // that no point shares a name with
};

/// Lets each of many rules look at its own firings only. The names outlive it.
class FiringIndex {
public:
    /// The next firing.
    void add(std::string_view name) { places_[name].push_back(count_++); }

    /// The numbers of the firings that have any of these names, rising.
    [[nodiscard]] std::vector<std::size_t> find(std::span<const std::string> names) const;

private:
    std::map<std::string_view, std::vector<std::size_t>> places_;
    std::size_t count_ = 0;
};

/// The times at which anything is shown, hidden, re-parented or cut to.
[[nodiscard]] std::set<Time> scene_changes(const Sequence& clip);

}  // namespace animstep
