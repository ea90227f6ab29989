#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/parallel.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/sequence/playback.hpp>
#include <animstep/sequence/timeline.hpp>
#include <animstep/verify/check.hpp>
#include <animstep/verify/content.hpp>
#include <animstep/verify/rules.hpp>
#include <set>
#include <utility>

namespace animstep {
namespace {

enum class RuleScope : std::uint8_t { none, clip_gaps, wall_gaps };

/// from-inclusive fires an event on a boundary a frame later, so one on the very last boundary has had no chance yet.
void forgive_last_boundary(const Session& session, std::vector<Due>& all_due) {
    if (all_due.empty()) return;
    Playback playback(session.clip->timing, {});
    for (const Move& move : session.moves)
        move.op == Move::Op::seek ? playback.seek(move.amount) : playback.advance(move.amount);
    for (Due& due : all_due) {
        const bool at_the_end = due.latest + 1 == session.moves.size() && due.position == playback.position();
        due.optional = due.optional || (at_the_end && !playback.finished());
    }
}

/// An event that is due within the slack of where a log stops may have been on its way.
void note_pending(const Session& session, std::span<const Signal> signals, std::span<const Due> all_due,
                  std::span<const Firing> firings, Verdict& verdict) {
    for (const Due& due : all_due) {
        if (!due.optional || due.direction == 0 || due.move + 1 != session.moves.size()) continue;
        const auto answers = [&](const Firing& firing) {
            return firing.due && firing.due->signal == due.signal && firing.due->position == due.position;
        };
        if (std::ranges::any_of(firings, answers)) continue;
        verdict.not_checked.push_back(fmt::format("the log stops just as {} falls due at {}; record one more frame",
                                                  quote(signals[due.signal].name), describe(due.position)));
    }
}

Verdict judge_session(const Session& session, const CheckOptions& options, RuleScope scope) {
    const bool real = options.logged || options.player;
    const std::vector<Signal> signals = signals_of(*session.clip);
    std::vector<Due> due = due_events(session.clip->timing, signals, session.moves, options.reverse,
                                      real && options.slack > Time{} ? std::optional(options.slack) : std::nullopt);
    if (!real && options.crossing == Crossing::from_inclusive) forgive_last_boundary(session, due);

    Findings findings;
    const std::vector<Firing> firings = judge_log(session, signals, due, real ? options.slack : Time{}, findings);
    if (scope != RuleScope::none) judge_rules(session, signals, firings, scope == RuleScope::wall_gaps, findings);

    Verdict verdict{.findings = findings.all()};
    std::ranges::stable_sort(verdict.findings, {}, &Finding::frame);
    for (const Firing& firing : firings) {
        const Move& move = session.moves[firing.move];
        const auto named = firing.due ? signals.begin() + static_cast<std::ptrdiff_t>(firing.due->signal)
                                      : std::ranges::find(signals, firing.name, &Signal::name);
        const Time time = named == signals.end() ? Time{} : named->time;
        verdict.fired.push_back({firing.name, time, firing.due ? firing.due->position : time, move.frame, move.wall});
    }
    if (options.logged) note_pending(session, signals, due, firings, verdict);
    if (session.unsupported) verdict.not_checked.push_back("the player lacks " + printable(*session.unsupported));
    return verdict;
}

std::vector<Verdict> play_and_judge(std::vector<Session> sessions, const CheckOptions& options,
                                    const std::function<RuleScope(std::size_t)>& scope) {
    if (options.clock)
        parallel_for(sessions.size(), [&](std::size_t i) { sessions[i] = stepped(sessions[i], *options.clock); });
    if (options.player) options.player(sessions);
    std::vector<Verdict> verdicts(sessions.size());
    parallel_for(sessions.size(), [&](std::size_t i) {
        if (!options.player && !options.logged) play(sessions[i], options.crossing, options.reverse);
        verdicts[i] = judge_session(sessions[i], options, scope(i));
    });
    return verdicts;
}

/// The frames that fall within one scene of a chain, which is on its own time from its first frame.
Verdict check_trace(const Sequence& clip, std::size_t index, std::span<const Time> deltas,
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
    Session session = session_of(played, deltas.subspan(skipped), "");
    const Time length = time_played(deltas.subspan(skipped), options.clock);
    for (Move& move : session.moves) move.frame += static_cast<std::int64_t>(skipped);

    std::vector<Session> sessions;
    sessions.push_back(std::move(session));
    Verdict verdict = std::move(check_sessions(std::move(sessions), options)[0]);
    for (FiredEvent& fired : verdict.fired) fired.wall += wall;
    if (length < timing.duration) {
        verdict.not_checked.push_back(fmt::format("the trace ends {} into {}, which lasts {}", describe(length),
                                                  quote(clip_label(scene)), describe(timing.duration)));
    }
    return verdict;
}

}  // namespace

void Verdict::add(Verdict other) {
    std::ranges::move(other.fired, std::back_inserter(fired));
    std::ranges::move(other.findings, std::back_inserter(findings));
    for (std::string& reason : other.not_checked) {
        if (std::ranges::find(not_checked, reason) == not_checked.end()) not_checked.push_back(std::move(reason));
    }
}

std::vector<Verdict> check_sessions(std::vector<Session> sessions, const CheckOptions& options) {
    return play_and_judge(std::move(sessions), options, [](std::size_t) { return RuleScope::wall_gaps; });
}

Verdict check_common_rates(const std::shared_ptr<const Sequence>& scene, const CheckOptions& options) {
    std::vector<Session> sessions = common_rate_sessions(scene, options.clock);
    const std::size_t rates = sessions.size();
    if (!options.clock) sessions.push_back(on_event_session(scene));
    // Frames from event to event are far longer than real ones, so they would break rules about timing unfairly.
    const auto scope = [&](std::size_t index) { return index < rates ? RuleScope::clip_gaps : RuleScope::none; };
    Verdict whole;
    std::set<std::tuple<std::string, std::string, std::uint32_t>> reported;
    bool first = true;
    for (Verdict& verdict : play_and_judge(std::move(sessions), options, scope)) {
        if (!std::exchange(first, false)) verdict.fired.clear();
        std::erase_if(verdict.findings, [&](const Finding& each) {
            return !reported.insert({each.rule, each.event, each.where.line}).second;
        });
        whole.add(std::move(verdict));
    }
    return whole;
}

Verdict check_clip(const Sequence& clip, const std::optional<std::span<const Time>>& deltas,
                   const CheckOptions& options) {
    Verdict whole;
    for (std::size_t index = 0; index < scenes_of(clip).size(); ++index) {
        const Sequence& scene = scenes_of(clip)[index];
        Verdict verdict{.findings = check_content(scene)};
        if (!scene.rules.empty() || !signals_of(scene).empty()) {
            verdict.add(deltas ? check_trace(clip, index, *deltas, options)
                               : check_common_rates(borrowed(scene), options));
        }
        for (Finding& finding : verdict.findings) finding.clip = clip_label(scene);
        for (FiredEvent& fired : verdict.fired) fired.clip = clip_label(scene);
        whole.add(std::move(verdict));
    }
    return whole;
}

}  // namespace animstep
