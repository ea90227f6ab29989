// Plays a machine's states, timing, weights, events and switches, by the rules of its engine.
#pragma once

#include <animstep/machine/layout.hpp>

namespace animstep::machines {

enum class SwitchValue : std::uint8_t { off, on, at_rest };  // the last is where its value at rest isn't known

/// One stay in a place.
struct Visit {
    std::size_t place = 0;
    std::int64_t number = 0;  ///< tells it from the stay before, if there was no frame between them
    bool is_skipped = false;  ///< it was entered and left before it played
};

struct PlayingClip {
    std::size_t use = 0;
    std::int64_t visit = 0;
    double weight = 0;
    double time = 0;  ///< in the clip, at the end of what it played in this frame
};

struct Firing {
    std::size_t use = 0;
    std::int64_t visit = 0;
    std::size_t event = 0;
};

/// What one advance did.
struct MachineFrame {
    std::vector<Visit> visits;
    std::vector<PlayingClip> playing;  ///< those with any weight
    std::vector<Firing> fired;
};

/// Small enough to copy for each trial: it holds only what has changed since the start.
class MachinePlayer {
public:
    virtual ~MachinePlayer() = default;

    [[nodiscard]] virtual std::unique_ptr<MachinePlayer> copy() const = 0;

    /// Any move but an advance. Throws Error for a name that the machine lacks.
    virtual void apply(const MachineMove& move) = 0;

    virtual void advance(double seconds, MachineFrame& frame) = 0;

    /// As the engine would say: "Combo/Slash". Empty if the root is no machine.
    [[nodiscard]] virtual std::string state() const = 0;

    [[nodiscard]] const Layout& layout() const { return *layout_; }
    [[nodiscard]] std::span<const SwitchValue> switches() const { return switches_; }
    [[nodiscard]] double parameter(std::size_t index) const;
    [[nodiscard]] const ChangedParameters& changed_parameters() const { return changed_; }
    [[nodiscard]] bool meets(const Requirements& requirements) const;

protected:
    explicit MachinePlayer(std::shared_ptr<const Layout> layout);
    MachinePlayer(const MachinePlayer&) = default;

    void set_parameter(std::size_t index, double value);

    /// Two numbers set both axes of a position.
    void set_numbers(const MachineMove& move);

    void set_switch(std::size_t index, SwitchValue value) { switches_[index] = value; }

private:
    std::shared_ptr<const Layout> layout_;
    ChangedParameters changed_;
    std::vector<SwitchValue> switches_;
};

[[nodiscard]] constexpr SwitchValue as_switch(bool on) { return on ? SwitchValue::on : SwitchValue::off; }

/// Players that have not begun, one for each reading of the engine's rules. The first is the likeliest.
using Readings = std::vector<std::shared_ptr<const MachinePlayer>>;

/// The machine outlives them.
[[nodiscard]] Readings readings_of(const Machine& machine);

// Each in its engine's folder.
[[nodiscard]] Readings animator_readings(const Machine& machine);
[[nodiscard]] Readings tree_readings(const Machine& machine);

}  // namespace animstep::machines
