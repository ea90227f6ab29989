#include <fmt/format.h>

#include <animstep/base/text.hpp>

#include "support/workspace.hpp"

namespace animstep {

namespace {

class Gaps : public Faults {
protected:
    /// It fails straight, from the cache and through shards, whatever `strict` says.
    void expect_in_every_report(const std::string& words) {
        const std::string reports = " --junit r.xml --html r.html --markdown r.md --github";
        EXPECT_NE(shell("for i in 1 2; do animstep test --shard $i/2 --json >shard$i.out || no=1; done; exit $no").code,
                  0);
        for (const std::string command : {"test --no-cache", "test", "merge shard1.out shard2.out"}) {
            const std::string out = run(command + reports, 1).out;
            EXPECT_THAT(out.substr(0, out.find("\n::")), HasSubstr(words)) << command;
            EXPECT_THAT(out, testing::ContainsRegex("\n::error[^\n]*" + words));
            for (const char* report : {"r.xml", "r.html", "r.md"})
                EXPECT_THAT(read(report), HasSubstr(words)) << command << report;
            EXPECT_THAT(read("r.xml"), HasSubstr("<failure"));
            EXPECT_THAT(run(command + " --json", 1).out, HasSubstr(words));
        }
    }
};

TEST_F(Gaps, ADeletedInputIsInEveryReport) {
    accept("cases: [{inputs: 'l*.yaml'}]");
    remove(path("logo.yaml"));
    expect_in_every_report("goldens/logo.yaml/logo.json");
    run("test --case limp.yaml", 1);
    run("test --prune");
    run("test");
}

TEST_F(Gaps, ATraceThatEndsBeforeTheEventsIsInEveryReport) {
    accept("cases: [{inputs: events/late-event.yaml}]");
    edit("animstep.yaml", "}", ", traces: events/short-trace.csv}");
    expect_in_every_report("the trace ends");
    EXPECT_THAT(run("test --update --accept-errors --json", 1).json()["cases"][0]["not_checked"], SizeIs(1));
    EXPECT_EQ(run("check events/late-event.yaml --trace events/short-trace.csv --json", 1).json()["gaps"][0]["check"],
              "not-judged");
    run("simulate events/late-event.yaml --trace events/short-trace.csv --limit streak=0", 1);
}

TEST_F(Gaps, ARuleThatMatchesNoClipIsInEveryReport) {
    accept("cases: [{inputs: 'l*.yaml'}]");
    edit("animstep.yaml", "cases", "rules: [{clips: lmip, count: step, max: 9}]\ncases");
    expect_in_every_report("matches no clip");
    edit("animstep.yaml", "lmip", "limp");
    for (const char* shard : {"1/3", "2/3", "3/3"}) run(std::string("test --shard ") + shard);
}

TEST_F(Gaps, AFileThatNoCaseCoversIsNamed) {
    write("art/walk.yaml", read("walk.yaml"));
    write("art/more/door.yaml", read("door.yaml"));
    write("art/package.json", R"({"source": "index.js", "tracks": [{"kind": "audio"}]})");
    write("art/animstep.yaml", "cases: [{inputs: walk.yaml}]");
    EXPECT_THAT(run("test --update art").out, HasSubstr("no case covers more/door.yaml;"));
    edit("art/animstep.yaml", "}", ", exclude: more}");
    EXPECT_THAT(run("test art").out, Not(HasSubstr("no case covers")));
}

TEST_F(Gaps, ARunThatJudgedNothingNeverPasses) {
    const std::string refuser = R"( --player "sed 's/}$/, \"unsupported\": true}/'")";
    write("seek.jsonl", R"({"op": "load", "duration": 1, "keys": []})"
                        "\n"
                        R"({"op": "advance", "dt": 1})");
    for (const std::string& command :
         std::vector<std::string>{"check walk.yaml" + refuser, "stress walk.yaml --cases 20" + refuser,
                                  "check --moves events/only-load.jsonl", "check --moves seek.jsonl",
                                  "check diff/base.yaml --player toy-player"}) {
        const auto report = run(command + " --json", 1).json();
        EXPECT_EQ(report["ok"], false);
        EXPECT_THAT(report["not_checked"], Not(IsEmpty())) << command;
        EXPECT_THAT(run(command, 1).out, HasSubstr("nothing could be judged"));
    }
    EXPECT_THAT(run("diff walk.yaml limp.yaml --ignore '*'", 2).errors, HasSubstr("no entity to compare"));
    for (const std::string file : {"empty.json", "package.json"})
        EXPECT_THAT(run("check text/" + file, 2).errors, HasSubstr("not an animation"));
}

TEST_F(Gaps, MovesThatMissAnEventOrARuleSaySo) {
    write("m.jsonl", R"({"op": "advance", "dt": 0.6})");
    EXPECT_THAT(
        run("check door.yaml --moves m.jsonl --strict --json", 1).json()["not_checked"].get<std::vector<std::string>>(),
        ElementsAre(HasSubstr("never pass \"creak\""), HasSubstr("the rules beyond 0.6 s")));
}

TEST_F(Gaps, TheVerdictSaysWhosePlayerItJudged) {
    write("m.jsonl", read("events/only-load.jsonl") + R"({"op": "advance", "dt": 1})");
    EXPECT_THAT(run("check --moves m.jsonl").out,
                testing::AllOf(HasSubstr("animstep's own player"), HasSubstr("--log")));
    const auto report = run("check --log m.jsonl --json", 1).json();
    EXPECT_EQ(report["player"], "log");
    EXPECT_EQ(report["findings"][0]["check"], "lost");
}

TEST_F(Gaps, AShardMayBeEmptyButNotAllOfThem) {
    accept("cases: [{inputs: [walk.yaml, door.yaml]}]");
    run("test --shard 1/2 --filter nosuch", 2);
    for (const std::string index : {"1", "2", "3"})
        write(index + ".out", run("test --filter walk --json --shard " + index + "/3").out);
    EXPECT_EQ(run("merge 1.out 2.out 3.out --json").json()["passed"], 1);
    auto empty = nlohmann::json::parse(read("1.out"));
    empty.update({{"cases", nlohmann::json::array()}, {"shard", {{"index", 1}, {"count", 1}}}});
    write("empty.out", empty.dump());
    EXPECT_THAT(run("merge empty.out", 2).errors, HasSubstr("no case"));
    EXPECT_THAT(run("test --filter walk --filter swim", 1).out, HasSubstr("\"swim\" matches no case"));
}

TEST_F(Gaps, PatternsFollowLinksAndTakeAnyCaseOfExtension) {
    write("art/THREE.GLTF", read("gltf/fov-a.gltf"));
    write("elsewhere/b.gltf", read("gltf/fov-a.gltf"));
    ASSERT_EQ(shell("ln -s ../elsewhere art/linked && ln -s .. art/up").code, 0);
    write("animstep.yaml", "cases: [{inputs: 'art/**/*.gltf'}]");
    EXPECT_EQ(run("test --list").out, "art/THREE.GLTF\nart/linked/b.gltf\n");
}

TEST_F(Gaps, AFolderThatCantBeReadStopsThePruning) {
    write("art/a/walk.yaml", read("walk.yaml"));
    write("art/b/door.yaml", read("door.yaml"));
    accept("cases: [{inputs: 'art/**/*.yaml'}]");
    // Root reads everything unless it gives that up.
    const Outcome outcome = shell(
        "chmod 0 art/b; $([ $UID = 0 ] && echo setpriv --bounding-set=-dac_override,-dac_read_search) animstep test "
        "--prune; code=$?; chmod 755 art/b; exit $code");
    EXPECT_EQ(outcome.code, 2);
    EXPECT_THAT(outcome.errors, HasSubstr("art/b: error: can't look"));
    EXPECT_TRUE(exists(path("goldens/art/b/door.yaml/door.json")));
}

TEST_F(Gaps, TheCacheNeverAnswersForAConverter) {
    write("in/a.dae", "diff/base.yaml");
    accept(R"(cases: [{inputs: in/a.dae, convert: [sh, -c, 'cp "`cat $0`" "$1"', "{in}", "{out}"]}])");
    EXPECT_EQ(run("test --json").json()["cached"], 0);
    edit("diff/base.yaml", "[1, 0, 0]", "[2, 0, 0]");
    run("test", 1);
}

TEST_F(Gaps, AnOptionThatDoesNothingSaysSo) {
    EXPECT_THAT(run("simulate --trace gen:vsync --display 144").errors,
                HasSubstr("--display: the trace has display times"));
    EXPECT_THAT(run("simulate --trace stutter.csv --view 16x9").errors, HasSubstr("--view is not used"));
    EXPECT_EQ(run("simulate --trace stutter.csv --display 144").errors, "");
}

}  // namespace

}  // namespace animstep
