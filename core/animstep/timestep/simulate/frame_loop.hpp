// Feeds a trace to a clock, with pauses, rewinds and the cost of steps.
#pragma once

#include <animstep/timestep/clock.hpp>
#include <animstep/timestep/traces/trace.hpp>
#include <functional>

namespace animstep {

/// Something done to playback at a wall time. All but `resume` leave it paused.
struct Control {
    enum class Action : std::uint8_t { pause, step, rewind, resume };

    Action action = Action::pause;
    Time at;
    Time amount;  ///< of a rewind
};

/// `pause@2s`, `step@2.5s`, `rewind=1s@3s` or `resume@4s`.
[[nodiscard]] Control parse_control(std::string_view text, std::optional<Rate> rate = {});

struct LoopOptions {
    std::optional<Rate> display;  ///< for a trace with no display times
    Time step_cost;               ///< each step makes the next frame longer by this
    std::vector<Control> controls;
    bool reset_on_resume = true;
    std::function<std::unique_ptr<Clock>()> own_clock;  ///< decides the steps in place of the spec's model
};

/// Where a frame's display time comes from.
enum class DisplaySource : std::uint8_t { trace, refresh, deltas };

struct Frame {
    std::int64_t index = 0;
    Time delta;
    Time wall;                     ///< its delta plus all earlier ones
    std::int64_t steps = 0;        ///< run in this frame
    std::int64_t total_steps = 0;  ///< run so far, less those rewound
    double alpha = 0;
    Time dropped;
    Time shown;           ///< or never_shown
    bool playing = true;  ///< false from a pause until the first step after it
    bool rewound = false;
};

/// The one frame loop: feeds a trace to a clock, a frame at a time. The trace outlives it.
class FrameLoop {
public:
    FrameLoop(const Trace& trace, const ClockSpec& clock, LoopOptions options = {});

    /// Moves to the next frame. False at the end of the trace, or once a spiral of death has been stopped.
    bool next();

    [[nodiscard]] const Frame& frame() const { return frame_; }
    [[nodiscard]] const ClockSpec& clock() const { return spec_; }
    [[nodiscard]] DisplaySource display_source() const { return display_source_; }
    [[nodiscard]] bool spiralled() const { return overloaded_frames_ >= 3; }

    /// The game's time after that many steps. For the `variable` clock only the last two are known, unless a control
    /// rewinds.
    [[nodiscard]] Time step_time(std::int64_t step) const;

private:
    void apply_controls();
    void rewind(Time amount);
    void run_steps(std::int64_t count, Time variable_length);
    void advance_clock();
    [[nodiscard]] Time display_time() const;

    const Trace* trace_;
    std::span<const Time> deltas_;
    ClockSpec spec_;
    LoopOptions options_;
    std::unique_ptr<Clock> clock_;
    DisplaySource display_source_;
    Frame frame_{.index = -1};
    std::size_t next_control_ = 0;
    bool paused_ = false;
    Time unread_;  // wall time that passed while paused, which a clock that isn't reset sees at once
    Time cost_;    // of the last frame's steps
    int overloaded_frames_ = 0;
    bool keeps_history_;
    std::vector<Time> variable_times_{Time{}};  // of the latest steps
};

}  // namespace animstep
