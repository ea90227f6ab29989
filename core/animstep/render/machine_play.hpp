// One play of a machine, as lanes along time: its clips' weights and events, and its switches.
#pragma once

#include <animstep/machine/player.hpp>

namespace animstep::machines {

struct LaneBar {
    double from = 0;
    double to = 0;
    double height = 0;  // from 0 to 1
};

struct LaneMark {
    double time = 0;
    std::string label;
    bool is_missed = false;
};

struct PlayLane {
    std::string label;
    bool is_switch = false;
    std::vector<LaneBar> bars;
    std::vector<LaneMark> marks;
    std::string place;  // the state that a clip plays in
};

struct PlayRecord {
    std::vector<PlayLane> lanes;
    std::vector<LaneMark> moves;
    double seconds = 0;
};

/// It goes on a little past the moves. `subject` is an event to mark where it was lost, or a switch to keep though it
/// never changes.
[[nodiscard]] PlayRecord record_machine_play(const MachinePlayer& start, MachineMoves moves,
                                             const std::string& subject);

}  // namespace animstep::machines
