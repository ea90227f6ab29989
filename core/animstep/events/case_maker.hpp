// Makes up the playbacks that `stress` tries, aimed at where faults are.
#pragma once

#include <animstep/base/random.hpp>
#include <animstep/events/stress.hpp>

namespace animstep {

class CaseMaker {
public:
    /// `supports` says which of speed, play and stop it may use.
    CaseMaker(const Sequence& scene, const CheckOptions& check, const StressOptions& options,
              const std::set<Move::Op>& supports);

    /// With a `min_fps`, its advances have yet to be cut into frames.
    [[nodiscard]] Script make();

private:
    void advance(Time delta);
    void walk_up_to(Time mark);
    Time distance_to_mark();
    Time anywhere();
    void add_any_move();
    void advance_laps();
    void seek();
    void seek_to(Time target);
    void change_playback();
    void interrupt(Move::Op op);
    void set_speed(Time speed);

    const Sequence* scene_;
    std::shared_ptr<const Sequence> other_;  // a clip to change to
    Time lap_;
    std::vector<Time> marks_;
    std::optional<ClockSpec> clock_;
    std::optional<Time> longest_;  // of the advances, where each has to be cut into frames
    std::vector<Move::Op> changes_;
    bool backwards_;
    Random random_;

    Script script_;
    const Sequence* playing_ = nullptr;  // null once stopped
    Time position_;
    Time speed_;
    bool advanced_ = false;  // since the clip began
};

}  // namespace animstep
