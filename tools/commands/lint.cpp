#include <animstep/base/parallel.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/png/png.hpp>
#include <animstep/io/files.hpp>
#include <animstep/lint/thresholds.hpp>
#include <animstep/render/finding_sheet.hpp>
#include <animstep/system/files.hpp>
#include <set>

#include "cli/console.hpp"
#include "cli/inputs.hpp"
#include "cli/lint_sets.hpp"
#include "cli/outputs.hpp"
#include "cli/settings.hpp"
#include "commands/commands.hpp"
#include "reports/findings.hpp"
#include "reports/lint_report.hpp"

namespace animstep::cli {
namespace {

struct LintedFile {
    ClipPath path;
    bool is_from_folder = false;
    std::optional<Error> error;
    Diagnostics diagnostics;
    Verdict verdict;
    std::vector<std::size_t> clips;  // the one that each finding is in
    FileOutline outline;
};

void lint_file(const Arguments& arguments, const Project& project, const LintPlan& plan, const LoadOptions& load,
               bool is_one_of_many, LintedFile& file) {
    Content asset = project.read(file.path.file, load, with_character(arguments, {.rigs = true, .faults = true}));
    put_on_rigs(asset);
    file.diagnostics = asset.diagnostics;
    const bool picked = file.path.clip || arguments.has("--clip");
    const std::span<const Sequence> wanted =
        picked ? std::span(&find_clip(asset, file.path.clip.value_or(arguments.text("--clip"))), 1) : asset.clips;
    std::vector<Verdict> verdicts = lint_by_plan(plan, asset, wanted);
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
        file.verdict.add(std::move(verdicts[i]));
        file.clips.resize(file.verdict.findings.size(), static_cast<std::size_t>(&wanted[i] - asset.clips.data()));
    }
    if (!picked) file.verdict.add(lint_setup(plan, asset));
    file.clips.resize(file.verdict.findings.size());
    file.outline = outline_file(plan, asset.clips, is_one_of_many);
}

/// One fault is said once: a mesh's, though each clip's file has a copy of it, and one that most of a file's clips
/// share, such as where they stand.
void fold_repeats(std::span<LintedFile> files) {
    std::map<std::tuple<std::string_view, Severity, std::string, std::string>, std::vector<Finding*>> alike;
    for (LintedFile& file : files) {
        for (Finding& each : file.verdict.findings) {
            if (is_about_file(each)) {
                alike[{each.check.id, each.severity, "", each.message}].push_back(&each);
            } else if (!each.cause.empty() && each.check.family == CheckFamily::lint &&
                       find_lint_check(each.check.id).scope == LintScope::clip) {
                alike[{each.check.id, each.severity, each.where.file, each.cause}].push_back(&each);
            }
        }
    }
    std::set<const Finding*> folded;
    for (auto& [key, group] : alike) {
        const bool of_file = is_about_file(*group[0]);
        if (!of_file && group.size() < threshold::habit) continue;
        std::ranges::stable_sort(group, std::greater<>(), &Finding::excess);
        std::set<std::string> places;
        for (const Finding* each : std::span(group).subspan(1)) {
            folded.insert(each);
            if (!of_file || each->where.file != group[0]->where.file)
                places.insert(of_file ? each->where.file : each->clip);
        }
        if (places.empty()) continue;
        std::string& message = group[0]->message;
        message.insert(std::min(message.rfind("; "), message.size()),
                       fmt::format(" (likewise in {}{})", quote(*places.begin()),
                                   places.size() > 1 ? fmt::format(" and {} more", places.size() - 1) : ""));
    }
    for (LintedFile& file : files) {
        std::vector<Finding> findings;
        std::vector<std::size_t> clips;
        for (std::size_t i = 0; i < file.clips.size(); ++i) {
            if (folded.contains(&file.verdict.findings[i])) continue;
            findings.push_back(std::move(file.verdict.findings[i]));
            clips.push_back(file.clips[i]);
        }
        std::swap(file.verdict.findings, findings);
        std::swap(file.clips, clips);
    }
}

/// The file is read again, since only one of many needs its colours. With no findings, it shows the first clip's start.
void write_lint_image(const Arguments& arguments, LoadOptions load, std::span<const LintedFile> files,
                      const Verdict& verdict) {
    const Finding* worst = worst_finding(verdict.findings);
    const LintedFile* owner = nullptr;
    std::optional<std::size_t> clip;
    std::size_t index =
        worst == nullptr ? verdict.findings.size() : static_cast<std::size_t>(worst - verdict.findings.data());
    for (const LintedFile& file : files) {
        if (index < file.clips.size()) {
            clip = file.clips[index];
            owner = &file;
            break;
        }
        index -= file.clips.size();
    }
    load.meshes = true;
    // A finding across files says itself where it is.
    const Path path = owner != nullptr   ? owner->path.file
                      : worst != nullptr ? Path(worst->where.file)
                                         : files[0].path.file;
    Content asset = Project{}.read(path, load, with_character(arguments, {.rigs = true}));
    put_on_rigs(asset);
    if (asset.clips.empty())
        return print_error_line("warning: " + printable(asset.file) + " has no clip, so there is no picture");
    const std::string name = worst != nullptr ? worst->clip : files[0].path.clip.value_or(arguments.text("--clip"));
    const Sequence& drawn = clip || name.empty() ? asset.clips[clip.value_or(0)] : find_clip(asset, name);
    write_output(arguments, "--image", encode_png(draw_finding(drawn, worst != nullptr ? *worst : Finding{})));
}

int lint_main(const Arguments& arguments) {
    if (arguments.has("--list")) {
        arguments.json() ? print_json(lint_checks_json()) : print(lint_checks_table());
        return exit_ok;
    }
    if (!arguments.has("FILE")) fail("name a FILE to lint, or pass --list to see the checks");
    const LintPlan plan = read_settings(arguments).lint;
    LoadOptions load = read_settings(arguments).load;
    load.surfaces = load.keep_faults = true;
    std::vector<LintedFile> files;
    const Project project;
    for (const std::string& text : arguments.all("FILE")) {
        for (const std::string& name : files_named(project, text))
            files.push_back({split_clip_path(name), name != text});
    }
    parallel_for(files.size(), [&](std::size_t i) {
        try {
            lint_file(arguments, project, plan, load,
                      files.size() > 1 && (!files[i].is_from_folder || looks_across_files(plan)), files[i]);
        } catch (const Error& error) {
            if (!files[i].is_from_folder) throw;
            files[i].error = error;  // so that one bad file doesn't hide a project's other findings
        }
    });
    fold_repeats(files);
    Verdict verdict;
    std::vector<FileOutline> outlines;
    for (LintedFile& file : files) {
        print_warnings(file.diagnostics);
        if (file.error) {
            print_error_line(diagnostic(file.error->where(), "error", file.error->message()));
            verdict.evidence.skip(printable(path_text(file.path.file)) + ", which can't be read", checks::not_judged);
        }
        verdict.add(std::move(file.verdict));
        outlines.push_back(std::move(file.outline));
    }
    verdict.add(check_rigs(plan, outlines));
    for (const std::vector<std::string>& set : plan.blend_sets) verdict.add(check_blended(plan, set, outlines));
    verdict.evidence.add(unused_choices(plan, outlines));
    if (verdict.evidence.judged_nothing() && verdict.evidence.gaps.empty())
        verdict.evidence.skip("--only and --skip leave no check to run");
    if (arguments.has("--image")) write_lint_image(arguments, load, files, verdict);

    const bool ok = verdict.passes(is_strict(arguments));
    if (arguments.json()) {
        Json json = Json::object({{"ok", ok}, {"findings", Json::array(verdict.findings, finding_json)}});
        print_json(add_evidence(verdict.evidence, json));
    } else {
        print_lint_findings(verdict.findings);
        print_evidence(verdict.evidence);
        const bool is_unproven = !ok && Verdict{verdict.findings}.passes(is_strict(arguments));
        print_line(fmt::format(
            "{}: {}", ok ? toned("ok", Tone::good) : toned("failed", Tone::bad),
            is_unproven ? std::string(why_unproven(verdict.evidence)) : count_by_severity(verdict.findings)));
    }
    const bool any_unread = std::ranges::any_of(files, [](const LintedFile& file) { return file.error.has_value(); });
    return any_unread ? exit_bad_input : ok ? exit_ok : exit_found;
}

}  // namespace

Command lint_command() {
    return {"lint", "Find pops, sliding feet, bad loops and other faults, with no golden",
            "animstep lint hero.glb --loop 'Walk*' --image worst.png",
            Options{{"FILE", "", "Animation files, or folders of them", Option::Times::any},
                    {"--list", "", "List the checks, with their severities and limits"},
                    output_option("--image", FileKind::picture, "Draw the frames around the worst finding")} +
                options_of(Group::judging) + options_of(Group::linting) + options_of(Group::lending) + load_options(),
            lint_main};
}

}  // namespace animstep::cli
