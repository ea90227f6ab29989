#include <animstep/base/transform.hpp>
#include <animstep/formats/asset.hpp>
#include <animstep/sequence/pose.hpp>

#include "helpers.hpp"

namespace animstep {
namespace {

Affine placed_by(const std::string& properties) {
    FbxText file;
    file.model("a", 0, properties);
    return world_of(clip_of(file), "a", 0);
}

TEST(FbxTransforms, EachRotationOrderTurnsAboutItsAxesInTurn) {
    const std::array<std::string, 6> orders{"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"};
    for (std::size_t order = 0; order < orders.size(); ++order) {
        glm::dquat expected{1, 0, 0, 0};
        for (const char axis : orders[order]) expected = about_axis(axis - 'x', 20 * (axis - 'x' + 1)) * expected;
        const Affine world = placed_by(FbxText::vector("Lcl Rotation", "20,40,60") +
                                       FbxText::property("RotationOrder", "enum", std::to_string(order)));
        EXPECT_LT(degrees_between(decompose(world).rotation, Quat(expected)), 1e-4) << orders[order];
    }
}

TEST(FbxTransforms, PivotsOffsetsAndPreAndPostRotation) {
    const auto v = FbxText::vector;
    EXPECT_THAT(placed_by(v("Lcl Rotation", "0,0,90") + v("RotationPivot", "1,0,0") + v("RotationOffset", "0,0,5"))[3],
                IsAt(1, -1, 5));
    EXPECT_THAT(placed_by(v("Lcl Scaling", "3,1,1") + v("ScalingPivot", "1,0,0") + v("ScalingOffset", "0,4,0") +
                          v("Lcl Rotation", "0,0,90"))[3],
                IsAt(-4, -2, 0));
    const std::string oriented = v("PreRotation", "90,0,0") + v("PostRotation", "0,0,90");
    EXPECT_THAT(placed_by(oriented)[0], IsAt(0, 0, -1));
    EXPECT_THAT(placed_by(oriented + FbxText::property("RotationActive", "bool", "0"))[0], IsAt(1, 0, 0));
}

/// The child stands at 1 on X, turned by 90 degrees about Z, under a parent whose scale goes from 1 to `scale` in a
/// second.
Sequence scaled_family(int inherit_type, const Vec3& scale) {
    FbxText file;
    file.take("", 0, 30);
    const int parent = file.model("parent");
    file.model("child", parent,
               FbxText::vector("Lcl Translation", "1,0,0") + FbxText::vector("Lcl Rotation", "0,0,90") +
                   FbxText::property("InheritType", "enum", std::to_string(inherit_type)));
    file.animate(
        parent, "Lcl Scaling",
        {{"X", {{{0, 1}, {30, scale.x}}}}, {"Y", {{{0, 1}, {30, scale.y}}}}, {"Z", {{{0, 1}, {30, scale.z}}}}});
    return clip_of(file);
}

TEST(FbxTransforms, ScaleIsInheritedInThreeWays) {
    for (const auto& [type, x, y] : {std::tuple(0, 2, 1), {1, 1, 2}, {2, 1, 1}}) {
        const Affine child = world_of(scaled_family(type, {3, 1, 1}), "child", 0.5);
        EXPECT_THAT(child[0], IsAt(0, x, 0)) << type;
        EXPECT_THAT(child[1], IsAt(-y, 0, 0)) << type;
        EXPECT_THAT(child[3], IsAt(2, 0, 0)) << type;
    }
}

TEST(FbxTransforms, OnlyAScaleThatCannotBeDividedOutAddsAnEntity) {
    const Sequence even = scaled_family(2, Vec3(3));
    EXPECT_THAT(even.entities, SizeIs(2));
    EXPECT_THAT(world_of(even, "child", 0.37)[0], IsAt(0, 1, 0));
    const Sequence vanishing = scaled_family(2, Vec3(0));
    EXPECT_EQ(vanishing.entities.at(2).name, "parent (unscaled)");
    EXPECT_THAT(world_of(vanishing, "child", 1)[0], IsAt(0, 1, 0));
}

TEST(FbxMeshes, SkinsInBetweensAndGeometricTransforms) {
    const Asset arm = fbx_asset(arm_text());
    // The elbow, at 30, stretches by a half, and carries all of the far ring and the wrist.
    EXPECT_THAT(vertices_of(arm.clips[1], "sleeve", 0.5).at(8), IsAt(75, -4, 96));
    EXPECT_THAT(vertices_of(arm.clips[1], "wand", 0).at(3), IsAt(85, 0, 100));
    EXPECT_THAT(world_of(arm.clips[1], "wand", 0)[3], IsAt(60, 0, 100));

    // With the shoulder still, vertex 2 moves by the shapes alone: 4 up at half weight, and (0, 3, 5) at full.
    const Sequence wave = fbx_asset(replaced(arm_text(), "a: 0,-40,0", "a: 0,0,0")).clips[0];
    EXPECT_THAT(vertices_of(wave, "sleeve", 0.25).at(2), IsAt(0, 4, 106));
    EXPECT_THAT(vertices_of(wave, "sleeve", 0.75).at(2), IsAt(0, 5.5, 108.5));
}

TEST(FbxMeshes, ARepeatedConnectionCountsOnceAndAnUnweightedVertexGoesWithItsModel) {
    FbxText file;
    const int model = file.model("a", 0, FbxText::vector("Lcl Translation", "0,0,7"));
    const int mesh =
        file.object("Geometry", "", "Mesh", model, {}, FbxText::array<int>("Vertices", {0, 0, 0, 1, 0, 0}));
    const int cluster = file.object("Deformer", "", "Cluster", file.object("Deformer", "", "Skin", mesh), {},
                                    FbxText::array<int>("Indexes", {0}) + FbxText::array<int>("Weights", {1}));
    file.connect(file.model("joint", 0, FbxText::vector("Lcl Translation", "0,3,0")), cluster);
    const int shapes = file.object("Deformer", "", "BlendShape", mesh);
    file.connect(shapes, mesh);
    file.object("Geometry", "", "Shape",
                file.object("Deformer", "", "BlendShapeChannel", shapes, {}, "DeformPercent: 100\n"), {},
                FbxText::array<int>("Indexes", {1}) + FbxText::array<int>("Vertices", {1, 0, 0}));
    EXPECT_THAT(vertices_of(clip_of(file), "a", 0), ElementsAre(IsAt(0, 3, 0), IsAt(2, 0, 7)));
}

TEST(FbxMeshes, AWeightThatIsKeyedOnTheMeshTooMakesOneTrack) {
    FbxText file;
    file.take("", 0, 30);
    const int mesh = file.object("Geometry", "", "Mesh", file.model("a"));
    const FbxKeys rising{{{0, 0}, {30, 100}}};
    file.animate(file.object("Deformer", "smile", "BlendShapeChannel", file.object("Deformer", "", "BlendShape", mesh)),
                 "DeformPercent", {{"DeformPercent", rising}});
    file.animate(mesh, "smile", {{"smile", rising}});
    const Pose pose = pose_at(clip_of(file), 0.25);
    EXPECT_THAT(pose.entities[0].weights, ElementsAre(0.25));
    EXPECT_THAT(pose.values, IsEmpty());
}

TEST(FbxEvidence, WhatIsNotEvaluatedIsNamed) {
    FbxText file;
    file.take("", 0, 30);
    const int model = file.model(
        "a", 0,
        FbxText::property("TranslationActive", "bool", "1") + FbxText::property("TranslationMaxX", "bool", "1"));
    const int mesh = file.object("Geometry", "", "Mesh", model);
    file.object("Deformer", "", "Skin", mesh, {}, "SkinningType: \"DualQuaternion\"\n");
    file.object("Deformer", "cloth", "VertexCacheDeformer", mesh);
    file.object("Geometry", "", "NurbsSurface", model);
    file.object("Constraint", "aim1", "Aim", 0);
    file.object("Constraint", "off", "Aim", 0, FbxText::property("Active", "bool", "0"));
    file.connect(file.model("target"), model, "LookAtProperty");
    file.connect(999, model);
    file.animate(model, "Lcl Translation", {{"X", {{{0, 0}, {30, 1}}}}});
    const Sequence clip = clip_of(file);
    EXPECT_THAT(clip.not_checked,
                ElementsAre(HasSubstr("not in the file"), HasSubstr("geometry cache \"cloth\""),
                            HasSubstr("Aim constraint \"aim1\""), HasSubstr("limit on the translation of \"a\""),
                            HasSubstr("look-at constraint of \"a\"")));
    EXPECT_THAT(clip.geometry->not_checked, ElementsAre(HasSubstr("dual-quaternion"), HasSubstr("NurbsSurface")));
}

}  // namespace
}  // namespace animstep
