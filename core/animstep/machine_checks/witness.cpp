#include <fmt/format.h>

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/machine/machine.hpp>
#include <animstep/machine_checks/witness.hpp>

namespace animstep::machines {
namespace {

using Shows = std::function<bool(const MachineMoves&)>;

bool is_wait(const MachineMove& move) { return move.op == MachineMove::Op::advance; }

/// Waits that follow each other become one, in the longest frames.
MachineMoves in_long_frames(const MachineMoves& moves, Time frame) {
    MachineMoves joined;
    Time waited;
    for (const MachineMove& move : moves) {
        if (!is_wait(move) || joined.empty() || !is_wait(joined.back())) {
            joined.push_back(move);
            waited = {};
        }
        if (!is_wait(move)) continue;
        waited += move.dt * move.frames;
        joined.back() = {.dt = frame, .frames = floor_div(waited + frame - one_tick, frame)};
    }
    return joined;
}

void drop_needless(MachineMoves& moves, const Shows& shows) {
    for (std::size_t i = moves.size(); i-- > 0;) {
        MachineMoves fewer = moves;
        fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(i));
        if (shows(fewer)) moves = std::move(fewer);
    }
}

void shorten_wait(MachineMoves& moves, std::size_t index, const Shows& shows) {
    MachineMoves tried = moves;
    for (std::int64_t too_few = 0; moves[index].frames - too_few > 1;) {
        tried[index].frames = (too_few + moves[index].frames) / 2;
        (shows(tried) ? moves[index].frames : too_few) = tried[index].frames;
    }
}

std::string action_text(const MachineMove& move) {
    std::string name = move.name;
    for (const std::string_view prefix : {"parameters/", "conditions/"}) {
        if (name.starts_with(prefix)) name.erase(0, prefix.size());
    }
    if (move.op != MachineMove::Op::set)
        return (move.op == MachineMove::Op::travel ? "travel to " : "start ") + move.to;
    if (move.value.empty()) return fmt::format("set {} to {}", name, move.to);
    const double value = move.value[0];
    if (name.starts_with(expression_prefix))
        return fmt::format("let `{}` {}", name.substr(expression_prefix.size()), value != 0 ? "hold" : "fail");
    if (move.is_flag) return (value != 0 ? "set " : "clear ") + name;
    if (name.ends_with("/request") && value >= 1 && value <= 3)
        return (value == 1 ? "fire " : value == 2 ? "abort " : "fade out ") + name.substr(0, name.rfind('/'));
    return fmt::format("set {} to {}", name,
                       move.value.size() == 1
                           ? setup_number(value)
                           : fmt::format("({}, {})", setup_number(value), setup_number(move.value[1])));
}

}  // namespace

MachineMoves fewest_moves(MachineMoves moves, Time longest_frame, const Shows& shows) {
    const auto try_long_frames = [&] {
        MachineMoves coarse = in_long_frames(moves, longest_frame);
        if (!coarse.empty() && is_wait(coarse.back())) coarse.back().frames += 2;  // which the last wait can lose again
        if (shows(coarse)) moves = std::move(coarse);
    };
    try_long_frames();
    drop_needless(moves, shows);
    try_long_frames();
    for (std::size_t index = 0; index < moves.size(); ++index) {
        if (is_wait(moves[index])) shorten_wait(moves, index, shows);
    }
    return moves;
}

std::string tell_moves(const MachineMoves& moves) {
    constexpr std::size_t most_steps = 8;
    std::vector<std::string> steps;
    Time waited;
    for (const MachineMove& move : moves) {
        if (is_wait(move)) {
            waited += move.dt * move.frames;
        } else if (waited == Time{} && !steps.empty()) {
            steps.back() += " and " + action_text(move);
        } else {
            const std::string length = trimmed_decimals(waited.seconds(), 3);
            steps.push_back((waited == Time{} ? ""
                             : steps.empty()  ? "after " + length + " s "
                                              : length + " s later ") +
                            action_text(move));
            waited = {};
        }
    }
    if (steps.size() > most_steps) {
        steps.erase(steps.begin(), steps.end() - most_steps);
        steps[0] = "...";
    }
    return printable(join(steps, "; "));
}

}  // namespace animstep::machines
