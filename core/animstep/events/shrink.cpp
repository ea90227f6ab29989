#include <algorithm>
#include <animstep/events/shrink.hpp>
#include <tuple>
#include <utility>

namespace animstep {
namespace {

/// Lower is simpler: frames first, then moves that aren't advances, then digits, then size.
auto complexity(const BareMoves& moves, std::optional<Time> longest) {
    std::int64_t frames = 0;
    std::size_t others = 0;
    std::size_t digits = 0;
    double total = 0;
    for (const BareMove& move : moves) {
        const bool advances = move.op == Move::Op::advance;
        frames += 1 + (advances && longest ? (abs(move.amount) - one_tick).ticks / longest->ticks : 0);
        others += advances ? 0 : 1;
        digits += to_string(move.amount).size();
        total += abs(move.amount).seconds();
    }
    return std::tuple(frames, moves.size(), others, digits, total);
}

/// Drops the moves from `first` up to `end`, and also tries one advance in their place.
void add_shorter(const BareMoves& moves, std::size_t first, std::size_t end, std::vector<BareMoves>& out) {
    BareMoves rest;
    Time sum;
    for (std::size_t i = 0; i < moves.size(); ++i) {
        if (i < first || i >= end) rest.push_back(moves[i]);
        if (i >= first && i < end && !needs_support(moves[i].op))
            sum = moves[i].op == Move::Op::seek && first == 0 ? moves[i].amount : sum + moves[i].amount;
    }
    out.push_back(rest);
    rest.insert(rest.begin() + static_cast<std::ptrdiff_t>(first), {Move::Op::advance, sum});
    out.push_back(std::move(rest));
}

std::vector<Time> rounder_than(Time amount, Time lap) {
    std::vector<Time> values{{}, amount / 2, lap, lap * 2};
    if (lap > Time{} && amount > lap) {
        const Time rest = amount - lap * floor_div(amount, lap);
        values.insert(values.end(), {amount - lap, rest, rest + lap, rest + lap * 2});
    }
    for (Time unit = milliseconds(1000); unit >= nanoseconds(1000); unit = unit / 10) {
        const Time below = unit * floor_div(amount, unit);
        values.insert(values.end(), {below, below + unit, below - unit, unit});
    }
    std::erase_if(values, [&](Time value) { return value < Time{} && amount >= Time{}; });
    return values;
}

void add_one_rounder(const BareMoves& moves, std::size_t i, Time lap, std::vector<BareMoves>& out) {
    const bool is_speed = moves[i].op == Move::Op::speed;
    for (const Time value : is_speed ? std::vector{usual_speed * 2} : rounder_than(moves[i].amount, lap)) {
        BareMoves changed = moves;
        changed[i].amount = value;
        out.push_back(changed);
        // Also with the next advance making up the difference, so that later frames land where they did.
        if (i + 1 == moves.size() || needs_support(moves[i].op) || moves[i + 1].op != Move::Op::advance) continue;
        changed[i + 1].amount += moves[i].amount - value;
        if (changed[i + 1].amount >= Time{}) out.push_back(std::move(changed));
    }
}

std::vector<BareMoves> variations_of(const BareMoves& moves, const ShrinkRules& rules) {
    std::vector<BareMoves> out;
    const std::size_t size = moves.size();
    for (std::size_t parts = 2; parts <= 16; parts *= 2) {
        for (std::size_t part = 0; part < parts; ++part)
            add_shorter(moves, size * part / parts, size * (part + 1) / parts, out);
    }
    for (Time unit = milliseconds(100); unit >= nanoseconds(1000); unit = unit / 10) {
        for (BareMove& move : out.emplace_back(moves)) {
            if (move.op == Move::Op::advance) move.amount = unit * floor_div(move.amount + unit / 2, unit);
        }
    }
    const std::size_t tail = size - std::min(size, rules.last_moves);
    add_shorter(moves, 0, tail, out);
    for (std::size_t first = tail; first < size; ++first) {
        for (std::size_t end = first + 1; end <= size; ++end) add_shorter(moves, first, end, out);
        add_one_rounder(moves, first, rules.lap, out);
    }
    return out;
}

}  // namespace

std::vector<BareMoves> Shrinker::next_round() {
    if (!std::exchange(gained_, false) || rounds_left_-- == 0) return {};
    std::vector<BareMoves> candidates = variations_of(best_, rules_);
    rules_.revise(best_, candidates);
    const auto now = complexity(best_, rules_.longest_frame);
    std::erase_if(candidates,
                  [&](const BareMoves& each) { return each.empty() || complexity(each, rules_.longest_frame) >= now; });
    candidates.push_back(best_);
    std::ranges::sort(candidates);
    candidates.erase(std::unique(candidates.begin(), candidates.end()), candidates.end());
    return candidates;
}

bool Shrinker::offer(const BareMoves& failing) {
    if (complexity(failing, rules_.longest_frame) >= complexity(best_, rules_.longest_frame)) return failing == best_;
    best_ = failing;
    return gained_ = true;
}

}  // namespace animstep
