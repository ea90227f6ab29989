// The temporary files and folders that an interrupt has to take with it.
#pragma once

#include <filesystem>
#include <functional>

namespace animstep {

/// Calls `make`, and notes the path that it made. No interrupt's clean-up comes in between.
std::filesystem::path begin_unfinished(const std::function<std::filesystem::path()>& make);

/// Removes whatever is at the path, and forgets it.
void end_unfinished(const std::filesystem::path& path);

/// For a program that is about to die: removes them all, and blocks each thread that goes on to make another.
void abandon_unfinished();

}  // namespace animstep
