// Where a curve shakes. The pop check asks too, since noise has spikes that are no fault of their own.
#pragma once

#include <animstep/lint/checks/inspection.hpp>

namespace animstep {

/// The stretches in which it shakes by more than `least`. A size is the noise's standard deviation.
/// Given how rough the rest of the body is on each frame, it also finds those that stand out from that.
[[nodiscard]] std::vector<Fault> shaking_in(const JointCurve& curve, double least, std::span<const double> body = {});

}  // namespace animstep
