#include "support/engines.hpp"

namespace animstep {
namespace {

class EngineProject : public Workspace {
protected:
    static constexpr const char* attack = "unity/Assets/Animation/Attack.anim";

    EngineProject() {
        for (const char* name : {"unity", "godot"})
            std::filesystem::copy(fixture(name), path(name), std::filesystem::copy_options::recursive);
    }

    void record(const std::string& folder, const std::string& rules = "") {
        run("init " + folder);
        write(folder + "/animstep.yaml", read(folder + "/animstep.yaml") + rules);
        run("test --update " + folder);
    }

    /// The first YAML block of a page of the docs.
    static std::string rules_in(const std::string& page) {
        const std::string text = read_bytes(fixture("../docs/" + page));
        const std::size_t start = text.find("```yaml\n") + 8;
        return text.substr(start, text.find("```", start) - start);
    }
};

TEST_F(EngineProject, TheUnityWalkthroughEndsInAFailure) {
    write("unity/Library/PackageCache/Other.anim", read(attack));
    record("unity", rules_in("unity.md"));
    EXPECT_THAT(run("test unity --json").json()["cases"], SizeIs(1));
    edit(attack, "time: 0.25", "time: 0.35");
    EXPECT_THAT(run("test unity", 1).out, HasSubstr("moved from 0.25 s to 0.35 s"));
    EXPECT_THAT(run("test unity --update", 1).out, HasSubstr("fired before \"DealDamage\""));
}

TEST_F(EngineProject, TheGodotWalkthroughEndsInAFailure) {
    const std::string still = "[gd_scene format=3]\n[node name=\"Menu\" type=\"Control\"]\n";
    write("godot/menu.tscn", still);
    write("godot/.godot/copy.tscn", read("godot/knight.tscn"));
    record("godot", rules_in("godot.md"));
    write("godot/added_later.tscn", still);
    EXPECT_THAT(run("test godot --json").json()["cases"], SizeIs(3));
    edit("godot/knight.tscn", "0, 0.25, 0.35", "0, 0.26, 0.28");
    EXPECT_THAT(run("test godot --update", 1).out, HasSubstr("seen: "));
    write("godot/knight.tscn", still);
    write("godot/other.tscn", read_bytes(fixture("godot/knight.tscn")));
    EXPECT_THAT(run("test godot --update", 1).out, HasSubstr("knight.tscn"));  // its goldens are stale
}

TEST_F(EngineProject, InitRecordsWhatAProjectHasWrongAndLeavesNothingOut) {
    write("unity/Library/Other.anim", read(attack));
    write("unity/Assets/Human.anim", replaced(read(attack), "m_Enabled\n    path: Arm/Sword\n    classID: 65",
                                              "Jaw Close\n    path:\n    classID: 95"));
    write("unity/Assets/Binary.anim", std::string(40, '\0'));
    write("godot/late.tscn", replaced(read("godot/knight.tscn"), "length = 0.6", "length = 0.25"));
    write("godot/sources/.gdignore", "");
    write("godot/sources/draft.tscn", read("godot/knight.tscn"));
    EXPECT_THAT(run("init").errors, HasSubstr("Force Text"));
    EXPECT_THAT(read("animstep.yaml"), Not(HasSubstr("strict: false")));
    run("test --update");
    EXPECT_THAT(run("test --strict --junit r.xml").out,
                testing::AllOf(Not(HasSubstr("Library")), Not(HasSubstr("draft"))));
    EXPECT_THAT(read("r.xml"),
                testing::AllOf(HasSubstr("humanoid"), HasSubstr("never fires"), HasSubstr("Force Text")));

    write("unity/Assets/Binary.anim", std::string(41, '\0'));
    EXPECT_THAT(run("test", 1).out, HasSubstr("has changed, and still can't be read"));
    run("test --update");
    run("test");
}

TEST_F(EngineProject, ASuiteRuleFailsWhereItsEventHasGone) {
    record("godot", "rules: [{clips: \"knight.tscn#w*\", count: footstep, min: 1}, {count: die, max: 1}]\n");
    run("test godot");
    for (int step = 0; step < 2; ++step) edit("godot/knight.tscn", "footstep", "footfall");
    EXPECT_THAT(run("test godot --update", 1).out, HasSubstr("\"footstep\", which is not an event"));
    edit("godot/animstep.yaml", "#w*", "#run");
    for (int cached = 0; cached < 2; ++cached) EXPECT_THAT(run("test godot", 1).out, HasSubstr("matches no clip"));
    edit("godot/animstep.yaml", "min: 1", "mni: 1");
    EXPECT_THAT(run("test godot", 2).errors, HasSubstr("mni"));
}

TEST_F(EngineProject, ARuleNamesASwitchAsARange) {
    const auto windows_of = [&](const std::string& name) {
        write("rules.yaml", "{source: godot/knight.tscn#attack, rules: [{seen: \"" + name + "\", by: frame}]}");
        const Asset asset = load_asset(path("rules.yaml"));
        expect_bakes_unchanged(asset);
        std::vector<std::pair<Time, Time>> windows;
        const Track& track = asset.clips[0].tracks.back();
        for (std::size_t key = 0; key < track.size(); ++key)
            windows.emplace_back(track.times[key], track.cues[key].until.value_or(Time{}));
        return windows;
    };
    const auto span = [](double from, double to) { return std::pair(seconds(from), seconds(to)); };
    EXPECT_THAT(windows_of("disabled=true"), ElementsAre(span(0, 0.25), span(0.35, 0.6)));
    for (const char* name : {"disabled", "Shape:disabled=false", "Arm/Hitbox/Shape:disabled"})
        EXPECT_THAT(windows_of(name), ElementsAre(span(0.25, 0.35)));
    EXPECT_THAT(run("diff rules.yaml godot/knight.tscn#attack", 1).out, HasSubstr("1 change;"));  // only the rule
    run("stress rules.yaml --cases 200", 1);  // a stall can skip any window
    EXPECT_THAT(error_of([&] { windows_of("hape:disabled"); }), HasSubstr("not an event"));
    edit("godot/knight.tscn", "true, false, true", "true, true, true");
    EXPECT_THAT(error_of([&] { windows_of("disabled"); }), HasSubstr("never opens"));
}

TEST_F(EngineProject, OneCallWithTwoArgumentsIsNoDuplicate) {
    edit("godot/knight.tscn", "0.1, 0.5", "0.1, 0.1");
    run("check godot/knight.tscn");
    edit("godot/knight.tscn", "right", "left");
    EXPECT_THAT(run("check godot/knight.tscn", 1).out, HasSubstr("duplicate"));
}

TEST_F(EngineProject, AMetaIsAnInputFromWhenItAppears) {
    write("unity/Assets/arm.fbx", read_bytes(fixture("fbx/arm.fbx")));
    record("unity");
    run("test unity");
    write(
        "unity/Assets/arm.fbx.meta",
        "fileFormatVersion: 2\nModelImporter:\n  animations:\n    clipAnimations:\n    - name: Cut\n      takeName: " +
            load_asset(fixture("fbx/arm.fbx")).clips[0].name + "\n      firstFrame: 2\n      lastFrame: 8\n");
    EXPECT_THAT(run("test unity", 1).out, HasSubstr("Cut.json"));
    run("bake unity/Assets/arm.fbx#Cut -o cut.json --depfile cut.d");
    EXPECT_THAT(read("cut.d"), HasSubstr("arm.fbx.meta"));
    EXPECT_THAT(run("inspect unity/Assets/arm.fbx --no-meta").out, Not(HasSubstr("Cut")));
    run("bake unity/Assets/arm.fbx#Cut -o cut.glb");
}

}  // namespace
}  // namespace animstep
