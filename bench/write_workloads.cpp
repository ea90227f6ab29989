// Writes the files for the whole-process comparisons into the folder that it is given.
#include <fmt/format.h>

#include <algorithm>

#include <animstep/formats/gltf/writer.hpp>
#include <animstep/formats/png/png.hpp>
#include <animstep/formats/sequence_file/writer.hpp>
#include <animstep/io/files.hpp>

#include "support/rig.hpp"
#include "workloads.hpp"

namespace {

using namespace animstep;

void write_glb(const Path& path, const Sequence& clip) {
    Diagnostics warnings;
    write_file(path, write_gltf(std::span(&clip, 1), nullptr, true, warnings));
}

void write_pair(const Path& folder, const std::string& name, const RigShape& shape) {
    const Sequence rig = swaying_rig(shape);
    write_glb(folder / (name + ".glb"), rig);
    write_glb(folder / (name + "-changed.glb"), with_one_key_off(rig));
}

/// Every clip has another name and another pose in the second file.
void write_renamed_clips(const Path& folder, const std::string& name, std::size_t count) {
    std::array<std::vector<Sequence>, 2> files;
    for (std::size_t i = 0; i < count; ++i) {
        Sequence clip = swaying_rig({.chains = 4, .joints = 5, .seconds = 2, .seed = i + 1});
        clip.name = fmt::format("old{}", i);
        files[0].push_back(clip);
        clip.name = fmt::format("new{}", i);
        files[1].push_back(with_one_key_off(clip));
    }
    Diagnostics warnings;
    write_file(folder / (name + ".glb"), write_gltf(files[0], nullptr, true, warnings));
    write_file(folder / (name + "-changed.glb"), write_gltf(files[1], nullptr, true, warnings));
}

void write_pictures(const Path& folder) {
    Image picture = large_picture();
    write_file(folder / "strip.png", encode_png(picture));
    write_file(folder / "strip-copy.png", encode_png(picture));
    constexpr int side = 290;  // of a square that is 1% of the picture
    for (int y = 0; y < side; ++y) std::fill_n(picture.pixel(1000, 1000 + y), 3 * side, 7);
    write_file(folder / "strip-changed.png", encode_png(picture));
}

/// With a rule of each of three kinds for each of the first `ruled` events.
std::string event_clip(int events, int ruled = 0) {
    std::string text = R"({"tracks": [{"kind": "event", "keys": [)";
    for (int i = 0; i < events; ++i)
        text += fmt::format(R"({}{{"time": "{}ms", "name": "e{}"}})", i == 0 ? "" : ",\n", 7 * i, i);
    text += R"(]}], "rules": [)";
    for (int i = 0; i < ruled; ++i) {
        text += fmt::format(
            R"({0}{{"count": "e{1}", "is": 1}}, {{"order": ["e{1}", "e{2}"]}}, {{"late": "e{1}", "max": 1}})",
            i == 0 ? "" : ",\n", i, i + 1);
    }
    return text + "]}";
}

/// In block style, as a script would write it, which is the most nodes for its size.
std::string yaml_clip(std::size_t bytes) {
    std::string text = "entities: [{name: a}]\ntracks:\n- kind: position\n  target: a\n  keys:\n";
    for (int i = 0; text.size() < bytes; ++i)
        text += fmt::format("  - {{time: {}f, value: [{}, 0.5, 2]}}\n", i, i % 97);
    return text;
}

}  // namespace

int main(int argc, char** argv) {
    const Path folder = argc > 1 ? argv[1] : ".";
    write_pair(folder, "large", {});
    write_pair(folder, "keys-10", {.seconds = 600});
    write_pair(folder, "joints-10", {.chains = 90});
    write_glb(folder / "own-times-1.glb", with_own_key_times(swaying_rig({.seconds = 5})));
    write_glb(folder / "own-times-10.glb", with_own_key_times(swaying_rig({.chains = 90, .seconds = 5})));
    write_glb(folder / "chain-1.glb", swaying_rig({.chains = 1, .joints = 100, .seconds = 5}));
    write_glb(folder / "chain-10.glb", swaying_rig({.chains = 1, .joints = 1000, .seconds = 5}));
    write_renamed_clips(folder, "clips-1", 30);
    write_renamed_clips(folder, "clips-10", 300);
    write_file(folder / "rules-1.json", event_clip(1'000, 999));
    write_file(folder / "rules-10.json", event_clip(10'000, 9'999));
    write_pictures(folder);
    write_file(folder / "frames-1.csv", column_trace(1'000'000));
    write_file(folder / "frames-10.csv", column_trace(10'000'000));
    write_file(folder / "events-1.json", event_clip(5'000));
    write_file(folder / "events-10.json", event_clip(50'000));
    write_file(folder / "20mb.yaml", yaml_clip(20'000'000));
    write_file(folder / "20mb.json", write_sequence_json(swaying_rig({.seconds = 30})));
    for (std::uint64_t seed = 1; seed <= 1000; ++seed) {
        write_glb(folder / fmt::format("suite/clips/{}.glb", seed),
                  swaying_rig({.chains = 4, .joints = 5, .seconds = 2, .seed = seed}));
    }
    write_file(folder / "suite/animstep.yaml", "cases: [{inputs: clips/*.glb}]\n");
}
