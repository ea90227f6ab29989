#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/diff/moments.hpp>
#include <animstep/events/rule_names.hpp>
#include <animstep/events/rules.hpp>
#include <animstep/sequence/player.hpp>
#include <animstep/sequence/timeline.hpp>

#include <functional>

namespace animstep {
namespace {

/// Deltas are whole nanoseconds, so wall times drift this little from the exact frame times.
constexpr Time wall_rounding = nanoseconds(1000);

std::string in_ms(Time time) { return trimmed_decimals(time.milliseconds(), 2) + " ms"; }

/// A firing that answers to something due.
struct Event {
    std::string_view name;
    std::size_t move = 0;
    Due due;
};

class RuleJudge {
public:
    RuleJudge(const Script& script, std::span<const Signal> signals, std::span<const Firing> firings, RuleScope scope,
              Findings& findings)
        : script_(&script),
          clip_(script.clip.get()),
          signals_(signals),
          wall_gaps_(scope.wall_gaps),
          findings_(&findings),
          played_(played_straight(script, scope)),
          rule_names_(*clip_),
          changes_(scene_changes(*clip_)) {
        Time game;
        for (const Move& move : std::span(script.moves).first(played_.size())) {
            if (move.op == Move::Op::advance) game += move.amount;
            // Nor are later events late by what a clock dropped of a frame that was too slow.
            if (move.too_slow) game = move.wall;
            game_.push_back(game);
        }
        for (const Firing& firing : firings) {
            if (!firing.due || std::max(firing.move, firing.due->move) >= played_.size()) continue;
            all_events_.push_back({firing.name, firing.move, *firing.due});
            index_.add(firing.name);
        }
    }

    void judge(const Rule& rule) {
        rule_ = &rule;
        names_ = rule_names_.of(rule);
        events_.clear();
        for (const std::size_t i : index_.find(names_)) events_.push_back(all_events_[i]);
        if (rule.kind == RuleKind::count || rule.kind == RuleKind::order) return judge_passes();
        if (rule.kind == RuleKind::apart || rule.kind == RuleKind::seen) return judge_gaps();
        for (const Event& event : events_) rule.kind == RuleKind::late ? judge_late(event) : judge_during(event);
    }

    [[nodiscard]] std::size_t excused() const { return excused_; }

private:
    [[nodiscard]] Check check() const {
        constexpr std::array by_kind{checks::count_rule, checks::order_rule,  checks::apart_rule, checks::late_rule,
                                     checks::seen_rule,  checks::during_rule, checks::during_rule};
        return by_kind[static_cast<std::size_t>(rule_->kind)];
    }

    void report(std::optional<Time> due, std::size_t move, const std::string& problem) {
        findings_->add({check(),
                        rule_->events[0],
                        fmt::format("{}, in {}", problem, describe_frame(*script_, move)),
                        due,
                        {},
                        rule_->where,
                        script_->moves[move].frame});
    }

    /// Whether a fault is down to this event's frame being slower than the rules have to stand.
    bool excuse(const Event& event) {
        excused_ += script_->moves[event.move].too_slow ? 1 : 0;
        return script_->moves[event.move].too_slow;
    }

    /// A pass runs from 0 to the duration, forwards. Only those that playback finished are judged.
    void judge_passes() {
        const Timing& timing = clip_->timing;
        std::map<std::int64_t, std::vector<const Event*>> by_lap;
        for (const Event& event : events_) {
            if (!event.due.returning) by_lap[event.due.lap].push_back(&event);
        }
        const std::int64_t laps =
            timing.loop == Loop::once ? 1 : timing.laps.value_or(std::numeric_limits<std::int64_t>::max());
        for (std::int64_t lap = 0; lap < laps && findings_->has_room(check(), rule_->events[0]); ++lap) {
            // Clear of the end, because an event exactly there may fire a frame later.
            const auto finished =
                std::ranges::upper_bound(played_, lap_length(timing) * lap + timing.duration + milliseconds(1) / 2);
            if (finished == played_.end() &&
                (timing.loop != Loop::once || played_.empty() || played_.back() < timing.duration))
                return;
            const auto move = std::min(static_cast<std::size_t>(finished - played_.begin()), played_.size() - 1);
            rule_->kind == RuleKind::count ? judge_count(by_lap[lap], move) : judge_order(by_lap[lap], move);
            if (by_lap.rbegin()->first == lap && by_lap[lap].empty()) return;  // the laps after this are just as empty
        }
    }

    void judge_count(const std::vector<const Event*>& pass, std::size_t last_move) {
        const std::int64_t count = std::ssize(pass);
        if (count >= rule_->least.value_or(0) && count <= rule_->most.value_or(count)) return;
        const bool too_few = count < rule_->least.value_or(0);
        const std::string wanted = fmt::format("{}{}",
                                               rule_->least == rule_->most ? ""
                                               : too_few                   ? "at least "
                                                                           : "at most ",
                                               (too_few ? rule_->least : rule_->most).value_or(0));
        report(pass.empty() ? std::nullopt : std::optional(pass.back()->due.position),
               pass.empty() ? last_move : pass.back()->move,
               fmt::format("{} fired {} in one pass, where the rule says {}", quote(names_[0]),
                           counted(pass.size(), "time"), wanted));
    }

    /// The list must be found in the pass in that order, and no event may first fire before its turn.
    void judge_order(const std::vector<const Event*>& pass, std::size_t last_move) {
        auto next = names_.begin();
        for (const Event* event : pass) {
            if (next == names_.end()) return;
            if (event->name == *next) {
                ++next;
            } else if (std::find(names_.begin(), next, event->name) == next) {
                return report(event->due.position, event->move,
                              fmt::format("{}, due at {}, fired before {}", quote(event->name),
                                          describe_due(*clip_, event->due), quote(*next)));
            }
        }
        if (next != names_.end())
            report({}, last_move, fmt::format("the pass ended before {} fired in its turn", quote(*next)));
    }

    /// Each firing is held against the other event's latest: either way round for `apart`, begin then end for `seen`.
    void judge_gaps() {
        std::array<const Event*, 2> latest{};
        for (const Event& event : events_) {
            const bool first = event.name == names_[0];
            const bool second = event.name == names_[1];
            const bool one_range = rule_->kind == RuleKind::seen || names_[1].ends_with(".end");
            if (second && latest[0] != nullptr) judge_gap(*latest[0], event);
            if (first && !second && !one_range && latest[1] != nullptr) judge_gap(*latest[1], event);
            if (first) latest[0] = &event;
            if (second) latest[1] = &event;
        }
    }

    void judge_gap(const Event& earlier, const Event& later) {
        const Move& from = script_->moves[earlier.move];
        const Move& to = script_->moves[later.move];
        const auto both = [&] {
            return fmt::format("{}, due at {}, and {}, due at {},", quote(earlier.name),
                               describe_due(*clip_, earlier.due), quote(later.name), describe_due(*clip_, later.due));
        };
        if (rule_->by == Gap::time) {
            const Time in_clip = later.due.position - earlier.due.position;
            const Time gap = wall_gaps_ && in_clip >= rule_->time ? to.wall - from.wall : in_clip;
            if (gap + wall_rounding >= rule_->time || (in_clip >= rule_->time && excuse(earlier))) return;
            return report(
                later.due.position, later.move,
                fmt::format("{} fired {} apart, where the rule says {}", both(), in_ms(gap), in_ms(rule_->time)));
        }
        const char* unit = rule_->by == Gap::step ? "step" : "frame";
        if (rule_->by == Gap::step ? earlier.move != later.move : from.frame != to.frame) return;
        if (earlier.due.position != later.due.position && excuse(later)) return;
        report(later.due.position, later.move,
               rule_->kind == RuleKind::seen
                   ? fmt::format("no {0} saw {1} open: {2} fired in one {0}", unit, quote(rule_->events[0]), both())
                   : fmt::format("{} fired in the same {}", both(), unit));
    }

    void judge_late(const Event& event) {
        const std::size_t move = event.due.move;
        const Time covered = played_[move] - (move == 0 ? Time{} : played_[move - 1]);
        const Time beyond = played_[move] - event.due.position;
        const Time was_due =
            game_[move] -
            (covered > Time{} ? scaled(beyond, script_->moves[move].amount.ticks, covered.ticks) : beyond);
        const Time late = script_->moves[event.move].wall - was_due;
        if (late <= rule_->time + wall_rounding || excuse(event)) return;
        report(event.due.position, event.move,
               fmt::format("{}, due at {}, fired {} late, where the rule allows {}", quote(event.name),
                           describe_due(*clip_, event.due), in_ms(late), in_ms(rule_->time)));
    }

    /// A handler sees the scene as it is when the event fires, which can be a frame after it was due.
    void judge_during(const Event& event) {
        if (!poser_) poser_.emplace(*clip_);
        const auto holds = [&](Time time) {
            const Pose& pose = poser_->at(time);
            return rule_->kind == RuleKind::while_camera ? pose.camera == rule_->entity : is_shown(pose, rule_->entity);
        };
        const bool when_due = holds(time_in_clip(clip_->timing, event.due));
        if (when_due && (holds(clip_time(clip_->timing, played_[event.move])) || excuse(event)))
            return judge_rest_of_range(event, holds);
        report(event.due.position, event.move,
               fmt::format("{}, due at {}, fired {} {} was {}", quote(event.name), describe_due(*clip_, event.due),
                           when_due ? "just after" : "while", quote(clip_->entities[rule_->entity].id),
                           rule_->kind == RuleKind::while_visible ? "hidden"
                           : when_due                             ? "cut away from"
                                                                  : "not the live camera"));
    }

    /// A rule that names a whole range, and not one of its ends, holds for as long as that is open.
    void judge_rest_of_range(const Event& event, const std::function<bool(Time)>& holds) {
        if (event.name == rule_->events[0]) return;
        const Signal& begin = signals_[event.due.signal];
        for (auto time = changes_.upper_bound(begin.time);
             time != changes_.end() && *time < signals_[begin.partner].time; ++time) {
            if (holds(*time)) continue;
            return report(
                event.due.position, event.move,
                fmt::format("{} is {} at {}, inside {}, which opened", quote(clip_->entities[rule_->entity].id),
                            rule_->kind == RuleKind::while_visible ? "hidden" : "cut away from",
                            describe_moment(*time, clip_->rate), quote(rule_->events[0])));
        }
    }

    const Script* script_;
    const Sequence* clip_;
    std::span<const Signal> signals_;
    bool wall_gaps_;
    Findings* findings_;
    std::vector<Time> played_;  // after each move
    std::vector<Time> game_;    // the same in the game's time, which no speed scales
    RuleNames rule_names_;
    std::set<Time> changes_;
    std::vector<Event> all_events_;
    FiringIndex index_;
    std::optional<Poser> poser_;
    std::size_t excused_ = 0;

    std::vector<Event> events_;  // of the rule in hand
    const Rule* rule_ = nullptr;
    std::vector<std::string> names_;
};

}  // namespace

std::vector<Time> played_straight(const Script& script, RuleScope scope) {
    std::vector<Time> played;
    Time speed = usual_speed;
    Time position;
    for (const Move& move : script.moves) {
        const bool goes_on = move.op == Move::Op::advance || (move.op == Move::Op::speed && scope.any_speed);
        if (!goes_on || move.amount < Time{}) break;
        if (move.op == Move::Op::speed) speed = move.amount;
        if (move.op == Move::Op::advance)
            position += speed == usual_speed ? move.amount : scaled(move.amount, speed.ticks, usual_speed.ticks);
        played.push_back(position);
    }
    return played;
}

std::size_t judge_rules(const Script& script, std::span<const Signal> signals, std::span<const Firing> firings,
                        RuleScope scope, Findings& findings) {
    if (script.clip->rules.empty()) return 0;
    RuleJudge judge(script, signals, firings, scope, findings);
    for (const Rule& rule : script.clip->rules) judge.judge(rule);
    return judge.excused();
}

}  // namespace animstep
