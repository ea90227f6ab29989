// Loading FBX from memory, beside assimp with no post-processing.
#include <benchmark/benchmark.h>

#include <animstep/base/trig.hpp>
#include <animstep/formats/asset.hpp>
#include <animstep/io/files.hpp>
#include <assimp/Importer.hpp>
#include <functional>

#include "support/fbx_files.hpp"

namespace animstep {
namespace {

/// As motion capture comes: 65 joints with a key on every frame, for a minute at 30 Hz.
std::string captured_text() {
    constexpr int frames = 1800;
    FbxText file;
    file.take("capture", 0, frames);
    for (int joint = 0, parent = 0; joint < 65; ++joint) {
        parent = file.object("Model", fmt::format("joint{}", joint), "LimbNode", joint % 13 == 0 ? 0 : parent,
                             FbxText::vector("Lcl Translation", "0,10,0"));
        std::map<std::string, FbxKeys> lanes;
        for (int lane = 0; lane < 3; ++lane) {
            FbxKeys& keys = lanes[std::string(1, "XYZ"[lane])] = {.flags = 8 | 0x100 | 0x2000};
            for (int frame = 0; frame <= frames; ++frame)
                keys.by_frame[frame] = 30 * portable::sin(frame * (0.1 + 0.04 * lane) + joint);
        }
        file.animate(parent, "Lcl Rotation", lanes);
        if (joint % 13 == 0) file.animate(parent, "Lcl Translation", lanes);
    }
    return file.text();
}

std::vector<std::string> files_of(std::string_view workload) {
    if (workload == "ascii") return {captured_text()};
    if (workload == "binary") return {binary_fbx(captured_text())};
    std::vector<std::string> files;
    const char* corpus = std::getenv("ANIMSTEP_CORPUS");
    if (corpus == nullptr) return files;
    for (const auto& entry : std::filesystem::directory_iterator(Path(corpus) / "fbx")) {
        if (exists(Path(entry.path().string() + ".expected.json"))) files.push_back(read_bytes(entry.path()));
    }
    return files;
}

void time_loading(benchmark::State& state, std::string_view workload,
                  const std::function<bool(const std::string&)>& load) {
    const std::vector<std::string> files = files_of(workload);
    if (files.empty()) return state.SkipWithError("ANIMSTEP_CORPUS is not set");
    while (state.KeepRunning()) {
        for (const std::string& bytes : files) {
            if (!load(bytes)) return state.SkipWithError("a file was refused");
        }
    }
}

void fbx_ours(benchmark::State& state, std::string_view workload) {
    time_loading(state, workload,
                 [](const std::string& bytes) { return !parse_asset(bytes, "a.fbx", {.meshes = true}).clips.empty(); });
}

void fbx_assimp(benchmark::State& state, std::string_view workload) {
    Assimp::Importer importer;
    time_loading(state, workload, [&](const std::string& bytes) {
        return importer.ReadFileFromMemory(bytes.data(), bytes.size(), 0, "fbx") != nullptr;
    });
}

BENCHMARK_CAPTURE(fbx_ours, exports, "exports")->UseRealTime();
BENCHMARK_CAPTURE(fbx_assimp, exports, "exports");
BENCHMARK_CAPTURE(fbx_ours, binary, "binary")->UseRealTime();
BENCHMARK_CAPTURE(fbx_assimp, binary, "binary");
BENCHMARK_CAPTURE(fbx_ours, ascii, "ascii")->UseRealTime();
BENCHMARK_CAPTURE(fbx_assimp, ascii, "ascii");

}  // namespace
}  // namespace animstep
