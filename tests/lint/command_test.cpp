#include <animstep/formats/sequence_file/writer.hpp>
#include <animstep/lint/checks.hpp>

#include "support/workspace.hpp"
#include "walker.hpp"

namespace animstep {
namespace {

class LintProgram : public Workspace {
protected:
    LintProgram() {
        Spoilt popped;
        popped.at("LeftArm").turn(12, {20, 0, 0});
        write("clips/good.json", write_sequence_json(walking()));
        write("clips/popped.json", write_sequence_json(popped.plot.clip));
        write("clips/sliding.json", write_sequence_json(walking({.lap = 0.8, .root_share = 1.4})));
    }
};

TEST_F(LintProgram, AnErrorFailsAndAWarningFailsWhenStrict) {
    run("lint clips/good.json --strict --loop '*'");
    run("lint clips/sliding.json");
    run("lint clips/sliding.json --strict", 1);
    run("lint clips/sliding.json --severity foot-slide=error", 1);
    run("lint clips/popped.json --skip pop");
    const nlohmann::json json = run("lint clips/good.json clips/popped.json --json --image worst.png", 1).json();
    EXPECT_EQ(json["ok"], false);
    EXPECT_EQ(json["not_checked"].size(), 0);
    ASSERT_EQ(json["findings"].size(), 1);
    const nlohmann::json& finding = json["findings"][0];
    EXPECT_EQ(finding["check"], "pop");
    EXPECT_EQ(finding["severity"], "error");
    EXPECT_EQ(finding["clip"], "Walk");
    EXPECT_EQ(finding["entity"], "LeftArm");
    EXPECT_EQ(finding["time"], 0.4);
    EXPECT_EQ(read("worst.png").substr(1, 3), "PNG");
}

TEST_F(LintProgram, BlamesTheLegThatLimps) {
    run("lint --strict " + fixture("walk.yaml").string());
    const Outcome outcome = run("lint " + fixture("limp.yaml").string());
    EXPECT_THAT(outcome.out, HasSubstr("\"right-foot\" slides"));
    EXPECT_THAT(outcome.out, testing::Not(HasSubstr("left")));
}

TEST_F(LintProgram, AFaultOfTheMeshIsSaidOnceAndOfNoClip) {
    REQUIRE_CORPUS();
    const std::string clip = corpus("clips/CesiumMan.gltf").string() + "#0 ";
    const std::string out = run("lint --only skin-weights " + clip + clip).out;
    EXPECT_THAT(out, HasSubstr("CesiumMan.gltf: warning: skin-weights"));
    EXPECT_THAT(out, HasSubstr("ok: 1 warning"));
}

TEST_F(LintProgram, AMeshThatSeveralFilesCopyIsSaidOnce) {
    REQUIRE_CORPUS();
    for (const char* name : {"a.gltf", "b.gltf", "c.gltf"}) write(name, read_bytes(corpus("clips/CesiumMan.gltf")));
    const std::string out = run("lint --only skin-weights a.gltf b.gltf c.gltf").out;
    EXPECT_THAT(out, HasSubstr("(likewise in \"b.gltf\" and 1 more)"));
    EXPECT_THAT(out, HasSubstr("ok: 1 warning"));
}

TEST_F(LintProgram, SaysWhatIsWrongWithItsOptions) {
    EXPECT_THAT(run("lint clips/good.json --only pops", 2).errors, HasSubstr("did you mean \"pop\""));
    EXPECT_THAT(run("lint clips/good.json --limit pop=1cm", 2).errors, HasSubstr("5 degrees"));
    EXPECT_THAT(run("lint clips/good.json --loop 'Run*'", 1).out, HasSubstr("no clip matches \"Run*\""));
    run("lint clips/good.json --only pop --skip pop", 1);
    run("lint", 2);
    EXPECT_EQ(run("lint --list --json").json()["checks"].size(), lint_checks().size());
    EXPECT_THAT(run("lint --list").out, HasSubstr("1/30 s"));
}

TEST_F(LintProgram, FindingsReachEveryReportAndARuinedClipGetsNoGolden) {
    write("animstep.yaml", "lint: true\ncases: [{inputs: 'clips/*.json'}]");
    const Outcome outcome = run("test --update --junit out.xml --html out.html --markdown out.md --github", 1);
    for (const std::string& report : {outcome.out, read("out.xml"), read("out.html"), read("out.md")}) {
        EXPECT_THAT(report, HasSubstr("leaves its path"));
        EXPECT_THAT(report, HasSubstr("while it is down"));
    }
    EXPECT_THAT(outcome.out, HasSubstr("::warning"));
    EXPECT_THAT(read("out.html"), HasSubstr("data:image/png"));
    EXPECT_TRUE(exists(path("goldens/clips/good.json/Walk.json")));
    EXPECT_FALSE(exists(path("goldens/clips/popped.json/Walk.json")));
    ASSERT_EQ(shell("for i in 1 2; do animstep test --shard $i/2 --json > $i.shard; done; true").code, 0);
    EXPECT_THAT(run("merge 1.shard 2.shard --markdown", 1).out, HasSubstr("while it is down"));
}

TEST_F(LintProgram, ASuiteSaysASeamOnce) {
    write("spin.yaml", R"({duration: 1, loop: loop, entities: [{name: box}],
        tracks: [{kind: rotation, target: box, keys: [{time: 0, value: 0}, {time: 1, value: 70}]}]})");
    write("animstep.yaml", "cases: [{inputs: spin.yaml}]");
    EXPECT_THAT(run("test --update").out, HasSubstr("jumps by 70 degrees"));
    write("animstep.yaml", "cases: [{inputs: spin.yaml, lint: true}]");
    const Outcome linted = run("test", 1);
    EXPECT_THAT(linted.out, HasSubstr("jumps by 70 degrees"));
    EXPECT_EQ(linted.errors, "");
}

TEST_F(LintProgram, ASuiteAcceptsByPatternAndACachedWarningStillFailsAStrictRun) {
    write("animstep.yaml", "cases: [{inputs: 'clips/*.json', lint: {clips: {popped.json: {accept: {pop: LeftArm}}}}}]");
    run("test --update");
    EXPECT_EQ(run("test --json").json()["cached"], 3);
    EXPECT_THAT(run("test --strict", 1).out, HasSubstr("foot-slide"));
    edit("animstep.yaml", "clips: {", "clips: {'sliding.json#W*': {limits: {foot-slide: 50cm}}, ");
    run("test --strict");
    edit("animstep.yaml", "LeftArm", "RightArm");
    run("test", 1);
    edit("animstep.yaml", "limits", "limit");
    EXPECT_THAT(run("test", 2).errors, HasSubstr("did you mean \"limits\""));
}

TEST_F(LintProgram, ASuiteComparesItsFiles) {
    write("animstep.yaml",
          "lint: {skip: [pop, foot-slide], same_rig: true, blend_sets: [[good.json, popped.json]]}\ncases: [{inputs: "
          "'clips/*.json'}]");
    run("test --update --strict");
    write("clips/third.json", write_sequence_json(walking({.feet = {"LeftPaw", "RightFoot"}})));
    EXPECT_THAT(run("test --update", 1).out, HasSubstr("\"LeftFoot\" is missing"));
    std::filesystem::remove(path("clips/third.json"));
    edit("animstep.yaml", "popped.json", "sliding.json");
    EXPECT_THAT(run("test", 1).out, HasSubstr("blend-length"));
}

TEST_F(LintProgram, InitRecordsEachFindingSoThatTheNextOfItsKindFails) {
    EXPECT_THAT(run("init clips").out, HasSubstr("as known"));
    EXPECT_THAT(run("test clips --update").out, HasSubstr("known: pop"));
    run("test clips");

    Spoilt twice;
    twice.at("LeftArm").turn(12, {20, 0, 0});
    twice.at("LeftArm").turn(22, {20, 0, 0});
    const std::string golden = read("clips/goldens/popped.json/Walk.json");
    write("clips/popped.json", write_sequence_json(twice.plot.clip));
    const auto refused = run("test clips --update --prune --json --case popped.json", 1).json()["cases"][0];
    EXPECT_EQ(std::ranges::count(refused["problems"], "pop", [](const auto& each) { return each["check"]; }), 1);
    EXPECT_EQ(read("clips/goldens/popped.json/Walk.json"), golden);
    run("test clips --update --accept-errors");
    run("test clips");
}

TEST_F(LintProgram, AKnownFindingThatGrowsOrComesBackIsNew) {
    run("init clips");
    run("test clips --update");
    const std::string popped = read("clips/popped.json");
    Spoilt worse;
    worse.at("LeftArm").turn(12, {60, 0, 0});
    write("clips/popped.json", write_sequence_json(worse.plot.clip));
    run("test clips --update", 1);
    write("clips/popped.json", read("clips/good.json"));
    run("test clips --update");
    EXPECT_FALSE(exists(path("clips/goldens/popped.json/@known.json")));
    write("clips/popped.json", popped);
    run("test clips --update", 1);
}

TEST_F(LintProgram, AcceptingAChangeDoesNotAcceptItsNewWarning) {
    run("init clips");
    run("test clips --update");
    write("clips/good.json", read("clips/sliding.json"));
    EXPECT_THAT(run("test clips", 1).out, HasSubstr("warning: foot-slide"));
    EXPECT_THAT(run("test clips --update", 1).out, HasSubstr("--accept-errors"));
    EXPECT_THAT(run("test clips", 1).out,
                testing::AllOf(HasSubstr("warning: foot-slide"), Not(HasSubstr("different"))));
    run("test clips --update --prune");
    run("test clips --no-cache");
}

TEST_F(LintProgram, WhatIsKnownFollowsARenamedFileOrClip) {
    run("init clips");
    run("test clips --update");
    rename(path("clips/popped.json"), path("clips/moved.json"));
    EXPECT_THAT(run("test clips", 1).out,
                testing::AllOf(HasSubstr("was renamed"), HasSubstr("accept:"), Not(HasSubstr("stale"))));
    run("test clips --update");
    EXPECT_FALSE(exists(path("clips/goldens/popped.json")));
    edit("clips/moved.json", "\"Walk\"", "\"Stroll\"");
    run("test clips --update");
    run("test clips --no-cache");
}

}  // namespace
}  // namespace animstep
