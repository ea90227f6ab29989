#include "support/workspace.hpp"

namespace animstep {
namespace {

TEST_F(Program, AFullDiskOrAClosedPipeIsACleanFailure) {
    EXPECT_THAT(run("inspect walk.yaml >/dev/full", 2).errors, HasSubstr("No space left"));
    EXPECT_EQ(
        shell("animstep bake walk.yaml --rate 500 -o a.json && animstep textconv a.json | true; exit ${PIPESTATUS[0]}")
            .code,
        2);
    run("bake door.yaml -o b.json");
    const std::string old = read("b.json");
    const std::string files_before = shell("ls -A").out;
    EXPECT_EQ(shell("ulimit -f 4; animstep bake a.json -o b.json").code, 2);
    EXPECT_EQ(read("b.json"), old);
    EXPECT_EQ(shell("ls -A").out, files_before);
}

TEST_F(Program, AnOutputReplacesNoInputAndNoOtherOutput) {
    const std::string capture = read("stutter.csv");
    run("trace stutter.csv -o ./stutter.csv", 2);
    run("simulate --trace stutter.csv --frames stutter.csv", 2);
    EXPECT_EQ(read("stutter.csv"), capture);
    run("simulate --trace stutter.csv --frames same.png --plot same.png", 2);
    EXPECT_THAT(run("trace stutter.csv --plot a.jpg", 2).errors, HasSubstr(".png"));
    run("bake door.yaml -o door.json");
    run("bake door.json --rate 10 -o door.json");
}

TEST_F(Faults, NoOutputReplacesAFileThatWasRead) {
    accept("cases: [{inputs: limp.yaml, traces: stutter.csv}]");
    const std::string listing = "find . -type f -not -path './.animstep-cache/*' | sort | xargs cksum";
    const std::string before = shell(listing).out;
    for (const char* command :
         {"bake gltf/fov-a.gltf -o b.glb --depfile gltf/fov-a.gltf", "bake limp.yaml -o b.json --depfile walk.yaml",
          "diff limp.yaml door.yaml --html walk.yaml", "stress limp.yaml --crossing open -o walk.yaml",
          "simulate limp.yaml --trace gen:steady --frames walk.yaml", "test --junit animstep.yaml",
          "test --html walk.yaml", "test --no-cache --html walk.yaml", "test --junit stutter.csv",
          "test --junit goldens/limp.yaml/limp.json"}) {
        EXPECT_THAT(run(command, 2).errors, HasSubstr("would replace this file")) << command;
    }
    EXPECT_EQ(shell(listing).out, before);
}

/// Each flag that writes, with the name of its own file.
constexpr std::array<std::pair<const char*, const char*>, 15> writers{{
    {"bake door.yaml --rate 10 -o ", "a.glb"},
    {"bake door.yaml --rate 10 -o ", "a.gltf"},
    {"bake door.yaml -o ", "a.json"},
    {"bake door.yaml -o ", "lanes.csv"},
    {"bake door.yaml -o b.json --depfile ", "a.d"},
    {"lint logo.yaml --image ", "a.png"},
    {"diff door.yaml door.yaml --html ", "a.html"},
    {"diff door.yaml door.yaml --markdown=", "a.md"},
    {"test --junit ", "a.xml"},
    {"test --markdown=", "b.md"},
    {"stress door.yaml --crossing open --cases 50 -o ", "a.jsonl"},
    {"trace stutter.csv -o ", "deltas.csv"},
    {"simulate --trace stutter.csv --frames ", "frames.csv"},
    {"simulate logo.yaml --trace stutter.csv -o ", "drawn.json"},
    {"strip logo.yaml --count 1 -o ", "b.png"},
}};

TEST_F(Faults, AnOutputReplacesItsOwnKindAndNothingElse) {
    accept("cases: [{inputs: logo.yaml, strip: {count: 1}}]");
    for (const auto& [words, own] : writers) {
        const std::string command = std::string("animstep ") + words + own;
        for (int again = 0; again < 2; ++again) EXPECT_LT(shell(command).code, 2) << command;
        for (const std::string& other :
             {read("stutter.csv"), read("walk.yaml"), read("text/package.json"), read("goldens/logo.yaml/logo.json"),
              read("goldens/logo.yaml/logo.png"), std::string("{}"), std::string("# Read me\n\nAll about it.\n"),
              std::string("<!doctype html>\n<p>Mine")}) {
            write(own, other);
            EXPECT_THAT(shell(command).errors, HasSubstr("would replace this file")) << command;
            EXPECT_EQ(read(own), other) << command;
        }
    }
}

TEST_F(Faults, NorAFileOfItsKindThatAnInputRefersTo) {
    run("bake door.yaml -o base.json");
    write("top.yaml", "source: base.json");
    EXPECT_THAT(run("bake top.yaml --rate 2 -o base.json", 2).errors, HasSubstr("also an input"));
}

TEST_F(Faults, TheCacheHidesOnlyItselfFromGit) {
    accept("cases: [{inputs: logo.yaml}]");
    write("ci/check.sh", "");
    run("test --cache ci");
    EXPECT_EQ(run("test --cache ci --json").json()["cached"], 1);
    EXPECT_EQ(shell("git init -q && git status --short -uall ci").out, "?? ci/check.sh\n");
}

TEST_F(Faults, ABakeInPlaceDoesntDropTheOtherClips) {
    auto file = nlohmann::json::parse(read("gltf/fov-a.gltf"));
    file["animations"].push_back(nlohmann::json(file["animations"][0]));
    write("two.gltf", file.dump());
    EXPECT_THAT(run("bake two.gltf --clip 1 -o two.gltf", 2).errors, HasSubstr("2 clips"));
    run("bake two.gltf -o two.gltf");
}

TEST_F(Program, AnInterruptTakesTheTemporaryFileWithIt) {
    const Outcome outcome = shell(
        R"(mkdir out; env --default-signal=INT animstep simulate --trace gen:steady,frames=5e6 --frames out/a.csv &
        until ls -A out | grep -q .; do sleep 0.01; done; kill -INT $!; wait $!; echo $?; ls -A out)");
    EXPECT_EQ(outcome.out, "130\n");
}

}  // namespace
}  // namespace animstep
