// Makes a file comparable with an export or a bake of it, by taking out what those must change and no player would see.
#pragma once

#include <animstep/formats/gltf_form.hpp>

namespace animstep {

/// Puts both in glTF's form if one is an FBX and the other a glTF, or an FBX with other units or axes. It then returns
/// true, since their lengths are now in metres. It does the same, with the lengths kept, if one is a bake that was
/// turned or mirrored. Other pairs are left alone.
bool put_in_common_frame(Asset& a, Asset& b);

}  // namespace animstep
