#include <fmt/format.h>

#include <animstep/base/text.hpp>

#include "support/workspace.hpp"

namespace animstep {

namespace {

std::size_t times_in(std::string_view text, std::string_view part) {
    std::size_t count = 0;
    for (std::size_t at = 0; (at = text.find(part, at)) != std::string_view::npos; ++at) ++count;
    return count;
}

class Causes : public Workspace {
protected:
    void export_smith(const std::string& version, const std::string& name) {
        write(name, read_bytes(fixture("smith/" + version + ".glb")));
    }

    void accept(const std::string& suite) {
        write("animstep.yaml", suite);
        run("test --update");
    }

    /// The commands that follow this label in a report.
    static std::vector<std::string> commands_after(const std::string& label, const std::string& report) {
        std::vector<std::string> commands;
        for (const std::string_view line : split(report, '\n')) {
            if (const std::size_t at = line.find(label); at != std::string_view::npos)
                commands.emplace_back(trim(line.substr(at + label.size())));
        }
        return commands;
    }
};

TEST_F(Causes, EachIsSaidOnceAcrossClipsAndFilesWorstFirst) {
    for (const char* name : {"a.glb", "b.glb"}) export_smith("before", name);
    accept("cases: [{inputs: '*.glb'}]");
    for (const char* name : {"a.glb", "b.glb"}) export_smith("after", name);
    const std::string out = run("test --markdown r.md --github", 1).out;
    const std::size_t annotations = out.find("\n::");
    for (const std::string& report : {out.substr(0, annotations), out.substr(annotations), read("r.md")}) {
        EXPECT_EQ(times_in(report, "was renamed"), 1);
        EXPECT_THAT(report, HasSubstr("\"head\" was renamed to \"Head\", in all 6 clips of 2 files (a.glb, b.glb)"));
        EXPECT_EQ(times_in(report, "1.25 times as long"), 1);
        EXPECT_LT(report.find("turned 48 degrees at 0.7 s (frame 21)"), report.find("1.25 times as long"));
    }
    const auto report = run("test --json", 1).json();
    EXPECT_EQ(report["failed"], 6);
    ASSERT_THAT(report["causes"], SizeIs(4));
    EXPECT_EQ(report["causes"][0]["cases"], nlohmann::json({"a.glb#Swing", "b.glb#Swing"}));

    export_smith("before", "a.glb");
    EXPECT_THAT(run("diff a.glb b.glb", 1).out,
                testing::AllOf(testing::StartsWith("different: 4 changes"), HasSubstr("\"Head\", in all 3 clips\n")));
    EXPECT_THAT(run("test --filter b.glb#W", 1).out, HasSubstr("\"Head\", in 2 of the 3 clips (Walk, Wave)"));
}

TEST_F(Causes, TheCommandsShowAndAcceptThatFailureAndNoOther) {
    export_smith("before", "art/it's.glb");
    export_smith("before", "art/and it's.glb");
    write("art/door.yaml", read("door.yaml"));
    write("art/my suite.yaml", "cases: [{inputs: ['*.glb', door.yaml]}]");
    const std::string test = "test 'art/my suite.yaml' ";
    run(test + "--update");
    export_smith("after", "art/it's.glb");
    edit("art/door.yaml", "value: -95", "value: -90");
    const std::string out = run(test, 1).out;
    const std::vector<std::string> accepts = commands_after("| accept:", out);
    ASSERT_THAT(accepts, SizeIs(2));
    EXPECT_EQ(shell(commands_after("| show:", out).at(1)).code, 1);
    EXPECT_THAT(read("report.html"), testing::AllOf(HasSubstr("turned 5 degrees"), Not(HasSubstr("forearm"))));

    // What a filter left out was not seen, so it is not accepted.
    EXPECT_EQ(shell(commands_after("| accept:", run(test + "--filter '#Wa'", 1).out).at(0)).code, 0);
    EXPECT_EQ(run(test + "--json", 1).json()["failed"], 2);
    EXPECT_EQ(shell(accepts[0]).code, 0);
    EXPECT_EQ(run(test + "--json", 1).json()["failed"], 1);
    EXPECT_EQ(shell(accepts[1]).code, 0);
    run(test);
    run(test + "--case door.yaml --case dor.yaml", 2);

    EXPECT_EQ(
        shell(commands_after("show:", run("diff walk.yaml limp.yaml --tolerance 2mm --no-surface", 1).out).at(0)).code,
        1);
    EXPECT_THAT(read("diff.html"), HasSubstr("tolerance 2 mm"));
}

TEST_F(Causes, ABrokenRuleOffersNoUpdate) {
    accept("cases: [{inputs: door.yaml}]");
    write("animstep.yaml", "cases: [{inputs: door.yaml, rules: [{count: footstep, is: 2}]}]");
    EXPECT_THAT(run("test", 1).out,
                testing::AllOf(HasSubstr("an update can't accept this"), Not(HasSubstr("--update"))));
}

TEST_F(Causes, AMachineThatGainsAFaultOffersNoUpdate) {
    const std::string faulty = read_bytes(fixture("machines/knight.yaml"));
    write("knight.yaml", replaced(faulty, "    - {from: any, to: Hurt, when: hurt, fade: 0.1}",
                                  "    - {from: Idle, to: Hurt, when: hurt}"));
    accept("cases: [{inputs: knight.yaml}]");
    write("knight.yaml", faulty);
    EXPECT_THAT(run("test", 1).out, testing::AllOf(HasSubstr("was added"), Not(HasSubstr("accept:"))));
}

TEST_F(Causes, ALongListSaysWhatItLeftOutAndKeepsTheLostEvent) {
    const auto clip = [](int x, const std::string& events) {
        std::string text = fmt::format("duration: 1\ntracks: [{}]\nentities:\n", events);
        for (int i = 1; i <= 150; ++i) text += fmt::format("  - {{name: joint{}, position: [{}, {}]}}\n", i, x * i, i);
        return text;
    };
    write("a.yaml", clip(0, "{kind: event, name: hit, keys: [{time: 0.5}]}"));
    accept("cases: [{inputs: a.yaml}]");
    write("a.yaml", clip(1, ""));
    EXPECT_THAT(run("test --html r.html", 1).out,
                testing::AllOf(HasSubstr("\"joint150\" moved"), HasSubstr("\"hit\" at 0.5 s (frame 15) was removed"),
                               HasSubstr("and 131 more")));
    EXPECT_EQ(times_in(read("r.html"), "<li data-kind") - times_in(read("r.html"), "data-kind=\"not-covered"), 151);
}

TEST_F(Causes, ARenamedClipIsOneRenameWhichAnUpdateMoves) {
    accept("strict: true\ncases: [{inputs: [walk.yaml, door.yaml], strip: {count: 2}}]");
    edit("walk.yaml", "name: walk", "name: stroll");
    const std::string out = run("test --prune", 1).out;
    EXPECT_THAT(out, testing::AllOf(HasSubstr("the clip \"walk\" was renamed to \"stroll\""), Not(HasSubstr("missing")),
                                    Not(HasSubstr("stale"))));
    EXPECT_EQ(shell(commands_after("| accept:", out).at(0)).code, 0);
    EXPECT_EQ(shell("ls goldens/walk.yaml").out, "stroll.json\nstroll.png\n");
    run("test");

    edit("walk.yaml", "name: stroll", "name: amble");
    edit("walk.yaml", "0.22", "0.32");
    EXPECT_THAT(run("test", 1).out,
                testing::AllOf(HasSubstr("renamed to \"amble\""), HasSubstr("moved 100 mm"), Not(HasSubstr("stale"))));
    run("test --update");
    EXPECT_EQ(shell("ls goldens/walk.yaml").out, "amble.json\namble.png\n");
}

TEST_F(Causes, SoIsARenamedFileThroughShardsToo) {
    export_smith("before", "a.glb");
    accept("strict: true\ncases: [{inputs: ['*.glb', door.yaml]}]");
    rename(path("a.glb"), path("b.glb"));
    std::ignore = shell("for i in 1 2 3; do animstep test --shard $i/3 --json >shard$i.out; done");
    for (const char* command : {"test", "merge shard1.out shard2.out shard3.out"}) {
        EXPECT_THAT(run(command, 1).out, testing::AllOf(HasSubstr("\"a.glb\" was renamed to \"b.glb\", in all 3 clips"),
                                                        Not(HasSubstr("stale"))));
    }
    run("test --update");
    EXPECT_EQ(shell("ls goldens").out, "b.glb\ndoor.yaml\n");
}

TEST_F(Causes, MovedFilesThatDifferOnlyInTheirDataAreEachRenamed) {
    for (int i = 0; i < 24; ++i)
        write(fmt::format("old/{}.gltf", i),
              fmt::format(R"({{"asset": {{"version": "2.0"}}, "nodes": [{{"extensions": {{"X_y": {{"z": {}}}}}}}]}})",
                          i));
    accept("cases: [{inputs: '*/*.gltf'}]");
    for (int i = 0; i < 24; ++i) write(fmt::format("new/{}.gltf", i), read(fmt::format("old/{}.gltf", i)));
    remove_all(path("old"));
    EXPECT_THAT(run("test --json", 1).json()["stale"], IsEmpty());
}

TEST_F(Causes, AnOlderGreenReportDoesNotOutliveAnError) {
    accept("cases: [{inputs: door.yaml}]");
    const std::string reports = " --html r.html --junit=r.xml --markdown r.md";
    for (const std::string failing :
         {"test no-such.yaml", "test --filtre x", "merge door.yaml", "diff door.yaml no-such.glb"}) {
        run("test" + reports);
        run(failing + reports, 2);
        for (const char* report : {"r.html", "r.xml", "r.md"})
            EXPECT_THAT(read(report),
                        testing::AllOf(HasSubstr("the run ended in an error"), Not(HasSubstr("1 passed"))))
                << failing;
        EXPECT_THAT(read("r.xml"), HasSubstr("errors=\"1\""));
    }
    write("mine.html", "<!doctype html>\nmine");
    run("test no-such.yaml --html mine.html --junit new.xml", 2);
    EXPECT_EQ(read("mine.html"), "<!doctype html>\nmine");
    EXPECT_FALSE(exists(path("new.xml")));
}

TEST_F(Causes, NorARunThatIsKilled) {
    accept("cases: [{inputs: door.yaml}]");
    run("test --html r.html");
    write("animstep.yaml", R"(cases: [{inputs: door.yaml, convert: [sh, -c, 'kill -KILL $PPID', "{in}", "{out}"]}])");
    EXPECT_EQ(shell("animstep test --html r.html; exit $?").code, 128 + 9);  // SIGKILL
    EXPECT_THAT(read("r.html"), testing::AllOf(HasSubstr("the run has not finished"), Not(HasSubstr("1 passed"))));
}

}  // namespace

}  // namespace animstep
