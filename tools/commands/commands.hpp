// The list of commands.
#pragma once

#include "cli/command.hpp"

namespace animstep::cli {

[[nodiscard]] Command inspect_command();
[[nodiscard]] Command sample_command();
[[nodiscard]] Command bake_command();
[[nodiscard]] Command check_command();
[[nodiscard]] Command lint_command();
[[nodiscard]] Command stress_command();
[[nodiscard]] Command trace_command();
[[nodiscard]] Command simulate_command();
[[nodiscard]] Command strip_command();
[[nodiscard]] Command diff_command();
[[nodiscard]] Command init_command();
[[nodiscard]] Command test_command();
[[nodiscard]] Command merge_command();
[[nodiscard]] Command textconv_command();
[[nodiscard]] Command completion_command();

}  // namespace animstep::cli
