#include <fmt/format.h>
#include <animstep/base/text.hpp>

#include "support/workspace.hpp"

namespace animstep {

namespace {

using Services = Workspace;

TEST_F(Services, TheCommandsInTheDocsWorkflowsRun) {
    run("init");
    run("test --update");
    const std::string page = read_bytes(fixture("../docs/pipeline.md"));
    write("step_summary_1f", "Earlier in the step\n");
    int commands = 0;
    for (std::string_view line : split(std::string_view(page).substr(page.find("\n## CI")), '\n')) {
        for (const std::string_view start : {"- run: ", "- "})
            line = trim(line).starts_with(start) ? trim(line).substr(start.size()) : line;
        if (!line.starts_with("animstep ")) continue;
        std::string command =
            "export GITHUB_STEP_SUMMARY=$PWD/step_summary_1f CI_NODE_INDEX=1 CI_NODE_TOTAL=4; mkdir -p shards; for "
            "SLURM_ARRAY_TASK_ID in $(seq 16); do ";
        command.append(line).append(contains(line, "SLURM") ? "\n [ $? = 0 ] || exit 1; done" : "\n exit; done");
        const Outcome outcome = shell(command);
        EXPECT_EQ(outcome.code, 0) << line << outcome.errors;
        ++commands;
    }
    EXPECT_EQ(commands, 4);
    EXPECT_THAT(read("step_summary_1f"), testing::StartsWith("Earlier in the step\n### animstep: 11 passed"));
}

TEST_F(Services, TheWordAfterMarkdownIsWrittenOnlyIfItIsNoInput) {
    write("old", read("walk.yaml"));
    EXPECT_THAT(run("diff --markdown old limp.yaml", 1).out, HasSubstr("### Animation changed"));
    for (int again = 0; again < 2; ++again) run("diff old limp.yaml --markdown summary", 1);
    EXPECT_THAT(read("summary"), testing::StartsWith("### Animation changed"));
}

TEST_F(Services, ReportsStayWithinGitHubsLimitsWorstFirst) {
    const auto clip = [](int x) {
        std::string text = "entities:\n";
        for (int i = 0; i < 12; ++i)
            text += fmt::format("  - {{name: {}{}, position: [{}, 0]}}\n", repeated("x_", 50), i, x);
        return text;
    };
    for (int i = 1; i <= 60; ++i) write(fmt::format("c/{}.yaml", i), clip(0));
    write("animstep.yaml", "cases: [{inputs: c/*.yaml}]");
    run("test --update");
    for (int i = 1; i <= 60; ++i) write(fmt::format("c/{}.yaml", i), clip(i));
    const std::string out = run("test --github --markdown r.md", 1).out;
    EXPECT_LE(read("r.md").size(), 65'536);
    EXPECT_THAT(read("r.md"),
                testing::AllOf(HasSubstr("60 failed\n\n**c/60.yaml**"), HasSubstr("more lines are left out")));
    const auto lines = split(out, '\n');
    std::vector<std::string> errors;
    for (const std::string_view line : lines) {
        if (line.starts_with("::error")) errors.emplace_back(line);
    }
    ASSERT_THAT(errors, SizeIs(10));
    EXPECT_THAT(errors[0], HasSubstr("file=c/60.yaml"));
    EXPECT_THAT(errors[9], HasSubstr("51 more"));
}

TEST_F(Services, ANameIsNeverACommandToARunner) {
    write("##[group]a.yaml", "{name: '::error::b', entities: [{name: '::warning::##[error]##vso[task.complete]'}]}");
    write("animstep.yaml", "cases: [{inputs: '*a.yaml'}]");
    for (const char* command : {"test --github", "test --json", "inspect *a.yaml", "textconv *a.yaml",
                                "sample *a.yaml --at 0", "bake *a.yaml -o ''"}) {
        const Outcome outcome = shell(fmt::format(
            "animstep {} 2>&1 | grep -Ev '^::(error file=[^:]*,|notice )title'; animstep {} 2>&1 | grep -o '##.*'",
            command, command));
        EXPECT_THAT("\n" + outcome.out, Not(testing::ContainsRegex("##(vso)?\\[|\n *::"))) << command;
    }
    EXPECT_EQ(run("test --json", 1).json()["cases"][0]["name"], "##[group]a.yaml");
}

TEST_F(Services, AnAnnotationHasItsPathFromTheTopOfTheRepository) {
    write("game/door.yaml", read("door.yaml"));
    write("game/animstep.yaml", "cases: [{inputs: door.yaml}]");
    for (const std::string top : {"export GITHUB_WORKSPACE=$PWD", "unset GITHUB_WORKSPACE; git init -q"})
        EXPECT_THAT(shell(top + "; cd game; animstep test --github").out, HasSubstr("::error file=game/door.yaml,"));
}

TEST_F(Services, AnEmptyShardsReportStillHoldsATest) {
    write("animstep.yaml", "cases: [{inputs: door.yaml}]");
    for (const std::string shard : {"1/2", "2/2"}) {
        run("test --update --junit r.xml --shard " + shard);
        EXPECT_THAT(read("r.xml"), testing::AllOf(HasSubstr("<testcase"), HasSubstr("tests=\"1\"")));
    }
}

TEST_F(Services, ThePrintedCommandWorksWhateverANameHolds) {
    ASSERT_EQ(shell("cp door.yaml 'a\t##[b].yaml'").code, 0);
    write("animstep.yaml", "cases: [{inputs: '*].yaml'}]");
    EXPECT_EQ(shell(R"sh(sh -c "$(animstep test | sed -n 's/.*accept: *//p')")sh").code, 0);
    run("test");
}

TEST_F(Services, GitIsNeverShownTheWorkingTreesKeysAsAnotherVersions) {
    const Outcome outcome = shell(R"(git init -q; git config user.name a; git config user.email a@example.invalid
        echo 'top.yaml diff=animstep' >.gitattributes; git config diff.animstep.textconv 'animstep textconv'
        echo 'source: teleport.yaml' >top.yaml; touch -d yesterday top.yaml; git add top.yaml teleport.yaml
        cp logo.yaml teleport.yaml; git diff --cached top.yaml)");
    EXPECT_THAT(outcome.out,
                testing::AllOf(HasSubstr("without the files that it refers to"), Not(HasSubstr("at rest"))));
    EXPECT_THAT(shell("env -u GIT_EXEC_PATH animstep textconv top.yaml").out, HasSubstr("at rest"));
}

TEST_F(Services, GitLogGoesOnPastAVersionThatCantBeRead) {
    const Outcome outcome = shell(R"(git init -q; git config user.name a; git config user.email a@example.invalid
        echo '*.yaml diff=animstep' >.gitattributes; git config diff.animstep.textconv 'animstep textconv'
        save() { git add clip.yaml; git commit -qm version; }
        cp teleport.yaml clip.yaml; save; echo 'tracks: [' >clip.yaml; save; cp logo.yaml clip.yaml; save; git log -p)");
    EXPECT_EQ(outcome.code, 0) << outcome.errors;
    EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("+animstep can't read this version at line"),
                                            HasSubstr("+teleport: hero position")));
}

}  // namespace

}  // namespace animstep
