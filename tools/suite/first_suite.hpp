// The suite that suits a project as it stands.
#pragma once

#include <animstep/project/project.hpp>

namespace animstep::cli {

struct FirstSuite {
    std::string text;
    std::size_t files = 0;  ///< that hold animation
    Diagnostics warnings;
};

[[nodiscard]] FirstSuite first_suite(const Project& project);

}  // namespace animstep::cli
