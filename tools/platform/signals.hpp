// What the program does when it is interrupted.
#pragma once

#include <sys/types.h>

#include <functional>

namespace animstep::cli {

/// Makes a closed pipe or a file-size limit an ordinary error. An interrupt stops the programs that were started and
/// removes unfinished files. Call it before any other thread exists.
void install_signal_handlers();

/// Each program gets a process group of its own, which the terminal's interrupt doesn't reach. `start` gives its id.
pid_t watch_group(const std::function<pid_t()>& start);
void forget_group(pid_t id);

}  // namespace animstep::cli
