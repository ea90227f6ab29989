// Which triangles a mesh has, which way they face, and its morph targets. Most cases are a unit square in the XY plane,
// whose corners 0 to 3 run anticlockwise.
#include <fmt/format.h>

#include <animstep/diff/diff.hpp>
#include <animstep/sequence/geometry.hpp>

#include "support/fbx_files.hpp"
#include "support/workspace.hpp"

namespace animstep {
namespace {

using nlohmann::json;

struct Card {
    std::vector<Vec3> positions{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
    std::vector<std::uint32_t> indices{0, 1, 2, 0, 2, 3};
    int mode = 4;
    bool double_sided = false;
    Vec3 scale{1};
    std::vector<float> lifts;  ///< how far each morph target moves the first vertex along Z
    std::vector<std::string> names;
};

class Faces : public Faults {
protected:
    void write_card(const std::string& name, const Card& card) const {
        json file = json::parse(R"({"asset": {"version": "2.0"}, "nodes": [{"name": "card", "mesh": 0}]})");
        std::string bytes;
        const auto add = [&](const auto& items, int component, const char* type) {
            const std::size_t size = items.size() * sizeof(items[0]);
            file["accessors"].push_back({{"bufferView", file["bufferViews"].size()},
                                         {"componentType", component},
                                         {"count", items.size()},
                                         {"type", type}});
            file["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", bytes.size()}, {"byteLength", size}});
            bytes.append(reinterpret_cast<const char*>(items.data()), size);
            return file["accessors"].size() - 1;
        };
        json primitive{{"mode", card.mode}, {"material", 0}};
        primitive["attributes"]["POSITION"] = add(card.positions, 5126, "VEC3");
        if (!card.indices.empty()) primitive["indices"] = add(card.indices, 5125, "SCALAR");
        for (const float lift : card.lifts) {
            std::vector offsets(card.positions.size(), Vec3(0));
            offsets[0].z = lift;
            primitive["targets"].push_back({{"POSITION", add(offsets, 5126, "VEC3")}});
        }
        file["meshes"][0]["primitives"].push_back(primitive);
        if (!card.names.empty()) file["meshes"][0]["extras"]["targetNames"] = card.names;
        file["materials"][0]["doubleSided"] = card.double_sided;
        file["nodes"][0]["scale"] = {card.scale.x, card.scale.y, card.scale.z};
        file["buffers"][0] = {{"uri", name + ".bin"}, {"byteLength", bytes.size()}};
        write(name + ".bin", bytes);
        write(name + ".gltf", file.dump());
    }

    /// The changes, joined by semicolons.
    std::string changes_between(const std::string& before, const std::string& after) const {
        std::string text;
        const json report = shell(fmt::format("animstep diff {} {} --json", before, after)).json();
        for (const json& change : report["changes"])
            text += (text.empty() ? "" : "; ") + change["message"].get<std::string>();
        return text;
    }

    std::string changes(const Card& before, const Card& after) const {
        write_card("before", before);
        write_card("after", after);
        return changes_between("before.gltf", "after.gltf");
    }

    void write_fbx(const std::string& name, const std::vector<int>& corners) const {
        FbxText file;
        file.settings += FbxText::property("UnitScaleFactor", "double", "100");
        file.object("Geometry", "card", "Mesh", file.object("Model", "card", "Mesh", 0), "",
                    FbxText::array("Vertices", std::vector{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}) +
                        FbxText::array("PolygonVertexIndex", corners));
        write(name, file.text());
    }
};

TEST_F(Faces, TheSameTrianglesMayBeStatedInAnyWay) {
    EXPECT_EQ(changes({}, {.indices = {3, 0, 2, 1, 2, 0}}), "");
    EXPECT_EQ(changes({}, {.indices = {1, 2, 0, 3}, .mode = 5}), "");
    EXPECT_EQ(changes({}, {.indices = {0, 1, 2, 3}, .mode = 6}), "");
    EXPECT_EQ(changes({}, {.indices = {0, 1, 2, 0, 2, 3, 1, 1, 3, 2, 0, 1}}), "") << "one degenerate, and one twice";
    EXPECT_EQ(changes({}, {{{1, 1, 0}, {0, 1, 0}, {0, 0, 0}, {0, 0, 0}, {1, 0, 0}, {1, 1, 0}}, {}}), "") << "unwelded";
}

TEST_F(Faces, WhatNeverShowsMayBeDropped) {
    Card more;
    more.positions.insert(more.positions.end(), {{9, 9, 9}, {0.5, 0, 0}});
    EXPECT_EQ(changes(more, {}), "") << "unused vertices";
    more.indices.insert(more.indices.end(), {0, 5, 1, 4, 4, 4});
    EXPECT_EQ(changes(more, {}), "") << "triangles with no area";
}

TEST_F(Faces, ATriangleWithNoAreaCountsIfAMorphOpensIt) {
    Card lips{.indices = {4, 1, 2, 0, 2, 3, 0, 1, 4}, .lifts = {0.1F}};
    lips.positions.emplace_back(0);
    Card without = lips;
    without.indices.resize(6);
    EXPECT_THAT(changes(lips, without), HasSubstr("lost 1 of its 3 triangles and gained 0"));
}

TEST_F(Faces, OtherTrianglesAreAChange) {
    EXPECT_THAT(changes({}, {.indices = {0, 1, 2}}), HasSubstr("lost 1 of its 2 triangles and gained 0"));
    EXPECT_THAT(changes({}, {.indices = {0, 1, 3, 1, 2, 3}}), HasSubstr("lost 2 of its 2 triangles and gained 2"));
    EXPECT_THAT(changes({}, {.mode = 0}), HasSubstr("was drawn as triangles and is now drawn as points"));
    EXPECT_THAT(changes({}, {.mode = 1}), HasSubstr("is now drawn as lines"));
}

TEST_F(Faces, LinesAndPointsAreComparedToo) {
    const Card outline{.indices = {0, 1, 1, 2, 3, 2, 3, 0}, .mode = 1};
    EXPECT_EQ(changes(outline, {.indices = {}, .mode = 2}), "");
    EXPECT_THAT(changes(outline, {.indices = {}, .mode = 3}), HasSubstr("lost 1 of its 4 lines"));
    EXPECT_EQ(changes({.mode = 0}, {.indices = {}, .mode = 0}), "");
    EXPECT_THAT(changes({.indices = {}, .mode = 0}, {.indices = {0, 1, 2}, .mode = 0}),
                HasSubstr("lost 1 of its 4 points"));
}

TEST_F(Faces, WindingCountsUnlessBothSidesAreDrawn) {
    const std::vector<std::uint32_t> reversed{0, 2, 1, 0, 3, 2};
    EXPECT_THAT(changes({}, {.indices = reversed}), HasSubstr("2 of its 2 triangles face the other way"));
    EXPECT_EQ(changes({.double_sided = true}, {.indices = reversed, .double_sided = true}), "");
    EXPECT_THAT(changes({.double_sided = true}, {}), HasSubstr("no longer double-sided"));
    EXPECT_EQ(changes({.double_sided = true}, {.indices = {0, 1, 2, 0, 2, 3, 0, 2, 1, 0, 3, 2}}), "");
}

// glTF 2.0, 3.7.4: a node whose world matrix has a negative determinant has its triangles wound the other way.
TEST_F(Faces, AMirrorOnTheNodeReversesTheWinding) {
    const Card mirrored{{{0, 0, 0}, {1, 0, 0}, {2, 1, 0}}, {0, 1, 2}, 4, false, {-1, 1, 1}};
    EXPECT_EQ(changes(mirrored, {{{0, 0, 0}, {-1, 0, 0}, {-2, 1, 0}}, {0, 2, 1}}), "");
    EXPECT_THAT(changes(mirrored, {{{0, 0, 0}, {-1, 0, 0}, {-2, 1, 0}}, {0, 1, 2}}), HasSubstr("inside out"));
    EXPECT_THAT(changes({}, {.scale = {1, 1, -1}}), HasSubstr("inside out")) << "no vertex moves";
}

TEST_F(Faces, APolygonMayBeCutAlongEitherDiagonal) {
    write_fbx("quad.fbx", {0, 1, 2, ~3});
    write_fbx("turned.fbx", {1, 2, 3, ~0});
    write_fbx("reversed.fbx", {3, 2, 1, ~0});
    write_fbx("cut.fbx", {0, 1, ~2, 0, 2, ~3});
    write_card("export", {.indices = {0, 1, 3, 1, 2, 3}, .double_sided = true});
    EXPECT_EQ(changes_between("quad.fbx", "turned.fbx"), "");
    EXPECT_EQ(changes_between("quad.fbx", "export.gltf"), "");
    EXPECT_THAT(changes_between("quad.fbx", "reversed.fbx"), HasSubstr("inside out"));
    EXPECT_THAT(changes_between("cut.fbx", "export.gltf"), HasSubstr("remodelled"));
}

TEST_F(Faces, VerticesThatMovedAreMeasuredIfTheTrianglesAreTheSame) {
    Card bent;
    bent.positions[2].z = 0.25;
    EXPECT_THAT(changes({}, bent), HasSubstr("is 250 mm out"));
    run("diff before.gltf after.gltf --tolerance 30cm");
}

TEST_F(Faces, MorphTargetsCountWhetherOrNotAClipKeysThem) {
    const Card face{.lifts = {0.1F, 0.2F}, .names = {"smile", "blink"}};
    EXPECT_THAT(changes(face, {}), HasSubstr("\"smile\" is gone, \"blink\" is gone"));
    EXPECT_THAT(changes({}, face), HasSubstr("\"smile\" is new"));
    EXPECT_THAT(changes(face, {.lifts = {0.1F, 0.25F}, .names = face.names}), HasSubstr("\"blink\" changed by 50 mm"));
    EXPECT_THAT(changes(face, {.lifts = face.lifts, .names = {"blink", "smile"}}),
                HasSubstr("\"smile\" is now \"blink\""));
    EXPECT_THAT(changes(face, {.lifts = face.lifts}), HasSubstr("\"smile\" is now target 0"));
    EXPECT_THAT(changes({.lifts = {0.1F, 0.2F}}, {.lifts = {0.2F, 0.1F}}), HasSubstr("target 0 is now target 1"));
    EXPECT_EQ(changes(face, {.lifts = {0.2F, 0.1F}, .names = {"blink", "smile"}}), "");
    EXPECT_EQ(changes(face, {.lifts = {0.1005F, 0.2F, 0}, .names = {"smile", "blink", "unused"}}), "");
}

TEST_F(Faces, AMeshThatIsScaledToNothingStillHasItsTargets) {
    EXPECT_THAT(changes({.scale = Vec3(0), .lifts = {0.1F}}, {.scale = Vec3(0)}), HasSubstr("target 0 is gone"));
}

TEST_F(Faces, AMeshThatCannotBeReadIsComparedAsItIsStored) {
    const Card broken{.indices = {0, 1, 7}};
    Card moved = broken;
    moved.positions[0].x = -1;
    EXPECT_EQ(changes(broken, broken), "");
    EXPECT_THAT(changes(broken, moved), HasSubstr("can't be read"));
    EXPECT_THAT(changes({}, broken), HasSubstr("can't be read"));
}

TEST(UnnamedNodes, AreToldApartByWhereTheirMeshesAre) {
    // Each node's position is made up for in its vertices, as after quantising.
    const auto pair_of_parts = [](float first, float second) {
        const auto part = [](float x, float width) {
            return std::vector{Surface{{{x, 0, 0}, {x + width, 0, 0}, {x, 1, 0}}, {{{0, 1, 2}, {}}}}};
        };
        const Geometry geometry{{part(-first, 1), part(-second, 2)}, {}, {{0, 0}, {1, 1}}};
        return std::array{
            Sequence{.entities = {{.id = "a", .rest = {{first, 0, 0}}}, {.id = "b", .rest = {{second, 0, 0}}}},
                     .geometry = std::make_shared<Geometry>(geometry)}};
    };
    const auto before = pair_of_parts(0, 5);
    const auto after = pair_of_parts(4, 1);
    EXPECT_THAT(diff_clips(before, after, {}).clips[0].match, testing::ElementsAre(0, 1));
    EXPECT_THAT(diff_clips(before, after, {}).findings, IsEmpty());
}

TEST(ManyVertices, AreComparedAsTheyAreStored) {
    const auto crowd = [](float height) {
        Surface surface{.positions = std::vector(1000, Vec3(0))};
        surface.positions.back().y = height;
        const Geometry geometry{{{surface}}, {}, std::vector(4001, MeshInstance{0, 0})};
        return std::array{
            Sequence{.entities = {{.name = "crowd", .id = "crowd"}}, .geometry = std::make_shared<Geometry>(geometry)}};
    };
    EXPECT_THAT(diff_clips(crowd(1), crowd(1), {}).findings, IsEmpty());
    EXPECT_THAT(diff_clips(crowd(1), crowd(2), {}).findings, SizeIs(1));
}

TEST(ManyVertices, InOnePlacePairByTheirWeights) {
    const auto bud = [](bool backwards) {
        Surface surface{.positions = std::vector(500, Vec3(0)), .influences_each = 2};
        for (int i = 0; i < 500; ++i) {
            const float weight = static_cast<float>(backwards ? 499 - i : i) / 500;
            surface.influences.insert(surface.influences.end(), {{0, weight}, {1, 1 - weight}});
        }
        surface.positions.emplace_back(backwards ? 1.00001F : 1.0F);
        surface.influences.insert(surface.influences.end(), {{0, 1}, {1, 0}});
        Sequence clip = parse_asset(
                            "entities: [{name: a}, {name: b}]\ntracks: [{kind: position, target: b, keys: [{time: 0, "
                            "value: [1, 0, 0]}]}]",
                            "bud.yaml")
                            .clips[0];
        clip.geometry =
            std::make_shared<Geometry>(Geometry{{{surface}}, {{{0, 1}, {Affine(1), Affine(1)}}}, {{0, 0, 0}}});
        return std::array{clip};
    };
    EXPECT_THAT(diff_clips(bud(false), bud(true), {}).findings, IsEmpty());
}

TEST_F(Faces, AGoldenHoldsAllOfThat) {
    const std::vector<std::pair<Card, Card>> pairs{{{.double_sided = true}, {}},
                                                   {{.mode = 1}, {.mode = 3}},
                                                   {{.lifts = {1}, .names = {"a"}}, {.lifts = {1}, .names = {"b"}}},
                                                   {{.indices = {0, 1, 7}}, {.indices = {0, 1, 8}}}};
    for (const auto& [before, after] : pairs) {
        write_card("card", before);
        write("animstep.yaml", "cases: [{inputs: card.gltf}]");
        std::ignore = shell("animstep test --update");
        EXPECT_THAT(shell("animstep test").out, testing::Not(HasSubstr("the mesh \"card\"")));
        write_card("card", after);
        EXPECT_THAT(run("test", 1).out, HasSubstr("the mesh \"card\""));
    }
}

TEST_F(Faces, AGoldenOfTheSecondReleaseIsANoteUntilItIsUpdated) {
    write_card("card", {.indices = {1, 2, 0, 3}, .mode = 5});
    accept("strict: true\ncases: [{inputs: card.gltf}]");
    // That release stored a strip's second triangle facing backwards.
    json old = json::parse(read("goldens/card.gltf/@surface.json"));
    old.erase("surface_version");
    json& surface = old["surfaces"][0]["meshes"][0]["surfaces"][0];
    surface.erase("double_sided");
    surface["triangles"] = {{1, 2, 0}, {2, 0, 3}};
    write("goldens/card.gltf/@surface.json", old.dump());
    EXPECT_THAT(run("test").out, HasSubstr("earlier release"));
    write_card("card", {.indices = {0, 2, 1, 0, 3, 2}});
    EXPECT_THAT(run("test", 1).out, HasSubstr("inside out"));
    write_card("card", {});
    run("test --update");
    EXPECT_THAT(run("test").out, testing::Not(HasSubstr("earlier release")));
}

}  // namespace
}  // namespace animstep
