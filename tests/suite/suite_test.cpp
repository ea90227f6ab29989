
#include <fmt/format.h>

#include "support/workspace.hpp"

namespace animstep {
namespace {

class Suite : public Workspace {
protected:
    void accept(const std::string& suite) {
        write("animstep.yaml", suite);
        run("test --update");
    }
};

TEST_F(Suite, InitUpdatePassChangeFailAcceptPass) {
    run("init");
    EXPECT_THAT(run("test", 1).out, HasSubstr("animstep test --update"));
    run("test --update");
    EXPECT_EQ(run("test --json").json()["passed"], 11);
    edit("door.yaml", "value: -95", "value: -90");
    const Outcome failed = run("test --junit r.xml --html r.html --markdown r.md --github", 1);
    EXPECT_THAT(failed.out, HasSubstr("\"hand\" turned 5 degrees at 1.2 s"));
    EXPECT_THAT(failed.out, HasSubstr("\n::error file=door.yaml"));
    EXPECT_THAT(read("r.xml"), HasSubstr(R"(tests="11" failures="1" errors="0")"));
    EXPECT_THAT(read("r.html"), HasSubstr("data:image/png"));
    EXPECT_THAT(read("r.md"), HasSubstr("**door.yaml**"));
    EXPECT_EQ(run("test --update --json").json()["updated"], 1);
    EXPECT_EQ(run("test --json").json()["failed"], 0);
}

TEST_F(Suite, TheFixturesPassTheirStoredGoldens) {
    EXPECT_EQ(run("test --no-cache --json " + fixture("animstep.yaml").string()).json()["passed"], 8);
}

TEST_F(Suite, AChangeWithinToleranceLeavesTheGoldenAlone) {
    accept("cases: [{inputs: teleport.yaml, tolerance: 0.01}]");
    const std::string golden = read("goldens/teleport.yaml/teleport.json");
    edit("teleport.yaml", "[4, 0]}", "[4.009, 0]}");
    run("test --update");
    EXPECT_EQ(read("goldens/teleport.yaml/teleport.json"), golden);
    edit("teleport.yaml", "4.009", "4.011");
    run("test", 1);
}

TEST_F(Suite, RulesStripsAndLimitsAreJudged) {
    accept("cases: [{inputs: door.yaml, strip: {count: 3}}]");
    edit("door.yaml", "#0072b2", "#ff0000");
    EXPECT_THAT(run("test", 1).out, HasSubstr("the strip changed"));
    write("animstep.yaml",
          "cases: [{inputs: door.yaml, traces: [stutter.csv], clocks: [capped], limits: {dropped_ms: 0}}]");
    EXPECT_THAT(run("test --update", 1).out, HasSubstr("dropped_ms"));
    write("animstep.yaml", "cases: [{inputs: door.yaml}]");
    edit("door.yaml", "is: 1", "is: 2");
    EXPECT_THAT(run("test --update", 1).out, HasSubstr("door.yaml:41: count"));
}

TEST_F(Suite, PruneRemovesStaleGoldensAndNothingElse) {
    accept("cases: [{inputs: [walk.yaml, door.yaml]}]");
    write("goldens/door.yaml/notes.json", "{}");
    run("test --filter walk --prune");
    EXPECT_TRUE(exists(path("goldens/door.yaml/door.json")));
    write("animstep.yaml", "cases: [{inputs: walk.yaml}]");
    EXPECT_THAT(run("test", 1).out, HasSubstr("stale   goldens/door.yaml/door.json"));
    run("test --prune");
    EXPECT_EQ(shell("find goldens -type f | sort").out, "goldens/door.yaml/notes.json\ngoldens/walk.yaml/walk.json\n");
}

TEST_F(Suite, APatternOrFilterThatMatchesNothingIsAnError) {
    write("animstep.yaml", "cases:\n  - inputs: assets/**/*.glb");
    EXPECT_THAT(run("test", 2).errors, HasSubstr("animstep.yaml:2"));
    accept("cases: [{inputs: walk.yaml}]");
    run("test --filter swim", 2);
}

TEST_F(Suite, OneBadFileDoesntStopTheOthers) {
    accept("cases: [{inputs: [door.yaml, walk.yaml]}]");
    write("door.yaml", "tracks: [");
    const auto report = run("test --json --prune", 2).json();
    EXPECT_EQ(report["cases"][0]["status"], "error");
    EXPECT_EQ(report["cases"][1]["status"], "passed");
    EXPECT_TRUE(exists(path("goldens/door.yaml/door.json")));
}

TEST_F(Suite, TheCacheFollowsSourcesGoldensAndOptionsAndSurvivesDamage) {
    const auto cached = [&](const std::string& more = "") { return run("test --json " + more).json()["cached"]; };
    accept("cases: [{inputs: limp.yaml}]");
    EXPECT_EQ(cached(), 1);
    EXPECT_EQ(cached("--no-cache"), 0);
    edit("animstep.yaml", "}", ", tolerance: 2mm}");
    EXPECT_EQ(cached(), 0);
    EXPECT_EQ(shell("for f in .animstep-cache/*; do echo junk >$f; done").code, 0);
    EXPECT_EQ(cached(), 0);
    EXPECT_EQ(cached(), 1);
    edit("walk.yaml", "0.22", "0.32");
    run("test", 1);
    edit("walk.yaml", "0.32", "0.22");
    remove(path("goldens/limp.yaml/limp.json"));
    run("test", 1);
}

TEST_F(Suite, AConverterBringsInOtherFormats) {
    write("mocap/a b.fbx", read("teleport.yaml"));
    write("convert", "#!/bin/sh\ncp \"$1\" in.yaml && animstep bake in.yaml -o \"$2\"\n");
    permissions(path("convert"), std::filesystem::perms::owner_all);
    accept(R"(cases: [{inputs: mocap/*.fbx, convert: [./convert, "{in}", "{out}"]}])");
    run("test");
    write("convert", "#!/bin/sh\necho no licence >&2; exit 3\n");
    EXPECT_THAT(run("test", 2).out, HasSubstr("no licence"));
}

TEST_F(Suite, ShardsMergeIntoTheSameReportsAndAMissingOneIsNoticed) {
    run("init");
    run("test --update");
    edit("door.yaml", "value: -95", "value: -90");
    run("test --junit whole.xml --html whole.html -j 1", 1);
    std::ignore = shell("for i in 1 2 3; do animstep test --shard $i/3 --json >shard$i.out; done");
    run("merge shard3.out shard1.out shard2.out --junit merged.xml --html merged.html", 1);
    EXPECT_EQ(read("merged.xml"), read("whole.xml"));
    EXPECT_EQ(read("merged.html"), read("whole.html"));
    EXPECT_THAT(run("merge shard1.out shard3.out", 2).errors, HasSubstr("missing shard 2/3"));
    run("merge './shard?.out' --junit expanded.xml", 1);
    EXPECT_EQ(read("expanded.xml"), read("whole.xml"));
    EXPECT_THAT(run("merge 'shards/*.out'", 2).errors, HasSubstr("shards/*.out: error: can't open"));
}

TEST_F(Suite, NamesStayTextInEveryReportAndFileName) {
    write("a.json",
          R"x({"name": "../../<b>x", "entities": [{"name": "<script>\n::warning::[a](b)", "position": [1, 0]}]})x");
    accept("cases: [{inputs: a.json}]");
    EXPECT_EQ(shell("ls -A goldens/a.json").out, "%2E.%2F..%2F%3Cb%3Ex.json\n");
    edit("a.json", "[1, 0]", "[2, 0]");
    EXPECT_THAT(run("test --junit r.xml --html r.html --markdown r.md --github", 1).out, Not(HasSubstr("\n::warning")));
    for (const char* report : {"r.xml", "r.html", "r.md"})
        EXPECT_THAT(read(report), testing::AllOf(HasSubstr("&lt;script"), Not(HasSubstr("<script>"))));
    EXPECT_THAT(read("r.md"), Not(HasSubstr("[a](b)")));
}

TEST_F(Suite, AKilledUpdateLeavesEachGoldenOldOrNew) {
    accept("cases: [{inputs: walk.yaml}]");
    const std::string golden = read("goldens/walk.yaml/walk.json");
    edit("walk.yaml", "0.22", "0.32");
    // Killed on its way into the first write to any file, and then the second, and so on until it gets to the end.
    int kills = 0;
    while (shell(fmt::format("ASAN_OPTIONS=detect_leaks=0 strace -f -o /dev/null -e trace=write -e "
                             "inject=write:signal=KILL:when={} animstep test --update --no-cache -j 1",
                             kills + 1))
               .code == 128 + 9) {  // SIGKILL
        ASSERT_LT(++kills, 200);    // sanitizers make dozens of writes of their own
        if (read("goldens/walk.yaml/walk.json") != golden) run("diff walk.yaml goldens/walk.yaml/walk.json");
        write("goldens/walk.yaml/walk.json", golden);
    }
    EXPECT_GT(kills, 0);
    run("diff walk.yaml goldens/walk.yaml/walk.json");
}

TEST_F(Suite, MemoryDoesntGrowWithAThousandClips) {
    if (ANIMSTEP_SANITIZED) GTEST_SKIP() << "sanitizers take memory of their own";
    run("bake walk.yaml --rate 120 -o clip.glb");
    for (int i = 0; i < 1000; ++i) write("c/" + std::to_string(i) + ".glb", read("clip.glb"));
    write("animstep.yaml", "cases: [{inputs: c/*.glb}]");
    const auto peak_kilobytes = [&](const std::string& more) {
        return std::stoi(
            shell("/usr/bin/time -f %M animstep test -j 2 --no-cache " + more + " 2>&1 >/dev/null | tail -1").out);
    };
    EXPECT_EQ(run("test --update --json").json()["passed"], 1000);
    // Each case's name and verdict are kept for the reports. Its clip, some 50 KB twice over, is not.
    EXPECT_LT(peak_kilobytes(""), peak_kilobytes("--shard 1/10") + 4000);
    EXPECT_EQ(run("test --json").json()["cached"], 1000);
}

}  // namespace
}  // namespace animstep
