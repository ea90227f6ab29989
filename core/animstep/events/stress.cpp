#include <algorithm>
#include <animstep/events/batch.hpp>
#include <animstep/events/case_maker.hpp>
#include <animstep/events/phases.hpp>
#include <animstep/events/shrink.hpp>
#include <animstep/sequence/timeline.hpp>
#include <utility>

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

/// The same rule, broken by the same event. A range that an interruption leaves open is a fault of its own.
bool same_fault(const Finding& a, const Finding& b) {
    return a.check == b.check && a.subject == b.subject && a.cause == b.cause;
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

/// Whether engines can be expected to agree on these moves, as they can on those that the search makes.
bool is_fair(const BareMoves& moves, const Timing& timing) {
    bool advanced = false;
    for (const auto& [op, amount, clip] : moves) {
        if (op == Move::Op::seek && amount + (timing.loop == Loop::once ? Time{} : one_tick) > timing.duration)
            return false;
        if (!advanced && (op >= Move::Op::play || (op == Move::Op::speed && amount <= Time{}))) return false;
        advanced = op != Move::Op::play && (advanced || op == Move::Op::advance);
    }
    return true;
}

BareMoves moves_of(const Script& script) {
    BareMoves moves;
    for (const Move& move : script.moves) moves.push_back({move.op, move.amount, move.clip});
    return moves;
}

Script with_moves(const Script& script, const BareMoves& moves) {
    Script result{.clip = script.clip, .others = script.others};
    for (const auto& [op, amount, clip] : moves) {
        add_move(result, op, amount);
        result.moves.back().clip = clip;
    }
    return result;
}

/// All the failures share each round, and so each start of the player.
void shrink_failures(std::vector<Failure>& failures, const Sequence& scene, const CheckOptions& check) {
    ShrinkRules rules{.last_moves = 12, .lap = lap_length(scene.timing)};
    if (const auto min_fps = min_fps_of(scene, check)) rules.longest_frame = frame_time(*min_fps, 1);
    rules.revise = [&](const BareMoves& /*best*/, std::vector<BareMoves>& candidates) {
        std::erase_if(candidates, [&](const BareMoves& each) { return !is_fair(each, scene.timing); });
    };
    std::vector<Shrinker> shrinkers;
    shrinkers.reserve(failures.size());
    for (const Failure& failure : failures) shrinkers.emplace_back(moves_of(failure.script), rules);
    ScriptBatch batch(scene, check, [&](const Script& script, std::size_t i, const EventVerdict& verdict) {
        const auto found = std::ranges::find_if(
            verdict.findings, [&](const Finding& each) { return same_fault(each, failures[i].finding); });
        if (found != verdict.findings.end() && shrinkers[i].offer(moves_of(script))) failures[i] = {*found, script};
    });
    for (bool goes_on = true; std::exchange(goes_on, false); batch.flush()) {
        for (std::size_t i = 0; i < failures.size(); ++i) {
            for (const BareMoves& moves : shrinkers[i].next_round()) {
                batch.add(with_moves(failures[i].script, moves), i);
                goes_on = true;
            }
        }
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
    shrink_failures(result.failures, scene, check);
    for (Failure& failure : result.failures) {
        failure.script = as_played(failure.script, check);
        result.findings.push_back(failure.finding);
    }
    return result;
}

}  // namespace animstep
