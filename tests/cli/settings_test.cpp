#include <cli/settings.hpp>

#include <animstep/base/settings.hpp>
#include <animstep/base/text.hpp>

#include "support/workspace.hpp"

namespace animstep {

namespace {

using nlohmann::ordered_json;

using Type = cli::Setting::Type;

ordered_json defined_as(std::string_view key) { return {{"$ref", fmt::format("#/definitions/{}", key)}}; }

ordered_json map_of(const std::vector<std::string_view>& keys, const std::string& prefix = "") {
    ordered_json schema{{"type", "object"}, {"additionalProperties", false}};
    for (const std::string_view key : keys)
        schema["properties"][std::string(key)] = defined_as(prefix + std::string(key));
    return schema;
}

ordered_json schema_of(const cli::Setting& setting) {
    const auto any_of = [](std::vector<const char*> types) { return ordered_json{{"type", types}}; };
    ordered_json schema = any_of({"string"});
    if (setting.type == Type::on_by_default || setting.type == Type::off_by_default) schema = any_of({"boolean"});
    if (setting.type == Type::number) schema = any_of({"number", "string"});
    if (setting.type == Type::list) schema = any_of({"string", "number", "boolean", "array", "object"});
    if (setting.type == Type::pairs) schema = any_of({"object"});
    if (setting.type == Type::section) {
        schema = map_of(cli::keys_in(setting.key), fmt::format("{}.", setting.key));
        schema.update(setting.value.empty() ? any_of({"boolean", "object"}) : any_of({"boolean", "integer", "object"}));
    }
    if (contains(setting.value, "|")) schema["enum"] = split(setting.value, '|');
    return schema;
}

TEST(Settings, TheSchemaIsMadeFromTheTable) {
    const Path path = fixture("../schemas/suite.schema.json");
    const ordered_json stored = ordered_json::parse(read_bytes(path));
    ordered_json wanted = stored;
    ordered_json& definitions = wanted["definitions"] = {{"case", map_of(cli::keys_in())}};
    for (const cli::Setting& setting : cli::all_settings()) {
        const std::string key(setting.key);
        definitions[key] = setting.type == Type::other ? stored["definitions"].at(key) : schema_of(setting);
        definitions[key]["description"] = setting.help;
        if (setting.is_for_whole_suites()) wanted["properties"][key] = defined_as(key);
    }
    if (std::getenv("ANIMSTEP_WRITE_SCHEMA") != nullptr) return write_file(path, wanted.dump(2) + "\n");
    EXPECT_TRUE(stored == wanted) << "run `make schemas`";
}

TEST(Settings, TheDocsNameEveryKeyAndEveryCheck) {
    std::string pages;
    for (const std::string& page : disk()->find(fixture("../docs"), "**/*.md", {}))
        pages += read_bytes(fixture("../docs/" + page));
    for (const cli::Setting& setting : cli::all_settings())
        EXPECT_TRUE(contains(pages, fmt::format("`{}`", setting.key.substr(setting.key.find('.') + 1)))) << setting.key;
    for (const Check& check : checks::all) {
        // A family of changes is written as `entity-added`, `-removed`.
        const std::string_view ending = check.id.substr(std::min(check.id.find('-'), check.id.size()));
        const bool is_named = check.family == CheckFamily::lint ? contains(pages, fmt::format("\n### {}\n", check.id))
                                                                : contains(pages, fmt::format("`{}`", check.id));
        EXPECT_TRUE(is_named || (check.family == CheckFamily::change && !ending.empty() &&
                                 contains(pages, fmt::format("`{}`", ending))))
            << check.id;
    }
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
