#include <cli/settings.hpp>

#include <animstep/base/settings.hpp>
#include <animstep/base/text.hpp>

#include "support/workspace.hpp"

namespace animstep {

namespace {

using nlohmann::ordered_json;

ordered_json schema_of(const cli::Setting& setting) {
    using Type = cli::Setting::Type;
    ordered_json schema{{"description", setting.help}, {"type", "string"}};
    if (setting.is_switch()) schema["type"] = "boolean";
    if (setting.type == Type::number) schema["type"] = ordered_json::array({"number", "string"});
    if (setting.type == Type::list)
        schema.update({{"type", ordered_json::array({"string", "array"})}, {"items", {{"type", "string"}}}});
    if (contains(setting.value, "|")) schema["enum"] = split(setting.value, '|');
    return schema;
}

TEST(Settings, TheSchemaHasEachRow) {
    const Path path = fixture("../schemas/suite.schema.json");
    const ordered_json stored = ordered_json::parse(read_bytes(path));
    ordered_json wanted = stored;
    for (const cli::Setting& setting : cli::all_settings()) {
        const std::string key(setting.key);
        wanted["definitions"][key] = schema_of(setting);
        wanted["properties"][key] =
            wanted["definitions"]["case"]["properties"][key] = {{"$ref", "#/definitions/" + key}};
    }
    if (std::getenv("ANIMSTEP_WRITE_SCHEMA") != nullptr) return write_file(path, wanted.dump(2) + "\n");
    EXPECT_TRUE(stored == wanted) << "run `make schemas`";
}

TEST_F(Program, AFlagAndASuiteKeyAreOneSetting) {
    write("frames.csv", "16\n16\n");
    write("animstep.yaml", "unit: s\ncases: [{inputs: logo.yaml, traces: frames.csv, limits: {dropped_ms: 0}}]");
    EXPECT_THAT(run("test --update", 1).out, HasSubstr("dropped_ms"));
    run("simulate --trace frames.csv --unit s --limit dropped_ms=0", 1);
    edit("animstep.yaml", "unit: s", "unit: ms");
    run("test");
    run("simulate --trace frames.csv --unit ms --limit dropped_ms=0");
}

TEST_F(Program, LintFindsAnIncludeThatGoesUpTheList) {
    const std::string layers = fixture("../scripts/layers").string() + " .";
    write("core/animstep/diff/a.hpp", "// A.\n#include <animstep/base/b.hpp>\n");
    write("tools/suite/c.hpp", "// C.\n#include \"reports/d.hpp\"\n");
    EXPECT_EQ(shell(layers).code, 0);
    write("core/animstep/base/b.hpp", "// B.\n#include <animstep/diff/a.hpp>\n");
    write("tools/reports/d.hpp", "#include \"suite/c.hpp\"\n");
    const Outcome outcome = shell(layers);
    EXPECT_EQ(outcome.code, 1);
    EXPECT_THAT(outcome.errors, testing::AllOf(HasSubstr("base may not include core/animstep/diff"),
                                               HasSubstr("reports may not include tools/suite"), HasSubstr("d.hpp:1")));
}

}  // namespace

}  // namespace animstep
