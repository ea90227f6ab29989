#include "workloads.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <animstep/formats/asset.hpp>
#include <animstep/render/strip.hpp>
#include <animstep/timestep/traces/generators.hpp>
#include <cstdlib>

#include "support/rig.hpp"

namespace animstep {

const Sequence* small_clip() {
    const char* corpus = std::getenv("ANIMSTEP_CORPUS");
    if (corpus == nullptr) return nullptr;
    static const Sequence clip = load_asset(std::string(corpus) + "/clips/CesiumMan.gltf").clips[0];
    return &clip;
}

const Sequence* large_clip() {
    static const Sequence clip = swaying_rig();
    return &clip;
}

Sequence with_one_key_off(Sequence rig) {
    Track& rotation = rig.tracks[3 * 5 + 1];
    float* key = &rotation.values[rotation.size() / 2 * 4];
    std::ranges::copy(lanes_of(quat_from(key) * Quat(about_axis(0, 2))), key);
    return rig;
}

Image large_picture() {
    const Sequence& clip = *large_clip();
    const Image strip =
        draw_strip(clip, std::array{sampled_run(clip, {.count = 32})}, {.columns = 8, .size = std::pair(512, 512)})
            .image;
    Image part(4096, 2048);
    for (int y = 0; y < part.height(); ++y) std::copy_n(strip.pixel(0, y), part.row_bytes(), part.pixel(0, y));
    return part;
}

std::string column_trace(std::int64_t frames) {
    std::string text = "dt_ms\n";
    for (const Time delta : generate_trace(fmt::format("vsync,jitter=1ms,missed=0.01,frames={}", frames)).deltas) {
        fmt::format_to(std::back_inserter(text), "{:.4f}\n", delta.milliseconds());
    }
    return text;
}

}  // namespace animstep
