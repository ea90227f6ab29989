// A whole suite runs from files that are on no disk, so every read goes through its Source.
#include <animstep/base/text.hpp>
#include <suite/runner.hpp>

#include "support/workspace.hpp"

namespace animstep {
namespace {

class MemorySource final : public Source {
public:
    std::map<Path, std::string> files;

    std::string read(const Path& path, std::size_t /*limit*/) override { return files.at(identity(path)); }
    bool has_file(const Path& path) override { return files.contains(identity(path)); }
    bool has_folder(const Path& path) override { return !has_file(path) && !find(path, "**", {}).empty(); }
    std::string hash(const Path& path) override { return has_file(path) ? hash_of(files.at(identity(path))) : ""; }
    Path identity(const Path& path) override { return (path / "").lexically_normal().parent_path(); }

    std::vector<std::string> find(const Path& folder, const std::string& pattern, const FolderRules& rules) override {
        std::vector<std::string> names;
        for (const auto& [path, bytes] : files) {
            const std::string name = path.lexically_relative(identity(folder)).generic_string();
            bool is_skipped = name.starts_with("..");
            for (Path above = path.parent_path(); !is_skipped && above != identity(folder); above = above.parent_path())
                is_skipped = rules.skips && rules.skips(above);
            if (!is_skipped && matches_pattern(Path(pattern).lexically_normal().generic_string(), name))
                names.push_back(name);
        }
        return names;
    }
};

TEST_F(Program, ASuiteRunsFromMemoryWithAllThatItsFilesReferTo) {
    std::filesystem::copy(fixture("../tests/released/0.2.0"), path("game"), std::filesystem::copy_options::recursive);
    write("game/one.bin", std::string("\0\0\0\0\0\0\x80\x3F", 8) + std::string(24, '\0'));
    write("game/one.gltf", R"({"asset": {"version": "2.0"}, "nodes": [{"name": "box"}],
        "buffers": [{"uri": "one.bin", "byteLength": 32}], "bufferViews": [{"buffer": 0, "byteLength": 32}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR"},
                      {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"}],
        "animations": [{"samplers": [{"input": 0, "output": 1}],
                        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]})");
    write("game/top.yaml", "source: one.gltf");
    write("game/animstep.yaml", "cases: [{inputs: [top.yaml, godot/props, unity/Assets/Models/Grub.fbx]}]");
    const std::size_t cases = run("test --update --json game").json()["passed"];

    const auto memory = std::make_shared<MemorySource>();
    const Path nowhere = path("nowhere");
    for (const std::string& name : disk()->find(path("game"), "**", {}))
        memory->files[nowhere / name] = read("game/" + name);
    const auto recorder = std::make_shared<RecordingSource>(memory);
    const auto passed = [&] {
        return cli::run_suite(cli::parse_suite(read("game/animstep.yaml"), nowhere / "animstep.yaml", recorder), {})
            .count(cli::Status::passed);
    };
    ASSERT_GT(cases, 4);
    EXPECT_EQ(passed(), cases);
    const Reads reads = recorder->reads();
    for (const char* name : {"one.bin", "godot/props/gate_clips.tres", "unity/Assets/Models/Grub.fbx.meta"})
        EXPECT_EQ(reads.files.at(nowhere / name).hash, hash_of(read(std::string("game/") + name))) << name;

    const Reads files{reads.files};
    EXPECT_TRUE(Project{memory}.is_unchanged(files));
    memory->files[nowhere / "one.bin"].back() = '\x3F';
    EXPECT_FALSE(Project{memory}.is_unchanged(files));
    EXPECT_EQ(passed(), cases - 1);
}

}  // namespace
}  // namespace animstep
