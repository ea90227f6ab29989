// Made-up traces that are the same on every machine.
#pragma once

#include <animstep/timestep/traces/trace.hpp>
#include <string_view>

namespace animstep {

/// From a description such as `vsync,hz=59.94,jitter=0.3ms,frames=600,seed=1`. Throws Error for a bad one.
[[nodiscard]] Trace generate_trace(std::string_view description);

/// Frames that end exactly on each frame time of `rate`.
[[nodiscard]] Trace steady_trace(Rate rate, std::int64_t frames);

}  // namespace animstep
