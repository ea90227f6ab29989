// One play of a machine, with the moves that led to it and what went wrong on the way.
#pragma once

#include <animstep/machine_checks/referee.hpp>

namespace animstep::machines {

/// Thrown when a search has played as many frames as it may.
struct OutOfFrames {};

/// A copy goes on from the same point.
class MachineTrial {
public:
    /// `frames_left` is shared by a search's trials. It and the duties outlive them.
    MachineTrial(const MachinePlayer& start, const Duties& duties, std::int64_t& frames_left);
    MachineTrial(const MachineTrial& other);
    MachineTrial(MachineTrial&&) = default;
    MachineTrial& operator=(const MachineTrial&) = delete;
    MachineTrial& operator=(MachineTrial&&) = default;
    ~MachineTrial() = default;

    void play(const MachineMove& move);
    void play(std::span<const MachineMove> moves);
    void advance(Time dt) { play({.dt = dt}); }

    /// What has gone wrong since the last call. If it `looks_ahead`, what is still open counts too, unless it closes
    /// once the last parameters are put back and the machine is left to itself.
    [[nodiscard]] std::vector<Flaw> take_flaws(bool looks_ahead = true);

    /// Makes copies cheap, by sharing the moves so far.
    void share_moves();

    [[nodiscard]] MachineMoves moves() const;
    [[nodiscard]] const MachinePlayer& player() const { return *player_; }
    [[nodiscard]] const Referee& referee() const { return referee_; }
    [[nodiscard]] const MachineFrame& frame() const { return frame_; }

    /// The latest in the last frame; 0 if there is none.
    [[nodiscard]] std::int64_t visit_to(std::size_t place) const;
    [[nodiscard]] bool is_in(std::int64_t visit) const;

private:
    std::unique_ptr<MachinePlayer> player_;
    Referee referee_;
    MachineFrame frame_;
    std::shared_ptr<const MachineMoves> earlier_;
    MachineMoves moves_;
    std::map<std::size_t, double> before_last_sets_;
    std::int64_t* frames_left_;
};

}  // namespace animstep::machines
