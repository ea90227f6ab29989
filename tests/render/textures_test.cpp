// The expected pictures follow from glTF's specification and that of KHR_texture_transform.
#include "support/drawings.hpp"

namespace animstep {
namespace {

class Textures : public Drawings {
protected:
    /// An unlit square of 2 x 2 units, with the whole texture on it.
    Textures() {
        write("a.png", texture_of({"rg", "by"}));
        const std::vector<float> numbers{-1, 1, 0, -1, -1,  0, 1, 1, 0, 1, -1, 0,  // positions
                                         0,  0, 0, 1,  1,   0, 1, 1,               // UVs
                                         0,  1, 0, 0,  1,   0, 0, 1, 0, 0, 1,  0,  // colours
                                         0,  1, 0, 0,  0.5, 0};                    // times and offsets
        write("a.bin", {reinterpret_cast<const char*>(numbers.data()), 4 * numbers.size()});
        write("a.gltf", R"({"asset": {"version": "2.0"}, "buffers": [{"uri": "a.bin", "byteLength": 152}],
"bufferViews": [{"buffer": 0, "byteLength": 152}], "accessors": [
{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
{"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC2"},
{"bufferView": 0, "byteOffset": 80, "componentType": 5126, "count": 4, "type": "VEC3"},
{"bufferView": 0, "byteOffset": 128, "componentType": 5126, "count": 2, "type": "SCALAR"},
{"bufferView": 0, "byteOffset": 136, "componentType": 5126, "count": 2, "type": "VEC2"}],
"images": [{"uri": "a.png"}], "samplers": [{"magFilter": 9728}], "textures": [{"source": 0, "sampler": 0}],
"materials": [{"name": "skin", "extensions": {"KHR_materials_unlit": {}},
               "pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform": {}}}}}],
"meshes": [{"primitives": [{"mode": 5, "material": 0, "attributes": {"POSITION": 0, "TEXCOORD_0": 1}}]}],
"nodes": [{"mesh": 0}], "scenes": [{"nodes": [0]}]})");
    }

    void transform(const std::string& fields) const {
        edit("a.gltf", R"("KHR_texture_transform": {})", R"("KHR_texture_transform": )" + fields);
    }
};

TEST_F(Textures, AreDrawnForEachPixelAndFromBehind) {
    EXPECT_EQ(cells_of("a.gltf"), ".... .rg. .by. ....");
    EXPECT_EQ(cells_of("a.gltf", "back"), ".... .gr. .yb. ....");
}

TEST_F(Textures, AreTintedByVertexColours) {
    edit("a.gltf", R"("TEXCOORD_0": 1)", R"("TEXCOORD_0": 1, "COLOR_0": 2)");
    EXPECT_EQ(cells_of("a.gltf"), ".... .kg. .kg. ....");
}

TEST_F(Textures, AreTurnedAgainstTheClockAndRepeat) {
    // The UVs (u, v) become (v, -u), so the top left corner shows the bottom left texel.
    transform(R"({"rotation": 1.5707964})");
    EXPECT_EQ(cells_of("a.gltf"), ".... .br. .yg. ....");
}

TEST_F(Textures, ScrollWithAPointerAndHeedTheirWrap) {
    edit(
        "a.gltf", R"("nodes": [{)",
        R"("animations": [{"samplers": [{"input": 3, "output": 4}], "channels": [{"sampler": 0, "target": {"path": "pointer",
"extensions": {"KHR_animation_pointer": {"pointer": "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/offset"}}}}]}], "nodes": [{)");
    EXPECT_THAT(cells_of("a.gltf"), testing::EndsWith(".rg. .by. ...."));
    EXPECT_THAT(cells_of("a.gltf --from 1"), testing::EndsWith(".gr. .yb. ...."));
    edit("a.gltf", R"("magFilter": 9728)", R"("magFilter": 9728, "wrapS": 33071)");
    EXPECT_THAT(cells_of("a.gltf --from 1"), testing::EndsWith(".gg. .yy. ...."));
}

TEST_F(Textures, AMaskCutsAwayWhatIsBelowItsCutoff) {
    edit("a.gltf", R"("pbrMetallicRoughness": {)",
         R"("alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.4], )");
    EXPECT_EQ(cells_of("a.gltf"), ".... .... .... ....");
    edit("a.gltf", R"("MASK",)", R"("MASK", "alphaCutoff": 0.3,)");
    EXPECT_EQ(cells_of("a.gltf"), ".... .rg. .by. ....");
}

TEST_F(Textures, OnlyCommandsThatDrawReadThem) {
    write("a.png", "not a picture");
    EXPECT_THAT(run("strip a.gltf -o out.png").errors, HasSubstr("the texture \"a.png\" can't be drawn"));
    EXPECT_THAT(run("diff a.gltf a.gltf").errors, Not(HasSubstr("texture")));
}

}  // namespace
}  // namespace animstep
