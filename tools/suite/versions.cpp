#include "suite/versions.hpp"

#include <algorithm>
#include <animstep/base/parallel.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/sequence_file/setup_file.hpp>
#include <animstep/system/paths.hpp>

#include "cli/lint_sets.hpp"
#include "platform/git_source.hpp"
#include "platform/process.hpp"
#include "reports/page_clip.hpp"
#include "suite/baseline.hpp"
#include "suite/first_suite.hpp"
#include "suite/golden_names.hpp"
#include "suite/page_scenery.hpp"
#include "suite/referrers.hpp"
#include "suite/selection.hpp"

namespace animstep::cli {
namespace {

/// The settings are the later version's on both sides.
Suite suite_of(const Path& file, const Project& later, const VersionOptions& options) {
    const bool is_kept = later.source->has_file(file);
    Suite suite = parse_suite(is_kept ? later.source->read(file, limits::text_bytes) : first_suite(later).text, file,
                              later.source);
    for (SuiteEntry& entry : suite.entries) {
        entry.strict = entry.strict && is_kept;
        entry.draws_strip = false;  // a picture only repeats what the motion says
        if (options.adjust) options.adjust(entry);
        if (options.judges) continue;
        entry.lints = entry.stresses = false;
        entry.suite_rules.clear();
        entry.traces.clear();
        entry.player.clear();
    }
    return suite;
}

Suite in_project(Suite suite, const Project& project, const Path& scratch) {
    suite.project = project;
    suite.project.left_out = {project.folder / suite.goldens.lexically_relative(suite.file.parent_path())};
    suite.file = project.folder / suite.file.filename();
    suite.kept_goldens = std::exchange(suite.goldens, scratch);
    return suite;
}

/// A clip or a setup that only the earlier version has, from its golden.
std::optional<CaseResult> removed_case(const Suite& suite, const Path& golden, PageScenery* scenery) {
    CaseResult result;
    Finding change{.check = checks::clip_removed};
    if (golden.filename() == setup_golden_name) {
        const StoredSetup stored = parse_setup_json(read_bytes(golden), path_text(golden));
        if (stored.setup.items.empty()) return {};
        result.name = result.input = stored.of;
        change = {.check = checks::setup_removed, .message = "it was removed, or no longer has any animation"};
    } else {
        if (golden.filename() == surface_golden_name || golden.filename() == known_golden_name) return {};
        Asset asset = Baseline::read_motion(*disk(), golden, suite.entries[0]);
        const std::string label = clip_label(asset.clips[0]);
        result.name = result.input = asset.golden.of;
        if (result.input.ends_with("#" + label)) result.input.resize(result.input.size() - label.size() - 1);
        change.message = fmt::format("the clip {} was removed", quote(change.subject = label));
        if (scenery != nullptr) scenery->add_to_golden(asset, {}, nullptr);
        for (const Sequence& scene : scenery != nullptr ? scenes_of(asset.clips[0]) : std::span<Sequence>())
            result.players.push_back(page_clip(scene, std::array{change}));
    }
    result.file = path_text(suite.project.folder / result.input);
    result.verdict.findings.push_back(std::move(change));
    return result;
}

bool is_a_change(const Finding& finding) {
    return finding.check.family == CheckFamily::change || finding.check.family == CheckFamily::golden;
}

/// Says in words of versions what the run said in words of goldens.
void restate(CaseResult& result, const std::set<std::string>& old_gaps, bool judges) {
    std::vector<Finding>& findings = result.verdict.findings;
    for (Finding& finding : findings) {
        if (finding.check == checks::missing_golden) {
            const bool is_setup = contains(finding.message, setup_golden_name);
            const std::string clip = result.name.substr(std::min(result.input.size() + 1, result.name.size()));
            finding = {.check = is_setup ? checks::setup_added : checks::clip_added,
                       .subject = clip,
                       .message = is_setup       ? "it is new, or has animation for the first time"
                                  : clip.empty() ? "the clip was added"
                                                 : fmt::format("the clip {} was added", quote(clip))};
        }
        if (judges && is_a_change(finding)) finding.severity = Severity::note;
    }
    // What both versions have wrong is no news, unless it keeps a change from being seen.
    std::erase_if(findings, [&](const Finding& each) {
        return !is_a_change(each) &&
               (each.known || each.severity == Severity::note || (!judges && each.check != checks::bad_input));
    });
    for (Finding& gap : result.verdict.evidence.gaps) {
        if (gap.check == checks::not_checked || old_gaps.contains(gap.message)) gap.severity = Severity::note;
    }
}

/// The earlier version's goldens and known findings go to a scratch folder, and the later one is tested against those.
/// So the verdicts are those that goldens would give.
SuiteResult compare_versions(const Suite& settings, const Project& before, const Project& after,
                             const VersionOptions& options) {
    const ScratchFolder scratch;
    const Suite earlier = in_project(settings, before, scratch / "goldens");
    Suite later = in_project(settings, after, scratch / "goldens");
    later.earlier = earlier.project;
    const SuiteResult base = run_suite(earlier, {.job = {.accepts = Accepting::bad_input, .strict = true}});
    std::set<std::string> old_gaps;
    for (const CaseResult& each : base.cases) {
        for (const Finding& gap : each.verdict.evidence.gaps) old_gaps.insert(gap.message);
    }

    // All are run, since only that tells what was moved from what was removed.
    SuiteResult result = run_suite(later, {.job = options.run.job});
    PageScenery scenery(later, later.entries[0]);
    for (const Path golden : std::exchange(result.stale, {})) {
        if (auto removed = removed_case(later, golden, options.run.job.pictures ? &scenery : nullptr))
            result.cases.push_back(std::move(*removed));
    }
    std::vector<Job> files;
    for (CaseResult& each : result.cases) {
        restate(each, old_gaps, options.judges);
        each.old_goldens.clear();
        files.push_back({.name = each.input});
    }
    const Selection selection(options.run.filters, options.run.cases, files);
    result.evidence.count("cases", result.cases.size());
    std::erase_if(result.cases, [&](const CaseResult& each) {
        return !selection.has_case(each.name) || (each.verdict.findings.empty() && each.passed());
    });
    result.judges_changes = !options.judges;
    result.may_be_empty = true;
    return result;
}

/// A rule whose last clip the branch has renamed or removed would never be judged again.
void add_new_unmet(const Suite& suite, const Project& before, SuiteResult& result) {
    const auto is_loss = [](const Finding& each) { return is_a_change(each) && each.check != checks::pose; };
    if (std::ranges::none_of(
            result.cases, [&](const CaseResult& each) { return std::ranges::any_of(each.verdict.findings, is_loss); }))
        return;
    const std::vector<std::string> unmet = unmet_demands(suite);
    Suite earlier = suite;
    earlier.project.source = before.source;
    earlier.project.open = before.open;
    const std::vector<std::string> already = unmet.empty() ? unmet : unmet_demands(earlier);
    for (const std::string& demand : unmet) {
        if (std::ranges::count(already, demand) == 0) result.evidence.skip(demand, checks::not_judged);
    }
}

/// Those of `names` that are one of the paths or under one. With no paths, all.
void keep_under(std::span<const std::string> paths, const Path& folder, std::set<std::string>& names) {
    std::vector<std::string> starts;
    for (const std::string& path : paths)
        starts.push_back(
            (real_path(path).lexically_relative(real_path(folder)) / "").lexically_normal().generic_string());
    std::erase_if(names, [&](const std::string& name) {
        const auto has_it = [&](const std::string& start) {
            return start == "." || start == "./" || (name + "/").starts_with(start);
        };
        return !starts.empty() && std::ranges::none_of(starts, has_it);
    });
}

}  // namespace

Path nearest_suite() {
    for (Path folder; disk()->has_folder(folder); folder /= "..") {
        if (disk()->has_file(folder / "animstep.yaml")) return folder / "animstep.yaml";
        if (exists(folder / ".git") || !path_from(absolute_path(folder), ".").has_relative_path()) break;
    }
    return "animstep.yaml";
}

SuiteResult compare_with_base(const Path& suite_file, const std::string& revision, std::span<const std::string> paths,
                              const VersionOptions& options) {
    const Path folder = suite_file.parent_path();
    const Branch branch = compare_with_revision(folder, revision);
    const std::array sources{std::make_shared<GitSource>(branch.top, branch.before),
                             std::make_shared<GitSource>(branch.top, branch.now)};
    std::array projects{Project{sources[0], folder}, Project{sources[1], folder}};
    for (const std::string& path : paths) {
        if (std::ranges::none_of(
                sources, [&](const auto& source) { return source->has_file(path) || source->has_folder(path); }))
            fail_at({path}, "there is no such file or folder, here or in {}", quote(revision));
    }

    const Path top = real_path(branch.top);
    const Path here = real_path(folder);
    const auto from_here = [&](const std::string& name) {
        return (top / name).lexically_relative(here).generic_string();
    };
    std::vector<std::string> changed(branch.changed.size());
    std::ranges::transform(branch.changed, changed.begin(), from_here);
    const auto unchanged = [&](std::span<const std::string_view> endings) {
        std::vector<std::string> names;
        for (const std::string& name : branch.unchanged) {
            // Goldens are thousands of files, and name none.
            if (has_ending(name, endings) && !contains("/" + name, "/goldens/")) names.push_back(from_here(name));
        }
        return names;
    };
    std::array<std::set<std::string>, 2> reached;
    parallel_for(2, [&](std::size_t side) { reached[side] = projects[side].affected_by(changed); });
    reached[1].merge(reached[0]);
    add_referrers(projects[1], unchanged, reached[1]);
    std::set<std::string> picked = reached[1];
    keep_under(paths, folder, picked);
    for (Project& project : projects)
        project.only = std::make_shared<std::vector<std::string>>(picked.begin(), picked.end());

    Suite suite = suite_of(suite_file, projects[1], options);
    // Apart, since a sprite that git can't give is a box on the page, and no reason to stop.
    if (options.run.job.pictures)
        suite.picture_sources = {std::make_shared<GitSource>(branch.top, branch.before),
                                 std::make_shared<GitSource>(branch.top, branch.now)};
    // A check across files needs them all, and so does a changed rig that is lent to them.
    const auto needs_all = [&](const SuiteEntry& entry) {
        return (entry.lints && looks_across_files(entry.lint)) || reached[1].contains(entry.rig);
    };
    if (paths.empty() && std::ranges::any_of(suite.entries, needs_all)) {
        for (Project& project : projects) project.only = nullptr;
    }
    SuiteResult result = compare_versions(suite, projects[0], projects[1], options);
    if (options.judges) add_new_unmet(suite, projects[0], result);
    for (const auto& source : sources) source->require_all_read();
    for (const std::string& gap : branch.gaps) result.evidence.skip(gap);
    result.against = fmt::format("{} ({})", printable(revision), branch.base.substr(0, 8));
    return result;
}

SuiteResult compare_folders(const Path& before, const Path& after, const VersionOptions& options) {
    const std::array projects{Project{disk(), before}, Project{disk(), after}};
    const Suite suite = suite_of(after / "animstep.yaml", projects[1], options);
    SuiteResult result = compare_versions(suite, projects[0], projects[1], options);
    if (result.evidence.checked["cases"] == 0) fail_at({path_text(after)}, "neither folder holds any animation");
    result.against = printable(path_text(before));
    return result;
}

}  // namespace animstep::cli
