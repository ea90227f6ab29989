// Finds and removes the goldens that no case owns.
#pragma once

#include "suite/plan.hpp"

namespace animstep::cli {

/// For each job's folder of goldens, the names that it owns; nothing where the job didn't load, so that all are kept.
using OwnedGoldens = std::map<Path, std::optional<std::vector<std::string>>>;

/// The goldens that no case owns, sorted. A file counts only if animstep marked it as a golden, or a killed update left
/// it.
[[nodiscard]] std::vector<std::string> find_stale(const Path& goldens, const OwnedGoldens& owned);

/// Removes them, and the folders that this leaves empty.
void prune(const Path& goldens, std::span<const std::string> stale);

}  // namespace animstep::cli
