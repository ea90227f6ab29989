// The files of tools/viewer, built in.
#pragma once

#include <string_view>

namespace animstep::cli {

extern const std::string_view page_style;
extern const std::string_view viewer_body;
extern const std::string_view viewer_script;

}  // namespace animstep::cli
