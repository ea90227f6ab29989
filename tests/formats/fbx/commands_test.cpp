#include <fmt/format.h>

#include "helpers.hpp"
#include "support/workspace.hpp"

namespace animstep {
namespace {

class FbxProgram : public Workspace {
protected:
    FbxProgram() { write("arm.fbx", arm_text()); }

    /// A hip that slides 50 cm and a knee that bends, with Y up. `knee` is more of its properties.
    void write_leg(const std::string& knee = "") const {
        FbxText file;
        file.take("kick", 0, 30);
        const int hip = file.object("Model", "hip", "LimbNode", 0);
        file.animate(hip, "Lcl Translation", {{"X", {{{0, 0}, {30, 50}}}}});
        file.animate(
            file.object("Model", "knee", "LimbNode", hip, FbxText::vector("Lcl Translation", "0,-40,0") + knee),
            "Lcl Rotation", {{"Z", {{{0, 0}, {30, 90}}}}});
        write("leg.fbx", file.text());
    }

    /// The same leg as Blender exports it: in centimetres and turned back, under an added node that scales and turns
    /// it.
    void write_export(double scale = 0.01) {
        write("export.yaml", fmt::format(R"(
name: Armature|kick|layer
entities:
  - {{name: Armature, rotation: [0.70710678, 0, 0, 0.70710678], scale: [{0}, {0}, {0}]}}
  - {{name: hip, parent: Armature, rotation: [-0.70710678, 0, 0, 0.70710678]}}
  - {{name: knee, parent: hip, position: [0, -40, 0]}}
tracks:
  - {{kind: position, target: hip, keys: [{{time: 0, value: [0, 0, 0]}}, {{time: 1, value: [50, 0, 0]}}]}}
  - {{kind: rotation, target: knee, keys: [{{time: 0, value: 0}}, {{time: 1, value: 90}}]}}
)",
                                         scale));
        run("bake export.yaml -o leg.glb");
    }
};

TEST_F(FbxProgram, ABakeToGltfIsInMetresWithYUpAndHasItsMesh) {
    run("bake arm.fbx -o arm.glb");
    const Asset source = fbx_asset(arm_text());
    const Asset baked = load_asset(path("arm.glb"), {.surfaces = true});
    for (std::size_t clip = 0; clip < 2; ++clip) {
        EXPECT_EQ(metres_per_unit(baked.clips[clip]), 1);
        EXPECT_EQ(baked.clips[clip].up, Up::y);
        for (const double time : {0.1, 0.31, 0.5}) {
            for (const char* mesh : {"sleeve", "wand"}) {
                const std::vector<Vec3> before = vertices_of(source.clips[clip], mesh, time);
                const std::vector<Vec3> after = vertices_of(baked.clips[clip], mesh, time);
                ASSERT_EQ(after.size(), before.size());
                for (std::size_t i = 0; i < after.size(); ++i)
                    ASSERT_THAT(after[i], IsAt(before[i].x / 100, before[i].z / 100, -before[i].y / 100)) << mesh;
            }
        }
    }
    for (const char* pair : {"arm.fbx arm.glb", "arm.glb arm.fbx", "arm.fbx arm.glb --no-surface"})
        EXPECT_LT(run(fmt::format("diff {} --strict --json", pair)).json()["max_error"], 1e-5) << pair;
}

TEST_F(FbxProgram, ALeftHandedFileIsMirroredIntoGltf) {
    edit("arm.fbx", R"("FrontAxisSign", "int", "", "",-1)", R"("FrontAxisSign", "int", "", "",1)");
    run("bake arm.fbx -o arm.glb");
    EXPECT_THAT(vertices_of(load_asset(path("arm.glb"), {.surfaces = true}).clips[1], "sleeve", 0.5).at(8),
                IsAt(0.75, 0.96, -0.04));
    run("diff arm.fbx arm.glb");
}

TEST_F(FbxProgram, AChangeShowsAgainstABakeInMetres) {
    run("bake arm.fbx -o arm.glb");
    edit("arm.fbx", "\"A\",30,-200,100", "\"A\",30,-200,105");
    EXPECT_NEAR(run("diff arm.fbx arm.glb --json", 1).json()["max_error"], 0.05, 1e-5);
    run("diff arm.fbx arm.glb --tolerance 4", 1);  // in the first file's centimetres
    run("diff arm.fbx arm.glb --tolerance 6");

    write("arm.fbx", replaced(arm_text(), "a: 0,0,4,0,0,4", "a: 0,0,6,0,0,4"));
    EXPECT_EQ(run("diff arm.fbx arm.glb --json", 1).json()["changes"][0]["kind"], "surface");
}

TEST_F(FbxProgram, AnExportersScaleAndTurnOnTheRootAreNoChange) {
    write_leg();
    write_export();
    run("diff leg.fbx leg.glb");
    run("diff leg.glb leg.fbx");

    write_leg(FbxText::vector("PostRotation", "90,0,0"));
    EXPECT_THAT(run("diff leg.fbx leg.glb", 1).out, HasSubstr("\"knee\" turned 90 degrees"));
    write_leg(FbxText::vector("PostRotation", "-90,0,0"));
    run("diff leg.fbx leg.glb", 1);

    write_leg();
    write_export(1);
    EXPECT_GT(run("diff leg.fbx leg.glb --json", 1).json()["max_error"], 49) << "the exporter forgot the units";
}

TEST_F(FbxProgram, TwoFbxFilesAreComparedByTheirUnitsAndAGoldenIsNot) {
    const auto slide = [&](const char* name, const char* centimetres, double distance) {
        FbxText file;
        file.settings += FbxText::property("UnitScaleFactor", "double", centimetres);
        file.take("slide", 0, 30);
        file.animate(file.model("a"), "Lcl Translation", {{"X", {{{0, 0}, {30, distance}}}}});
        write(name, file.text());
    };
    slide("cm.fbx", "1", 200);
    slide("m.fbx", "100", 2);
    slide("far.fbx", "100", 200);
    run("diff cm.fbx m.fbx");
    run("diff cm.fbx far.fbx", 1);
    run("bake cm.fbx -o golden.json");
    EXPECT_THAT(run("diff golden.json far.fbx", 1).out, HasSubstr("the units changed"));
}

TEST_F(FbxProgram, ASequenceBuiltOnAnFbxBakesAsItDoes) {
    write("wave.yaml", "source: arm.fbx\nclip: wave\ntracks: [{kind: event, keys: [{time: 15f, name: hello}]}]");
    run("bake wave.yaml -o wave.glb");
    EXPECT_THAT(vertices_of(load_asset(path("wave.glb"), {.surfaces = true}).clips[0], "sleeve", 0).at(0),
                IsAt(0, 0.96, 0.04));
    run("diff wave.yaml wave.glb");
}

TEST_F(FbxProgram, InitAndASuiteTakeItDirectly) {
    write("game/clips/arm.fbx", arm_text());
    const Outcome accepted = shell("cd game && animstep init && animstep test --update && animstep test");
    ASSERT_EQ(accepted.code, 0) << accepted.out << accepted.errors;
    EXPECT_THAT(read("game/animstep.yaml") + accepted.errors, Not(HasSubstr("convert")));
    edit("game/clips/arm.fbx", "a: 0,-40,0", "a: 0,-41,0");
    const Outcome changed = shell("cd game && animstep test");
    EXPECT_EQ(changed.code, 1);
    EXPECT_THAT(changed.out, HasSubstr("\"shoulder\" turned 1 degrees"));
}

}  // namespace
}  // namespace animstep
