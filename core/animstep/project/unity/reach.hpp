// Which of a Unity project's files a change can reach.
#pragma once

#include <animstep/project/unity/index.hpp>

namespace animstep {

/// Nothing stands for all of them.
[[nodiscard]] std::optional<std::set<std::string>> reach_of(std::span<const std::string> changed, UnityIndex& index);

}  // namespace animstep
