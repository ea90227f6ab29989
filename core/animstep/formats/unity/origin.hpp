// What a project needs to know of a Unity file's clips, besides how they move.
#pragma once

#include <animstep/formats/unity/objects.hpp>

namespace animstep {

/// What a curve writes to.
struct CurveTarget {
    std::string path;  ///< from the Animator's object
    int class_id = 0;
    UnityRef script;
    std::string attribute;  ///< of a transform: position, rotation or scale
    std::uint32_t line = 0;
};

struct UnityOrigin {
    struct Clip {
        FileId id = 0;
        std::vector<CurveTarget> targets;
    };

    std::vector<Clip> clips;  ///< as the asset has them
};

[[nodiscard]] std::vector<CurveTarget> curve_targets(const Node& clip);

}  // namespace animstep
