// What clips that came from an FBX need in order to be stated as glTF states things.
#pragma once

#include <animstep/sequence/geometry.hpp>
#include <glm/ext/matrix_double3x3.hpp>
#include <map>

namespace animstep {

/// The part of a clip's data that says which way the file's axes point.
inline constexpr const char* axes_data = "FBX axes";

struct FbxOrigin {
    glm::dmat3 to_y_up{1};  ///< from the file's axes to glTF's; a mirror, for a left-handed file
    Up up = Up::y;          ///< as the clips were given it
    std::map<EntityId, std::vector<MorphStage>> stages;  ///< of each entity whose mesh has in-between shapes
};

}  // namespace animstep
