#include "suite/clip_cases.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/formats/png/png.hpp>
#include <animstep/io/encoding.hpp>
#include <animstep/render/finding_sheet.hpp>
#include <animstep/sequence/signal.hpp>
#include <utility>

#include "reports/next_steps.hpp"
#include "reports/page_clip.hpp"
#include "suite/baseline.hpp"
#include "suite/golden_names.hpp"
#include "suite/machine_case.hpp"
#include "suite/migrations/old_godot.hpp"
#include "suite/played_clip.hpp"
#include "suite/setup_golden.hpp"

namespace animstep::cli {
namespace {

struct ClipCase {
    NamedClip named;
    Verdict lint;
    bool wanted = false;
    bool may_update = false;  // this run is an update, and no new error of lint's stands in its way
    bool knows_gaps = true;
    CaseResult result;  // of comparing, until the rest is added
};

bool needs_writing(const ClipCase& each) {
    return each.may_update && (each.result.outdated || !each.result.verdict.findings.empty());
}

void compare(const JobRun& run, Baseline& baseline, ClipCase& each) {
    CaseResult fresh = run.new_case(each.named.case_name);
    try {
        each.knows_gaps = baseline.compare(each.named, run.options.pictures && !each.may_update, fresh);
    } catch (const Error& error) {
        fresh.verdict.findings.push_back(as_finding(error));
        each.may_update = false;
    }
    fresh.updated = each.result.updated;
    fresh.lacked_golden = fresh.lacked_golden || each.result.lacked_golden;
    each.result = std::move(fresh);
}

/// The meshes are accepted with any clip's change, unless that would accept a change in a clip that was left out.
/// Returns that clip.
const ClipCase* accept_meshes(Baseline& baseline, std::span<ClipCase> cases) {
    const auto other = std::ranges::find_if(cases, [&](const ClipCase& each) {
        return !each.may_update && baseline.has(each.named.label) && baseline.surface().matters_to(*each.named.clip);
    });
    if (other != cases.end()) return &*other;
    baseline.surface().rewrite();
    return nullptr;
}

/// Whatever is written is compared again, so an update that passes is followed by a run that passes.
void accept_changes(const JobRun& run, Baseline& baseline, std::span<ClipCase> cases) {
    if (std::ranges::none_of(cases, needs_writing)) return;
    const bool has_new_meshes = baseline.surface().is_out_of_date();
    const ClipCase* other = has_new_meshes ? accept_meshes(baseline, cases) : nullptr;
    for (ClipCase& each : cases) {
        if (has_new_meshes && each.wanted && !needs_writing(each)) compare(run, baseline, each);
        for (int round = 0; round < 2 && needs_writing(each); ++round) {  // a new golden of motion may redraw the strip
            baseline.accept(each.named, each.result);
            each.result.updated = true;
            compare(run, baseline, each);
        }
        if (other == nullptr || !needs_writing(each)) continue;
        const std::string whole = command_line(std::array<std::string, 3>{"--update", "--case", run.job.name});
        each.result.verdict.findings.clear();
        each.result.verdict.evidence.skip(
            fmt::format(
                "its new meshes are not accepted, because they change the clip {} too; {}", quote(other->named.label),
                other->wanted ? "mend what lint finds in that first" : "accept the whole file, with `" + whole + "`"),
            checks::not_judged);
    }
}

void add_pictures(Baseline& baseline, const Sequence& own, const Verdict& lint, CaseResult& result) {
    if (result.status() == Status::error || (result.passed() && !result.has_warning())) return;
    const Sequence clip = baseline.as_shown(own);
    if (const Finding* worst = worst_finding(lint.findings);
        worst != nullptr && worst->severity != Severity::note && worst->time)
        result.pictures.insert(result.pictures.begin(), encode_base64(encode_png(draw_finding(clip, *worst))));
    if (!result.players.empty()) return;
    for (const Sequence& scene : scenes_of(clip)) result.players.push_back(page_clip(scene, result.verdict.findings));
}

void finish_case(JobRun& run, Baseline& baseline, bool is_first, ClipCase& each) {
    CaseResult& result = each.result;
    Verdict lint = each.lint;
    // The comparison counts the clip already.
    lint.evidence.count("linted clips", lint.evidence.checked["clips"]);
    lint.evidence.checked.erase("clips");
    result.verdict.add(std::move(lint));
    try {
        play_clip(run, *each.named.clip, result);
    } catch (const Error& error) {
        result.verdict.findings.push_back(as_finding(error));
    }
    result.verdict.evidence.given = false;  // each part has said for itself what it couldn't judge
    // A strict suite of an earlier release passed only with no gap, so there any is new.
    for (Finding& gap : result.verdict.evidence.gaps) {
        if (gap.check == checks::not_checked && (each.knows_gaps || run.job.entry->strict))
            gap.severity = Severity::error;
    }
    run.known.settle(each.named.label, each.may_update ? run.options.accepts : Accepting::nothing, result, is_first);
    set_aside(run.known.of(each.named.label), each.lint);
    if (run.options.pictures) add_pictures(baseline, *each.named.clip, each.lint, result);
}

/// A file that was known not to be readable passes while it, and what reading it opened, stay as they are.
void add_unreadable(JobRun& run, const Error& error) {
    std::string hashes;
    for (const auto& [path, state] : run.source->reads().files) {
        if (state.hash.empty() || path.parent_path() == run.job.goldens) continue;
        std::string bytes = run.source->read(path, limits::file_bytes);
        std::erase(bytes, '\r');  // which git adds on Windows
        hashes += hash_of(bytes);
    }
    CaseResult result = run.new_case(run.job.name);
    Finding& finding = result.verdict.findings.emplace_back(as_finding(error));
    finding.subject = hash_of(hashes.empty() ? run.source->hash(run.job.path) : hashes);
    const std::vector<Known> known = run.known.of({});
    const auto before = std::ranges::find(known, checks::bad_input, [](const Known& each) { return each.like.check; });
    const bool was_known = before != known.end();
    if (was_known && !run.options.updates() && before->like.subject != finding.subject) {
        finding.check = checks::bytes;
        finding.message.insert(0, "the file has changed, and still can't be read: ");
    }
    // A file with goldens could be read once, so only `init` takes it as it is.
    const Accepting needed = was_known                                 ? Accepting::changes
                             : run.source->has_folder(run.job.goldens) ? Accepting::bad_input
                                                                       : Accepting::errors;
    const bool records = run.options.accepts >= needed;
    run.known.settle({}, records ? Accepting::bad_input : Accepting::nothing, result);
    if (result.passed())
        result.verdict.evidence.skip("its motion, since it can't be read; only its own bytes are compared");
    run.result.cases.push_back(std::move(result));
}

/// An earlier release linted a clip with no rig and no project. What only those bring to light is known, as after
/// `init`.
void excuse_what_projects_show(JobRun& run, const Content& content, std::span<const ClipCase> cases) {
    const LintPlan& plan = run.job.entry->lint;
    run.known.adopt(setup_label, lint_setup(plan, content));
    if (run.options.updates() && is_read_by_godot(run.job, content)) {
        // Only an update sees these clips with their loops, slices and bones.
        for (const ClipCase& each : cases) run.known.adopt(each.named.label, each.lint);
        return;
    }
    if (cases.empty() || (!content.stages_clips() && content.faults.empty())) return;
    const Content alone{static_cast<const Asset&>(content)};
    const auto first = static_cast<std::size_t>(cases[0].named.clip - content.clips.data());
    const std::vector<Verdict> before = lint_by_plan(plan, alone, std::span(alone.clips).subspan(first, cases.size()));
    for (std::size_t i = 0; i < cases.size(); ++i) {
        Verdict added{cases[i].lint.findings};
        std::erase_if(added.findings, [&](const Finding& each) {
            return std::ranges::any_of(before[i].findings, [&](const Finding& other) {
                return other.check == each.check && other.subject == each.subject && other.severity >= each.severity;
            });
        });
        run.known.adopt(cases[i].named.label, std::move(added));
    }
}

/// An earlier release judged motion by other rules, and its suite lists only what those found. In a clip that hasn't
/// changed since, today's warnings are known, and so is an error of a check that the suite lists as known.
void excuse_what_lint_now_sees(JobRun& run, const ClipCase& each) {
    if (each.result.lacked_golden || !each.result.verdict.findings.empty()) return;
    const std::vector<Known> listed = settings_for(run.job.entry->lint, each.named.clip).known;
    Verdict seen{each.lint.findings};
    std::erase_if(seen.findings, [&](const Finding& finding) {
        const bool is_listed =
            std::ranges::any_of(listed, [&](const Known& known) { return known.like.check == finding.check; });
        return finding.excess == 0 || (finding.severity == Severity::error && !is_listed);
    });
    run.known.adopt(each.named.label, std::move(seen));
}

/// Compares the setup, and in an update records it and the identities of the file and its clips.
void add_setup_case(JobRun& run, const Content& content, std::span<const NamedClip> clips, SetupGolden& golden) {
    const JobOptions& options = run.options;
    const bool has_case = golden.has_case();
    if (has_case)
        run.result.listed.push_back(
            {.name = golden.case_name(), .machine_rules = rules_met_by_machines(*run.job.entry, content)});
    if (!has_case || !options.wanted(golden.case_name())) {
        if (options.updates() && std::ranges::any_of(run.result.cases, &CaseResult::updated) && options.compares)
            golden.write(clips, false);
        return;
    }
    CaseResult& result = run.result.cases.emplace_back(run.new_case(golden.case_name()));
    if (options.names_only) return;
    Verdict faults = run.job.entry->lints ? lint_setup(run.job.entry->lint, content) : Verdict{};
    std::vector<Counterexample> plays;
    Verdict played = check_machines(*run.job.entry, content, plays);
    // An earlier release played no machine, so what only that brings to light is known, unless a rule asks for it.
    if (run.job.has_old_goldens && run.job.entry->machine_rules.empty()) {
        run.known.adopt(setup_label, {played.findings});
        run.known.adopt(setup_label, {played.evidence.gaps});
    }
    faults.add(std::move(played));
    Verdict unknown{faults.findings};
    set_aside(run.known.of(setup_label), unknown);
    const bool may_update = options.updates() && (options.accepts >= Accepting::errors || unknown.passes(false));
    if (options.compares) golden.compare(result);
    result.outdated = result.outdated || (options.compares && golden.has_moved(clips));
    if (may_update && (result.outdated || !result.verdict.findings.empty())) {
        golden.write(clips, true);
        result = run.new_case(result.name);
        golden.compare(result);
        result.updated = true;
    }
    result.verdict.add(std::move(faults));
    run.known.settle(setup_label, may_update ? options.accepts : Accepting::nothing, result, clips.empty());
    if (options.pictures) add_machine_views(golden.stored(), content.setup, std::move(plays), result);
}

}  // namespace

void run_clip_cases(JobRun& run) {
    const JobOptions& options = run.options;
    const SuiteEntry& entry = *run.job.entry;
    Content asset;
    try {
        const bool judges = !options.names_only;
        asset = load_input(
            run.suite, run.job, run.source, options.needs_meshes,
            {.rigs = judges, .faults = judges && entry.lints, .machine_clips = judges || !entry.machine_rules.empty()},
            options.updates());
    } catch (const Error& error) {
        return add_unreadable(run, error);
    }
    SetupGolden setup(run, asset);
    std::vector<NamedClip> clips = named_clips(run.job, asset, *run.source, setup.labels());
    const bool has_moved = setup.has_moved(clips);
    const auto is_wanted = [&](const NamedClip& named) { return options.wanted(named.case_name); };
    if (options.updates() && options.compares && std::ranges::all_of(clips, is_wanted)) setup.follow_renames(clips);
    Baseline baseline(run.suite, run.job, asset, *run.source);
    std::vector<Verdict> linted = entry.lints && !options.names_only && !clips.empty()
                                      ? lint_by_plan(entry.lint, asset, {clips[0].clip, clips.size()})
                                      : std::vector<Verdict>(clips.size());

    run.result.listed.clear();
    std::vector<ClipCase> cases;
    for (const NamedClip& named : clips) {
        const auto has_events = [](const Sequence& scene) { return !signals_of(scene).empty(); };
        run.result.listed.push_back(
            {named.case_name, clip_label(*named.clip), std::ranges::any_of(scenes_of(*named.clip), has_events)});
        ClipCase& each =
            cases.emplace_back(ClipCase{named, std::move(linted[cases.size()]), options.wanted(named.case_name)});
        each.result = run.new_case(named.case_name);
    }
    if (run.job.has_old_goldens && entry.lints && !options.names_only) excuse_what_projects_show(run, asset, cases);
    for (ClipCase& each : cases) {
        if (!each.wanted || options.names_only) continue;
        Verdict unknown{each.lint.findings};
        set_aside(run.known.of(each.named.label), unknown);
        each.may_update = options.updates() && (options.accepts >= Accepting::errors || unknown.passes(false));
        if (options.compares) compare(run, baseline, each);
        if (options.compares && entry.lints && !each.knows_gaps) excuse_what_lint_now_sees(run, each);
        each.result.outdated = each.result.outdated || (options.compares && has_moved);
        if (options.advance) options.advance(1.0 / static_cast<double>(clips.size()));
    }
    accept_changes(run, baseline, cases);

    for (ClipCase& each : cases) {
        if (!each.wanted) continue;
        for (const Diagnostic& said : std::exchange(asset.diagnostics, {}))
            each.result.warnings.push_back(to_string(said));
        if (!options.names_only) finish_case(run, baseline, &each == cases.data(), each);
        run.result.cases.push_back(std::move(each.result));
    }
    add_setup_case(run, asset, clips, setup);
    for (CaseResult& each : run.result.cases) each.clips_in_input = run.result.listed.size();
    // While its golden is there, a clip may turn out to have been renamed.
    run.known.forget([&](const std::string& label) {
        return !label.empty() && label != setup_label && std::ranges::count(clips, label, &NamedClip::label) == 0 &&
               !baseline.has(label);
    });
    std::vector<std::string>& owned = run.result.goldens.emplace(baseline.files_of(clips));
    if (setup.is_kept()) owned.emplace_back(setup_golden_name);
}

}  // namespace animstep::cli
