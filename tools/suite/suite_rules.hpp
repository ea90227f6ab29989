// Rules that a suite states once, for all the clips that match.
#pragma once

#include <animstep/base/verdict.hpp>
#include <animstep/io/document.hpp>
#include <animstep/sequence/sequence.hpp>

namespace animstep::cli {

struct SuiteRule {
    std::shared_ptr<const Document> text;  ///< read anew for each clip, whose frames and entities it may name
    std::vector<std::string> clips;        ///< patterns for a clip's name or FILE#NAME; none means every clip

    [[nodiscard]] bool applies_to(const std::string& file, const std::string& clip) const;
};

/// One item of `rules` in a suite or one of its cases.
[[nodiscard]] SuiteRule read_suite_rule(const Node& node);

/// The clip with the rules that apply to it, if any do. One that names an event which the clip lacks can't hold, so it
/// goes to `broken` instead.
[[nodiscard]] std::optional<Sequence> with_suite_rules(const Sequence& clip, const std::string& file,
                                                       std::span<const SuiteRule> rules, std::vector<Finding>& broken);

}  // namespace animstep::cli
