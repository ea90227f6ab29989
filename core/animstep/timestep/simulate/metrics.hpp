// The figures that say how well a clock kept time.
#pragma once

#include <animstep/timestep/simulate/frame_loop.hpp>
#include <animstep/timestep/traces/noise.hpp>
#include <array>
#include <map>

namespace animstep {

/// What a clock made of a trace. Times are in milliseconds.
struct Metrics {
    std::int64_t frames = 0;
    std::int64_t steps = 0;
    std::map<std::int64_t, std::int64_t> histogram;  ///< steps in a frame, and how many frames had that many
    std::int64_t frames_without_step = 0;            ///< while playing
    Time dropped;
    double drift = 0;     ///< game time less wall time spent playing, at the end; dropped time is part of it
    double mean_age = 0;  ///< how far the drawn state is behind the wall time that the game kept
    double max_age = 0;

    /// Animation error: how far drawn time advanced, less how far display time did, between shown frames.
    double rms_error = 0;
    double p99_error = 0;
    double max_error = 0;
    std::array<double, compared_stretches> squared_errors{};  ///< their sum in each stretch of the run
};

/// Gathers metrics in memory that grows by only a hundredth of the frames.
class MetricsMeter {
public:
    /// `blends`: frames are drawn between the last two steps, and not at the last.
    MetricsMeter(const FrameLoop& loop, std::size_t most_frames, bool blends);

    /// Takes the loop's current frame, and returns its animation error if it has one.
    std::optional<double> add();

    [[nodiscard]] Metrics finish();

private:
    void keep_large(double error);

    const FrameLoop* loop_;
    bool blends_;
    double step_length_;
    Metrics metrics_;
    std::array<std::int64_t, 16> small_counts_{};
    bool was_paused_ = false;
    Time paused_drops_;
    double last_alpha_ = 0;
    double age_sum_ = 0;
    std::int64_t playing_frames_ = 0;

    Time last_shown_ = never_shown;
    double drawn_since_shown_ = 0;
    double squared_error_sum_ = 0;
    double stretches_in_frame_;
    std::size_t errors_ = 0;
    std::size_t largest_needed_;
    double threshold_ = -1;
    std::vector<double> largest_;
};

}  // namespace animstep
