#include <algorithm>
#include <animstep/timestep/clocks/models.hpp>

namespace animstep {
namespace {

class Variable final : public Clock {
public:
    explicit Variable(const ClockSpec& spec) : max_delta_(spec.max_delta) {}

    ClockFrame advance(Time delta) override { return {1, 1, delta - std::min(delta, max_delta_.value_or(delta))}; }

private:
    std::optional<Time> max_delta_;
};

}  // namespace

std::unique_ptr<Clock> make_variable_clock(const ClockSpec& spec) { return std::make_unique<Variable>(spec); }

}  // namespace animstep
