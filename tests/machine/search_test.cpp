#include <fmt/format.h>

#include <animstep/base/random.hpp>
#include <animstep/machine_checks/check.hpp>

#include "support/clips.hpp"

// The search picks a few moments by reasoning. Random play knows nothing of that, and must find nothing more.
namespace animstep {
namespace {

constexpr int random_states = 4;
constexpr int random_triggers = 3;

std::string random_machine(Random& random) {
    const auto tenths = [&](int least, int most) { return static_cast<double>(random.between(least, most)) / 10; };
    std::string text = "machine:\n  parameters: {t0: trigger, t1: trigger, t2: trigger}\n  clips:\n";
    for (int state = 0; state < random_states; ++state) {
        const double on = tenths(1, 5) + 0.02;
        const double off = on + tenths(1, 4);
        text += fmt::format(
            "  - {{name: c{0}, duration: 1, tracks: [{{kind: event, keys: [{{time: {1}, name: on{0}}}, {{time: {2}, "
            "name: off{0}}}]}}, "
            "{{kind: number, name: s{0}, type: switch, curve: step, keys: [{{time: 0, value: 0}}, {{time: {1}, value: "
            "1}}, {{time: {2}, value: 0}}]}}]}}\n",
            state, on, off);
    }
    text += "  states: [{name: a0, clip: c0}, {name: a1, clip: c1}, {name: a2, clip: c2}, {name: a3, clip: c3}]\n";
    text += "  rules: [{always: on1}, {always: off2}, {pair: [on3, off3]}]\n  transitions:\n";
    for (int count = 0; count < 6; ++count) {
        const std::int64_t from = count < random_states ? count : random.between(0, random_states - 1);
        const std::int64_t to = (from + (count < random_states ? 1 : random.between(1, 3))) % random_states;
        const bool has_trigger = random.chance(0.6);
        const std::string start = count == 5 && has_trigger ? "any" : fmt::format("a{}", from);
        text += fmt::format("  - {{from: {}, to: a{}, fade: {}", start, to, tenths(0, 4));
        if (has_trigger) text += fmt::format(", when: t{}", random.between(0, random_triggers - 1));
        if (!has_trigger || random.chance(0.4)) text += fmt::format(", exit: {}", tenths(3, 10));
        text += random.chance(0.2) ? fmt::format(", offset: {}}}\n", tenths(1, 3)) : "}\n";
    }
    return text;
}

machines::MachineMoves random_play(Random& random) {
    machines::MachineMoves moves;
    for (int count = 0; count < 12; ++count) {
        moves.push_back({.op = machines::MachineMove::Op::set,
                         .name = fmt::format("t{}", random.between(0, random_triggers - 1)),
                         .value = {1}});
        moves.push_back({.dt = milliseconds(20), .frames = random.between(1, 50)});
    }
    return moves;
}

TEST(MachineSearch, FindsAllThatRandomPlayDoes) {
    std::size_t by_chance = 0;
    for (std::uint64_t seed = 1; seed <= 30; ++seed) {
        Random random(seed);
        const std::string text = random_machine(random);
        const Asset asset = parse_asset(text, "random.yaml");
        const machines::MachineVerdict searched = machines::check_machine(*asset.machine, {});
        std::vector<machines::MachineMoves> plays(4);
        for (machines::MachineMoves& play : plays) play = random_play(random);
        const auto has = [](const Verdict& verdict, const Finding& finding) {
            return std::ranges::any_of(verdict.findings, [&](const Finding& each) {
                return each.check == finding.check && each.subject == finding.subject;
            });
        };
        for (const Finding& finding : machines::check_machine_moves(*asset.machine, {}, plays).findings) {
            EXPECT_TRUE(has(searched, finding)) << finding.message << "\n" << text;
            ++by_chance;
        }
        for (std::size_t i = 0; i < searched.findings.size(); ++i)
            EXPECT_TRUE(
                has(machines::check_machine_moves(*asset.machine, {}, {&searched.moves[i], 1}), searched.findings[i]))
                << searched.findings[i].message << "\n"
                << text;
    }
    EXPECT_GT(by_chance, 50);
}

}  // namespace
}  // namespace animstep
