// Names for goldens that stay apart on every file system.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace animstep::cli {

inline constexpr std::string_view surface_golden_name = "@surface.json";
inline constexpr std::string_view setup_golden_name = "@setup.json";
inline constexpr std::string_view known_golden_name = "@known.json";

/// The names, with "@2" and so on after each that an earlier one would share a file with: one that differs only in
/// letter case, or in how an accent is encoded.
[[nodiscard]] std::vector<std::string> distinct_labels(std::vector<std::string> names);

}  // namespace animstep::cli
