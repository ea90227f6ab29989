#include "support/workspace.hpp"

namespace animstep {

namespace {

TEST_F(Faults, AQuoteThatIsNeverClosedIsAnErrorAtItsLine) {
    EXPECT_THAT(run("check text/unclosed-quote.yaml", 2).errors,
                testing::AllOf(HasSubstr("unclosed-quote.yaml:2:"), HasSubstr("never closed")));
    EXPECT_THAT(load_error("duration: 1\nname: &n 'door\nloop: loop\n"), HasSubstr(":2:"));
    EXPECT_THAT(load_error("duration: 1\nname: \"door\nloop: loop # 12\"\n"), HasSubstr("never closed"));
    EXPECT_EQ(yaml("duration: 1\n# \xC3\xA9\xC3\xA9\nname: 'it''s\n  a: door'").name, "it's a: door");
    EXPECT_EQ(yaml("duration: 1\nname: \"a \\\" b\\\\\"").name, "a \" b\\");
}

TEST_F(Faults, MergeKeysAreRead) {
    const Entity b = load_asset(path("text/merge-key.yaml")).clips[0].entities[1];
    EXPECT_EQ(std::tuple(b.name, b.shape, b.size.x), std::tuple("b", Shape::circle, 2));
    const Entity c =
        yaml("entities: [&a {name: a, size: 2}, &b {name: b, size: 3, shape: box}, {<<: [*a, *b], name: c}]")
            .entities[2];
    EXPECT_EQ(std::tuple(c.name, c.shape, c.size.x), std::tuple("c", Shape::box, 2));
}

TEST_F(Faults, JsonHasNoMergeKeys) {
    write("rewind.json", R"({"duration": 1, "settings": {"<<": "held"}})");
    EXPECT_EQ(load_asset(path("rewind.json")).clips[0].settings, (Settings{{"<<", "held"}}));
}

TEST_F(Faults, EachOfYamlsEscapesIsAWholeCharacter) {
    EXPECT_EQ(yaml(R"({duration: 1, name: "é\_\N\L\xA0à"})").name, "é\u00A0\u0085\u2028\u00A0à");
}

TEST_F(Faults, WhatGitLeavesBehindIsNamed) {
    EXPECT_THAT(run("check text/conflict.yaml", 2).errors,
                HasSubstr("conflict.yaml:2: error: the file has a merge conflict"));
    write("conflict.csv", "dt_ms\n16\n<<<<<<< HEAD\n17\n");
    EXPECT_THAT(run("trace conflict.csv", 2).errors, HasSubstr(":3: error: the file has a merge conflict"));
    for (const char* name : {"a.png", "a.csv", "a.glb", "a.jsonl"})
        write(name, "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n");
    for (const char* command :
         {"diff a.png a.png", "trace a.csv", "inspect a.glb", "check --moves a.jsonl", "merge a.jsonl"})
        EXPECT_THAT(run(command, 2).errors, HasSubstr("git lfs pull")) << command;
}

TEST_F(Faults, ABvhWithAnExtraRowIsReadWhole) {
    const Outcome outcome = run("inspect text/extra-row.bvh --json");
    EXPECT_EQ(outcome.json()["clips"][0]["duration"], 0.08);
    EXPECT_THAT(outcome.errors, HasSubstr("all 3 are used"));
}

TEST_F(Faults, AHugeYamlFileIsRefusedBeforeItIsRead) {
    if (ANIMSTEP_SANITIZED) GTEST_SKIP() << "sanitizers take memory of their own";
    EXPECT_THAT(shell("truncate -s 600M big.yaml; ulimit -d 200000; animstep inspect big.yaml").errors,
                HasSubstr("larger than the limit of 512 MiB"));
}

}  // namespace

}  // namespace animstep
