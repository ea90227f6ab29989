#include <benchmark/benchmark.h>
#include <stb_image.h>
#include <stb_image_write.h>

#include <animstep/formats/png/png.hpp>
#include <animstep/render/image_diff.hpp>

#include "workloads.hpp"

namespace animstep {
namespace {

void draw_large_strip(benchmark::State& state) {
    while (state.KeepRunning()) benchmark::DoNotOptimize(large_picture());
}

void write_png_with_stb(benchmark::State& state) {
    const Image image = large_picture();
    const auto keep = [](void* bytes, void* data, int size) {
        static_cast<std::string*>(bytes)->append(static_cast<char*>(data), size);
    };
    while (state.KeepRunning()) {
        std::string bytes;
        stbi_write_png_to_func(keep, &bytes, image.width(), image.height(), image.channels(), image.pixel(0, 0), 0);
        state.counters["bytes"] = static_cast<double>(bytes.size());
    }
}

void write_png(benchmark::State& state) {
    const Image image = large_picture();
    while (state.KeepRunning()) state.counters["bytes"] = static_cast<double>(encode_png(image).size());
}

void read_png_with_stb(benchmark::State& state) {
    const std::string bytes = encode_png(large_picture());
    for (int width = 0, height = 0, channels = 0; state.KeepRunning();) {
        stbi_image_free(stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()),
                                              static_cast<int>(bytes.size()), &width, &height, &channels, 0));
    }
}

void read_png(benchmark::State& state) {
    const std::string bytes = encode_png(large_picture());
    while (state.KeepRunning()) benchmark::DoNotOptimize(decode_png(open_png(bytes, {})));
}

void decode_and_compare(benchmark::State& state) {
    const Image image = large_picture();
    const std::string bytes = encode_png(image);
    while (state.KeepRunning()) benchmark::DoNotOptimize(compare_images(image, decode_png(open_png(bytes, {})), 0, {}));
}

BENCHMARK(draw_large_strip)->UseRealTime();
BENCHMARK(write_png_with_stb);
BENCHMARK(write_png);
BENCHMARK(read_png_with_stb);
BENCHMARK(read_png);
BENCHMARK(decode_and_compare);

}  // namespace
}  // namespace animstep
