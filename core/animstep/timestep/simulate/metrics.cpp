#include <algorithm>
#include <animstep/timestep/simulate/metrics.hpp>
#include <animstep/timestep/traces/trace_stats.hpp>
#include <cmath>
#include <functional>
#include <utility>

namespace animstep {
namespace {

/// A multiplication, because this runs several times a frame.
double in_ms(Time time) { return static_cast<double>(time.ticks) * (1.0 / Time::per_millisecond); }

}  // namespace

MetricsMeter::MetricsMeter(const FrameLoop& loop, std::size_t most_frames, bool blends)
    : loop_(&loop),
      blends_(blends),
      step_length_(1000 / loop.clock().hz.hz()),
      stretches_in_frame_(compared_stretches / (static_cast<double>(most_frames) + 1)),
      largest_needed_(most_frames / 100 + 2) {}

std::optional<double> MetricsMeter::add() {
    const Frame& frame = loop_->frame();
    ++metrics_.frames;
    metrics_.steps += frame.steps;
    metrics_.dropped += frame.dropped;
    ++(frame.steps < std::ssize(small_counts_) ? small_counts_[frame.steps] : metrics_.histogram[frame.steps]);
    const double last_alpha = std::exchange(last_alpha_, frame.alpha);
    const bool just_resumed = std::exchange(was_paused_, !frame.playing);
    if (!frame.playing || just_resumed) {
        last_shown_ = never_shown;
        paused_drops_ += frame.dropped;
        return {};
    }

    const bool fixed = loop_->clock().fixed();
    const double stepped = fixed ? static_cast<double>(frame.steps) * step_length_ : in_ms(frame.delta - frame.dropped);
    const double advanced = fixed ? stepped + (frame.alpha - last_alpha) * step_length_ : stepped;
    metrics_.drift += advanced - in_ms(frame.delta);
    metrics_.frames_without_step += frame.steps == 0 ? 1 : 0;

    const double behind = !fixed ? 0 : blends_ ? step_length_ : frame.alpha * step_length_;
    const double age = behind - metrics_.drift - in_ms(metrics_.dropped - paused_drops_);
    age_sum_ += age;
    metrics_.max_age = std::max(metrics_.max_age, age);
    ++playing_frames_;

    drawn_since_shown_ += blends_ ? advanced : stepped;
    if (frame.shown == never_shown) return {};
    const double drawn = std::exchange(drawn_since_shown_, 0);
    const Time last_shown = std::exchange(last_shown_, frame.shown);
    if (last_shown == never_shown) return {};
    const double error = drawn - in_ms(frame.shown - last_shown);
    squared_error_sum_ += error * error;
    const auto stretch = static_cast<std::size_t>(static_cast<double>(metrics_.frames) * stretches_in_frame_);
    metrics_.squared_errors[std::min(stretch, compared_stretches - 1)] += error * error;
    ++errors_;
    if (std::abs(error) > threshold_) keep_large(std::abs(error));
    return error;
}

/// The 99th percentile needs only the top hundredth, so the rest is thrown away from time to time.
void MetricsMeter::keep_large(double error) {
    largest_.push_back(error);
    if (largest_.size() < 2 * largest_needed_) return;
    const auto last = largest_.begin() + static_cast<std::ptrdiff_t>(largest_needed_ - 1);
    std::nth_element(largest_.begin(), last, largest_.end(), std::greater<>());
    threshold_ = *last;
    largest_.resize(largest_needed_);
}

Metrics MetricsMeter::finish() {
    for (std::int64_t steps = 0; steps < std::ssize(small_counts_); ++steps) {
        if (small_counts_[steps] > 0) metrics_.histogram[steps] = small_counts_[steps];
    }
    if (playing_frames_ > 0) metrics_.mean_age = age_sum_ / static_cast<double>(playing_frames_);
    if (errors_ > 0) {
        const auto rank = largest_.begin() + static_cast<std::ptrdiff_t>(errors_ - 1 - nearest_rank(errors_, 99));
        std::nth_element(largest_.begin(), rank, largest_.end(), std::greater<>());
        metrics_.rms_error = std::sqrt(squared_error_sum_ / static_cast<double>(errors_));
        metrics_.p99_error = *rank;
        metrics_.max_error = std::ranges::max(largest_);
    }
    // To the nanosecond, so that rounding in the sums can't trip a limit of 0.
    for (double* figure : {&metrics_.drift, &metrics_.mean_age, &metrics_.max_age, &metrics_.rms_error,
                           &metrics_.p99_error, &metrics_.max_error}) {
        *figure = std::round(*figure * 1e6) / 1e6;
    }
    return metrics_;
}

}  // namespace animstep
