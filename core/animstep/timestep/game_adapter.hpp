// Lets `animstep simulate --game` drive a C++ loop. It needs only the standard library, and nothing linked.
#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <iomanip>
#include <iostream>
#include <memory>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

namespace animstep {

/// What a game did in one frame. Only `steps` is required.
struct GameAnswer {
    std::int64_t steps = 0;
    std::optional<double> alpha;          ///< how far between its last two steps it drew
    std::vector<double> state;            ///< any numbers that describe the game after its latest step
    std::vector<double> drawn;            ///< where some moving thing was drawn: one to three numbers
    std::vector<std::string> acted = {};  ///< an input's name for each time that a step acted on it
};

/// In place of `hz`, for a game that runs one step a frame.
inline constexpr double variable_step = 0;

namespace game_adapter {

/// The shortest digits that read back as the same number, in any locale.
inline std::string text_of(double number) {
    if (!std::isfinite(number)) return "\"not finite\"";
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr};
}

inline void print_list(const char* key, const std::vector<double>& numbers) {
    if (numbers.empty()) return;
    std::cout << ", \"" << key << "\": [";
    for (const double& number : numbers) std::cout << (&number == numbers.data() ? "" : ", ") << text_of(number);
    std::cout << ']';
}

inline void print_names(const char* key, const std::vector<std::string>& names) {
    if (names.empty()) return;
    std::cout << ", \"" << key << "\": [";
    for (const std::string& name : names) std::cout << (&name == names.data() ? "" : ", ") << std::quoted(name);
    std::cout << ']';
}

inline std::vector<std::string> presses_in(const std::string& line) {
    std::vector<std::string> names;
    if (line.find('[') == std::string::npos) return names;
    std::istringstream list(line.substr(line.find('[')));
    std::string name;
    for (char mark = 0; list >> mark && mark != ']' && list >> std::quoted(name);) names.push_back(name);
    return names;
}

}  // namespace game_adapter

/// Answers animstep on stdin and stdout, and returns main's exit code. Each start makes a fresh `Game`, and each frame
/// calls `frame(game, seconds, pressed)`, which returns a GameAnswer. `hz` is the game's steps a second, and `pressed`
/// has those of its `inputs` that were pressed.
template <class Game, class Frame>
int serve_game(double hz, const std::vector<std::string>& inputs, Frame frame) {
    using game_adapter::text_of;
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    std::unique_ptr<Game> game;
    for (std::string line; std::getline(std::cin, line);) {
        if (line.find("\"start\"") < line.find("\"dt\"")) {
            game.reset();  // first, for a game of which there can be only one
            game = std::make_unique<Game>();
            std::cout << R"({"op": "start", "hz": )" << (hz == variable_step ? "\"variable\"" : text_of(hz));
            game_adapter::print_names("inputs", inputs);
            std::cout << "}\n";
            continue;
        }
        const std::size_t digits = line.find_first_of("0123456789", line.find("\"dt\""));
        if (!game || digits == std::string::npos) {
            std::cerr << "expected a start, or a frame with a dt after one, and got: " << line << '\n';
            return 2;
        }
        double dt = 0;
        std::from_chars(line.data() + digits, line.data() + line.size(), dt);
        const GameAnswer answer = frame(*game, dt, game_adapter::presses_in(line));
        std::cout << R"({"op": "frame", "dt": )" << text_of(dt) << ", \"steps\": " << std::to_string(answer.steps);
        if (answer.alpha) std::cout << ", \"alpha\": " << text_of(*answer.alpha);
        game_adapter::print_list("state", answer.state);
        game_adapter::print_list("drawn", answer.drawn);
        game_adapter::print_names("acted", answer.acted);
        std::cout << "}\n";
    }
    return std::cout.flush() ? 0 : 1;
}

/// For a game with no inputs to test, whose frames call `frame(game, seconds)`.
template <class Game, class Frame>
int serve_game(double hz, Frame frame) {
    return serve_game<Game>(
        hz, {}, [&](Game& game, double dt, const std::vector<std::string>& /*pressed*/) { return frame(game, dt); });
}

}  // namespace animstep
