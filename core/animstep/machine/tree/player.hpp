// Godot 4's rules of play, as recordings of the engine show them.
#pragma once

#include <animstep/machine/player.hpp>
#include <animstep/machine/tree/layout.hpp>

namespace animstep::machines {

/// What the recorded build does that another may not. No finding is an error unless it also holds without these.
struct TreeOddities {
    bool doubles_near_the_end = false;  ///< a frame that overshoots a clip's end looks back by the overshoot as well
    bool loses_whole_laps = false;      ///< a frame longer than a loop fires nothing for the laps that it skips
    bool loses_turning_keys = false;    ///< a ping-pong's keys at its two ends
    bool loses_first_keys = false;      ///< those that `advance_on_start` passes, and the one at 0 if `reset` is off
    bool breaks_loops_early = false;    ///< `break_loop_at_end` looks a frame ahead
    bool loses_faintest_frame = false;  ///< the frame that ends a fade is silent if its weight is divided further
};

/// The least weight at which a clip's keys act.
inline constexpr double faintest = 1e-5;

class TreePlayer : public MachinePlayer {
public:
    TreePlayer(const std::shared_ptr<const TreeLayout>& layout, const TreeOddities& oddities);

    [[nodiscard]] std::unique_ptr<MachinePlayer> copy() const override { return std::make_unique<TreePlayer>(*this); }
    void apply(const MachineMove& move) override;
    void advance(double seconds, MachineFrame& frame) override;
    [[nodiscard]] std::string state() const override;

private:
    /// What a node is asked to do: go on by `delta`, or seek to `time`.
    struct Step {
        double time = 0;
        double delta = 0;
        bool seeks = false;
        bool by_script = false;  ///< the seek is a TimeSeek's, and no restart
        bool is_idle = false;    ///< it only keeps time, and is not visited
        std::int64_t visit = 0;
        std::vector<double> weights;  ///< for each group of tracks

        [[nodiscard]] bool restarts() const { return seeks && !by_script && time < same_time; }
        [[nodiscard]] Step seeking(double to) const;
    };

    /// What it answers.
    struct NodeClock {
        double length = 0;
        double position = 0;
        double delta = 0;
        bool loops = false;
        bool ends_lap = false;
        bool is_endless = false;

        [[nodiscard]] double left(bool breaks_loop = false) const;
    };

    /// A fade between two children of a machine or a choice, or in and out of a one-shot.
    struct NodeRun {
        NodeClock clock;
        std::int64_t visit = 0;
        double counted = 0;      ///< a clip's time, on through a ping-pong's way back
        bool has_fired = false;  ///< a clip has played with weight since it began

        std::size_t current = none;
        std::size_t fading = none;
        double fade_length = 0;
        double faded = 0;

        NodeClock current_clock;  ///< the rest of a machine
        NodeClock fading_clock;
        bool restarts_current = false;
        bool restarts_fading = false;
        std::size_t travel_to = none;
        std::size_t start_at = none;
        std::vector<std::size_t> route;  ///< the next state is last

        bool is_firing = false;  ///< the rest of a one-shot
        bool is_fading_out = false;
        double fade_in_left = 0;
        double fade_out_left = 0;
        std::optional<double> until_restart;
    };

    /// What a clip's node hands to the mixer.
    struct ClipPlay {
        std::size_t use = 0;
        Step step;          ///< in the clip's own time
        Stretch unwrapped;  ///< the same, counted on through laps
        Loop loop = Loop::once;
    };

    /// How a parent's filter bears on a child: not at all; it passes only its tracks; it weighs only its tracks.
    enum class Filtering : std::uint8_t { ignored, passes, weighs };

    // player.cpp
    NodeClock run(std::size_t index, Step step);
    NodeClock run_child(const TreeNode& parent, std::size_t child, Step step, double weight,
                        Filtering filtering = Filtering::ignored, bool keeps_time = true);
    [[nodiscard]] NodeClock foresee(std::size_t index, Step step) const;
    NodeClock run_mix(const TreeNode& node, const Step& step);
    NodeClock run_space(const TreeNode& node, NodeRun& own, Step step);
    NodeClock run_timing(const TreeNode& node, Step step);

    // requests.cpp
    NodeClock run_one_shot(const TreeNode& node, NodeRun& own, const Step& step);
    NodeClock run_choice(const TreeNode& node, NodeRun& own, const Step& step);

    // states.cpp
    NodeClock run_machine(const TreeNode& node, NodeRun& own, const Step& step);
    bool take_requests(const TreeNode& node, NodeRun& own, const Step& step);
    bool take_transitions(const TreeNode& node, NodeRun& own, const Step& step);
    [[nodiscard]] const TreeEdge* next_edge(const NodeRun& own) const;

    // mixer.cpp
    NodeClock run_clip(const TreeNode& node, NodeRun& own, Step step);
    void for_each_key(const ClipPlay& play, std::span<const double> times,
                      const std::function<void(std::size_t)>& use) const;
    [[nodiscard]] double weight_of(const ClipPlay& play, const std::string& path, double total) const;
    void fire_events();
    void write_switches();

    const TreeLayout* tree_;
    TreeOddities oddities_;
    std::map<std::size_t, NodeRun> runs_;  // of the nodes that have run
    std::vector<bool> is_settled_;         // for each switch: it needs no putting back to RESET
    std::int64_t visits_ = 0;
    bool has_begun_ = false;

    // During an advance:
    MachineFrame* frame_ = nullptr;
    std::vector<ClipPlay> plays_;
    std::int64_t* work_left_ = nullptr;
};

}  // namespace animstep::machines
