#include <animstep/base/fail.hpp>
#include <animstep/formats/fbx/reader.hpp>

namespace animstep {

bool is_fbx(std::string_view head, std::string_view /*bytes*/) {
    return head.starts_with("Kaydara FBX") || head.starts_with("; FBX");
}

void read_fbx(std::string&& /*bytes*/, const Reading& reading) {
    fail_at({reading.asset.file},
            "FBX is not read, because the open readers misplace joints. Convert it to glTF with\n"
            "  FBX2glTF --binary --input IN.fbx --output OUT.glb\n"
            "or name your converter under `convert:` in a suite");
}

}  // namespace animstep
