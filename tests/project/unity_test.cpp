// A whole Unity project, edited as pull requests edit one.
#include <fmt/format.h>

#include <animstep/formats/png/png.hpp>

#include "support/workspace.hpp"

namespace animstep {
namespace {

class UnityGame : public Workspace {
protected:
    static constexpr const char* controller = "Assets/Lamplighter/Animation/Lamplighter.controller";
    static constexpr const char* prefab = "Assets/Lamplighter/Lamplighter.prefab";

    UnityGame() {
        std::filesystem::remove_all(path(""));
        std::filesystem::copy(fixture("../tests/faults/unity"), path(""), std::filesystem::copy_options::recursive);
    }

    void record() {
        run("init");
        run("test --update");
    }

    void must(const std::string& script) const {
        const Outcome outcome = shell("EDITS=" + fixture("../tests/faults/unity_edits").string() + "; " + script);
        ASSERT_EQ(outcome.code, 0) << script << outcome.errors;
    }

    void apply(const std::string& patch, const char* how = "") const {
        must(fmt::format("git apply {} --whitespace=nowarn $EDITS/{}.patch", how, patch));
    }

    void rename(const std::string& from, const std::string& to) const {
        must(fmt::format("mv '{0}' '{1}' && mv '{0}.meta' '{1}.meta'", from, to));
    }

    /// A scene with these objects.
    void write_scene(const std::string& objects) const {
        write("Assets/Level.unity", "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n" + objects);
        write("Assets/Level.unity.meta", "fileFormatVersion: 2\nguid: 5cee0000000000000000000000000001\n");
    }

    /// An instance of the lamplighter, whose Animator has Apply Root Motion set so.
    static std::string lamplighter(int id, int root_motion) {
        return fmt::format(R"(--- !u!1001 &{0}
PrefabInstance:
  m_Modification:
    m_TransformParent: {{fileID: 0}}
    m_Modifications:
    - target: {{fileID: 4289914559168147762, guid: {2}, type: 3}}
      propertyPath: m_ApplyRootMotion
      value: {1}
      objectReference: {{fileID: 0}}
  m_SourcePrefab: {{fileID: 100100000, guid: {2}, type: 3}}
)",
                           id, root_motion, "725fcac31b06e51be91d0a1d0e7a71cf");
    }
};

TEST_F(UnityGame, EachEditIsSaidInTheEditorsWords) {
    record();
    const std::map<std::string, std::string> edits{
        {"any-state", "the condition of the transition Any State -> Startled is now Light, in place of Bump"},
        {"priority", "the transitions from Travel are now in the order Ladder, Kindle"},
        {"state-clip", "the state Ladder/Going Down now plays Rise, in place of Sink"},
        {"threshold", "the threshold of the motion Travel/Drift is now 2.1, in place of 1.3"},
        {"blend-position", "Gaze/Looking/LookUp is now 0.4 0.55, in place of 0 0.9"},
        {"layer-weight", "the weight of the layer Gaze is now 0.35, in place of 0.85"},
        {"override", "the override of Reach now plays Flinch, in place of ReachHigh"},
        {"mask", "the transform Body/Chest/Head of the mask is now off"},
        {"curve-dropped", "the scale curve of \"Chest\" was removed"},
        {"sprite-frame", "shows \"flame_smoke (Flames.png)\""},
        {"sprite-gone", "a missing part of Flames.png"},
        {"timeline-key", "\"Boom\" moved 800 mm"}};
    for (const auto& [patch, words] : edits) {
        apply(patch);
        EXPECT_THAT(run("test", 1).out, HasSubstr(words)) << patch;
        apply(patch, "-R");
    }
    edit(controller, "m_ExitTime: 0.87", "m_ExitTime: 0.37");
    edit(controller, "releaseAt: 0.65", "releaseAt: 0.2");
    edit(prefab, "m_ApplyRootMotion: 0", "m_ApplyRootMotion: 1");
    edit("Assets/Street/SignSwing.anim", "m_WrapMode: 1", "m_WrapMode: 8");
    const std::string out = run("test", 1).out;
    for (const char* words :
         {"Kindle -> Travel now leaves at 37%, where it left at 87%", "releaseAt of behaviour 1 of the state Kindle",
          "Apply Root Motion: on", "Wrap Mode is now ClampForever"})
        EXPECT_THAT(out, HasSubstr(words));
}

TEST_F(UnityGame, WhatOnlyTheEditorSeesIsNoChange) {
    record();
    for (const char* patch : {"nodes-dragged", "leftovers-removed", "other-order", "unity-2022"}) {
        apply(patch);
        run("test");
        apply(patch, "-R");
    }
    edit(controller, "m_ExitTime: 0.87", "m_ExitTime: 0.87000006");
    edit(prefab, "m_Mass: 38", "m_Mass: 52");
    must("cp $EDITS/Bollard.fbx* Assets/Street");
    run("test");
}

TEST_F(UnityGame, ATurnIsMeasuredAtTheEndOfTheLimb) {
    record();
    apply("small-turn");
    // 0.3 degrees are 5.2 mm at a metre, and the wick is 1.5 to 1.6 m from the shoulder.
    EXPECT_THAT(run("test", 1).out, testing::ContainsRegex("error 8\\.[0-9]+ mm at \"Wick\""));
}

TEST_F(UnityGame, GoldensFollowAMoveARenameAndASwap) {
    record();
    rename("Assets/Lamplighter/Animation", "Assets/Motion");
    rename("Assets/Motion/Dash.anim", "Assets/Motion/Sprint.anim");
    edit("Assets/Motion/Sprint.anim", "m_Name: Dash", "m_Name: Sprint");
    rename("Assets/Motion/Rise.anim", "Assets/Motion/Spare.anim");
    rename("Assets/Motion/Sink.anim", "Assets/Motion/Rise.anim");
    rename("Assets/Motion/Spare.anim", "Assets/Motion/Sink.anim");
    rename("Assets/Street/Flames.png", "Assets/Fire.png");
    run("test");
    run("test --update");
    EXPECT_TRUE(exists(path("goldens/Assets/Motion/Sprint.anim/Sprint.json")));
    EXPECT_FALSE(exists(path("goldens/Assets/Lamplighter/Animation")));
    run("test --no-cache");
}

TEST_F(UnityGame, AClipThatWasMovedAndEditedIsOneChangedClip) {
    record();
    apply("small-turn");
    rename("Assets/Lamplighter/Animation/Reach.anim", "Assets/Reach.anim");
    const auto result = run("test --json", 1).json();
    EXPECT_EQ(result["failed"], 1);
    EXPECT_THAT(result["stale"], SizeIs(0));
    run("test --update --case Assets/Reach.anim");
    run("test");
}

TEST_F(UnityGame, AnAssetWhoseGuidWasMadeAnewIsKnownByItsPath) {
    record();
    const std::string old_guid = "dc0c8d60de4e6b5a6accc08c30f00d3b";
    const std::string new_guid = "216e0ababb95f142e2645a74f34dea1e";
    edit("Assets/Lamplighter/Animation/Flinch.anim.meta", old_guid, new_guid);
    EXPECT_THAT(run("test", 1).out, HasSubstr("missing-reference: the state Startled"));
    edit(controller, old_guid, new_guid);
    run("test");
}

TEST_F(UnityGame, ARenamedStateIsOneChange) {
    record();
    edit(controller, "m_Name: Travel\n", "m_Name: Move\n");
    const auto causes = run("test --json", 1).json()["causes"];
    ASSERT_THAT(causes, SizeIs(1));
    EXPECT_EQ(causes[0]["message"], "the state Travel is now called Move");
}

TEST_F(UnityGame, LevelDesignIsNoChangeButAnOverrideIs) {
    write_scene(lamplighter(1, 0) + lamplighter(2, 1));
    record();
    write_scene(lamplighter(2, 1) + lamplighter(3, 1) + lamplighter(4, 0));
    run("test");
    write_scene(lamplighter(1, 1) + lamplighter(2, 1));
    EXPECT_THAT(run("test", 1).out, HasSubstr("Apply Root Motion: on"));
    write_scene(lamplighter(1, 0) + lamplighter(2, 0));
    run("test", 1);
}

TEST_F(UnityGame, LosingWhatAClipNeedsIsAChange) {
    must("git init -q && git add -A && git -c user.name=a -c user.email=a@example.com commit -qm base");
    const auto changes = [&](const char* words) {
        EXPECT_THAT(run("diff --against HEAD", 1).out, HasSubstr(words));
        must("git checkout -q . && git clean -fdq");
    };
    edit(prefab, "m_Name: Head", "m_Name: Skull");
    changes("the keyed object Body/Chest/Head of the clips on Lamplighter is now missing");
    must("rm Assets/Lamplighter/LamplighterEvents.cs*");
    changes("the receiver of Ignite");
    edit("Assets/Lamplighter/LamplighterEvents.cs", "void Ignite(", "void Ignite(bool loud, ");
    changes("the receiver of Ignite");
    write("Assets/Street/Flames.png.meta",
          read("Assets/Street/Flames.png.meta") + "<<<<<<< HEAD\n=======\n>>>>>>> other\n");
    changes("whose .meta is damaged");
    edit("Assets/Street/Flames.png.meta", "textureType: 8", "textureType: 0");
    changes("a missing part of Flames.png");

    const std::string text = read(prefab);
    const std::size_t id = text.rfind("--- !u!1 &", text.find("m_Name: Head")) + 10;
    write_scene(replaced(replaced(lamplighter(1, 0), "4289914559168147762", text.substr(id, text.find('\n', id) - id)),
                         "m_ApplyRootMotion", "m_Name"));
    changes("keyed object Body/Chest/Head: missing");
    write_scene(R"(--- !u!1001 &1
PrefabInstance:
  m_Modification:
    m_Modifications:
    - target: {fileID: 6788483783482478377}
      propertyPath: m_SceneBindings.Array.data[0].value
      value:
      objectReference: {fileID: 0}
  m_SourcePrefab: {fileID: 100100000, guid: )" +
                read("Assets/Cutscenes/DuskCutscene.prefab.meta").substr(27, 32) + "}\n");
    changes("Bindings: its own");
}

TEST_F(UnityGame, FieldsOfAnyNameMatchTheirGoldenAndAreToldApart) {
    const std::string timeline = "Assets/Cutscenes/Dusk.playable";
    const std::string plain = read(timeline);
    std::string long_name = "a";
    while (long_name.size() < 400) long_name += "脚";
    const auto save = [&](int first) {
        write(timeline, replaced(plain, "  m_Tracks:",
                                 fmt::format(R"(  <<: 3
  caption: "Chapter\_1"
  {0}1:
    speed: {1}
  {0}2:
    speed: 5
  m_Tracks:)",
                                             long_name, first)));
    };
    save(1);
    record();
    run("test --no-cache");
    save(2);
    EXPECT_THAT(run("test", 1).out, HasSubstr("speed of the timeline is now 2, in place of 1"));
}

TEST_F(UnityGame, ASpriteIsWhatItShowsAroundItsPivot) {
    const std::string meta = "Assets/Street/Flames.png.meta";
    const std::string cut = read(meta);
    // Four cells of 8 by 8, each with a square of 2 by 2 in its middle, which has this much red.
    const auto paint = [&](const std::array<std::uint8_t, 4>& reds) {
        Image sheet(32, 8, 4);
        for (int y = 0; y < 8; ++y) {
            for (int x = 0; x < 32; ++x) {
                const std::uint8_t alpha = (y + 1) / 2 == 2 && (x % 8 + 1) / 2 == 2 ? 255 : 0;
                std::ranges::copy(std::array<std::uint8_t, 4>{reds.at(x / 8), 0, 0, alpha}, sheet.pixel(x, y));
            }
        }
        write("Assets/Street/Flames.png", encode_png(sheet));
    };
    const auto swapped = [&](const char* a, const char* b) {
        return replaced(replaced(replaced(cut, a, "<a>"), b, a), "<a>", b);
    };
    const auto after = [&](const std::string& text, int code) {
        write(meta, text);
        return run("test", code).out;
    };
    paint({10, 20, 30, 40});
    record();
    EXPECT_THAT(after(swapped(" x: 8\n", " x: 16\n"), 1), HasSubstr("with the rectangle 8 0 8 8"));
    EXPECT_THAT(after(replaced(cut, "      alignment: 0", "      alignment: 7"), 1),
                HasSubstr("with the pivot 0.5 0.5"));
    EXPECT_THAT(after(replaced(cut, "ToUnits: 16", "ToUnits: 32"), 1), HasSubstr("Pixels Per Unit 16"));
    after(swapped("internalID: 600176880", "internalID: -1341832912"), 1);

    after(replaced(cut, " x: 8\n        y: 0\n        width: 8", " x: 10\n        y: 0\n        width: 4"), 0);
    after(replaced(cut, " x: 24\n", " x: 23\n"), 0);  // no clip shows it
    paint({10, 30, 20, 40});
    after(swapped(" x: 8\n", " x: 16\n"), 0);
    paint({50, 60, 70, 80});
    after(cut, 0);
}

TEST_F(UnityGame, AnInstanceThatLosesItsPrefabIsAChange) {
    write_scene(lamplighter(1, 1));
    record();
    edit("Assets/Level.unity", "m_SourcePrefab: {fileID: 100100000, guid: 7",
         "m_SourcePrefab: {fileID: 100100000, guid: 8");
    EXPECT_THAT(run("test", 1).out, testing::AllOf(HasSubstr("Level.unity"), HasSubstr("missing-reference")));
}

TEST_F(UnityGame, AnImportedClipNeedsItsReceiver) {
    if (std::getenv("ANIMSTEP_CORPUS") == nullptr) GTEST_SKIP() << "it needs ANIMSTEP_CORPUS";
    const std::string script = "Assets/Lamplighter/LamplighterEvents.cs";
    must("cp $CORPUS/fbx/maya_game_sausage_7500_binary_combined.fbx Assets/Worm.fbx && cp $EDITS/Worm.fbx.meta Assets");
    edit(controller, "{fileID: 7400000, guid: dc0c8d60de4e6b5a6accc08c30f00d3b, type: 2}",
         "{fileID: 5993736379794053142, guid: 0107b92477aa8b97672d1e30077779ae, type: 3}");
    edit(script, "void Ignite(", "void Squelch() {}\n    void Ignite(");
    record();
    edit(script, "void Squelch(", "void Splash(");
    EXPECT_THAT(run("test", 1).out, HasSubstr("Squelch"));
}

TEST_F(UnityGame, TheCacheKnowsWhatAClipRestsOn) {
    record();
    const auto again = run("test --json").json();
    EXPECT_EQ(again["cached"], again["passed"]);
    edit("Assets/Lamplighter/LamplighterEvents.cs", "void Ignite(", "void LightLamp(");
    EXPECT_THAT(run("test", 1).out, HasSubstr("missing-receiver"));
    edit("Assets/Lamplighter/LamplighterEvents.cs", "void LightLamp(", "void Ignite(");
    run("test");
    must("rm Assets/Street/GlassLit.mat*");
    EXPECT_THAT(run("test", 1).out, HasSubstr("WarmUp.anim"));
}

TEST_F(UnityGame, LintFindsWhatIsNamedAndMissing) {
    run("lint .");
    edit(prefab, "m_Name: ForearmR", "m_Name: LowerArmR");
    edit("Assets/Lamplighter/LamplighterEvents.cs", "void Ignite(", "void LightLamp(");
    must("rm Assets/Street/StreetLamp.controller*");
    std::set<std::string> found;
    const auto result = run("lint . --json", 1).json();
    for (const auto& finding : result["findings"])
        found.insert(finding["check"].get<std::string>() + " " + finding["subject"].get<std::string>());
    EXPECT_EQ(found, (std::set<std::string>{"missing-receiver Ignite", "missing-reference the Animator on StreetLamp",
                                            "missing-target Body/Chest/ArmR/ForearmR"}));
    run("lint . --skip missing-target --skip missing-reference --skip missing-receiver");
}

TEST_F(UnityGame, NothingIsMissingThatMayBeInWhatWasNotRead) {
    const std::string script = "Assets/Lamplighter/LamplighterEvents.cs";
    edit(script, "void Ignite(", "void LightLamp(");
    edit(script, "MonoBehaviour", "Game.Actor<int>");
    run("lint .");
    write("Assets/Actor.cs", "class Actor<T> : UnityEngine.MonoBehaviour { /* void Ignite() */ }");
    run("lint .", 1);
    write("Assets/Actor.cs", "class Actor<T> : MonoBehaviour { protected void Ignite () {} }");
    run("lint .");
    must("rm Assets/Street/GlassLit.mat*");
    run("lint .", 1);
    edit("Packages/manifest.json", "com.unity.timeline", "com.example.art");
    run("lint .");
}

TEST_F(UnityGame, ImportSettingsAndCurvesAreCompared) {
    if (std::getenv("ANIMSTEP_CORPUS") == nullptr) GTEST_SKIP() << "it needs ANIMSTEP_CORPUS";
    must(
        "cp $CORPUS/fbx/maya_game_sausage_7500_binary_combined.fbx Assets/Worm.fbx && cp $EDITS/Worm.fbx.meta Assets "
        "&& "
        "cp $CORPUS/fbx/maya_anim_pivot_rotate_7700_ascii.fbx Assets/Vane@Turn.fbx && cp $EDITS/plain.fbx.meta "
        "Assets/Vane@Turn.fbx.meta");
    EXPECT_EQ(run("inspect Assets/Vane@Turn.fbx --json").json()["clips"][0]["name"], "Turn");
    record();
    rename("Assets/Vane@Turn.fbx", "Assets/Vane@Spin.fbx");
    edit("Assets/Worm.fbx.meta", "secondaryUVHardAngle: 88", "secondaryUVHardAngle: 60\n    newInThisVersion: 0");
    run("test");
    edit("Assets/Worm.fbx.meta", "time: 0.42", "time: 0.7");
    edit("Assets/Worm.fbx.meta", "animationType: 2", "animationType: 0");
    EXPECT_THAT(run("test", 1).out,
                testing::AllOf(HasSubstr("\"Grip\""), HasSubstr("Animation Type of the model importer is now None")));
}

TEST_F(UnityGame, TheImportSettingsOfAModelThatIsKeptOutOfGitAreCompared) {
    must("cp $EDITS/Worm.fbx.meta Assets");
    record();
    edit("Assets/Worm.fbx.meta", "lastFrame: 39", "lastFrame: 30");
    EXPECT_THAT(run("test", 1).out, HasSubstr("the lastFrame of the imported clip Coil is now 30, in place of 39"));
}

TEST_F(UnityGame, DamagedFilesAreNamedAndNothingHangs) {
    const std::string whole = read(controller);
    write(controller, whole.substr(0, whole.find("--- !u!1107 &5391931635930545867")));
    EXPECT_THAT(run("lint .", 2).errors, HasSubstr("Lamplighter.controller:"));
    write(controller, replaced(whole, "m_Motion: {fileID: 7400000, guid: aff5e69f351c2c2cbd1d21ca07c8945a, type: 2}",
                               "m_Motion: {fileID: -2447259406424945875}"));
    EXPECT_THAT(run("lint .", 2).errors, HasSubstr("contain themselves"));
    write(controller, whole);
    write(prefab, read(prefab) + lamplighter(1, 1));
    EXPECT_THAT(run("lint .", 2).errors, HasSubstr("an instance of itself"));
}

TEST_F(UnityGame, TwoFilesOrTwoFoldersAreCompared) {
    must("mkdir ../old && cp -r . ../old/game && cp Assets/Lamplighter/Animation/Reach.anim ../old");
    run("diff ../old/game .");
    apply("small-turn");
    apply("layer-weight");
    EXPECT_THAT(run("diff ../old/Reach.anim Assets/Lamplighter/Animation/Reach.anim", 1).out, HasSubstr("at \"Wick\""));
    EXPECT_THAT(run(fmt::format("diff ../old/game/{0} {0} --html page.html", controller), 1).out,
                HasSubstr("layer Gaze"));
    EXPECT_EQ(run("diff ../old/game . --json", 1).json()["changed"], 2);
}

TEST_F(UnityGame, ABranchsReachIsFoundWithNoGoldens) {
    must("git init -q && git add -A && git -c user.name=a -c user.email=a@example.com commit -qm base");
    const auto fails_on = [&](const std::string& change, const char* words) {
        must(change);
        EXPECT_THAT(run("test --against HEAD", 1).out, HasSubstr(words)) << change;
        must("git checkout -q .");
    };
    fails_on(fmt::format("sed -i 's/m_Name: ForearmR/m_Name: LowerArmR/' {}", prefab), "missing-target");
    fails_on("sed -i 's/void Ignite(/void LightLamp(/' Assets/Lamplighter/LamplighterEvents.cs", "missing-receiver");
    fails_on("rm Assets/Street/GlassLit.mat*", "WarmUp.anim");
    fails_on("rm Assets/Lamplighter/Animation/Flinch.anim*", "the state Startled");
    fails_on("git apply $EDITS/sprite-gone.patch", "Flicker.anim");
    rename("Assets/Lamplighter/Animation", "Assets/Motion");
    run("diff --against HEAD");
}

}  // namespace
}  // namespace animstep
