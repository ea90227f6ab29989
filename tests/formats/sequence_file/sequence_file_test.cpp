#include <animstep/formats/sequence_file/writer.hpp>

#include "support/clips.hpp"

namespace animstep {
namespace {

const std::string hero = R"(entities:
  - {name: hero}
tracks:
  - kind: position
    target: hero
    keys:
      - {time: 0, value: [0, 0]}
      - {time: 1, value: [4, 0]}
)";

TEST(SequenceFile, AnErrorHasTheLineTheColumnAndARemedy) {
    EXPECT_EQ(load_error(replaced(hero, "target: hero", "target: heor")),
              "test.yaml:5:13: error: track targets \"heor\", which is not an entity; did you mean \"hero\"?");
    EXPECT_THAT(load_error("{\n\"duration\": 1,\n\"entitys\": []}", "test.json"),
                testing::AllOf(HasSubstr("test.json:3:1"), HasSubstr("did you mean \"entities\"")));
}

TEST(SequenceFile, EachMistakeHasItsOwnMessage) {
    const std::vector<std::array<std::string, 3>> mistakes{
        {"time: 1,", "time: 0,", "repeated"},
        {"time: 0,", "time: 2,", "out of order"},
        {"time: 0,", "time: -1,", "negative"},
        {"time: 1,", "time: 0,5,", "comma"},
        {"time: 1,", "time: 1, time: 2,", "twice"},
        {"[4, 0]", "[.nan, 0]", "not a finite number"},
        {"[4, 0]", "[4]", "expected 2 or 3 numbers"},
        {"[4, 0]}", "[4, 0], curve: ease-inn}", "did you mean \"ease-in\""},
        {"{name: hero}", "{name: hero, parent: hero}", "cycle"},
        {"{name: hero}", "{name: hero}\n  - {name: hero}", "two entities"},
        {"{name: hero}", "{name: hero, color: red}", "#"},
        {"{name: hero}", "{name: hero, rotation: [0, 90, 0]}", "quaternion"},
        {"entities:", "animstep: 2\nentities:", "upgrade animstep"},
        {"entities:", "source: nowhere.glb\nentities:", "no file"},
        {"tracks:", "---\ntracks:", "document"},
    };
    for (const auto& [from, to, message] : mistakes)
        EXPECT_THAT(load_error(replaced(hero, from, to)), HasSubstr(message)) << to;
}

TEST(SequenceFile, ASyntaxErrorNamesItsLikelyCause) {
    EXPECT_THAT(load_error("```yaml\n" + hero + "```\n"), HasSubstr("Markdown fence"));
    EXPECT_THAT(load_error(replaced(hero, "    target", "\ttarget")), HasSubstr("not tabs"));
    EXPECT_THAT(load_error("name:\u00A0a\nduration: 1\n"), HasSubstr("no-break space"));
    EXPECT_THAT(load_error("// a\n{}", "test.json"), HasSubstr("no comments"));
    EXPECT_THAT(load_error(R"({"duration": NaN})", "test.json"), HasSubstr("finite"));
    EXPECT_THAT(load_error("{\"duration\": 1,\n}", "test.json"), HasSubstr("remove the comma"));
}

TEST(SequenceFile, FormsThatEditorsSaveReadTheSame) {
    std::string crlf;
    for (const char c : hero) crlf += c == '\n' ? "\r\n" : std::string(1, c);
    for (const std::string& form : {"\xEF\xBB\xBF" + hero, crlf, utf16(crlf), "# title\n\n" + hero + "\n\n",
                                    replaced(hero, "kind: position", "Kind:  POSITION ")}) {
        EXPECT_EQ(write_sequence_json(yaml(form)), write_sequence_json(yaml(hero)));
    }
    EXPECT_EQ(yaml("entities: [{name: 脚}]").entities[0].name, "脚");
}

TEST(SequenceFile, ASourceGainsEventsAndRules) {
    const Sequence clip = yaml(
        "source: walk.yaml\ntracks: [{kind: event, name: wave, keys: [{time: 6f}]}]\nrules: [{count: wave, is: 1}]");
    EXPECT_THAT(clip.entities, SizeIs(14));
    EXPECT_THAT(clip.rules, SizeIs(4));
    EXPECT_EQ(clip.tracks.back().times[0], milliseconds(200));
}

TEST(SequenceFile, ABakeHasOneKeyALine) {
    EXPECT_THAT(
        write_sequence_json(yaml(hero)),
        finds("\n *\\{\"time\": 0, \"value\": \\[0, 0, 0\\]\\},\n *\\{\"time\": 1, \"value\": \\[4, 0, 0\\]\\}\n"));
}

TEST(SequenceFile, InputPastALimitIsRefused) {
    EXPECT_THAT(load_error("name: " + repeated("[", 200) + repeated("]", 200)), HasSubstr("limit"));
    EXPECT_THAT(load_error(repeated("[", 1'000'000), "deep.json"), HasSubstr("limit"));
    std::string bomb = "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n";
    for (int i = 1; i < 10; ++i)
        bomb += "a" + std::to_string(i) + ": &a" + std::to_string(i) + " [" +
                repeated("*a" + std::to_string(i - 1) + ", ", 10) + "]\n";
    EXPECT_THAT(load_error(bomb), HasSubstr("aliases expand"));
    EXPECT_THAT(load_error("{duration: 1, loop: loop, laps: 1e12}"), HasSubstr("from 1 to 1000000"));
    EXPECT_THAT(load_error("duration: 1e9"), HasSubstr("limit"));
}

TEST(SequenceFile, OtherKindsOfFileAreNamed) {
    EXPECT_THAT(load_error("Kaydara FBX Binary  ", "hero.fbx"), HasSubstr("cut short"));
    EXPECT_THAT(load_error("version https://git-lfs.github.com/spec/v1", "hero.glb"), HasSubstr("git lfs pull"));
    EXPECT_THAT(load_error(""), HasSubstr("empty"));
}

}  // namespace
}  // namespace animstep
