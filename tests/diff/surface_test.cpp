// The arm lies along x, 0.2 wide and 2 long, and its elbow at x = 1 turns a right angle.

#include <fmt/format.h>

#include <cmath>

#include "support/workspace.hpp"

namespace animstep {
namespace {

class Surfaces : public Faults {
protected:
    /// Writes `name`: a file of tests/faults/surface after a JSON patch.
    void patch(const std::string& source, const std::string& name, const std::string& operations) const {
        write(name, nlohmann::json::parse(read("surface/" + source)).patch(nlohmann::json::parse(operations)).dump());
    }

    /// With the mesh rigid on the node "arm".
    void write_rigid_arm(const std::string& name, const std::string& more = "") const {
        patch("arm-skin-dropped.gltf", name, "[" + more + "]");
    }
};

TEST_F(Surfaces, EachFaultHasItsSizeAndItsCause) {
    for (const auto& [file, size, cause] : std::vector<std::tuple<std::string, double, std::string>>{
             {"arm-joints-swapped", 1.1045, "joint order"},
             {"arm-weights-changed", 0.7106, "skin weights"},
             {"arm-bind-moved", 0.2, "inverse bind matrices"},
             {"arm-skin-dropped", 1.4213, "no longer skinned"},
             {"face-target-scaled", 0.04, "morph targets changed"},
             {"face-targets-swapped", 0.03, "morph targets are in another order"}}) {
        const std::string files = "diff surface/" + file.substr(0, file.find('-')) + ".gltf surface/" + file + ".gltf";
        const nlohmann::json diff = run(files + " --json", 1).json();
        EXPECT_NEAR(diff["surface_error"], size, 1e-4) << file;
        ASSERT_THAT(diff["changes"], SizeIs(1)) << file;
        EXPECT_EQ(diff["changes"][0]["kind"], "surface");
        EXPECT_THAT(diff["changes"][0]["message"].get<std::string>(), HasSubstr(cause));
        run(files + " --no-surface");
    }
}

TEST_F(Surfaces, WeightsOnAJointThatOnlyTheGameMovesCount) {
    const std::string still = R"([{"op": "remove", "path": "/animations"}])";
    patch("arm.gltf", "before.gltf", still);
    patch("arm-weights-changed.gltf", "after.gltf", still);
    EXPECT_THAT(run("diff before.gltf after.gltf", 1).out, HasSubstr("has other skin weights"));
}

TEST_F(Surfaces, ABakeDoesNotPromiseABoundForAMeshThatItCannotRead) {
    patch("arm.gltf", "broken.gltf", R"([{"op": "replace", "path": "/accessors/0/count", "value": 4}])");
    EXPECT_THAT(run("bake broken.gltf --tolerance 1mm -o out.glb", 1).errors, HasSubstr("--no-surface"));
    EXPECT_FALSE(exists(path("out.glb")));
    run("bake broken.gltf --tolerance 1mm --no-surface -o out.glb");
    run("diff broken.gltf out.glb");
}

TEST_F(Surfaces, WhatNoPlayerSeesIsNoChange) {
    for (const std::string file :
         {"arm-vertices-reordered", "arm-mesh-node-moved", "face-targets-and-weights-swapped"}) {
        const std::string base = file.substr(0, file.find('-'));
        const nlohmann::json diff =
            run(fmt::format("diff surface/{}.gltf surface/{}.gltf --strict --json", base, file)).json();
        EXPECT_EQ(diff["surface_error"], 0) << file;
        EXPECT_THAT(diff["changes"], IsEmpty()) << file;
    }
}

TEST_F(Surfaces, ANodeThatOnlyCarriesAMeshIsJudgedByWhereTheMeshEndsUp) {
    const std::string nested = R"({"op": "remove", "path": "/nodes/2/mesh"},
        {"op": "add", "path": "/nodes/2/children", "value": [3]},
        {"op": "add", "path": "/nodes/-", "value": {"mesh": 0, "translation": [0, LIFT, 0]}})";
    write_rigid_arm("in-place.gltf", replaced(nested, "LIFT", "0"));
    write_rigid_arm("lifted.gltf", replaced(nested, "LIFT", "0.25"));
    run("diff surface/arm-skin-dropped.gltf in-place.gltf --strict");
    EXPECT_NEAR(run("diff surface/arm-skin-dropped.gltf lifted.gltf --json", 1).json()["surface_error"], 0.25, 1e-6);
}

TEST_F(Surfaces, AMovedPivotIsNotBlamedForItsParentsNewMotion) {
    const std::string on_elbow = R"({"op": "add", "path": "/nodes/1/children", "value": [2]},
        {"op": "replace", "path": "/scenes/0/nodes", "value": [0]})";
    write_rigid_arm("before.gltf", on_elbow);
    write_rigid_arm("after.gltf", on_elbow + R"(, {"op": "remove", "path": "/nodes/2/mesh"},
        {"op": "add", "path": "/nodes/2/translation", "value": [0, 0.25, 0]},
        {"op": "add", "path": "/nodes/2/children", "value": [3]},
        {"op": "add", "path": "/nodes/-", "value": {"mesh": 0, "translation": [0, -0.25, 0]}},
        {"op": "replace", "path": "/animations/0/samplers/0/interpolation", "value": "STEP"})");
    const nlohmann::json changes = run("diff before.gltf after.gltf --json", 1).json()["changes"];
    ASSERT_THAT(changes, SizeIs(1));
    EXPECT_EQ(changes[0]["entity"], "elbow");
}

TEST_F(Surfaces, AMeshIsNotBlamedWhenItsRootTakesOverARemovedParentsPlace) {
    patch("arm.gltf", "before.gltf", R"([{"op": "replace", "path": "/scenes/0/nodes", "value": [3, 2]},
        {"op": "add", "path": "/nodes/-", "value": {"name": "stand", "translation": [0, 1, 0], "children": [0]}}])");
    patch("arm.gltf", "after.gltf", R"([{"op": "add", "path": "/nodes/0/translation", "value": [0, 1, 0]},
        {"op": "replace", "path": "/animations/0/samplers/0/interpolation", "value": "STEP"}])");
    EXPECT_THAT(run("diff before.gltf after.gltf", 1).out,
                testing::AllOf(HasSubstr("\"elbow\" turned"), Not(HasSubstr("the mesh \"arm\" is"))));
}

TEST_F(Surfaces, AMeshThatCameOrWentIsAChangeUnlessItIsIgnored) {
    write_rigid_arm("bare.gltf", R"({"op": "remove", "path": "/nodes/2/mesh"})");
    EXPECT_THAT(run("diff surface/arm.gltf bare.gltf", 1).out, HasSubstr("the mesh \"arm\" has vanished"));
    EXPECT_THAT(run("diff bare.gltf surface/arm.gltf", 1).out, HasSubstr("the mesh \"arm\" is new"));
    run("diff surface/arm.gltf bare.gltf --ignore arm");
}

TEST_F(Surfaces, ARemodelledMeshIsAChangeAndIsComparedWhereItStillPairs) {
    // Without its last two vertices, which are the hand.
    const std::string shorter = R"([{"op": "replace", "path": "/accessors/0/count", "value": 4},
        {"op": "replace", "path": "/accessors/1/count", "value": 4},
        {"op": "replace", "path": "/accessors/2/count", "value": 4},
        {"op": "replace", "path": "/accessors/3/count", "value": 6}])";
    patch("arm.gltf", "short.gltf", shorter);
    const nlohmann::json diff = run("diff surface/arm.gltf short.gltf --json", 1).json();
    EXPECT_EQ(diff["checked"]["vertices"], 4);
    EXPECT_THAT(diff["changes"].dump(),
                HasSubstr("lost 2 of its 4 triangles and gained 0; 2 vertices before and 0 after"));
    patch("arm-joints-swapped.gltf", "short-and-mangled.gltf", shorter);
    EXPECT_THAT(run("diff surface/arm.gltf short-and-mangled.gltf", 1).out, HasSubstr("joint order"));
}

TEST_F(Surfaces, ASmallTurnThatMovesAFarVertexIsBlamedOnItsJoint) {
    // 0.005 rad moves points 0.1 from the shoulder and the elbow by under 6 mm, and the hand's corners by 10 mm.
    patch("arm.gltf", "turned.gltf",
          R"([{"op": "add", "path": "/nodes/0/rotation", "value": [0, 0, 0.0025, 0.99999687]}])");
    run("diff surface/arm.gltf turned.gltf --tolerance 8mm --no-surface");
    const nlohmann::json diff = run("diff surface/arm.gltf turned.gltf --tolerance 8mm --json", 1).json();
    EXPECT_NEAR(diff["surface_error"], 0.005 * (1 + std::hypot(1, 0.1)), 1e-5);
    EXPECT_EQ(diff["changes"][0]["kind"], "pose");
    EXPECT_EQ(diff["changes"][0]["entity"], "shoulder");
}

TEST_F(Surfaces, AFormatThatHoldsNoMeshLeavesThemNotChecked) {
    run("bake surface/arm.gltf -o arm.json");
    EXPECT_THAT(run("diff surface/arm.gltf arm.json").out, HasSubstr("not checked: the surface"));
    run("diff surface/arm.gltf arm.json --strict --no-surface");
}

TEST_F(Surfaces, TheFirstReleasesStripOfADracoMeshStillPasses) {
    // That release drew no such mesh, and so a skeleton.
    patch("arm-draco.gltf", "hero.gltf",
          R"([{"op": "replace", "path": "/meshes/0/primitives/0/attributes", "value": {}}])");
    accept("cases: [{inputs: hero.gltf, strip: true}]");
    write("hero.gltf", read("surface/arm-draco.gltf"));
    EXPECT_THAT(run("test", 1).out, HasSubstr("the strip changed"));

    run("bake hero.gltf -o clip.json");
    nlohmann::json golden = nlohmann::json::parse(read("clip.json"));
    golden.erase("data");
    golden["golden_of"] = "hero.gltf";
    write("goldens/hero.gltf/clip.json", golden.dump());
    std::filesystem::remove(path("goldens/hero.gltf/@surface.json"));
    run("test");
}

TEST_F(Surfaces, GoldensHoldThemOnceForEachInput) {
    patch("arm.gltf", "hero.gltf", R"([{"op": "copy", "from": "/animations/0", "path": "/animations/-"},
        {"op": "replace", "path": "/animations/1/name", "value": "other"}])");
    accept("strict: true\ncases: [{inputs: hero.gltf}]");
    EXPECT_EQ(shell("ls goldens/hero.gltf | LC_ALL=C sort").out, "@surface.json\nclip.json\nother.json\n");
    run("test --prune");
    const std::string stored = read("goldens/hero.gltf/@surface.json");
    edit("hero.gltf", R"("joints":[0,1])", R"("joints":[1,0])");
    EXPECT_THAT(run("test", 1).out, HasSubstr("0 passed, 2 failed"));
    run("test --update");
    run("test");
    write("goldens/hero.gltf/@surface.json", stored);
    EXPECT_THAT(run("test", 1).out, HasSubstr("joint order"));
    write("goldens/hero.gltf/@surface.json", stored.substr(0, stored.size() / 2));
    EXPECT_THAT(run("test", 2).out, HasSubstr("@surface.json"));
    std::filesystem::remove(path("goldens/hero.gltf/@surface.json"));
    EXPECT_THAT(run("test", 1).out, HasSubstr("@surface.json\" is missing"));
}

TEST_F(Surfaces, AcceptingOneClipDoesNotAcceptWhatNewMeshesDoToAnother) {
    // The target changes by 4 cm. "clip" weights it by 1 at most, and "overdriven" leaves it at its rest weight of 3.
    const std::string overdriven = R"([{"op": "add", "path": "/nodes/0/weights", "value": [3, 0]},
        {"op": "add", "path": "/animations/-", "value": {"name": "overdriven", "samplers": [], "channels": []}}])";
    patch("face.gltf", "hero.gltf", overdriven);
    accept("tolerance: 5cm\ncases: [{inputs: hero.gltf}]");
    std::filesystem::remove(path("goldens/hero.gltf/clip.json"));
    patch("face-target-scaled.gltf", "hero.gltf", overdriven);
    run("test --update --case hero.gltf#clip");
    run("test --case hero.gltf#clip");
    EXPECT_THAT(run("test --case hero.gltf#overdriven", 1).out, HasSubstr("morph targets changed"));
    run("test --update --case hero.gltf#overdriven");
    run("test --no-cache");
}

TEST_F(Surfaces, MeshesThatChangeTwoClipsAreAcceptedForBothOrNeither) {
    patch("arm.gltf", "hero.gltf", R"([{"op": "copy", "from": "/animations/0", "path": "/animations/-"},
        {"op": "replace", "path": "/animations/1/name", "value": "other"}])");
    accept("cases: [{inputs: hero.gltf}]");
    edit("hero.gltf", R"("joints":[0,1])", R"("joints":[1,0])");
    EXPECT_THAT(run("test --update --case hero.gltf#clip", 1).out, HasSubstr("`--update --case hero.gltf`"));
    EXPECT_THAT(run("test", 1).out, HasSubstr("0 passed, 2 failed"));
    run("test --update --case hero.gltf");
    run("test");
}

TEST_F(Surfaces, AGoldenWithoutOnePassesOnItsJointsUntilAnUpdateAddsIt) {
    write("hero.gltf", read("surface/arm.gltf"));
    accept("surface: false\ncases: [{inputs: hero.gltf}]");
    write("animstep.yaml", "cases: [{inputs: hero.gltf}]");
    EXPECT_THAT(run("test").out, HasSubstr("not checked: the surface"));
    run("test --update");
    run("test --strict");
    write("hero.gltf", read("surface/arm-bind-moved.gltf"));
    run("test", 1);
}

}  // namespace
}  // namespace animstep
