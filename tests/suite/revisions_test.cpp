// `--against`, in repositories as teams and their pipelines have them.
#include <fmt/format.h>

#include <animstep/base/text.hpp>

#include "support/workspace.hpp"

namespace animstep {
namespace {

class Revisions : public Workspace {
protected:
    Revisions() {
        std::filesystem::remove_all(path(""));
        write_slide("art/door", 1);
        write_slide("art/gate", 2);
        git("git init -q -b main && save");
    }

    /// A glTF with its keys in a buffer beside it: a box that slides this far along X in a second.
    void write_slide(const std::string& name, float metres) const {
        const std::array<float, 8> floats{0, 1, 0, 0, 0, metres, 0, 0};
        write(name + ".bin", std::string(reinterpret_cast<const char*>(floats.data()), sizeof floats));
        write(name + ".gltf", replaced(R"({"asset": {"version": "2.0"}, "nodes": [{"name": "box"}],
            "buffers": [{"uri": "NAME.bin", "byteLength": 32}], "bufferViews": [{"buffer": 0, "byteLength": 32}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR"},
                          {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"}],
            "animations": [{"name": "Slide", "samplers": [{"input": 0, "output": 1}],
                            "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]})",
                                       "NAME", Path(name).filename().string()));
    }

    /// In the script, `save` commits everything.
    [[nodiscard]] Outcome in_git(const std::string& script) const {
        return shell(
            "export HOME=$PWD/../home GIT_CONFIG_NOSYSTEM=1; mkdir -p $HOME; [ -f $HOME/.gitconfig ] || "
            "printf '[user]\\nname=a\\nemail=a@example.com\\n[protocol \"file\"]\\nallow=always\\n' > "
            "$HOME/.gitconfig; "
            "save() { git add -A && git commit -qm step; }; " +
            script);
    }

    std::string git(const std::string& script, int code = 0) const {
        const Outcome outcome = in_git(script);
        EXPECT_EQ(outcome.code, code) << script << "\n" << outcome.out << outcome.errors;
        return outcome.out + outcome.errors;
    }

    void branch_with_a_longer_slide() {
        git("git checkout -qb work");
        write_slide("art/door", 1.5);
        git("save");
    }
};

TEST_F(Revisions, EachSideHasItsOwnBuffersAndNothingIsTouched) {
    write_slide("art/door", 1.5);
    git("touch art/gate.gltf");
    const std::string index = read(".git/index");
    const auto result = run("diff --against main --json", 1).json();
    ASSERT_THAT(result["cases"], SizeIs(1));
    EXPECT_EQ(result["cases"][0]["name"], "art/door.gltf");
    EXPECT_NEAR(result["cases"][0]["problems"][0]["size"].get<double>(), 0.5, 1e-6);
    EXPECT_EQ(result["checked"]["cases"], 1);
    EXPECT_EQ(read(".git/index"), index);
    EXPECT_EQ(git("git status --porcelain"), " M art/door.bin\n");
    run("diff --against main art/gate.gltf");
    run("diff --against main --tolerance 1m");
    EXPECT_THAT(run("test --against main").out, HasSubstr("changed art/door.gltf"));
}

TEST_F(Revisions, StagedUntrackedDeletedAndMovedFilesCountAndIgnoredOnesDoNot) {
    write_slide("art/staged", 3);
    git("git add -A && rm art/gate.* && mkdir doors && mv art/door.* doors && echo junk > .gitignore");
    write_slide("art/loose", 4);
    write_slide("junk/copy", 5);
    const std::string out = run("diff --against main", 1).out;
    for (const char* words :
         {"art/staged.gltf", "art/loose.gltf", "\"Slide\" was removed", "renamed to \"doors/door.gltf\""})
        EXPECT_THAT(out, HasSubstr(words));
    EXPECT_THAT(out, testing::Not(HasSubstr("junk")));
}

TEST_F(Revisions, WhatTheBaseDidSinceIsNotTheBranchs) {
    git("git branch work");
    write_slide("art/door", 9);
    git("save && git checkout -q work && animstep diff --against main");
}

TEST_F(Revisions, ASequenceChangesWithItsSource) {
    write("top.yaml", "source: art/door.gltf");
    git("save");
    write_slide("art/door", 1.5);
    EXPECT_EQ(run("diff --against main --json", 1).json()["changed"], 2);
}

TEST_F(Revisions, OnlyANewFaultFails) {
    const auto write_clip = [&](const char* name, int events) {
        std::string keys;
        for (int i = 0; i < events; ++i) keys += fmt::format("{{time: 0.{}, name: step}},", i + 1);
        write(name, "{name: Walk, duration: 1, tracks: [{kind: event, keys: [" + keys + "]}]}");
    };
    write_clip("walk.yaml", 2);
    write_clip("limp.yaml", 1);
    write("animstep.yaml", "rules: [{clips: Walk, count: step, is: 2}]\ncases: [{inputs: .}]");
    git("save");
    edit("limp.yaml", "duration: 1", "duration: 2");
    run("test --against main");
    write_clip("walk.yaml", 3);
    EXPECT_THAT(run("test --against main", 1).out, HasSubstr("FAILED  walk.yaml"));
    git("cd art && animstep test --against main", 1);
    git("rm walk.yaml limp.yaml");
    EXPECT_THAT(run("test --against main", 1).out, HasSubstr("matches no clip"));
}

TEST_F(Revisions, SubfoldersWorktreesAndSparseAndPartialClonesWork) {
    branch_with_a_longer_slide();
    const std::string change = "moved 500 mm";
    EXPECT_THAT(git("cd art && animstep diff --against main", 1), HasSubstr(change));
    EXPECT_THAT(git("git worktree add -q --detach ../tree work && cd ../tree && animstep diff --against main", 1),
                HasSubstr(change));
    git("git config uploadpack.allowFilter true && git clone -q --filter=blob:none --sparse file://$PWD ../thin && "
        "test ! -e ../thin/art");
    EXPECT_THAT(git("cd ../thin && animstep diff --against origin/main", 1), HasSubstr(change));
    EXPECT_THAT(
        git("git clone -q --filter=blob:none file://$PWD ../cut && cd ../cut && git remote set-url origin /nowhere && "
            "animstep diff --against origin/main",
            2),
        HasSubstr("partial clone"));
}

TEST_F(Revisions, ASubmodulesChangeIsSeenOrTheCommandIsGiven) {
    git("git init -q -b main ../game && cd ../game && git submodule add -q ../work assets && save && git checkout -qb "
        "next");
    write_slide("../game/assets/art/door", 1.5);
    EXPECT_THAT(git("cd ../game && animstep diff --against main", 1), HasSubstr("assets/art/door.gltf"));
    git("cd ../game/assets && save && cd .. && save && animstep diff --against main", 1);
    EXPECT_THAT(git("git clone -q ../game ../bare && cd ../bare && animstep diff --against origin/main", 2),
                HasSubstr("git submodule update"));
}

TEST_F(Revisions, GitLfsGivesBothSides) {
    git("git lfs install --skip-repo && git lfs install && git lfs track '*.bin' && git add --renormalize . && save && "
        "git init -q --bare ../remote && "
        "git remote add origin file://$PWD/../remote");
    branch_with_a_longer_slide();
    git("git push -q origin main work && GIT_LFS_SKIP_SMUDGE=1 git clone -q -b work file://$PWD/../remote ../ci && "
        "grep -q git-lfs ../ci/art/door.bin");
    EXPECT_THAT(git("cd ../ci && animstep diff --against origin/main", 1), HasSubstr("moved 500 mm"));
    EXPECT_THAT(git("rm -r ../remote/lfs ../ci/.git/lfs && cd ../ci && animstep test --against origin/main", 2),
                HasSubstr("git lfs fetch origin"));
}

TEST_F(Revisions, WhatGitCannotGiveIsBadInputWithItsRemedy) {
    branch_with_a_longer_slide();
    EXPECT_THAT(run("diff --against mian", 2).errors, HasSubstr("did you mean \"main\""));
    EXPECT_THAT(run("diff --against=--output=hit", 2).errors, HasSubstr("no revision"));
    EXPECT_FALSE(exists(path("hit")));
    run("diff --against main nothing.glb", 2);
    EXPECT_THAT(git("git clone -q --depth 1 --no-single-branch file://$PWD ../ci && cd ../ci && animstep diff "
                    "--against origin/main",
                    2),
                HasSubstr("git fetch --unshallow"));
    git("cd ../ci && git fetch -q --unshallow && animstep diff --against origin/main", 1);
}

TEST_F(Revisions, TheDocsJobsShowAPullRequestsSummary) {
    branch_with_a_longer_slide();
    git("git clone -q file://$PWD ../ci");
    const std::string page = read_bytes(fixture("../docs/branches.md"));
    int commands = 0;
    for (std::string_view line : split(std::string_view(page).substr(page.find("\n## In CI")), '\n')) {
        for (const std::string_view start : {"- run: ", "- "})
            line = trim(line).starts_with(start) ? trim(line).substr(start.size()) : line;
        if (!line.starts_with("animstep ")) continue;
        git("cd ../ci && export GITHUB_STEP_SUMMARY=$PWD/../summary GITHUB_BASE_REF=main "
            "CI_MERGE_REQUEST_DIFF_BASE_SHA=origin/main && " +
            std::string(line));
        ++commands;
    }
    EXPECT_EQ(commands, 2);
    for (const char* report : {"../summary", "../ci/report.xml", "../ci/review.html"})
        EXPECT_THAT(read(report), HasSubstr("moved 500 mm")) << report;
}

}  // namespace
}  // namespace animstep
