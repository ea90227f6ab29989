// Pairs the names that a re-export has changed.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace animstep {

/// By the old name, the new one, as a user gives them.
using NameMap = std::map<std::string, std::string, std::less<>>;

/// For each of `before`, its place in `after`. A name is paired by the map, as it stands, or across a changed prefix:
/// a namespace such as "mixamorig:" or "Armature|", or any start of a word that several names have exchanged.
[[nodiscard]] std::vector<std::optional<std::size_t>> pair_names(std::span<const std::string> before,
                                                                 std::span<const std::string> after,
                                                                 const NameMap& map = {});

/// The starts that are left when the two names lose the words that they both end in.
[[nodiscard]] std::pair<std::string_view, std::string_view> prefixes_of(std::string_view a, std::string_view b);

}  // namespace animstep
