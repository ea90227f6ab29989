#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/parallel.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/events/check.hpp>
#include <animstep/events/content.hpp>
#include <animstep/events/rules.hpp>
#include <animstep/sequence/playback.hpp>
#include <animstep/sequence/timeline.hpp>
#include <set>
#include <tuple>
#include <utility>

namespace animstep {
namespace {

enum class RuleScope : std::uint8_t { none, clip_gaps, wall_gaps };

/// from-inclusive fires an event on a boundary a frame later, so one on the very last boundary has had no chance yet.
void forgive_last_boundary(const Script& script, std::vector<Due>& all_due) {
    if (all_due.empty()) return;
    Playback playback(script.clip->timing, {});
    for (const Move& move : script.moves)
        move.op == Move::Op::seek ? playback.seek(move.amount) : playback.advance(move.amount);
    for (Due& due : all_due) {
        const bool at_the_end = due.latest + 1 == script.moves.size() && due.position == playback.position();
        due.optional = due.optional || (at_the_end && !playback.finished());
    }
}

/// An event that is due within the slack of where a log stops may have been on its way.
void note_pending(const Script& script, std::span<const Signal> signals, std::span<const Due> all_due,
                  std::span<const Firing> firings, EventVerdict& verdict) {
    for (const Due& due : all_due) {
        if (!due.optional || due.direction == 0 || due.move + 1 != script.moves.size()) continue;
        const auto answers = [&](const Firing& firing) {
            return firing.due && firing.due->signal == due.signal && firing.due->position == due.position;
        };
        if (std::ranges::any_of(firings, answers)) continue;
        verdict.evidence.not_checked.push_back(
            fmt::format("the log stops just as {} falls due at {}; record one more frame",
                        quote(signals[due.signal].name), describe(due.position)));
    }
}

EventVerdict judge_script(const Script& script, const Log& log, const CheckOptions& options, RuleScope scope) {
    const bool real = options.player != nullptr;
    const std::vector<Signal> signals = signals_of(*script.clip);
    std::vector<Due> due = due_events(script.clip->timing, signals, script.moves, options.reverse,
                                      real && options.slack > Time{} ? std::optional(options.slack) : std::nullopt);
    if (!real && options.crossing == Crossing::from_inclusive) forgive_last_boundary(script, due);

    Findings findings;
    const std::vector<Firing> firings = judge_log(script, log, signals, due, real ? options.slack : Time{}, findings);
    if (scope != RuleScope::none) judge_rules(script, signals, firings, scope == RuleScope::wall_gaps, findings);

    EventVerdict verdict{{findings.all()}};
    std::ranges::stable_sort(verdict.findings, {}, &Finding::frame);
    for (const Firing& firing : firings) {
        const Move& move = script.moves[firing.move];
        const auto named = firing.due ? signals.begin() + static_cast<std::ptrdiff_t>(firing.due->signal)
                                      : std::ranges::find(signals, firing.name, &Signal::name);
        const Time time = named == signals.end() ? Time{} : named->time;
        verdict.fired.push_back({firing.name, time, firing.due ? firing.due->position : time, move.frame, move.wall});
    }
    verdict.evidence.count("frames", script.moves.empty() ? 0 : script.moves.back().frame - script.moves[0].frame + 1);
    verdict.evidence.count("firings", firings.size());
    verdict.evidence.given = true;
    verdict.evidence.judged = !script.moves.empty() && (!signals.empty() || !firings.empty());
    if (options.logged) note_pending(script, signals, due, firings, verdict);
    if (log.unsupported) verdict.evidence.skip("the player lacks " + printable(*log.unsupported));
    return verdict;
}

std::vector<EventVerdict> play_and_judge(std::vector<Script> scripts, const CheckOptions& options,
                                         const std::function<RuleScope(std::size_t)>& scope) {
    if (options.clock)
        parallel_for(scripts.size(), [&](std::size_t i) { scripts[i] = stepped(scripts[i], *options.clock); });
    std::vector<Log> logs = options.player ? options.player(scripts) : std::vector<Log>(scripts.size());
    std::vector<EventVerdict> verdicts(scripts.size());
    parallel_for(scripts.size(), [&](std::size_t i) {
        const Log log = options.player ? std::move(logs[i]) : play(scripts[i], options.crossing, options.reverse);
        if (log.unsupported) scripts[i].moves.resize(log.moves_made);
        verdicts[i] = judge_script(scripts[i], log, options, scope(i));
    });
    return verdicts;
}

/// The content, and what the file has that no verdict covers.
EventVerdict check_without_playing(const Sequence& scene) {
    EventVerdict verdict{{check_content(scene)}};
    verdict.evidence.count("clips", 1);
    verdict.evidence.count("rules", scene.rules.size());
    for (const std::string& reason : scene.not_checked) verdict.evidence.skip(reason);
    return verdict;
}

/// How far a script plays before its first seek or move backwards, which is as far as rules are judged.
Time played_straight(const Script& script) {
    Time played;
    for (const Move& move : script.moves) {
        if (move.op == Move::Op::seek || move.amount < Time{}) break;
        played += move.amount;
    }
    return played;
}

/// The frames that fall within one scene of a chain, which is on its own time from its first frame.
EventVerdict check_trace(const Sequence& clip, std::size_t index, std::span<const Time> deltas,
                         const CheckOptions& options) {
    const Sequence& scene = scenes_of(clip)[index];
    const Timing timing = played_timing(clip, index);
    std::shared_ptr<const Sequence> played = borrowed(scene);
    if (timing.loop != Loop::once && timing.laps != scene.timing.laps) {
        auto copy = std::make_shared<Sequence>(scene);
        copy->timing = timing;
        played = copy;
    }
    const Time start = scene_start(clip, index);
    std::size_t skipped = 0;
    Time wall;
    while (wall < start && skipped < deltas.size()) wall += deltas[skipped++];
    Script script = script_of(played, deltas.subspan(skipped), "");
    const Time length = time_played(deltas.subspan(skipped), options.clock);
    for (Move& move : script.moves) move.frame += static_cast<std::int64_t>(skipped);

    std::vector<Script> scripts;
    scripts.push_back(std::move(script));
    EventVerdict verdict = std::move(check_scripts(std::move(scripts), options)[0]);
    for (FiredEvent& fired : verdict.fired) fired.wall += wall;
    // A trace that ends before a scene begins is a gap in the evidence, as one that ends inside it is.
    verdict.evidence.judged = verdict.evidence.judged || (skipped > 0 && length == Time{});
    if (length < timing.duration) {
        verdict.evidence.not_checked.push_back(fmt::format("the trace ends {} into {}, which lasts {}",
                                                           describe(length), quote(clip_label(scene)),
                                                           describe(timing.duration)));
    }
    return verdict;
}

}  // namespace

void EventVerdict::add(EventVerdict other) {
    std::ranges::move(other.fired, std::back_inserter(fired));
    Verdict::add(std::move(other));
}

void use_recording(std::vector<Log> logs, CheckOptions& options) {
    options.logged = true;
    options.player = [logs = std::move(logs)](std::span<const Script> /*scripts*/) { return logs; };
}

std::vector<EventVerdict> check_scripts(std::vector<Script> scripts, const CheckOptions& options) {
    return play_and_judge(std::move(scripts), options, [](std::size_t) { return RuleScope::wall_gaps; });
}

EventVerdict check_common_rates(const std::shared_ptr<const Sequence>& scene, const CheckOptions& options) {
    std::vector<Script> scripts = common_rate_scripts(scene, options.clock);
    const std::size_t rates = scripts.size();
    if (!options.clock) scripts.push_back(on_event_script(scene));
    // Frames from event to event are far longer than real ones, so they would break rules about timing unfairly.
    const auto scope = [&](std::size_t index) { return index < rates ? RuleScope::clip_gaps : RuleScope::none; };
    EventVerdict whole;
    std::set<std::tuple<std::string_view, std::string, std::uint32_t>> reported;
    bool first = true;
    for (EventVerdict& verdict : play_and_judge(std::move(scripts), options, scope)) {
        if (!std::exchange(first, false)) verdict.fired.clear();
        std::erase_if(verdict.findings, [&](const Finding& each) {
            return !reported.insert({each.check.id, each.subject, each.where.line}).second;
        });
        whole.add(std::move(verdict));
    }
    return whole;
}

EventVerdict check_moves(std::vector<Script> scripts, const Sequence* clip, const CheckOptions& options) {
    EventVerdict verdict = clip != nullptr ? check_without_playing(*clip) : EventVerdict{};
    std::set<std::string> unreached;
    Time furthest;
    for (const Script& script : scripts) {
        for (const Signal& signal : signals_of(*script.clip)) unreached.insert(signal.name);
        if (script.clip.get() == clip) furthest = std::max(furthest, played_straight(script));
    }
    if (unreached.empty()) verdict.evidence.skip("the moves load no events, so there is nothing to fire");
    if (std::ranges::all_of(scripts, [](const Script& script) { return script.moves.empty(); }))
        verdict.evidence.skip("no move was made; add lines that advance");
    for (const Signal& signal : clip != nullptr ? signals_of(*clip) : std::vector<Signal>{})
        unreached.insert(signal.name);
    for (EventVerdict& each : check_scripts(std::move(scripts), options)) verdict.add(std::move(each));
    for (const FiredEvent& fired : verdict.fired) unreached.erase(fired.name);
    for (const Finding& finding : verdict.findings) unreached.erase(finding.subject);
    if (!unreached.empty())
        verdict.evidence.skip("the moves never pass " + quote(*unreached.begin()) +
                              (unreached.size() > 1 ? ", or " + counted(unreached.size() - 1, "other event") : ""));
    if (clip != nullptr && !clip->rules.empty() && furthest < clip->timing.duration) {
        verdict.evidence.skip(
            fmt::format("the rules beyond {} of {}, since no playback gets further before it ends, seeks or turns back",
                        describe(furthest), describe(clip->timing.duration)));
    }
    return verdict;
}

EventVerdict check_clip(const Sequence& clip, const std::optional<std::span<const Time>>& deltas,
                        const CheckOptions& options) {
    EventVerdict whole;
    for (std::size_t index = 0; index < scenes_of(clip).size(); ++index) {
        const Sequence& scene = scenes_of(clip)[index];
        EventVerdict verdict = check_without_playing(scene);
        if (!scene.rules.empty() || !signals_of(scene).empty()) {
            verdict.add(deltas ? check_trace(clip, index, *deltas, options)
                               : check_common_rates(borrowed(scene), options));
            // Rules about muted events have nothing to fire, and are judged all the same.
            verdict.evidence.judged = verdict.evidence.judged || (!options.player && !scene.rules.empty());
        } else if (options.player || (clip.scenes.empty() && scene.entities.empty() && count_keys(scene) == 0)) {
            verdict.evidence.given = true;
        }
        for (Finding& finding : verdict.findings) finding.clip = clip_label(scene);
        for (FiredEvent& fired : verdict.fired) fired.clip = clip_label(scene);
        whole.add(std::move(verdict));
    }
    return whole;
}
}  // namespace animstep
