// The lowest frame rate at which a clip's rules hold.
#pragma once

#include <animstep/events/script.hpp>

namespace animstep {

struct Guarantee {
    /// The lowest steady rate at and above which the rules hold at every phase, rounded up to 0.01. It is 0 if any rate
    /// will do, and missing if none up to 1000 fps does.
    std::optional<double> fps = 0;
    std::string rule;  ///< the one that sets it, as it is typed
};

/// Of all the clips' scenes, as animstep's own player plays them.
[[nodiscard]] Guarantee guarantee_of(std::span<const Sequence> clips, const std::optional<ClockSpec>& clock);

}  // namespace animstep
