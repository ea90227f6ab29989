// `animstep init`: writes a suite that covers a project, and records what the project already has wrong.
#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/readers.hpp>
#include <animstep/system/files.hpp>

#include "cli/console.hpp"
#include "commands/commands.hpp"
#include "suite/first_suite.hpp"
#include "suite/runner.hpp"

namespace animstep::cli {
namespace {

/// Returns how many findings and gaps the suite now knows.
std::size_t record_known(const Path& path, Diagnostics& warnings) {
    Suite suite = parse_suite(read_bytes(path), path);
    suite.project.unreadable = &warnings;
    std::size_t count = 0;
    for (const CaseResult& each :
         run_suite(suite, {.job = {.accepts = Accepting::bad_input, .compares = false}}).cases) {
        for (const Finding& finding : each.verdict.findings) {
            if (finding.check == checks::bad_input)
                warn(warnings, finding.where, "{} is compared as bytes until it can be read: {}", printable(each.name),
                     finding.message);
        }
        count += std::ranges::count(each.verdict.findings, true, &Finding::known) +
                 std::ranges::count(each.verdict.evidence.gaps, true, &Finding::known);
    }
    return count;
}

int init_main(const Arguments& arguments) {
    const Path folder = arguments.text("FOLDER");
    const Path path = folder / "animstep.yaml";
    if (!disk()->has_folder(folder)) fail_at({path_text(folder)}, "there is no such folder");
    if (exists(path) && !arguments.has("--force"))
        fail_at({path_text(path)}, "the suite is there already; pass --force to replace it");

    Diagnostics warnings;  // of folders that can't be read, which the suite's own search tells again
    const Project project{disk(), folder, {folder / "goldens"}, &warnings};
    const FirstSuite first = first_suite(project);
    const std::size_t count = first.files;
    if (count == 0)
        fail_at({folder.empty() ? "." : path_text(folder)}, "found no {} files in this folder", format_names());
    write_file(path, first.text);
    warnings = first.warnings;
    const std::size_t known = record_known(path, warnings);
    print_warnings(warnings);
    if (arguments.json()) {
        print_json(Json::object({{"suite", path_text(path)}, {"files", count}, {"known", known}}));
        return exit_ok;
    }
    print_line(fmt::format("wrote {}, for {}", printable(path_text(path)), counted(count, "file")));
    if (known > 0)
        print_line(fmt::format(
            "recorded {} that the project has today, as known; `animstep test` lists them, and fails on the next",
            counted(known, "finding or gap", "findings and gaps")));
    print_line(fmt::format("next: animstep test{} --update", folder.empty() ? "" : " " + shell_word(path_text(path))));
    return exit_ok;
}

}  // namespace

Command init_command() {
    return {"init",
            "Write a suite file for the clips in a folder",
            "animstep init && animstep test --update",
            {{"FOLDER", "", "Where to look, and to write animstep.yaml (default: here)"},
             {"--force", "", "Replace a suite file that is there"}},
            init_main};
}

}  // namespace animstep::cli
