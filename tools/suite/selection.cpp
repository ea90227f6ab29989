#include "suite/selection.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>

#include "cli/console.hpp"

namespace animstep::cli {
namespace {

bool is_of_file(const std::string& name, const std::string& file) {
    return name == file || name.starts_with(file + "#");
}

}  // namespace

Selection::Selection(std::span<const std::string> filters, std::span<const std::string> cases,
                     std::span<const Job> jobs) {
    for (const std::string& typed : cases) {
        const std::string name = as_printed(typed);
        picks_.push_back(
            {name, false, std::ranges::any_of(jobs, [&](const Job& job) { return as_printed(job.name) == name; })});
    }
    for (std::size_t i = 0; cases.empty() && i < filters.size(); ++i) picks_.push_back({as_printed(filters[i]), true});
}

bool Selection::Pick::has_case(const std::string& name) const {
    if (is_filter) return matches_pattern("*" + text + "*", as_printed(name));
    return is_file ? is_of_file(as_printed(name), text) : as_printed(name) == text;
}

bool Selection::Pick::names_file(const Job& job) const {
    if (!is_filter) return is_of_file(text, as_printed(job.name));
    const std::size_t mark = text.find('#');
    return has_case(job.name) ||
           (mark != std::string::npos && matches_pattern("*" + text.substr(0, mark), as_printed(job.name)));
}

bool Selection::has_case(const std::string& name) const {
    return picks_.empty() || std::ranges::any_of(picks_, [&](const Pick& pick) { return pick.has_case(name); });
}

bool Selection::may_mean(const Job& job) const { return names_file(job) || picks_[0].is_filter; }

bool Selection::names_file(const Job& job) const {
    return picks_.empty() || std::ranges::any_of(picks_, [&](const Pick& pick) { return pick.names_file(job); });
}

std::vector<Demand> Selection::demands() const {
    std::vector<Demand> all;
    for (const Pick& pick : picks_) {
        all.push_back({pick.text, [&pick](const Job& job, const Listing& each) {
                           return each.name.empty() ? pick.names_file(job) : pick.has_case(each.name);
                       }});
    }
    return all;
}

}  // namespace animstep::cli
