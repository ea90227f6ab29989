// Finds the files that name others by their paths: a glTF its buffers, and a sequence its source.
#pragma once

#include <animstep/project/project.hpp>

namespace animstep::cli {

/// Adds each that may name one of the files, or one that does.
void add_referrers(const Project& project, std::set<std::string>& files);

}  // namespace animstep::cli
