// What a team needs of its clips' events, whichever way a machine is played.
#pragma once

#include <animstep/base/error.hpp>
#include <optional>
#include <vector>

namespace animstep {

/// `always: EVENT`, or with a `closer`, `pair: [EVENT, CLOSER]`.
struct MachineRule {
    std::string event;
    std::optional<std::string> closer;
    std::vector<std::string> clips;  ///< patterns for a clip's name or FILE#NAME; none means each clip with the event
    Location where;
};

}  // namespace animstep
