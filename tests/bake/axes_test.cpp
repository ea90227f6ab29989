// A bake to glTF is right-handed with Y up, whatever its source is.
#include <fmt/format.h>

#include "support/workspace.hpp"

namespace animstep {
namespace {

class BakedAxes : public Faults {
protected:
    [[nodiscard]] Vec3 place_of(const std::string& file, const std::string& entity, double time = 0) const {
        return world_position(scenes_of(load_asset(path(file)).clips[0])[0], entity, seconds(time));
    }

    void expect_round_trip(const std::string& source, const std::string& options = "") {
        run(fmt::format("bake {} {} --tolerance 0.5mm -o out.glb", source, options));
        run(fmt::format("diff {} out.glb {}", source, options));
        run(fmt::format("diff out.glb {} {}", source, options));
        run("bake out.glb -o again.glb");
        run(fmt::format("diff {} again.glb {}", source, options));
        EXPECT_EQ(load_asset(path("out.glb")).clips[0].up, Up::y);
    }
};

MATCHER_P(IsNear, place, "") { return distance_between(arg, place) < 1e-3; }

TEST_F(BakedAxes, UnitysXIsNegated) {
    expect_round_trip("bake/Axes.anim");
    for (const char* name : {"Right", "Up", "Front"})
        EXPECT_THAT(place_of("out.glb", name), IsNear(place_of("bake/Axes.anim", name) * Vec3(-1, 1, 1)));
    run("bake bake/Axes.anim -o axes.json");
    run("bake axes.json --tolerance 0.5mm -o second.glb");
    run("diff out.glb second.glb");
}

TEST_F(BakedAxes, AScreensYIsTurnedOver) {
    expect_round_trip("bake/hat.tscn");
    EXPECT_THAT(place_of("out.glb", "Hat", 1), IsNear(Vec3(10, 90, 0)));
    edit("bake/hat.tscn", "Vector2(10, -90)", "Vector2(10, 90)");
    run("diff bake/hat.tscn out.glb", 1);
}

TEST_F(BakedAxes, ZUpBecomesYUp) {
    write("z.yaml", "up: z\nentities: [{name: a, position: [1, 2, 3]}, {name: b, parent: a, position: [0, 0, 1]}]");
    expect_round_trip("z.yaml");
    EXPECT_THAT(place_of("out.glb", "b"), IsNear(Vec3(1, 4, -2)));
    edit("z.yaml", "up: z", "up: y");
    run("diff z.yaml out.glb", 1);
}

TEST_F(BakedAxes, ParentsCamerasScenesAndMeshesFollow) {
    for (const char* source : {"reparent.yaml", "follow.yaml", "intro.yaml", "walk.yaml", "surface/arm.gltf"}) {
        for (const char* up : {"--up z", "--up=-y"}) expect_round_trip(source, up);
    }
    write("held.yaml",
          "source: surface/arm.gltf\nup: z\ntracks: [{kind: parent, target: elbow, keys: [{time: 0.5, name: null}]}]");
    expect_round_trip("held.yaml");
}

TEST_F(BakedAxes, ABakeRemembersTheUpAxisThatABvhCannotState) {
    write("hips.bvh",
          "HIERARCHY\nROOT hips\n{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition\n}\nMOTION\nFrames: "
          "2\nFrame Time: 1\n0 0 1\n0 2 1\n");
    expect_round_trip("hips.bvh", "--up z");
    EXPECT_THAT(place_of("out.glb", "hips", 1), IsNear(Vec3(0, 1, -2)));
    run("diff hips.bvh out.glb");
}

}  // namespace
}  // namespace animstep
