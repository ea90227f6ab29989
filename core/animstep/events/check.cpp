#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/parallel.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/events/check.hpp>
#include <animstep/events/content.hpp>
#include <animstep/events/phases.hpp>
#include <animstep/events/rates.hpp>
#include <animstep/events/rules.hpp>
#include <animstep/sequence/playback.hpp>
#include <animstep/sequence/timeline.hpp>
#include <set>
#include <tuple>
#include <utility>

namespace animstep {
namespace {

/// A frame this little over the limit is the limit, rounded.
constexpr Time frame_rounding = nanoseconds(1000);

/// from-inclusive fires an event on a boundary a frame later, so one on the very last boundary has had no chance yet.
void forgive_last_boundary(const Script& script, std::vector<Due>& all_due) {
    if (all_due.empty()) return;
    Playback playback(script.clip->timing, {});
    for (const Move& move : script.moves) make_move(playback, script, move);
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
        verdict.evidence.skip(fmt::format("the log stops just as {} falls due at {}; record one more frame",
                                          quote(signals[due.signal].name), describe(due.position)),
                              checks::unanswered);
    }
}

EventVerdict judge_script(const Script& script, const Log& log, const CheckOptions& options,
                          const std::optional<RuleScope>& scope, CrossFade policy) {
    const bool real = options.player != nullptr;
    const ScriptSignals all_signals(script);
    const std::span<const Signal> signals = all_signals.signals();
    std::vector<Due> due = due_in_script(script, all_signals, policy, options.reverse,
                                         real && options.slack > Time{} ? std::optional(options.slack) : std::nullopt);
    if (!real && options.crossing == Crossing::from_inclusive) forgive_last_boundary(script, due);

    Findings findings;
    const std::vector<Firing> firings =
        judge_log(script, log, all_signals, due, real ? options.slack : Time{}, findings);
    const std::size_t excused = scope ? judge_rules(script, signals, firings, *scope, findings) : 0;

    EventVerdict verdict{{findings.all()}};
    verdict.evidence.count("excused faults", excused);
    std::ranges::stable_sort(verdict.findings, {}, &Finding::frame);
    for (const Firing& firing : std::span(firings).first(options.searching ? 0 : firings.size())) {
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
    if (log.unsupported) verdict.evidence.skip("the player lacks " + printable(*log.unsupported), checks::unanswered);
    return verdict;
}

/// A player that declares no policy is held to the usual one, unless only the other explains its log.
EventVerdict judge_by_policy(const Script& script, const Log& log, const CheckOptions& options,
                             const std::optional<RuleScope>& scope) {
    const std::optional<CrossFade> declared = log.cross_fade ? log.cross_fade : script.cross_fade;
    EventVerdict verdict = judge_script(script, log, options, scope, declared.value_or(CrossFade::both));
    const auto fades = [](const Move& move) { return move.op == Move::Op::play && move.amount > Time{}; };
    if (declared || !options.player || verdict.findings.empty() || std::ranges::none_of(script.moves, fades))
        return verdict;
    EventVerdict other = judge_script(script, log, options, scope, CrossFade::incoming);
    if (other.findings.size() >= verdict.findings.size()) return verdict;
    other.evidence.skip(
        "the outgoing clip's events in a cross-fade, which the player doesn't fire; if that is its policy, answer "
        "`load` with \"cross_fade\": \"incoming\"",
        checks::unanswered);
    return other;
}

void mark_slow_frames(Script& script, const CheckOptions& options) {
    const std::optional<Rate> min_fps = min_fps_of(*script.clip, options);
    const Time longest = min_fps ? frame_time(*min_fps, 1) + frame_rounding : Time{};
    for (Move& move : script.moves) move.too_slow = min_fps && move.op == Move::Op::advance && move.amount > longest;
}

/// Cuts each script short at the first move that the player doesn't list, which it would echo and not make.
void keep_to_supported(std::vector<Script>& scripts, const CheckOptions& options, Evidence& evidence) {
    const auto asks = [](const Script& script) { return std::ranges::any_of(script.moves, needs_support, &Move::op); };
    if (std::ranges::none_of(scripts, asks)) return;
    const std::set<Move::Op> supported = supported_moves(scripts[0].clip, options);
    for (Script& script : scripts) {
        const auto first = std::ranges::find_if(
            script.moves, [&](const Move& move) { return needs_support(move.op) && !supported.contains(move.op); });
        if (first == script.moves.end()) continue;
        evidence.skip(fmt::format("the moves from each `{0}` on, since the player's answer to `load` doesn't list it "
                                  "in \"supports\"",
                                  name_of(first->op, move_names)),
                      checks::unanswered);
        script.moves.erase(first, script.moves.end());
    }
}

std::vector<EventVerdict> play_and_judge(std::vector<Script> scripts, const CheckOptions& options,
                                         const std::function<std::optional<RuleScope>(std::size_t)>& scope) {
    parallel_for(scripts.size(), [&](std::size_t i) {
        mark_slow_frames(scripts[i], options);
        if (options.clock) scripts[i] = stepped(scripts[i], *options.clock);
    });
    std::vector<Log> logs = options.player ? options.player(scripts) : std::vector<Log>(scripts.size());
    std::vector<EventVerdict> verdicts(scripts.size());
    parallel_for(scripts.size(), [&](std::size_t i) {
        const Log log = options.player ? std::move(logs[i]) : play(scripts[i], options.crossing, options.reverse);
        if (log.unsupported) scripts[i].moves.resize(log.moves_made);
        verdicts[i] = judge_by_policy(scripts[i], log, options, scope(i));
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
    const auto is_unreached = [&](const Signal& signal) { return signal.time >= length; };
    if (length < timing.duration && (!scene.rules.empty() || std::ranges::any_of(signals_of(scene), is_unreached))) {
        verdict.evidence.skip(fmt::format("the trace ends {} into {}, which lasts {}; use a longer one",
                                          describe(length), quote(clip_label(scene)), describe(timing.duration)),
                              checks::not_judged);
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
    return play_and_judge(std::move(scripts), options,
                          [&](std::size_t) { return RuleScope{.any_speed = !options.searching}; });
}

std::set<Move::Op> supported_moves(const std::shared_ptr<const Sequence>& clip, const CheckOptions& options) {
    if (!options.player || options.logged) return {Move::Op::speed, Move::Op::play, Move::Op::stop};
    return options.player(std::array{Script{.clip = clip}})[0].supports;
}

EventVerdict check_common_rates(const std::shared_ptr<const Sequence>& scene, const CheckOptions& options) {
    const std::optional<Rate> min_fps = min_fps_of(*scene, options);
    std::vector<Script> scripts;
    for (const Rate rate : common_rates(min_fps)) scripts.push_back(steady_script(scene, rate, {}, options.clock));
    const std::vector<Window> windows = rule_windows(*scene, options.clock);
    std::ranges::move(
        phase_scripts(scene, strains_of(windows, min_fps.value_or(usual_min_fps), min_fps.has_value()), options.clock),
        std::back_inserter(scripts));
    const std::size_t rates = scripts.size();
    if (!options.clock) scripts.push_back(on_event_script(scene));
    if (!options.clock && min_fps && options.player) scripts.back() = paced(scripts.back(), frame_time(*min_fps, 1));
    // Frames from event to event are far longer than real ones, so they would break rules about timing unfairly.
    const auto scope = [&](std::size_t index) {
        return index < rates ? std::optional(RuleScope{.wall_gaps = min_fps.has_value()}) : std::nullopt;
    };
    EventVerdict whole;
    std::set<std::tuple<std::string_view, std::string, std::string>> reported;
    bool first = true;
    for (EventVerdict& verdict : play_and_judge(std::move(scripts), options, scope)) {
        if (!std::exchange(first, false)) verdict.fired.clear();
        std::erase_if(verdict.findings, [&](const Finding& each) {
            return !reported.insert({each.check.id, each.subject, to_string(each.where)}).second;
        });
        whole.add(std::move(verdict));
    }
    return whole;
}

EventVerdict check_moves(std::vector<Script> scripts, const Sequence* clip, const CheckOptions& options) {
    EventVerdict verdict = clip != nullptr ? check_without_playing(*clip) : EventVerdict{};
    keep_to_supported(scripts, options, verdict.evidence);
    std::set<std::string> unreached;
    bool loads_events = false;
    bool clip_is_left = false;
    Time furthest;
    for (const Script& script : scripts) {
        const ScriptSignals all_signals(script);
        // A clip that is left on purpose needn't get to its events.
        const bool interrupted =
            std::ranges::any_of(script.moves, [](const Move& move) { return move.op >= Move::Op::play; });
        loads_events = loads_events || !all_signals.signals().empty();
        clip_is_left = clip_is_left || (interrupted && script.clip.get() == clip);
        for (const Signal& signal : interrupted ? std::span<const Signal>() : all_signals.signals())
            unreached.insert(signal.name);
        const std::vector<Time> played = script.clip.get() == clip ? played_straight(script) : std::vector<Time>{};
        if (!played.empty()) furthest = std::max(furthest, played.back());
    }
    if (!loads_events)
        verdict.evidence.skip("the moves load no events, so there is nothing to fire", checks::not_judged);
    if (std::ranges::all_of(scripts, [](const Script& script) { return script.moves.empty(); }))
        verdict.evidence.skip("no move was made; add lines that advance", checks::not_judged);
    for (const Signal& signal : clip != nullptr && !clip_is_left ? signals_of(*clip) : std::vector<Signal>{})
        unreached.insert(signal.name);
    for (EventVerdict& each : check_scripts(std::move(scripts), options)) verdict.add(std::move(each));
    for (const FiredEvent& fired : verdict.fired) unreached.erase(fired.name);
    for (const Finding& finding : verdict.findings) unreached.erase(finding.subject);
    if (!unreached.empty())
        verdict.evidence.skip("the moves never pass " + quote(*unreached.begin()) +
                                  (unreached.size() > 1 ? ", or " + counted(unreached.size() - 1, "other event") : ""),
                              checks::unanswered);
    // A repro stops at its fault on purpose, and has to pass once that is mended.
    if (clip != nullptr && !clip->rules.empty() && furthest < clip->timing.duration) {
        verdict.evidence.skip(
            fmt::format("the rules beyond {} of {}, since no playback gets further before it ends, seeks, turns back "
                        "or is interrupted",
                        describe(furthest), describe(clip->timing.duration)),
            options.logged ? checks::not_judged : checks::unanswered);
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
