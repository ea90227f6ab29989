#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/limits.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/timestep/simulate/frame_loop.hpp>
#include <utility>

namespace animstep {
namespace {

/// A frame whose steps take this long, and longer than the last frame's, isn't going to recover.
constexpr Time hopeless_cost = milliseconds(2000);

std::int64_t next_refresh(Rate display, Time wall) { return frame_at(display, wall - one_tick) + 1; }

}  // namespace

Control parse_control(std::string_view text, std::optional<Rate> rate) {
    using Action = Control::Action;
    constexpr std::array<Named<Action>, 4> actions{
        {{"pause", Action::pause}, {"step", Action::step}, {"rewind", Action::rewind}, {"resume", Action::resume}}};
    const std::vector<std::string_view> halves = split(text, '@');
    const std::vector<std::string_view> parts = split(halves[0], '=');
    const Action action = choose("control", parts[0], actions);
    if (halves.size() != 2 || parts.size() != (action == Action::rewind ? 2 : 1)) {
        fail("{} is not a control; write it like pause@2s, step@2.5s, rewind=1s@3s or resume@4s", quote(text));
    }
    return {action, parse_length(halves[1], rate), parts.size() > 1 ? parse_length(parts[1], rate) : Time{}};
}

FrameLoop::FrameLoop(const Trace& trace, const ClockSpec& clock, LoopOptions options)
    : trace_(&trace),
      deltas_(trace.measured()),
      spec_(clock),
      options_(std::move(options)),
      clock_(options_.own_clock ? options_.own_clock() : make_clock(clock)),
      // Steps that cost time move the frames, so the captured display times no longer apply.
      display_source_(!trace.shown.empty() && options_.step_cost == Time{} ? DisplaySource::trace
                      : options_.display                                   ? DisplaySource::refresh
                                                                           : DisplaySource::deltas),
      keeps_history_(std::ranges::count(options_.controls, Control::Action::rewind, &Control::action) > 0) {
    std::ranges::stable_sort(options_.controls, {}, &Control::at);
}

bool FrameLoop::next() {
    if (frame_.index + 1 >= std::ssize(deltas_) || spiralled()) return false;
    ++frame_.index;
    frame_.delta = deltas_[frame_.index] + cost_;
    frame_.wall += frame_.delta;
    frame_.steps = 0;
    frame_.dropped = {};
    frame_.rewound = false;
    if (next_control_ < options_.controls.size()) apply_controls();
    if (paused_) {
        unread_ += frame_.delta;
    } else {
        advance_clock();
    }
    if (options_.step_cost > Time{}) {
        const Time before = std::exchange(cost_, scaled(options_.step_cost, frame_.steps, 1));
        const bool diverges = spec_.fixed() && options_.step_cost >= frame_time(spec_.hz, 1);
        overloaded_frames_ = diverges && cost_ > hopeless_cost && cost_ > before ? overloaded_frames_ + 1 : 0;
        if (frame_.wall.seconds() + cost_.seconds() > limits::trace_days * 86'400.0) overloaded_frames_ = 3;
    }
    frame_.shown = display_time();
    return true;
}

void FrameLoop::advance_clock() {
    const Time delta = frame_.delta + std::exchange(unread_, {});
    const ClockFrame decided = clock_->advance(delta);
    frame_.alpha = decided.alpha;
    frame_.dropped = decided.dropped;
    frame_.playing = frame_.playing || decided.steps > 0;
    run_steps(decided.steps, delta - decided.dropped);
}

void FrameLoop::run_steps(std::int64_t count, Time variable_length) {
    frame_.steps += count;
    frame_.total_steps += count;
    if (spec_.fixed()) return;
    // A frame may hold steps by hand as well as its own, so only older frames' times are let go.
    if (!keeps_history_ && frame_.steps == count)
        variable_times_.erase(variable_times_.begin(), variable_times_.end() - 1);
    variable_times_.push_back(variable_times_.back() + variable_length);
}

void FrameLoop::apply_controls() {
    for (; next_control_ < options_.controls.size(); ++next_control_) {
        const Control& control = options_.controls[next_control_];
        if (control.at > frame_.wall) return;
        if (control.action == Control::Action::resume && paused_ && options_.reset_on_resume) {
            clock_ = make_clock(spec_);
            unread_ = {};
        }
        paused_ = control.action != Control::Action::resume;
        frame_.playing = frame_.playing && !paused_;
        if (control.action == Control::Action::step) run_steps(1, frame_time(spec_.hz, 1));
        if (control.action == Control::Action::rewind) rewind(control.amount);
    }
}

void FrameLoop::rewind(Time amount) {
    const Time target = std::max(step_time(frame_.total_steps) - amount, Time{});
    if (!spec_.fixed()) variable_times_.erase(std::ranges::upper_bound(variable_times_, target), variable_times_.end());
    frame_.total_steps = spec_.fixed() ? nearest_frame(spec_.hz, target) : std::ssize(variable_times_) - 1;
    frame_.rewound = true;
}

Time FrameLoop::step_time(std::int64_t step) const {
    if (spec_.fixed()) return frame_time(spec_.hz, step);
    return variable_times_.at(variable_times_.size() - 1 - (frame_.total_steps - step));
}

Time FrameLoop::display_time() const {
    if (display_source_ == DisplaySource::trace) return trace_->shown[frame_.index];
    if (!options_.display) return frame_.wall;
    // Of the frames that are ready before one refresh, only the last is seen.
    const std::int64_t refresh = next_refresh(*options_.display, frame_.wall);
    const bool replaced = frame_.index + 1 < std::ssize(deltas_) &&
                          next_refresh(*options_.display, frame_.wall + deltas_[frame_.index + 1] + cost_) == refresh;
    return replaced ? never_shown : frame_time(*options_.display, refresh);
}

}  // namespace animstep
