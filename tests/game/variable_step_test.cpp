#include <animstep/game/search.hpp>
#include <cmath>

#include "support/games.hpp"
#include "support/workspace.hpp"

namespace animstep {
namespace {

/// All its numbers are its state.
Game variable_game(const std::function<void(GameNumbers&, double)>& update) {
    return game_in_test(R"("hz": "variable")", [=](GameNumbers& numbers, double dt, bool /*pressed*/) {
        update(numbers, dt);
        return nlohmann::json{{"state", numbers}};
    });
}

void ease_and_count(GameNumbers& g, double dt) {
    g["eased"] += (10 - g["eased"]) * (1 - std::exp(-9 * dt));
    for (g["timer"] += dt; g["timer"] >= 0.5; g["timer"] -= 0.5) ++g["shots"];
    g["wave"] = std::sin(90 * (g["time"] += dt));
}

TEST(VariableStep, ExactMotionTimersAndFastWavesPlayTheSame) {
    EXPECT_THAT(stress_game(variable_game(ease_and_count), {}, 1, 5).findings, IsEmpty());
}

TEST(VariableStep, OnlyTheValuesAtFaultAreNamedWithWhatEachRateGives) {
    const Trial trial = try_game(variable_game([](GameNumbers& g, double dt) {
                                     g["right"] += 3 * dt;
                                     g["wrong"] += 1;
                                 }),
                                 {});
    ASSERT_THAT(trial.faults, SizeIs(1));
    ASSERT_THAT(trial.faults[0].values, SizeIs(1));
    const double time = trial.findings[0].time.value_or(Time{}).seconds();
    EXPECT_THAT(trial.findings[0].message,
                HasSubstr(fmt::format("wrong: {:.0f} at 30 fps and {:.0f} at 144 fps", 30 * time, 144 * time)));
}

TEST(VariableStep, AToleranceIsANumberOrAShareAndMayNameItsValue) {
    // Each frame adds dt squared, so after 10 s x is 10 + 10/30 at 30 fps, and 10 + 10/144 at 144: 0.26 or 2.6% apart.
    const Game game =
        variable_game([](GameNumbers& g, double dt) { g["x"] += std::min(dt, 0.034) * (1 + std::min(dt, 0.034)); });
    const auto within = [&](const char* text) { return faults_of(game, {{}, {parse_state_tolerance(text)}}).empty(); };
    EXPECT_NE(faults_of(game), "");
    EXPECT_TRUE(within("3%") && within("0.3") && within("x=3%"));
    EXPECT_FALSE(within("0.1") || within("y=3%"));
}

TEST(VariableStep, LostTimeIsAFaultOnlyWithinTheSlowestRate) {
    const auto capped = [](double cap) {
        return variable_game([=](GameNumbers& g, double dt) { g["x"] += 3 * std::min(dt, cap); });
    };
    EXPECT_EQ(try_game(capped(0.04), {}).delta_cap, milliseconds(40));
    EXPECT_EQ(faults_of(capped(0.04), {Rate{30}}), "");
    EXPECT_EQ(faults_of(capped(0.04), {Rate{20}}), "time-drift");
    EXPECT_EQ(faults_of(capped(0.02)), "time-drift");
    EXPECT_EQ(faults_of(variable_game([](GameNumbers& g, double dt) { g["x"] += dt > 0.05 ? 0 : dt; })), "");
}

TEST(VariableStep, AHitchThatTunnelsIsFoundUnlessItIsSlowerThanTheUserCares) {
    const Game game = variable_game([](GameNumbers& g, double dt) {
        g["x"] += g["x"] == 1.25 ? 0 : 10 * dt;
        if (g["x"] > 1.25 && g["x"] < 1.65) g["x"] = 1.25;  // a wall that 33 ms can't pass
    });
    EXPECT_EQ(faults_of(game), "frame-dependent");
    EXPECT_EQ(faults_of(game, {Rate{30}}), "");
}

TEST(VariableStep, TimeInAFloatIsFoundAndAPlaceInAFloatIsNot) {
    const auto in_float = [](double speed) {
        return variable_game([=](GameNumbers& g, double dt) { g["t"] = static_cast<float>(g["t"] + speed * dt); });
    };
    EXPECT_EQ(faults_of(in_float(1)), "time-drift");
    EXPECT_EQ(faults_of(in_float(2)), "");
}

TEST(VariableStep, AGameWithNoStateIsNotJudged) {
    EXPECT_FALSE(try_game(variable_game([](GameNumbers& /*numbers*/, double /*dt*/) {}), {}).passes(false));
}

using VariableLogs = Workspace;

TEST_F(VariableLogs, TwoStartsAreComparedAtEqualTimesAndPlotted) {
    const auto log = [](const char* last) {
        return fmt::format(R"({{"op": "start", "hz": "variable"}}
{{"op": "frame", "dt": 0.01, "state": 1.5}}
{{"op": "frame", "dt": 0.01, "state": 2.5}}
{{"op": "start", "hz": "variable"}}
{{"op": "frame", "dt": 0.02, "state": {}}}
)",
                           last);
    };
    write("same.jsonl", log("2.5"));
    write("other.jsonl", log("3.5"));
    run("simulate --game-log same.jsonl --plot same.png");
    EXPECT_THAT(run("simulate --game-log other.jsonl --json", 1).json()["findings"][0]["values"][0]["values"],
                ElementsAre("3.5", "2.5"));
    EXPECT_TRUE(exists(path("same.png")));
}

}  // namespace
}  // namespace animstep
