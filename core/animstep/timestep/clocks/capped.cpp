#include <animstep/timestep/clocks/models.hpp>
#include <animstep/timestep/frame_clock.hpp>

namespace animstep {
namespace {

class Capped final : public Clock {
public:
    explicit Capped(const ClockSpec& spec) : clock_(spec.hz, spec.max_steps.value_or(5)) {}

    ClockFrame advance(Time delta) override {
        ClockFrame frame{.dropped = clock_.advance(delta)};
        while (clock_.tick()) ++frame.steps;
        frame.alpha = clock_.alpha();
        return frame;
    }

private:
    FrameClock clock_;
};

}  // namespace

std::unique_ptr<Clock> make_capped_clock(const ClockSpec& spec) { return std::make_unique<Capped>(spec); }

}  // namespace animstep
