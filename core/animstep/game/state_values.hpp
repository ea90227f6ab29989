// A game's state as named values, and when two of those count as the same.
#pragma once

#include <animstep/game/session.hpp>
#include <map>

namespace animstep {

/// A state is a line for each value: its name, a tab and its text. Neither holds a control character.
void append_state_value(std::string_view name, std::string_view text, std::string& state);

struct StateValue {
    std::string_view name;  ///< "player.x", "state[2]"
    std::string_view text;
    std::optional<double> number;
};

/// In order of name.
using StateValues = std::vector<StateValue>;

[[nodiscard]] StateValues values_of(std::string_view state);

/// Null if there is none.
[[nodiscard]] const StateValue* find_value(const StateValues& values, std::string_view name);

/// What a value did in a run.
struct ValueScale {
    double low = 0;
    double high = 0;
    bool is_whole = true;
    bool is_float = true;  ///< no number of it says more than 32 bits can

    void add(double number);
    [[nodiscard]] double range() const { return high - low; }
};

class ValueScales {
public:
    void add(const StateValues& values);

    /// Widened to hold the number.
    [[nodiscard]] ValueScale of(std::string_view name, double number) const;

private:
    std::map<std::string_view, ValueScale> scales_;
};

struct StateTolerance {
    std::string pattern = "*";  ///< the values that it is for
    double amount = 0;
    bool is_share = false;  ///< of the value's range
};

/// From "0.01", "2%" or "camera.*=5%".
[[nodiscard]] StateTolerance parse_state_tolerance(std::string_view text);

/// How far apart two numbers of this value may be, by the last tolerance that names it. In a
/// variable-step game, roundings add up.
[[nodiscard]] double allowed_difference(std::span<const StateTolerance> tolerances, std::string_view name,
                                        const ValueScale& scale, bool is_variable);

/// Two values, in as many digits as tell them apart. Null is one that is missing.
[[nodiscard]] std::array<std::string, 2> spell_apart(const StateValue* a, const StateValue* b);

}  // namespace animstep
