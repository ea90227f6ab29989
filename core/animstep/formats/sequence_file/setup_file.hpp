// The golden of what an input has besides its clips: its identity and its setup.
#pragma once

#include <animstep/sequence/setup.hpp>

namespace animstep {

struct StoredSetup {
    std::string of;                            ///< the input's name
    std::vector<std::string> ids;              ///< the input's own
    std::map<std::string, std::string> clips;  ///< by each clip's id, the label that its goldens have
    Setup setup;
};

/// An item a line.
[[nodiscard]] std::string write_setup_json(const StoredSetup& stored);

/// Throws Error for a damaged file.
[[nodiscard]] StoredSetup parse_setup_json(std::string bytes, const std::string& file);

}  // namespace animstep
