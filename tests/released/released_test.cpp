// What release 0.1.0 promised. See the README in this folder.
#include <fmt/format.h>

#include <animstep/base/text.hpp>

#include "support/workspace.hpp"

namespace animstep {
namespace {

using nlohmann::json;

class Released : public Workspace {
protected:
    Released() {
        std::filesystem::copy(fixture("../tests/released/project"), path(""), std::filesystem::copy_options::recursive);
    }

    /// The words of each line of a file.
    [[nodiscard]] std::vector<std::vector<std::string>> table(const std::string& name) const {
        const std::string text = read(name);
        std::vector<std::vector<std::string>> rows;
        for (const std::string_view line : split(trim(text), '\n')) {
            const std::vector<std::string_view> words = split(line, ' ');
            rows.emplace_back(words.begin(), words.end());
        }
        return rows;
    }
};

/// Each key's path and type, with all the items of an array under one path.
void gather_keys(const json& value, const std::string& path, std::set<std::string>& keys) {
    keys.insert(path + ": " + value.type_name());
    if (!value.is_structured()) return;
    for (const auto& item : value.items())
        gather_keys(item.value(), value.is_array() ? path + "[]" : path + "." + item.key(), keys);
}

TEST_F(Released, EachCommandKeepsItsExitCodeAndItsKeys) {
    const auto commands = table("commands.txt");
    ASSERT_THAT(commands, SizeIs(22));
    for (const std::vector<std::string>& words : commands) {
        std::set<std::string> then;
        std::set<std::string> now;
        gather_keys(json::parse(read("answers/" + words[1] + ".json")), "", then);
        gather_keys(run(join(std::span(words).subspan(2), " ") + " --json", std::stoi(words[0])).json(), "", now);
        // The release's one warning here was that a camera's zoom is not compared. Now it is, and the list is empty.
        then.erase(".cases[].warnings[]: string");
        EXPECT_THAT(now, testing::IsSupersetOf(then)) << words[1];
    }
}

TEST_F(Released, EachCommandKeepsItsFlags) {
    for (const std::vector<std::string>& words : table("flags.txt")) {
        const std::string help = run(words[0] + " --help").out;
        for (const std::string& flag : std::span(words).subspan(1))
            EXPECT_THAT(help, testing::ContainsRegex("[ ,]" + flag + "[ ,\n]")) << words[0];
    }
}

TEST_F(Released, TheSuitePassesWithItsGoldensUntouched) {
    const std::string listing = "find goldens -type f | sort | xargs cksum";
    const std::string before = shell(listing).out;
    const json report = run("test --json").json();
    EXPECT_EQ(report["passed"], 13);
    EXPECT_THAT(report["stale"], IsEmpty());
    run("test --prune");
    EXPECT_EQ(shell(listing).out, before);
    edit("clips/door.yaml", "value: -95", "value: -90");
    run("test", 1);
}

TEST_F(Released, EachBakeOpensWhole) {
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

TEST_F(Released, TheReproReplaysAndTheShardsMerge) {
    EXPECT_THAT(run("check clips/door.yaml --moves repro.jsonl --crossing open", 1).out, HasSubstr("lost"));
    EXPECT_EQ(run("merge shard-1.json shard-2.json --junit all.xml --html all.html --json").json()["passed"], 13);
}

}  // namespace
}  // namespace animstep
