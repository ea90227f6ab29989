#include <algorithm>

#include "cli/settings.hpp"
#include "commands/commands.hpp"
#include "reports/suite_report.hpp"
#include "suite/merge.hpp"

namespace animstep::cli {
namespace {

int merge_main(const Arguments& arguments) {
    SuiteResult result = merge_shards(arguments.all("SHARDS"));
    if (is_strict(arguments)) {
        if (std::ranges::count(result.suite_words, "--strict") == 0) result.suite_words.emplace_back("--strict");
        for (CaseResult& each : result.cases) each.strict = true;
    }
    for (std::size_t i = 0; prints_text(arguments) && i < result.cases.size(); ++i) print_case(result.cases[i]);
    write_reports(arguments, result);
    return result.exit_code();
}

}  // namespace

Command merge_command() {
    return {"merge", "Join the JSON of a suite's shards into one set of reports",
            "animstep merge shard-*.json --junit report.xml",
            Options{{"SHARDS", "", "What each `animstep test --shard I/N --json` printed", Option::Times::some}} +
                report_options(),
            merge_main};
}

}  // namespace animstep::cli
