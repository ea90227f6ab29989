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
    [[nodiscard]] Location where() const { return text->root().where(); }
};

/// Adds those under `rules` in a suite or one of its cases.
void read_suite_rules(const Node& parent, std::vector<SuiteRule>& rules);

/// The clip with the rules that apply to it, if any do. One that names an event which the clip lacks can't hold, so it
/// goes to `broken` instead.
[[nodiscard]] std::optional<Sequence> with_suite_rules(const Sequence& clip, const std::string& file,
                                                       std::span<const SuiteRule> rules, std::vector<Error>& broken);

/// Finds the rules whose `clips` match nothing, and which so could never fail.
class UnusedRules {
public:
    void expect(std::span<const SuiteRule> rules);
    void offer(std::span<const SuiteRule> rules, const std::string& file, std::span<const std::string> clips);
    void report(Evidence& evidence) const;

private:
    std::map<std::pair<std::uint32_t, std::uint32_t>, const SuiteRule*> unused_;  // by line and column
};

}  // namespace animstep::cli
