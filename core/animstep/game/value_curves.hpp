// A variable-step game's values against game time, and whether another run's lie on them.
#pragma once

#include <animstep/game/demands.hpp>

namespace animstep {

/// What a game does about long frames: those over `over` count as `to`.
struct DeltaLimit {
    Time over{std::numeric_limits<std::int64_t>::max()};
    Time to;

    [[nodiscard]] Time counted(Time delta) const { return delta > over ? to : delta; }
};

/// Where a value is furthest off its curve.
struct Departure {
    std::string_view name;
    std::array<std::string, 2> values;  ///< the other run's, and the curve's
    Time time;
    double excess = 0;  ///< as a multiple of what is allowed
    double share = 0;   ///< of the value's range; 0 if it has none
};

struct Departures {
    std::vector<Departure> all;
    std::size_t first_frame = 0;  ///< that is off
    std::size_t compared = 0;
    double strain = 0;  ///< the sum of the shares of their tolerances that the values take up
};

/// The session, which should have the shortest frames of all, outlives this.
class ValueCurves {
public:
    ValueCurves(const Session& session, GameDemands demands);

    [[nodiscard]] const Session& session() const { return *session_; }

    /// Over as long as the other session lasts, and ten seconds at least.
    [[nodiscard]] ValueScales scales_for(const Session& other) const;

    /// Both are taken to have that limit. It looks at the other's frames before `end`, or with none until one is off.
    [[nodiscard]] Departures departures_of(const Session& other, const ValueScales& scales, const DeltaLimit& limit,
                                           std::optional<std::size_t> end) const;

private:
    struct Moment;

    [[nodiscard]] std::vector<Time> times_under(const DeltaLimit& limit) const;
    [[nodiscard]] std::optional<double> number_at(std::size_t point, std::string_view name) const;
    [[nodiscard]] bool is_a_frame_off(const Moment& moment, std::string_view name, const StateValue* value,
                                      double allowed, bool is_whole) const;
    [[nodiscard]] std::optional<Departure> departure_of(Moment& moment, std::string_view name, const StateValue* value,
                                                        const ValueScales& scales) const;

    const Session* session_;
    GameDemands demands_;
    std::vector<StateValues> points_;  // one for each frame that has a state
    std::vector<Time> times_;
    Time longest_;
};

}  // namespace animstep
