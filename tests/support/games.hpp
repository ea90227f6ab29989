// Games that run inside the test, behind the real protocol.
#pragma once

#include <animstep/base/text.hpp>
#include <animstep/formats/moves/game_log.hpp>
#include <animstep/game/trial.hpp>
#include <nlohmann/json.hpp>

namespace animstep {

/// Whatever a small game keeps, by name, from 0.
using GameNumbers = std::map<std::string, double>;

/// Gets its numbers, the frame's length and whether it has a press, and returns the frame's answers.
using GameRules = std::function<nlohmann::json(GameNumbers&, double dt, bool pressed)>;

/// `start` is its answer to that line, as JSON.
inline Game game_in_test(const std::string& start, const GameRules& rules) {
    return [=](std::span<const Pacing> pacings) {
        std::string answers;
        for (const Pacing& pacing : pacings) {
            answers.append(R"({"op": "start", )").append(start).append("}\n");
            GameNumbers numbers;
            for (std::size_t i = 0; i < pacing.deltas.size(); ++i) {
                const bool pressed = std::ranges::count(pacing.presses, i, &InputAt::frame) > 0;
                answers.append(R"({"op": "frame", )")
                    .append(rules(numbers, pacing.deltas[i].seconds(), pressed).dump().substr(1))
                    .append("\n");
            }
        }
        return read_game_answers(std::move(answers), "the game", pacings);
    };
}

/// The ids of its findings, with a space between.
inline std::string faults_of(const Game& game, const GameDemands& demands = {}) {
    std::vector<std::string> ids;
    for (const Finding& finding : try_game(game, {}, demands).findings) ids.emplace_back(finding.check.id);
    return join(ids, " ");
}

}  // namespace animstep
