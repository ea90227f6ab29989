#include <animstep/formats/gltf/key_times.hpp>
#include <animstep/sequence/channel.hpp>

#include "support/workspace.hpp"

namespace animstep {

namespace {

using nlohmann::json;

class GltfFeatures : public Faults {
protected:
    double x_at(const std::string& file, double time) {
        return run(fmt::format("sample {} --at {} --json", file, time))
            .json()["samples"][0]["entities"][0]["position"][0];
    }

    [[nodiscard]] json file(const std::string& name) const { return json::parse(read(name)); }
};

TEST_F(GltfFeatures, NegativeAndRepeatedTimesAreReadAsPlayersDo) {
    EXPECT_THAT(run("inspect gltf/negative-times.gltf").errors, HasSubstr("negative"));
    EXPECT_EQ(x_at("gltf/negative-times.gltf", 0), 1);
    EXPECT_EQ(x_at("gltf/negative-times.gltf", 0.25), 1.5);
    EXPECT_THAT(run("inspect gltf/repeated-time.gltf").errors, HasSubstr("repeated"));
    EXPECT_NEAR(x_at("gltf/repeated-time.gltf", 0.4999), 1, 1e-3);
    EXPECT_EQ(x_at("gltf/repeated-time.gltf", 0.5), 2);
    for (const std::string name : {"negative-times", "repeated-time"}) {
        run("bake -o a.json gltf/" + name + ".gltf");
        run("diff a.json gltf/" + name + ".gltf");
    }
}

TEST(GltfTimes, ACurveThatStartsBeforeZeroKeepsItsShape) {
    // x = t * t from -1 to 2.
    Track track{TrackKind::number,          "v",    no_entity, false, 1, {Time{}, seconds(2)}, {1, 4},
                {{{CurveKind::cubic}}, {}}, {0, 4}, {-2, 0}};
    cut_at_zero(seconds(-1), track);
    EXPECT_THAT(sample_track(track, std::array{Time{}, seconds(0.5), seconds(1.5)}),
                testing::Pointwise(testing::FloatNear(1e-6F), {0.0F, 0.25F, 2.25F}));
}

TEST_F(GltfFeatures, AnExtensionIsReadListedOrRefusedByWhatItCanMove) {
    run("check --strict gltf/harmless-required.gltf");
    write("a.vrma", read("gltf/harmless-required.gltf"));
    run("inspect a.vrma");
    json moving = file("gltf/harmless-required.gltf");
    moving["extensionsUsed"].push_back("KHR_interactivity");
    write("a.gltf", moving.dump());
    EXPECT_THAT(run("diff a.gltf a.gltf").out,
                HasSubstr("not checked: the motion that the extension KHR_interactivity"));
}

TEST_F(GltfFeatures, PointerChannelsAndTheirExtrasSurviveABake) {
    for (const std::string how : {"", "--rate 10", "--tolerance 1mm"}) {
        EXPECT_EQ(run("bake gltf/visibility.gltf -o a.gltf " + how).errors, "");
        const json baked = file("a.gltf");
        const json& channels = baked["animations"][0]["channels"];
        EXPECT_EQ(channels[0]["extras"]["note"], "keep");
        EXPECT_EQ(channels[1]["target"], file("gltf/visibility.gltf")["animations"][0]["channels"][1]["target"]);
        EXPECT_EQ(baked["accessors"][baked["animations"][0]["samplers"][1]["output"].get<int>()]["componentType"],
                  5121);
        run("diff gltf/visibility.gltf a.gltf");
        run("bake gltf/fov-a.gltf -o b.gltf " + how);
        EXPECT_EQ(file("b.gltf")["animations"][0]["channels"][1]["target"],
                  file("gltf/fov-a.gltf")["animations"][0]["channels"][1]["target"]);
        run("diff gltf/fov-a.gltf b.gltf");
    }
}

TEST_F(GltfFeatures, AChannelOfAnUnknownExtensionIsListedAndKept) {
    json odd = file("gltf/fov-a.gltf");
    odd["animations"][0]["channels"][1]["target"] = {{"path", "volume"},
                                                     {"extensions", {{"ACME_sound", {{"emitter", 0}}}}}};
    write("a.gltf", odd.dump());
    run("bake a.gltf -o b.gltf");
    const json baked = file("b.gltf");
    EXPECT_EQ(baked["animations"][0]["channels"][1]["target"]["path"], "volume");
    EXPECT_EQ(baked["accessors"][3]["max"], odd["accessors"][3]["max"]);
    EXPECT_THAT(run("diff a.gltf b.gltf --json").json()["not_checked"], SizeIs(1));
}

TEST_F(GltfFeatures, ABakeHoldsEveryFileThatTheInputReferredTo) {
    json root = file("gltf/fov-a.gltf");
    root["images"] = {{{"uri", "a.dds"}}, {{"uri", "a.avif"}}, {{"uri", "a.odd"}}};
    root["extensions"]["EXT_lights_ies"]["lights"] = json::array({{{"uri", "a.ies"}}});
    write("in/a.gltf", root.dump());
    write("in/a.dds", "DDS data");
    write("in/a.avif", "    ftypavif");
    write("in/a.odd", "?");
    write("in/a.ies", "IESNA");
    run("bake in/a.gltf -o b.gltf");
    EXPECT_THAT(read("b.gltf"),
                testing::AllOf(Not(HasSubstr("\"a.")), HasSubstr("image/vnd-ms.dds"), HasSubstr("image/avif")));
}

TEST_F(GltfFeatures, OnlyTheDefaultSceneIsShownAndALensIsCompared) {
    json root = file("gltf/fov-a.gltf");
    root["scenes"].push_back({{"name", "empty"}});
    root["scene"] = 1;
    write("a.gltf", root.dump());
    EXPECT_EQ(run("diff gltf/fov-a.gltf a.gltf --json", 1).json()["changes"][0]["kind"], "visibility");
    root["scene"] = 0;
    root["cameras"][0]["perspective"]["znear"] = 2;
    write("a.gltf", root.dump());
    EXPECT_THAT(run("diff gltf/fov-a.gltf a.gltf", 1).out, HasSubstr("from znear 0.1 to znear 2"));
}

}  // namespace

}  // namespace animstep
