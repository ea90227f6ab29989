// Runs work on several threads, with the same result as on one.
#pragma once

#include <cstddef>
#include <functional>

namespace animstep {

/// Calls `work(0)` to `work(count - 1)`, in parallel. If several throw, the lowest index's error is the one rethrown,
/// so that messages don't depend on timing either.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

/// Calls `work` with at most `threads` threads at its disposal; 0 means one for each core.
void with_threads(int threads, const std::function<void()>& work);

}  // namespace animstep
