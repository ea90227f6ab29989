// What earlier releases promised. See the README in this folder.
#include <fmt/format.h>

#include <animstep/base/text.hpp>

#include "support/workspace.hpp"

namespace animstep {
namespace {

using nlohmann::json;

class Released : public Workspace {
protected:
    void unpack(const std::string& release) {
        std::filesystem::copy(fixture("../tests/released/" + release), path(""),
                              std::filesystem::copy_options::recursive);
    }

    [[nodiscard]] std::vector<std::string> lines(const std::string& name) const {
        const std::string text = read(name);
        const std::vector<std::string_view> rows = split(trim(text), '\n');
        return {rows.begin(), rows.end()};
    }

    /// It passes as it is, an update loses no case, and what the update wrote passes with nothing left unheld.
    void expect_suite_passes(const std::string& folder, int cases, int after_update = 0) {
        const std::string listing = "find " + folder + "/goldens -type f | sort | xargs cksum";
        const std::string before = shell(listing).out;
        const json report = run("test --strict --json " + folder).json();
        EXPECT_EQ(report["passed"], cases) << folder;
        EXPECT_THAT(report["stale"], IsEmpty());
        run("test --prune " + folder);
        EXPECT_EQ(shell(listing).out, before);
        run("test --update --prune " + folder);
        const Outcome after = run("test --no-cache --json " + folder);
        EXPECT_EQ(after.json()["passed"], after_update != 0 ? after_update : cases) << folder;
        EXPECT_THAT(after.out, testing::Not(HasSubstr("not-in-golden")));
    }
};

/// Each key's path, with all the items of an array under one.
void gather_keys(const json& value, const std::string& path, std::set<std::string>& keys) {
    keys.insert(path);
    if (!value.is_structured()) return;
    for (const auto& item : value.items())
        gather_keys(item.value(), value.is_array() ? path + "[]" : path + "." + item.key(), keys);
}

TEST_F(Released, EachCommandKeepsItsExitCodeAndItsDocumentedKeys) {
    unpack("0.2.0");
    ASSERT_THAT(lines("commands.txt"), SizeIs(20));
    for (const std::string& line : lines("commands.txt")) {
        const std::vector<std::string_view> cells = split(line, '|');
        const Outcome outcome = shell(fmt::format("cd plain && animstep {} --json", cells[1]));
        ASSERT_EQ(outcome.code, std::stoi(line)) << line << outcome.errors;
        std::set<std::string> keys;
        gather_keys(outcome.json(), "", keys);
        for (const std::string_view key : split(trim(cells[2]), ' '))
            EXPECT_TRUE(keys.contains("." + std::string(key))) << key << " of" << cells[1];
    }
}

TEST_F(Released, AWarningThatASuiteDoesNotListIsKnownInAClipThatHasNotChanged) {
    unpack("0.2.0");
    edit("plain/animstep.yaml", "{known: [frozen]}", "{known: [jitter]}");
    EXPECT_THAT(run("test --strict plain").out, HasSubstr("known: frozen"));
    run("test --update plain");
    run("test --strict --no-cache plain");
}

TEST_F(Released, EachCommandKeepsItsFlags) {
    unpack("0.2.0");
    for (const std::string& line : lines("flags.txt")) {
        const std::vector<std::string_view> words = split(line, ' ');
        const std::string help = run(std::string(words[0]) + " --help").out;
        for (const std::string_view flag : std::span(words).subspan(1))
            EXPECT_THAT(help, testing::ContainsRegex(fmt::format("[ ,]{}[ ,\n]", flag))) << words[0];
    }
}

TEST_F(Released, TheFirstReleasesSuitePassesAndStillFailsAChange) {
    unpack("0.1.0");
    edit("clips/door.yaml", "value: -95", "value: -90");
    run("test", 1);
    edit("clips/door.yaml", "value: -90", "value: -95");
    expect_suite_passes(".", 13);
}

TEST_F(Released, TheSecondReleasesSuitesPass) {
    unpack("0.2.0");
    expect_suite_passes("plain", 16);
    expect_suite_passes("unity", 20);      // its 18 clips, and two models' import settings
    expect_suite_passes("godot", 26, 25);  // its 17 clips, and the setups that are still to be recorded
}

TEST_F(Released, TheSecondReleasesGoldensStillFailAChange) {
    unpack("0.2.0");
    write("plain/models/smith.glb", read_bytes(fixture("smith/after.glb")));
    EXPECT_THAT(run("test plain", 1).out, HasSubstr("forearm.r"));
    edit("unity/Assets/Lamplighter/Animation/Hover.anim", "m_LoopBlend: 0", "m_LoopBlend: 1");
    EXPECT_THAT(run("test unity", 1).out, HasSubstr("Hover.anim"));
    edit("godot/hat.tscn", "length = 1.0", "length = 2.0");
    EXPECT_THAT(run("test godot", 1).out, HasSubstr("hat.tscn"));
}

TEST_F(Released, GodotsGoldensHoldEveryNodeAndNoImportSettingsUntilTheyAreUpdated) {
    unpack("0.2.0");
    EXPECT_THAT(run("test godot").out, HasSubstr("earlier release"));
    edit("godot/actors/keeper.tscn", "Vector2(13, 0)", "Vector2(22, 0)");
    EXPECT_THAT(run("test godot", 1).out, HasSubstr("Hitbox"));
    run("test godot --update --case 'actors/keeper.tscn#swing'");
    edit("godot/actors/keeper.tscn", "Vector2(22, 0)", "Vector2(13, 0)");
    EXPECT_EQ(run("test godot --json", 1).json()["failed"], 1);
}

TEST_F(Released, AGodotModelsGoldensGainItsImportSettingsInAnUpdate) {
    unpack("0.2.0");
    // The same suite, once its folder is a Godot project that loops the swing and slices it.
    write("plain/project.godot", "");
    write("plain/models/smith.glb.import", R"([params]
_subresources={"animations": {"Swing": {"settings/loop_mode": 1, "slices/amount": 1, "slice_1/name": "lift", "slice_1/end_frame": 9}}})");
    run("test plain");
    run("test plain --update");
    EXPECT_THAT(run("test plain").out, HasSubstr("smith.glb#lift"));
    edit("plain/models/smith.glb.import", "loop_mode\": 1", "loop_mode\": 0");
    EXPECT_THAT(run("test plain", 1).out, HasSubstr("from loop to once"));
}

TEST_F(Released, EachOfTheFirstReleasesBakesOpensWhole) {
    unpack("0.1.0");
    for (const std::string format : {"json", "glb", "gltf"}) {
        run("diff clips/teleport.yaml bakes/teleport." + format);
        run("diff clips/door.yaml --rate 10 bakes/door." + format);
        EXPECT_EQ(run("inspect --json bakes/door." + format).json()["clips"][0]["rules"], 6);
    }
    for (const std::string name : {"intro", "follow", "reparent"})
        run(fmt::format("diff --rate 10 clips/{0}.yaml bakes/{0}.glb", name));
    run("diff clips/arm.gltf bakes/arm.glb");
    run("bake clips/door.yaml --rate 10 -o door.csv");
    EXPECT_EQ(read("door.csv"), read("bakes/door.csv"));
}

TEST_F(Released, EachOfTheSecondReleasesBakesOpensWhole) {
    unpack("0.2.0");
    run("diff plain/models/smith.glb bakes/smith.glb");
    run("diff plain/models/sleeve.fbx bakes/sleeve.glb");
    run("diff godot/hat.tscn bakes/hat.gltf");
    run("diff unity/Assets/Lamplighter/Animation/Reach.anim bakes/reach.glb");
    run("diff unity/Assets/Lamplighter/Animation/Reach.anim bakes/reach.json");
}

TEST_F(Released, TheFirstReleasesReproReplaysAndItsShardsMerge) {
    unpack("0.1.0");
    EXPECT_THAT(run("check clips/door.yaml --moves repro.jsonl --crossing open", 1).out, HasSubstr("lost"));
    EXPECT_EQ(run("merge shard-1.json shard-2.json --junit all.xml --html all.html --json").json()["passed"], 13);
}

TEST_F(Released, TheSecondReleasesShardsMerge) {
    unpack("0.2.0");
    EXPECT_EQ(run("merge shard-1.json shard-2.json --json").json()["passed"], 16);
    const std::string text = run("merge failed-shard-1.json failed-shard-2.json --html all.html", 1).out;
    EXPECT_THAT(text, HasSubstr("\"elbow\" turned"));
    EXPECT_THAT(text, HasSubstr("accept: animstep test --update --case models/arm.gltf"));
}

}  // namespace
}  // namespace animstep
