#include <cmath>

#include "support/games.hpp"
#include "support/workspace.hpp"

namespace animstep {
namespace {

constexpr double test_step = 1.0 / 60;

/// A right loop with a cap, which has `x` move by 1 in each step.
nlohmann::json run_steps(GameNumbers& g, double dt, int cap = 5, bool keeps_backlog = false) {
    int steps = 0;
    for (g["bank"] += dt; g["bank"] >= test_step && steps < cap; g["bank"] -= test_step) ++steps;
    if (!keeps_backlog) g["bank"] = std::fmod(g["bank"], test_step);
    const double alpha = std::min(g["bank"] / test_step, 1.0);
    g["x"] += steps;
    return {{"steps", steps}, {"alpha", alpha}, {"state", {{"x", g["x"]}}}, {"drawn", g["x"] + alpha}};
}

/// The right loop, with its answers changed.
Game changed_loop(const std::function<void(GameNumbers&, nlohmann::json&, bool)>& change,
                  const std::string& start = R"("hz": 60)") {
    return game_in_test(start, [=](GameNumbers& g, double dt, bool pressed) {
        nlohmann::json answer = run_steps(g, dt);
        change(g, answer, pressed);
        return answer;
    });
}

Game capped_loop(int cap, bool keeps_backlog = false) {
    return game_in_test(R"("hz": 60)", [=](GameNumbers& g, double dt, bool /*pressed*/) {
        return run_steps(g, dt, cap, keeps_backlog);
    });
}

TEST(FixedStep, RoundingPassesAndHidesNoFaultBesideIt) {
    const Trial trial = try_game(changed_loop([](GameNumbers& g, nlohmann::json& answer, bool /*pressed*/) {
                                     const double noise = std::fmod(++g["frames"], 3);
                                     answer["state"] = {{"noisy", g["x"] / 7 + noise * 4e-15},
                                                        {"still", noise * 4e-15},
                                                        {"float", static_cast<float>(g["x"] / 7 * (1 + noise * 6e-8))},
                                                        {"large", 1e12 + g["frames"]},
                                                        {"small", 1 + 1e-7 * g["frames"] / 3}};
                                 }),
                                 {});
    ASSERT_THAT(trial.faults, SizeIs(1));
    EXPECT_THAT(trial.faults[0].values,
                ElementsAre(testing::Field(&ValueFault::name, "large"), testing::Field(&ValueFault::name, "small")));
}

TEST(FixedStep, ABacklogIsOneWhateverTheCap) {
    for (const int cap : {1, 100, 1000}) EXPECT_EQ(faults_of(capped_loop(cap, true)), "backlog") << cap;
}

TEST(FixedStep, ACapIsNoExcuseWithinTheSlowestRate) {
    EXPECT_EQ(faults_of(capped_loop(1), {Rate{30}}), "time-drift");
    EXPECT_EQ(faults_of(capped_loop(2), {Rate{30}}), "");
    EXPECT_EQ(faults_of(capped_loop(2), {Rate{29}}), "time-drift");
}

TEST(FixedStep, ACameraThatIsAFrameLateJuddersInTheWorldAndOnTheScreen) {
    for (const bool on_screen : {false, true}) {
        const Game game = changed_loop([=](GameNumbers& g, nlohmann::json& answer, bool /*pressed*/) {
            const double player = answer["drawn"];
            const double camera = std::exchange(g["last"], player);
            answer["drawn"] = on_screen ? player - camera : camera;
        });
        EXPECT_EQ(faults_of(game), "judder") << on_screen;
    }
}

TEST(FixedStep, TimeInAFloatIsFoundEvenBehindACapAndWithNoAlpha) {
    for (const double cap : {1e9, 10.0}) {
        const Game game =
            game_in_test(R"("hz": 60, "interpolates": false)", [=](GameNumbers& g, double dt, bool /*pressed*/) {
                const double before = std::exchange(g["time"], static_cast<float>(g["time"] + std::min(dt, cap)));
                return nlohmann::json{{"steps", run_steps(g, g["time"] - before, 600)["steps"]}};
            });
        EXPECT_THAT(try_game(game, {}).findings,
                    ElementsAre(testing::Field(&Finding::message, HasSubstr("32-bit float"))))
            << cap;
    }
}

TEST(FixedStep, APressActsOnceUnlessTheGameNeverTakesItThen) {
    const auto faults_if = [](const std::function<int(GameNumbers&, int, bool)>& acts) {
        return faults_of(changed_loop(
            [=](GameNumbers& g, nlohmann::json& answer, bool pressed) {
                answer["acted"] = std::vector<std::string>(acts(g, answer["steps"], pressed), "jump");
            },
            R"("hz": 60, "inputs": ["jump"])"));
    };
    const auto latched = [](GameNumbers& g, int steps, bool pressed) {
        g["waiting"] += pressed ? 1 : 0;
        return steps > 0 ? static_cast<int>(std::exchange(g["waiting"], 0)) : 0;
    };
    EXPECT_EQ(faults_if(latched), "");
    EXPECT_EQ(
        faults_if([&](GameNumbers& g, int steps, bool pressed) { return latched(g, steps, pressed && g["x"] < 200); }),
        "");
    EXPECT_EQ(
        faults_if([](GameNumbers& /*numbers*/, int steps, bool pressed) { return pressed ? std::min(steps, 1) : 0; }),
        "input-lost");
    EXPECT_EQ(faults_if([&](GameNumbers& g, int steps, bool pressed) { return latched(g, steps, pressed) * steps; }),
              "input-doubled");
    EXPECT_EQ(faults_if([](GameNumbers& /*numbers*/, int /*steps*/, bool /*pressed*/) { return 0; }), "input-lost");
}

TEST(FixedStep, OneStepAFrameIsNotTheVariableClock) {
    const Trial trial = try_game(capped_loop(1), {{"slow", std::vector<Time>(50, milliseconds(40))}});
    EXPECT_THAT(trial.behaves_like, testing::AllOf(Not(IsEmpty()), Not(testing::Contains(HasSubstr("variable")))));
}

}  // namespace
}  // namespace animstep
