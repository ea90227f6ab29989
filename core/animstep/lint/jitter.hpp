// Where a course shakes. The pop check asks too, since noise has spikes that are no fault of their own.
#pragma once

#include <animstep/lint/inspection.hpp>

namespace animstep {

/// The stretches in which it shakes by more than `least`. A size is the noise's standard deviation.
[[nodiscard]] std::vector<Fault> shaking_in(const Course& course, double least);

}  // namespace animstep
