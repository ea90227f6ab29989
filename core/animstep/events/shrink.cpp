#include <algorithm>
#include <animstep/events/batch.hpp>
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
    std::uint32_t clip = 0;

    friend auto operator<=>(const Step&, const Step&) = default;
};
using Steps = std::vector<Step>;

/// Lower is simpler: frames first, then moves that aren't advances, then digits, then size. No frame is over `longest`.
auto complexity(const Steps& steps, std::optional<Time> longest) {
    std::int64_t frames = 0;
    std::size_t others = 0;
    std::size_t digits = 0;
    double total = 0;
    for (const Step& step : steps) {
        const bool advances = step.op == Move::Op::advance;
        frames += 1 + (advances && longest ? (abs(step.amount) - one_tick).ticks / longest->ticks : 0);
        others += advances ? 0 : 1;
        digits += to_string(step.amount).size();
        total += abs(step.amount).seconds();
    }
    return std::tuple(frames, steps.size(), others, digits, total);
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
        if (i >= first && i < end && !needs_support(steps[i].op))
            sum = steps[i].op == Move::Op::seek && first == 0 ? steps[i].amount : sum + steps[i].amount;
    }
    if (!rest.empty()) out.push_back(rest);
    rest.insert(rest.begin() + static_cast<std::ptrdiff_t>(first), {Move::Op::advance, sum});
    out.push_back(std::move(rest));
}

std::vector<Steps> simpler_than(const Steps& steps, Time lap, std::optional<Time> longest) {
    std::vector<Steps> out;
    const std::size_t tail = steps.size() - std::min(steps.size(), moves_tried);
    for (std::size_t first = tail; first < steps.size(); ++first) {
        for (std::size_t end = first + 1; end <= steps.size(); ++end) add_shorter(steps, first, end, out);
    }
    for (std::size_t end = tail; end > 1; end /= 2) add_shorter(steps, 0, end, out);
    for (std::size_t i = tail; i < steps.size(); ++i) {
        const bool is_speed = steps[i].op == Move::Op::speed;
        for (const Time value : is_speed ? std::vector{usual_speed * 2} : rounder_than(steps[i].amount, lap)) {
            Steps changed = steps;
            changed[i].amount = value;
            out.push_back(changed);
            // Also with the next advance making up the difference, so that later frames land where they did.
            if (i + 1 == steps.size() || needs_support(steps[i].op) || steps[i + 1].op != Move::Op::advance) continue;
            changed[i + 1].amount += steps[i].amount - value;
            if (changed[i + 1].amount >= Time{}) out.push_back(std::move(changed));
        }
    }
    const auto now = complexity(steps, longest);
    std::erase_if(out, [&](const Steps& each) { return complexity(each, longest) >= now; });
    std::ranges::sort(out);
    out.erase(std::unique(out.begin(), out.end()), out.end());
    return out;
}

Steps steps_of(const Script& script) {
    Steps steps;
    for (const Move& move : script.moves) steps.push_back({move.op, move.amount, move.clip});
    return steps;
}

/// Whether engines can be expected to agree on these moves, as they can on those that the search makes.
bool is_fair(const Steps& steps, const Timing& timing) {
    bool advanced = false;
    for (const auto& [op, amount, clip] : steps) {
        if (op == Move::Op::seek && amount + (timing.loop == Loop::once ? Time{} : one_tick) > timing.duration)
            return false;
        if (!advanced && (op >= Move::Op::play || (op == Move::Op::speed && amount <= Time{}))) return false;
        advanced = op != Move::Op::play && (advanced || op == Move::Op::advance);
    }
    return true;
}

Script with_steps(const Script& script, const Steps& steps) {
    Script result{.clip = script.clip, .others = script.others};
    for (const auto& [op, amount, clip] : steps) {
        add_move(result, op, amount);
        result.moves.back().clip = clip;
    }
    return result;
}

}  // namespace

void shrink(std::vector<Failure>& failures, const CheckOptions& check) {
    if (failures.empty()) return;
    const Sequence& scene = *failures[0].script.clip;
    const std::optional<Rate> min_fps = min_fps_of(scene, check);
    const std::optional<Time> longest = min_fps ? std::optional(frame_time(*min_fps, 1)) : std::nullopt;
    std::vector<bool> improving(failures.size(), true);
    ScriptBatch batch(scene, check, [&](const Script& script, std::size_t owner, const EventVerdict& verdict) {
        Failure& failure = failures[owner];
        const auto found = std::ranges::find_if(verdict.findings,
                                                [&](const Finding& each) { return same_fault(each, failure.finding); });
        if (found == verdict.findings.end() ||
            complexity(steps_of(script), longest) >= complexity(steps_of(failure.script), longest))
            return;
        failure = {*found, script};
        improving[owner] = true;
    });
    for (int round = 0; round < most_rounds; ++round) {
        for (std::size_t i = 0; i < failures.size(); ++i) {
            if (!improving[i]) continue;
            improving[i] = false;
            const Script script = failures[i].script;  // which a batch may replace
            for (const Steps& steps : simpler_than(steps_of(script), lap_length(scene.timing), longest)) {
                if (is_fair(steps, scene.timing)) batch.add(with_steps(script, steps), i);
            }
        }
        batch.flush();
    }
}

}  // namespace animstep
