#include "reports/next_steps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/diff/setups.hpp>

#include "cli/console.hpp"

namespace animstep::cli {
namespace {

using Words = std::vector<std::string>;

std::string test_command_line(std::initializer_list<Words> parts) {
    Words words{"animstep", "test"};
    for (const Words& part : parts) words.insert(words.end(), part.begin(), part.end());
    return command_line(words);
}

Words case_words(const Words& names) {
    Words words;
    for (const std::string& name : names) {
        if (!name.starts_with('-')) words.emplace_back("--case");
        words.push_back(name.starts_with('-') ? "--case=" + name : name);
    }
    return words;
}

/// Lint's errors keep the golden as it was, and a machine's keep that of its setup, so beside one an update accepts
/// nothing.
bool has_something_to_accept(const CaseResult& result) {
    const std::vector<const Finding*> problems = result.problems();
    const bool is_setup = std::ranges::any_of(problems, [](const Finding* each) { return is_of_setup(*each); });
    const auto stands_in_the_way = [&](const Finding* each) {
        return (each->check.family == CheckFamily::lint && each->fails(false)) ||
               (is_setup && needed_for(*each) == Accepting::errors);
    };
    return std::ranges::none_of(problems, stands_in_the_way) &&
           std::ranges::any_of(problems, [](const Finding* each) { return needed_for(*each) == Accepting::changes; });
}

}  // namespace

std::string command_line(std::span<const std::string> words) {
    Words quoted(words.size());
    std::ranges::transform(words, quoted.begin(), [](const std::string& word) { return shell_word(as_printed(word)); });
    return join(quoted, " ");
}

std::string NextSteps::advice_line(bool offers_part) const {
    if (clears || advice.empty()) return advice;
    const char* start = accept.empty() ? "an update can't accept this: "
                        : offers_part  ? "that accepts only the changes; for the rest: "
                                       : "an update alone can't clear this: ";
    return start + advice;
}

std::vector<std::string> NextSteps::lines() const {
    Words all{"show:   " + show};
    if (!accept.empty()) all.push_back("accept: " + accept);
    if (!advice.empty()) all.push_back(advice_line(true));
    return all;
}

StepFinder::StepFinder(const SuiteResult& result)
    : result_(&result), failed_(result.cases.size() - result.count(Status::passed)) {
    for (const CaseResult& each : result.cases) {
        ++by_input_[each.input].ran;
        by_input_[each.input].failed += each.passed() ? 0 : 1;
    }
}

NextSteps StepFinder::of(std::span<const CaseResult* const> cases) const {
    if (!result_->against.empty()) {
        Words words{"animstep", result_->judges_changes ? "diff" : "test"};
        for (const Words& part : {result_->suite_words, result_->filter_words, Words{"--html", "review.html"}})
            words.insert(words.end(), part.begin(), part.end());
        return {command_line(words)};
    }
    std::map<std::string_view, std::vector<const CaseResult*>> by_input;
    bool updatable = false;
    Accepting needed = Accepting::nothing;
    for (const CaseResult* each : cases) {
        by_input[each->input].push_back(each);
        updatable = updatable || has_something_to_accept(*each);
        for (const Finding* problem : each->problems()) needed = std::max(needed, needed_for(*problem));
    }

    // Name the cases if they are few, else their files, else the whole run.
    constexpr std::size_t most_named = 6;
    Words names;
    std::size_t reached = 0;
    for (const auto& [input, within] : by_input) {
        const Counts& counts = by_input_.at(input);
        // A file's clips share its meshes, which are only accepted for all of them.
        const bool is_of_meshes =
            counts.failed > within.size() && std::ranges::any_of(within, [](const CaseResult* each) {
                return std::ranges::count(each->verdict.findings, checks::surface, &Finding::check) > 0;
            });
        const bool whole =
            counts.ran == within[0]->clips_in_input &&
            (is_of_meshes || (within.size() > 1 && (within.size() >= counts.failed || within.size() > most_named)));
        if (whole) names.emplace_back(input);
        for (std::size_t i = 0; !whole && i < within.size(); ++i) names.push_back(within[i]->name);
        reached += whole ? counts.failed : within.size();
    }
    Words picking = case_words(names);
    if (names.size() > most_named) {
        picking = result_->filter_words;
        if (const Shard& shard = result_->shard; shard.count > 1)
            picking.insert(picking.end(), {"--shard", fmt::format("{}/{}", shard.index, shard.count)});
        reached = failed_;
    }

    NextSteps steps{test_command_line({result_->suite_words, picking, {"--html", "report.html"}})};
    steps.clears = needed <= Accepting::changes;
    if (updatable) steps.accept = test_command_line({{"--update"}, result_->suite_words, picking});
    if (needed > Accepting::changes && cases[0]->status() == Status::failed) {
        steps.advice = fmt::format("mend the clip, or change the rule or setting that it fails{}",
                                   needed <= Accepting::errors ? "; if it is meant, update with --accept-errors" : "");
    } else if (updatable && reached > cases.size()) {
        steps.advice = fmt::format("that also accepts {}", counted(reached - cases.size(), "other failing case"));
    }
    return steps;
}

std::string StepFinder::prune() const { return test_command_line({{"--prune"}, result_->suite_words}); }

}  // namespace animstep::cli
