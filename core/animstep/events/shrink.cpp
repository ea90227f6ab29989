#include <algorithm>
#include <animstep/events/shrink.hpp>
#include <animstep/sequence/timeline.hpp>
#include <tuple>

namespace animstep {
namespace {

constexpr int most_rounds = 30;

/// In a long list of moves, only those near the end, where the fault shows, are changed one by one.
constexpr std::size_t moves_tried = 12;

struct Step {
    Move::Op op = Move::Op::advance;
    Time amount;

    friend auto operator<=>(const Step&, const Step&) = default;
};
using Steps = std::vector<Step>;

/// Lower is simpler: moves first, then seeks, then digits, then size.
auto complexity(const Steps& steps) {
    std::size_t digits = 0;
    double total = 0;
    for (const Step& step : steps) {
        digits += to_string(step.amount).size();
        total += abs(step.amount).seconds();
    }
    return std::tuple(steps.size(), std::ranges::count(steps, Move::Op::seek, &Step::op), digits, total);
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

/// Drops the moves from `first` up to `end`, and also tries one advance in their place.
void add_shorter(const Steps& steps, std::size_t first, std::size_t end, std::vector<Steps>& out) {
    Steps rest;
    Time sum;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        if (i < first || i >= end) rest.push_back(steps[i]);
        if (i >= first && i < end)
            sum = steps[i].op == Move::Op::seek && first == 0 ? steps[i].amount : sum + steps[i].amount;
    }
    if (!rest.empty()) out.push_back(rest);
    rest.insert(rest.begin() + static_cast<std::ptrdiff_t>(first), {Move::Op::advance, sum});
    out.push_back(std::move(rest));
}

std::vector<Steps> simpler_than(const Steps& steps, Time lap) {
    std::vector<Steps> out;
    const std::size_t tail = steps.size() - std::min(steps.size(), moves_tried);
    for (std::size_t first = tail; first < steps.size(); ++first) {
        for (std::size_t end = first + 1; end <= steps.size(); ++end) add_shorter(steps, first, end, out);
    }
    for (std::size_t end = tail; end > 1; end /= 2) add_shorter(steps, 0, end, out);
    for (std::size_t i = tail; i < steps.size(); ++i) {
        for (const Time value : rounder_than(steps[i].amount, lap)) {
            Steps changed = steps;
            changed[i].amount = value;
            out.push_back(changed);
            // Also with the next advance making up the difference, so that later frames land where they did.
            if (i + 1 == steps.size() || steps[i + 1].op == Move::Op::seek) continue;
            changed[i + 1].amount += steps[i].amount - value;
            if (changed[i + 1].amount >= Time{}) out.push_back(std::move(changed));
        }
    }
    const auto now = complexity(steps);
    std::erase_if(out, [&](const Steps& each) { return complexity(each) >= now; });
    std::ranges::sort(out);
    out.erase(std::unique(out.begin(), out.end()), out.end());
    return out;
}

Steps steps_of(const Script& script) {
    Steps steps;
    for (const Move& move : script.moves) steps.push_back({move.op, move.amount});
    return steps;
}

}  // namespace

void shrink(std::vector<Failure>& failures, const CheckOptions& check) {
    std::vector<bool> improving(failures.size(), true);
    for (int round = 0; round < most_rounds; ++round) {
        std::vector<Script> batch;
        std::vector<std::size_t> owners;
        for (std::size_t i = 0; i < failures.size(); ++i) {
            if (!improving[i]) continue;
            improving[i] = false;
            const Script& script = failures[i].script;
            for (const Steps& steps : simpler_than(steps_of(script), lap_length(script.clip->timing))) {
                Script& candidate = batch.emplace_back(Script{.clip = script.clip});
                for (const auto& [op, amount] : steps) add_move(candidate, op, amount);
                owners.push_back(i);
            }
        }
        if (batch.empty()) return;
        const std::vector<EventVerdict> verdicts = check_scripts(batch, check);
        for (std::size_t i = 0; i < batch.size(); ++i) {
            Failure& failure = failures[owners[i]];
            const auto found = std::ranges::find_if(
                verdicts[i].findings, [&](const Finding& each) { return same_fault(each, failure.finding); });
            if (found == verdicts[i].findings.end() ||
                complexity(steps_of(batch[i])) >= complexity(steps_of(failure.script)))
                continue;
            failure = {*found, batch[i]};
            improving[owners[i]] = true;
        }
    }
}

}  // namespace animstep
