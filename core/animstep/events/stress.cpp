#include <algorithm>
#include <animstep/events/batch.hpp>
#include <animstep/events/case_maker.hpp>
#include <animstep/events/phases.hpp>
#include <animstep/events/shrink.hpp>

namespace animstep {

namespace {

constexpr std::size_t most_failures = 12;

/// With a `min_fps`, chance would seldom find the one phase that breaks a rule, but arithmetic gives it.
std::vector<Script> aimed_cases(const Sequence& scene, const CheckOptions& check, std::size_t most) {
    const std::optional<Rate> min_fps = min_fps_of(scene, check);
    if (!min_fps) return {};
    std::vector<Script> cases;
    for (const Strain& strain : strains_of(rule_windows(scene, check.clock), *min_fps, true)) {
        if (cases.size() == most) break;
        Script& script = cases.emplace_back(Script{.clip = borrowed(scene)});
        if (strain.latest > Time{}) add_move(script, Move::Op::advance, strain.latest);
        const Time frame = frame_time(strain.rate, 1);
        for (Time wall = strain.latest; wall <= std::max(strain.until, strain.latest); wall += frame)
            add_move(script, Move::Op::advance, frame);
    }
    return cases;
}

void keep_shortest(const Finding& finding, const Script& script, std::vector<Failure>& failures) {
    const auto known =
        std::ranges::find_if(failures, [&](const Failure& each) { return same_fault(each.finding, finding); });
    if (known == failures.end()) {
        if (failures.size() < most_failures) failures.push_back({finding, script});
    } else if (script.moves.size() < known->script.moves.size()) {
        *known = {finding, script};
    }
}

}  // namespace

Stress stress(const Sequence& scene, const CheckOptions& check, const StressOptions& options) {
    Stress result{.supports = supported_moves(borrowed(scene), check)};
    ScriptBatch batch(scene, check, [&](const Script& script, std::size_t /*tag*/, const EventVerdict& verdict) {
        result.cases += verdict.evidence.gaps.empty() ? 1 : 0;
        result.evidence.add(verdict.evidence);
        for (const Finding& finding : verdict.findings) keep_shortest(finding, script, result.failures);
    });
    std::vector<Script> aimed = aimed_cases(scene, check, std::min(options.cases, 2 * most_failures));
    CaseMaker maker(scene, check, options, result.supports);
    for (std::size_t made = 0; made < options.cases; ++made)
        batch.add(made < aimed.size() ? std::move(aimed[made]) : maker.make());
    batch.flush();

    result.evidence.count("cases", result.cases);
    result.evidence.judged = result.cases > 0 || !result.failures.empty();
    for (const std::string& reason : scene.not_checked) result.evidence.skip(reason);
    shrink(result.failures, check);
    for (Failure& failure : result.failures) {
        failure.script = as_played(failure.script, check);
        result.findings.push_back(failure.finding);
    }
    return result;
}

}  // namespace animstep
