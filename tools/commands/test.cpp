#include <animstep/base/text.hpp>
#include <animstep/system/files.hpp>
#include <set>

#include "cli/console.hpp"
#include "cli/progress.hpp"
#include "commands/commands.hpp"
#include "reports/suite_report.hpp"
#include "suite/cache.hpp"
#include "suite/plan.hpp"
#include "suite/runner.hpp"
#include "suite/versions.hpp"

namespace animstep::cli {
namespace {

/// On a terminal, a bar, with lines only for what needs attention. Elsewhere, a line for every case.
class Progress {
public:
    explicit Progress(bool text) : text_(text) {}

    /// So that the bar moves within a file of many clips.
    void advance(double share_of_file) {
        const std::scoped_lock lock(mutex_);
        worked_ += share_of_file;
        draw();
    }

    void report(std::span<const CaseResult> cases, std::size_t done, std::size_t total) {
        const std::scoped_lock lock(mutex_);
        bar_.clear();
        for (const CaseResult& each : cases) {
            for (const std::string& warning : each.warnings) {
                if (warned_.size() < 100 && warned_.insert(warning).second) print_error_line(warning);
            }
            if (text_ && (!bar_.is_on_terminal() || each.updated)) print_case(each);
            for (const Finding* problem : each.problems()) {
                if (text_ || problem->check != checks::bad_input) continue;
                print_error_line(diagnostic(problem->where.file.empty() ? Location{each.file} : problem->where, "error",
                                            problem->message));
            }
        }
        done_ = done;
        total_ = total;
        draw();
    }

private:
    void draw() {
        if (done_ == total_) return;
        const double files = std::max(worked_, static_cast<double>(done_));  // cached files take no work
        bar_.show(files / static_cast<double>(total_), fmt::format("{}/{} files", done_, total_));
    }

    bool text_;
    ProgressBar bar_;
    std::mutex mutex_;
    std::size_t done_ = 0;
    std::size_t total_ = 0;
    double worked_ = 0;  // in files
    std::set<std::string> warned_;
};

Path suite_path(const Arguments& arguments) {
    const Path path = arguments.text("SUITE", "animstep.yaml");
    return is_directory(path) ? path / "animstep.yaml" : path;
}

Suite open_suite(const Arguments& arguments) {
    const Path path = suite_path(arguments);
    if (!exists(path))
        fail_at({path_text(path)},
                "there is no suite file; `animstep init` writes one, and `animstep test --against main` needs none");
    return parse_suite(read_bytes(path, limits::text_bytes), path);
}

/// So that each failure can say how to run it again.
void note_command(const Arguments& arguments, SuiteResult& result) {
    if (arguments.has("SUITE")) result.suite_words.push_back(arguments.text("SUITE"));
    if (arguments.has("--against")) result.suite_words.push_back("--against=" + arguments.text("--against"));
    if (is_strict(arguments)) result.suite_words.emplace_back("--strict");
    for (const std::string option : {"--filter=", "--case="}) {
        for (const std::string& value : arguments.all(option.substr(0, option.size() - 1)))
            result.filter_words.push_back(option + value);
    }
}

int test_against(const Arguments& arguments, const RunOptions& options) {
    arguments.refuse({"--update", "--prune", "--list", "--shard", "--cache"}, "is for goldens, and --against has none");
    const Path path = arguments.has("SUITE") ? suite_path(arguments) : nearest_suite();
    if (arguments.has("SUITE") && !exists(Path(arguments.text("SUITE"))))
        fail_at({path_text(path)}, "there is no such suite or folder");
    SuiteResult result = compare_with_base(path, arguments.text("--against"), {}, {.run = options, .judges = true});
    note_command(arguments, result);
    write_reports(arguments, result);
    return result.exit_code();
}

int test_main(const Arguments& arguments) {
    const bool text = prints_text(arguments);
    const bool listing = arguments.has("--list");
    if (listing) arguments.refuse({"--update", "--prune"}, "can't go with --list, which runs nothing");
    RunOptions options;
    options.shard = arguments.get("--shard", parse_shard).value_or(Shard{});
    options.prune = arguments.has("--prune");
    options.job.strict = is_strict(arguments);
    // A shard's JSON carries its pictures, so that `merge --html` has them.
    options.job.pictures = arguments.has("--html") || (arguments.json() && arguments.has("--shard"));
    if (arguments.has("--update"))
        options.job.accepts = arguments.has("--accept-errors") ? Accepting::errors
                              : options.prune                  ? Accepting::warnings
                                                               : Accepting::changes;
    if (!options.job.updates()) arguments.refuse({"--accept-errors"}, "goes with --update");
    options.job.names_only = listing;
    options.job.needs_meshes = !listing;
    options.filters.assign(arguments.all("--filter").begin(), arguments.all("--filter").end());
    options.cases.assign(arguments.all("--case").begin(), arguments.all("--case").end());
    if (arguments.has("--against")) return test_against(arguments, options);
    const Suite suite = open_suite(arguments);
    if (!arguments.has("--no-cache"))
        options.cache = arguments.text("--cache", path_text(suite.project.folder / cache_folder_name));
    Progress progress(text);
    if (!listing) {
        options.on_progress = std::bind_front(&Progress::report, &progress);
        options.job.advance = std::bind_front(&Progress::advance, &progress);
    }
    SuiteResult result = run_suite(suite, options);
    note_command(arguments, result);

    if (!listing) {
        write_reports(arguments, result);
        return result.exit_code();
    }
    if (arguments.json())
        print_json(Json::object({{"cases", Json::array(result.cases, [](const CaseResult& each) {
                                      return Json::object({{"name", each.name}});
                                  })}}));
    for (std::size_t i = 0; !arguments.json() && i < result.cases.size(); ++i)
        print_line(printable(result.cases[i].name));
    return exit_ok;
}

}  // namespace

Command test_command() {
    return {
        "test", "Run a suite: goldens, rules, strips and traces for every clip",
        "animstep test --junit report.xml --html report.html",
        Options{
            {"SUITE", "", "The suite file (default animstep.yaml)"},
            {"--against", "REV",
             "Use no goldens: report what changed since this revision, and fail on what is newly wrong"},
            {"--update", "",
             "Accept what changed: rewrite and move goldens, and record new gaps and warnings as known"},
            {"--accept-errors", "", "With --update, record lint's findings and broken rules as known too"},
            {"--prune", "", "Remove the goldens that no case owns"},
            {"--filter", "PATTERN", "Run the cases whose name holds this; * and ? are wildcards", Option::Times::any},
            {"--case", "NAME", "Run the case with exactly this name, or the clips of this file", Option::Times::any},
            {"--list", "", "Print the cases' names, and run nothing"},
            {"--shard", "I/N", "Run part I of N, counting from 1; `animstep merge` joins their --json"},
            {"--no-cache", "", "Run unchanged cases too"},
            {"--cache", "FOLDER", "Where to keep .animstep-cache (default: beside the suite)"}} +
            report_options(),
        test_main};
}

}  // namespace animstep::cli
