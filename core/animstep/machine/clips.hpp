// As much of a clip as playing it in a machine needs: its length, its events and its switches.
#pragma once

#include <animstep/machine/machine.hpp>
#include <functional>

namespace animstep::machines {

/// Times this close count as equal, since engines keep them as floats.
inline constexpr double same_time = 1e-5;

struct ClipEvent {
    double time = 0;
    std::string name;
    std::string path;  ///< of its track
    bool is_sound = false;
};

struct SwitchKey {
    double time = 0;
    bool value = false;
};

struct ClipSwitch {
    std::size_t index = 0;  ///< among the machine's switches
    std::string path;       ///< of its track
    std::vector<SwitchKey> keys;
    bool is_discrete = false;
    std::optional<bool> pulse;  ///< the value that the clip gives it for a while, and then takes back

    [[nodiscard]] bool value_at(double time) const;
};

struct MachineClip {
    std::string name;  ///< as the machine calls it
    const Sequence* source = nullptr;
    double length = 0;
    Loop loop = Loop::once;
    std::vector<ClipEvent> events;  ///< track by track, and in order within each
    std::vector<ClipSwitch> switches;
};

struct MachineSwitch {
    std::string name;
    std::optional<bool> in_scene;
    std::optional<bool> in_reset;
};

struct MachineClips {
    std::map<std::string, MachineClip> by_name;
    std::vector<MachineSwitch> switches;
};

/// The machine outlives them.
[[nodiscard]] MachineClips clips_of(const Machine& machine);

/// A stretch of a clip's time, counted on through its laps. It may run backwards.
struct Stretch {
    double from = 0;
    double to = 0;
    bool includes_start = false;
};

/// Calls `cross(i)` for each time that the stretch passes key `i`, in order. `times` are within one lap.
void for_each_crossing(std::span<const double> times, double length, Loop loop, const Stretch& stretch,
                       const std::function<void(std::size_t)>& cross);

/// The clip's own time, for one that is counted on through its laps.
[[nodiscard]] double time_in_lap(double time, double length, Loop loop);

}  // namespace animstep::machines
