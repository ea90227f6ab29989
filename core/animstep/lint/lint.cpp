#include <algorithm>
#include <animstep/base/parallel.hpp>
#include <animstep/lint/checks/inspection.hpp>
#include <animstep/lint/lint.hpp>

namespace animstep {
namespace {

/// One scene of one request.
struct LintTask {
    std::size_t request = 0;
    const Sequence* scene = nullptr;
    std::string name;
    std::shared_ptr<const LintRig> rig;
    Verdict verdict;
    std::map<std::string_view, std::string> problems;  // by check; empty for one that ran
};

bool is_named(const LintCheck& check, const LintSettings& settings) {
    const Check& kind = check.check;
    const std::string_view id = check.check.id;
    return std::ranges::count(settings.only, id) > 0 || settings.limits.contains(id) ||
           settings.severities.contains(id) || (kind == checks::event_contact && !settings.footsteps.empty()) ||
           (kind == checks::root_speed && settings.speed) || (kind == checks::root_motion && settings.travel) ||
           (kind == checks::ground && settings.floor);
}

double limit_for(const LintCheck& check, const LintSettings& settings, const Sequence& clip, const LintRig& rig) {
    const auto given = settings.limits.find(check.check.id);
    if (given != settings.limits.end()) return given->second.in_units(metres_per_unit(clip));
    return check.unit == LimitUnit::distance ? check.limit / 100 * rig.size : check.limit;
}

/// Whether findings of the first check bring on those of the second, in the same limb and at the same time.
bool brings_on(const Check& cause, const Check& symptom) {
    const bool is_glitch = symptom == checks::pop || symptom == checks::jitter;
    const bool is_of_feet = symptom == checks::foot_slide || symptom == checks::ground;
    if (cause == checks::flip) return is_glitch || is_of_feet;
    if (cause == checks::late_start || cause == checks::early_end) return is_of_feet || symptom == checks::frozen;
    if (cause == checks::frozen) return is_of_feet || symptom == checks::pop;
    if (cause == checks::jitter) return symptom == checks::pop;
    return (cause == checks::bone_length || cause == checks::scale) && is_of_feet;
}

/// A flip is a pop as well, and a foot slides when its knee stops. The cause is said once.
void drop_symptoms(const Sequence& clip, const LintRig& rig, std::vector<Finding>& findings) {
    const std::vector<Finding> causes = findings;
    const Time slack = milliseconds(200);
    std::erase_if(findings, [&](const Finding& each) {
        return std::ranges::any_of(causes, [&](const Finding& cause) {
            if (!brings_on(cause.check, each.check) || cause.severity == Severity::note || !cause.time || !each.time)
                return false;
            // A pop that is plain beside a tremble is a fault of its own.
            if (cause.check == checks::jitter &&
                each.size > threshold::plain * threshold::burst * cause.size.value_or(0))
                return false;
            const bool lasts = cause.check == checks::frozen || cause.check == checks::early_end;
            const Time end = cause.until.value_or(lasts ? clip.timing.duration : *cause.time);
            const bool is_thaw = each.check != checks::pop || !lasts || (cause.until && *each.time >= end);
            const EntityId joint = find_entity(clip, each.subject);
            const EntityId above = find_entity(clip, cause.subject);
            return is_thaw && joint != no_entity && above != no_entity && rig.is_under(joint, above) &&
                   each.until.value_or(*each.time) > *cause.time - slack && *each.time < end + slack;
        });
    });
}

void run_lint_task(LintTask& task, const LintSettings& settings, const FileNorms& norms, bool is_first) {
    const Sequence& clip = *task.scene;
    Evidence& evidence = task.verdict.evidence;
    evidence.given = true;
    for (const std::string& reason : clip.not_checked) evidence.skip(reason);
    for (const std::string& reason : task.rig->unknown)
        evidence.skip(fmt::format("{}: {}", printable(clip.file), reason), checks::not_judged);
    const std::optional<SampledClip> motion = sample_motion(clip, *task.rig);
    if (!motion) {
        evidence.skip(fmt::format("{}: clip {} has too many frames to lint; cut it into shorter clips",
                                  printable(clip.file), quote(task.name)),
                      checks::not_judged);
        return;
    }
    const Gait gait = make_gait(clip, *task.rig, *motion, settings);
    for (const LintCheck& check : lint_checks()) {
        if (check.run == nullptr || !is_selected(check, settings) || (check.scope == LintScope::file && !is_first))
            continue;
        Inspection at{clip,  *task.rig, *motion,     gait,
                      norms, settings,  check.check, limit_for(check, settings, clip, *task.rig)};
        if (const double usual = limit_for(check, {}, clip, *task.rig); at.limit < usual)
            at.leniency = at.limit / usual;
        check.run(at);
        evidence.judged = evidence.judged || at.problem.empty();
        if (at.problem.empty() || is_named(check, settings)) task.problems[check.check.id] = at.problem;
        for (Finding& finding : at.findings) {
            finding.clip = task.name;
            add_lint_finding(std::move(finding), settings, task.verdict);
        }
    }
    drop_symptoms(clip, *task.rig, task.verdict.findings);
    if (!evidence.judged) return;
    evidence.count("clips", 1);
    evidence.count("frames", motion->frames());
    evidence.count("moving channels", motion->curves.size());
    for (const FootPath& foot : gait.feet) evidence.count("foot contacts", foot.stances.size());
    evidence.count("loops", settings.loop.value_or(clip.timing.loop == Loop::loop) ? 1 : 0);
}

std::vector<LintTask> plan_lint(std::span<const Sequence> clips, std::span<const LintRequest> requests) {
    std::vector<LintTask> tasks;
    for (std::size_t index = 0; index < requests.size(); ++index) {
        const Sequence& whole = clips[requests[index].clip];
        const LintSettings& settings = requests[index].settings;
        for (const Sequence& scene : scenes_of(whole)) {
            const auto same = std::ranges::find_if(tasks, [&](const LintTask& other) {
                const LintSettings& theirs = requests[other.request].settings;
                return theirs.feet == settings.feet && theirs.root == settings.root && shares_rig(*other.scene, scene);
            });
            auto rig = same != tasks.end() ? same->rig : std::make_shared<const LintRig>(make_rig(scene, settings));
            tasks.push_back({index, &scene, scene.name.empty() ? clip_label(whole) : scene.name, std::move(rig)});
        }
    }
    return tasks;
}

}  // namespace

bool is_selected(const LintCheck& check, const LintSettings& settings) {
    const std::string_view id = check.check.id;
    if (std::ranges::count(settings.skip, id) > 0) return false;
    if (!settings.only.empty()) return std::ranges::count(settings.only, id) > 0;
    return check.scope != LintScope::request || settings.severities.contains(id);
}

void add_lint_finding(Finding finding, const LintSettings& settings, Verdict& verdict) {
    const auto severity = settings.severities.find(finding.check.id);
    if (severity != settings.severities.end()) finding.severity = severity->second;
    Verdict one{{std::move(finding)}};
    set_aside(settings.known, one);
    verdict.add(std::move(one));
}

std::vector<Verdict> lint_clips(std::span<const Sequence> clips, std::span<const LintRequest> requests) {
    std::vector<LintTask> tasks = plan_lint(clips, requests);
    const FileNorms norms = find_file_norms(clips);
    parallel_for(tasks.size(),
                 [&](std::size_t i) { run_lint_task(tasks[i], requests[tasks[i].request].settings, norms, i == 0); });

    std::vector<Verdict> verdicts(requests.size());
    std::map<std::string_view, std::string> problems;
    for (LintTask& task : tasks) {
        verdicts[task.request].add(std::move(task.verdict));
        for (const auto& [id, problem] : task.problems) {
            if (problem.empty() || !problems.contains(id)) problems[id] = problem;
        }
    }
    for (const auto& [id, problem] : problems) {
        if (!problem.empty())
            verdicts[0].evidence.skip(fmt::format("{}: {}: {}", printable(clips[0].file), id, problem),
                                      checks::not_judged);
    }
    return verdicts;
}

Verdict lint_clip(const Sequence& clip, const LintSettings& settings) {
    return std::move(lint_clips(std::span(&clip, 1), std::array{LintRequest{0, settings}})[0]);
}

}  // namespace animstep
