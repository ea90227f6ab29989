#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/events/judge.hpp>
#include <utility>

namespace animstep {
namespace {

constexpr const char* left_open = ", where its clip is interrupted; the range stays open";

/// The firings due under one name, each to be claimed once.
struct Queue {
    std::vector<const Due*> required;
    std::vector<const Due*> optional;
    std::size_t next = 0;  // the required ones before this were claimed or missed
    const Due* last_claimed = nullptr;
    std::size_t last_move = 0;
};

class Judge {
public:
    Judge(const Script& script, const ScriptSignals& all_signals, Time slack, Findings& findings)
        : script_(&script),
          all_signals_(&all_signals),
          signals_(all_signals.signals()),
          slack_(slack),
          findings_(&findings) {}

    std::vector<Firing> run(const Log& log, std::span<const Due> all_due) {
        for (const Due& due : all_due) {
            Queue& queue = queues_[signals_[due.signal].name];
            (due.optional ? queue.optional : queue.required).push_back(&due);
        }
        std::vector<Firing> firings;
        for (const auto& [move, name] : log.fired) {
            const Due* due = claim(queues_[name], move);
            if (due != nullptr) check_order(*due, move);
            if (due == nullptr) due = report_extra(name, move);
            firings.push_back({name, move, due != nullptr ? std::optional(*due) : std::nullopt});
        }
        for (auto& [name, queue] : queues_) skip_missed(queue, script_->moves.size());
        return firings;
    }

private:
    void report(const Check& rule, const Due& due, std::size_t move, const std::string& problem) {
        const Signal& signal = signals_[due.signal];
        if (!findings_->has_room(rule, signal.name)) return;
        Finding finding{rule,
                        signal.name,
                        fmt::format("{}, due at {}, {}", quote(signal.name),
                                    describe_due(all_signals_->owner(due.signal), due), problem),
                        due.position,
                        {},
                        all_signals_->where(due.signal),
                        script_->moves[move].frame};
        if (rule == checks::lost && due.interrupts) finding.cause = left_open;
        findings_->add(std::move(finding));
    }

    void skip_missed(Queue& queue, std::size_t move) {
        for (; queue.next < queue.required.size() && queue.required[queue.next]->latest < move; ++queue.next) {
            const Due& due = *queue.required[queue.next];
            report(checks::lost, due, due.move,
                   fmt::format("should have fired in {}{}", describe_frame(*script_, due.move),
                               due.interrupts ? left_open : ""));
        }
    }

    /// The first deadline that this firing can meet. It is the next one, except where two clips play.
    static const Due* claim_required(Queue& queue, std::size_t move) {
        const auto next = queue.required.begin() + static_cast<std::ptrdiff_t>(queue.next);
        for (auto each = next; each != queue.required.end(); ++each) {
            if ((*each)->earliest <= move) {
                std::rotate(next, each, each + 1);
                return queue.required[queue.next++];
            }
            if (!(*each)->overlapped) break;
        }
        return nullptr;
    }

    const Due* claim(Queue& queue, std::size_t move) {
        skip_missed(queue, move);
        const Due* due = claim_required(queue, move);
        if (due == nullptr) {
            std::erase_if(queue.optional, [&](const Due* each) { return each->latest < move; });
            const auto found =
                std::ranges::find_if(queue.optional, [&](const Due* each) { return each->earliest <= move; });
            if (found == queue.optional.end()) return nullptr;
            due = *found;
            queue.optional.erase(found);
        }
        queue.last_claimed = due;
        queue.last_move = move;
        return due;
    }

    /// Events that share a moment may fire in any order, but a lap's last comes before the next lap's first.
    void check_order(const Due& due, std::size_t move) {
        // An optional firing may have been matched to the wrong one of two, so it says nothing about order.
        if (due.direction == 0 || due.optional || due.overlapped || has_optional_twin(due)) return;
        const Due* earlier = std::exchange(furthest_, &due);
        if (earlier == nullptr || earlier->sweep != due.sweep) return;
        const Time behind = (earlier->position - due.position) * due.direction;
        if (behind <= slack_ && (behind < Time{} || (earlier->lap - due.lap) * due.direction <= 0)) return;
        furthest_ = earlier;
        report(
            checks::order, due, move,
            fmt::format("fired after {}, due at {}, in {}", quote(signals_[earlier->signal].name),
                        describe_due(all_signals_->owner(earlier->signal), *earlier), describe_frame(*script_, move)));
    }

    [[nodiscard]] bool has_optional_twin(const Due& due) {
        return std::ranges::any_of(queues_[signals_[due.signal].name].optional, [&](const Due* each) {
            return each->earliest <= due.latest && each->latest >= due.earliest;
        });
    }

    /// Returns the firing that this one repeats, if it is a repeat.
    const Due* report_extra(const std::string& name, std::size_t move) {
        Queue& queue = queues_[name];
        const Move& made = script_->moves[move];
        const Due* last = queue.last_claimed;
        const bool stood_in =
            last != nullptr && last->optional && last->direction == 0;  // for a range that may be open
        if (last != nullptr && !stood_in && made.op == Move::Op::advance &&
            move <= std::max(last->latest, queue.last_move) + 1) {
            queue.last_move = move;
            report(checks::doubled, *last, move, "fired again in " + describe_frame(*script_, move));
            return last;
        }
        if (!findings_->has_room(checks::unexpected, name)) return nullptr;
        const auto signal = std::ranges::find(signals_, name, &Signal::name);
        const bool known = signal != signals_.end();
        const std::string why = !known                            ? "but the clip has no such event"
                                : signal->role == SignalRole::end ? "which ends no open range"
                                                                  : how_it_moves(move);
        findings_->add({checks::unexpected,
                        name,
                        fmt::format("{} fired in {}, {}", quote(name), describe_frame(*script_, move), why),
                        known ? std::optional(signal->time) : std::nullopt,
                        {},
                        known ? all_signals_->where(signal - signals_.begin()) : Location{script_->file, made.line},
                        made.frame});
        return nullptr;
    }

    /// Why nothing is due in this move.
    [[nodiscard]] std::string how_it_moves(std::size_t move) const {
        const Move& made = script_->moves[move];
        if (made.op != Move::Op::advance) return fmt::format("which is a {}", name_of(made.op, move_names));
        std::optional<Time> speed;
        std::optional<Move::Op> change;
        for (std::size_t earlier = move; earlier-- > 0 && (!speed || !change);) {
            const Move& each = script_->moves[earlier];
            if (each.op == Move::Op::speed && !speed) speed = each.amount;
            if (each.op >= Move::Op::play && !change) change = each.op;
        }
        if (change == Move::Op::stop) return "after playback was stopped";
        if (speed == Time{}) return "while playback is paused";
        if ((made.amount < Time{}) != (speed.value_or(usual_speed) < Time{})) return "which moves backwards";
        return change ? "in which no clip that is playing passes it" : "which doesn't pass it";
    }

    const Script* script_;
    const ScriptSignals* all_signals_;
    std::span<const Signal> signals_;
    Time slack_;
    Findings* findings_;
    std::map<std::string, Queue> queues_;
    const Due* furthest_ = nullptr;
};

}  // namespace

std::vector<Firing> judge_log(const Script& script, const Log& log, const ScriptSignals& all_signals,
                              std::span<const Due> due, Time slack, Findings& findings) {
    return Judge(script, all_signals, slack, findings).run(log, due);
}

std::string describe_frame(const Script& script, std::size_t move) {
    const Move& made = script.moves[move];
    std::string text = fmt::format("frame {}", made.frame);
    if (made.line != 0) text += fmt::format(" ({})", printable(to_string(Location{script.file, made.line})));
    return script.description.empty() ? text : text + " " + script.description;
}

}  // namespace animstep
