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

/// A flip is a pop and a shake as well, and a channel that is cut short is frozen too. The cause is said once.
void drop_symptoms(std::vector<Finding>& findings) {
    std::vector<Finding> causes;
    std::ranges::copy_if(findings, std::back_inserter(causes), [](const Finding& each) {
        return each.check == checks::flip || each.check == checks::late_start || each.check == checks::early_end;
    });
    // A frozen joint jumps to catch up on the frame after its hold.
    std::vector<Time> thaws;
    for (const Finding& each : findings) {
        if (each.check == checks::frozen && each.until) thaws.push_back(*each.until);
    }
    std::erase_if(findings, [&](const Finding& each) {
        const Check& kind = each.check;
        const auto follows = [&](Time thaw) { return each.time > thaw && each.time < thaw + milliseconds(50); };
        if (kind == checks::pop && each.severity != Severity::error && std::ranges::any_of(thaws, follows)) return true;
        return (kind == checks::pop || kind == checks::jitter || kind == checks::frozen) &&
               std::ranges::any_of(causes, [&](const Finding& cause) {
                   if (cause.subject != each.subject || (cause.check == checks::flip) == (kind == checks::frozen))
                       return false;
                   return abs(cause.time.value_or(Time{}) - each.time.value_or(Time{})) < milliseconds(200);
               });
    });
}

/// A foot slides or sinks when a joint of its leg stops or flips, and will be right again once that is mended.
void drop_misplaced_feet(const Sequence& clip, const LintRig& rig, std::vector<Finding>& findings) {
    const std::vector<Finding> causes = findings;
    const auto entity_of = [&](const Finding& finding) {
        return static_cast<EntityId>(std::ranges::find(clip.entities, finding.subject, &Entity::id) -
                                     clip.entities.begin());
    };
    std::erase_if(findings, [&](const Finding& each) {
        if (each.check != checks::foot_slide && each.check != checks::ground) return false;
        return std::ranges::any_of(causes, [&](const Finding& cause) {
            const Check& kind = cause.check;
            if ((kind != checks::frozen && kind != checks::early_end && kind != checks::flip) || !cause.time ||
                cause.severity == Severity::note || !rig.is_under(entity_of(each), entity_of(cause)))
                return false;
            const Time slack = milliseconds(200);
            const Time end = kind == checks::flip ? *cause.time : cause.until.value_or(clip.timing.duration);
            return each.until.value_or(each.time.value_or(Time{})) > *cause.time - slack && each.time < end + slack;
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
        check.run(at);
        evidence.judged = evidence.judged || at.problem.empty();
        if (at.problem.empty() || is_named(check, settings)) task.problems[check.check.id] = at.problem;
        for (Finding& finding : at.findings) {
            finding.clip = task.name;
            add_lint_finding(std::move(finding), settings, task.verdict);
        }
    }
    drop_symptoms(task.verdict.findings);
    drop_misplaced_feet(clip, *task.rig, task.verdict.findings);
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
