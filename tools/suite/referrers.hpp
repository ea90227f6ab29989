// Finds the files that name others by their paths: a glTF its buffers, and a sequence its source.
#pragma once

#include <animstep/project/project.hpp>

namespace animstep::cli {

/// Adds each that may name one of the files, or one that does. `others` gives the project's files that end so.
void add_referrers(const Project& project,
                   const std::function<std::vector<std::string>(std::span<const std::string_view>)>& others,
                   std::set<std::string>& files);

}  // namespace animstep::cli
