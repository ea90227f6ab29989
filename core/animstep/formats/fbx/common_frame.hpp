// Makes an FBX comparable with an export of it, by taking out what an exporter must change and no player would see.
#pragma once

#include <animstep/formats/fbx/gltf_form.hpp>

namespace animstep {

/// If one asset is from an FBX, and the other is a glTF or an FBX with other units or axes, puts both in metres with Y
/// up and returns true. Other pairs are left alone.
bool put_in_common_frame(Asset& a, Asset& b);

}  // namespace animstep
