// These hashes prove only that nothing changed; the other tests say that the results are right. CI runs this one under
// both compilers, with and without optimisation. After a deliberate change of output, paste in the hashes it prints.

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <xxhash.h>

#include <animstep/bake/bake.hpp>
#include <animstep/base/parallel.hpp>
#include <animstep/base/random.hpp>
#include <animstep/formats/asset.hpp>
#include <animstep/formats/gif/gif.hpp>
#include <animstep/formats/gltf/writer.hpp>
#include <animstep/formats/gltf_form.hpp>
#include <animstep/formats/png/texture.hpp>
#include <animstep/formats/sequence_file/writer.hpp>
#include <animstep/lint/lint.hpp>
#include <animstep/render/curve_sheet.hpp>
#include <animstep/render/diff_sheet.hpp>
#include <animstep/render/strip.hpp>
#include <animstep/sequence/geometry.hpp>
#include <animstep/sequence/kernels.hpp>
#include <animstep/sequence/scenery.hpp>
#include <animstep/timestep/simulate/recorder.hpp>
#include <animstep/timestep/simulate/simulation.hpp>
#include <animstep/timestep/traces/generators.hpp>

#include "support/rig.hpp"

namespace animstep {
namespace {

constexpr std::string_view pinned =
    "bakes c80b8491ff923eaa, traces de222d1df2176115, simulations d3c7cc257bee9fd4, pictures 1054567cd2944e75, "
    "lints aadbb96975339cf1, surfaces ad7558fbe3116ef2";

constexpr std::string_view pinned_game_pictures = "4a5f728b389a29d1";

constexpr std::string_view pinned_fbx = "fbx ca7b4f026a4cf379";

struct Hash {
    std::uint64_t value = 0;

    void add(const auto& items) {
        value = XXH3_64bits_withSeed(std::data(items), std::size(items) * sizeof items[0], value);
    }
};

Sequence fixture(const std::string& name) { return load_asset(ANIMSTEP_FIXTURES "/" + name + ".yaml").clips[0]; }

Sequence small_rig(std::uint64_t seed = 1) {
    return swaying_rig({.chains = 3, .joints = 4, .seconds = 3, .seed = seed});
}

std::uint64_t bakes() {
    Hash hash;
    const auto add = [&](const Sequence& clip, const BakeOptions& options) {
        const Bake baked = bake(clip, options);
        Diagnostics warnings;
        hash.add(write_sequence_json(baked.sequence));
        hash.add(write_gltf(std::span(&baked.sequence, 1), nullptr, true, warnings));
        hash.add(std::array{baked.pose_error.size, baked.value_error.size});
    };
    for (const Sequence& clip : {fixture("walk"), fixture("door"), fixture("reparent"), small_rig()})
        add(clip, {.rate = Rate{30000, 1001}});
    // Small, because reduction is a hundred times slower without optimisation.
    add(fixture("door"), {.tolerance = 0.05, .value_tolerance = 1, .float_times = true});
    for (const KeyForm form : {KeyForm::floats, KeyForm::gltf, KeyForm::meshopt})
        add(swaying_rig({.chains = 1, .joints = 3, .seconds = 1}), {.tolerance = 0.002, .form = form});
    return hash.value;
}

std::uint64_t traces() {
    Hash hash;
    for (const char* name :
         {"steady,hz=59.94", "vsync,jitter=0.3ms,missed=0.05", "vrr", "hitches", "ramp", "suspend"}) {
        hash.add(generate_trace(name).deltas);
        hash.add(generate_trace(name).shown);
    }
    return hash.value;
}

std::uint64_t simulations() {
    Hash hash;
    const Trace trace = generate_trace("vsync,hz=75,jitter=1ms,missed=0.05,frames=120");
    const std::array clips{fixture("walk"), fixture("follow"), fixture("intro")};
    std::size_t turn = 0;
    for (const std::string_view clock : clock_names()) {
        const Sequence& clip = clips[turn++ % clips.size()];
        Recorder recorder(clip);
        const Metrics metrics = simulate(trace, parse_clock(clock), {}, &clip, {},
                                         [&](const Frame& frame, std::optional<double> error, const Picture* picture) {
                                             hash.add(std::array{frame.alpha, error.value_or(0)});
                                             recorder.add(frame, *picture);
                                         })
                                    .metrics;
        hash.add(std::array{metrics.drift, metrics.mean_age, metrics.rms_error, metrics.p99_error});
        hash.add(write_sequence_json(recorder.finish()));
    }
    return hash.value;
}

Sequence with_skinned_mesh(Sequence rig) {
    const Surface surface{.positions = {{0, 0, 0}, {0.3, 0, 0.1}, {0, 0.4, 0}, {0.1, 0.1, 0.3}},
                          .triangles = {{{0, 1, 2}}, {{1, 2, 3}}, {{0, 2, 3}}},
                          .influences_each = 1,
                          .influences = {{0, 1}, {1, 1}, {0, 1}, {1, 1}}};
    rig.geometry = std::make_shared<Geometry>(Geometry{{{surface}}, {{{2, 7}, {Affine(1), Affine(1)}}}, {{0, 0, 0}}});
    return rig;
}

std::uint64_t pictures() {
    Hash hash;
    for (const Sequence& clip :
         {fixture("walk"), fixture("follow"), fixture("needle"), fixture("intro"), with_skinned_mesh(small_rig())}) {
        hash.add(
            draw_strip(clip, std::array{sampled_run(clip, {.count = 4})}, {.size = std::pair(120, 100)}).image.bytes());
    }
    const std::array before{small_rig(1)};
    const std::array after{small_rig(2)};
    hash.add(draw_diff(diff_clips(before, after, {}).clips[0], {}).image.bytes());
    return hash.value;
}

/// Sprites, a texture on a mesh, the built-in font, curves and a GIF, none of which SIMD or threads bear on further.
std::uint64_t game_pictures() {
    Hash hash;
    const Asset before = load_asset(ANIMSTEP_FIXTURES "/squire/godot/before.tscn", {.meshes = true});
    const Asset after = load_asset(ANIMSTEP_FIXTURES "/squire/godot/after.tscn", {.meshes = true});
    hash.add(draw_curves(diff_clips(before.clips, after.clips, {}).clips[0], {}).image.bytes());

    Sequence sprites = with_props(before.clips[0]);
    sprites.name = "攻撃 é";
    Sequence mesh = with_skinned_mesh(small_rig());
    Geometry geometry = *mesh.geometry;
    geometry.meshes[0][0].look = std::make_shared<SurfaceLook>(
        SurfaceLook{.uvs = {{0.03, 0.4}, {0.07, 0.4}, {0.03, 0.9}, {0.06, 0.8}},
                    .colors = {{1, 1, 1, 1}, {1, 0.2, 0.2, 1}, {0.3, 1, 1, 1}, {1, 1, 0.1, 1}},
                    .materials = {{.texture = open_texture(disk(), ANIMSTEP_FIXTURES "/squire/godot/squire.png"),
                                   .uv = {.radians = 0.01F}}}});
    mesh.geometry = std::make_shared<Geometry>(std::move(geometry));
    for (const Sequence& clip : {sprites, mesh})
        hash.add(encode_gif(draw_film(clip, std::array{sampled_run(clip, {.count = 4})}, {.size = std::pair(50, 40)})));
    return hash.value;
}

std::uint64_t fbx_takes() {
    Hash hash;
    Asset asset = load_asset(ANIMSTEP_FIXTURES "/fbx/arm.fbx", {.surfaces = true});
    for (Sequence& clip : asset.clips) clip.data.clear();  // which is the file's own text, with no arithmetic
    for (const Sequence& clip : asset.clips) hash.add(write_sequence_json(clip));
    prepare_for_gltf(asset);
    Diagnostics warnings;
    hash.add(write_gltf(asset.clips, asset.gltf.get(), true, warnings));
    return hash.value;
}

std::uint64_t lints() {
    Sequence noisy = small_rig();
    Random random(1);
    for (Track& track : noisy.tracks) {
        for (float& lane : track.values) lane += track.kind == TrackKind::position && random.chance(0.02) ? 0.05F : 0;
    }
    Hash hash;
    for (const Sequence& clip : {fixture("limp"), noisy}) {
        for (const Finding& finding : lint_clip(clip, {.loop = true}).findings)
            hash.add(fmt::format("{} {:a}", finding.message, finding.size.value_or(0)));
    }
    return hash.value;
}

std::uint64_t surfaces() {
    Hash hash;
    const auto add = [&](const Sequence& before, const Sequence& after) {
        const ClipDiff diff = diff_clips(std::span(&before, 1), std::span(&after, 1), {}).clips[0];
        hash.add(std::array{diff.surface.worst.distance});
        for (const Finding& change : diff.changes) hash.add(change.message);
    };
    const auto stored = [](const std::string& name) {
        return load_asset(ANIMSTEP_FIXTURES "/../tests/faults/surface/" + name + ".gltf", {.surfaces = true}).clips[0];
    };
    add(with_skinned_mesh(small_rig(1)), with_skinned_mesh(small_rig(2)));
    add(stored("arm"), stored("arm-weights-changed"));
    add(stored("face"), stored("face-target-scaled"));
    const Bake baked =
        bake(with_skinned_mesh(swaying_rig({.chains = 2, .joints = 4, .seconds = 1})), {.tolerance = 0.01});
    hash.add(write_sequence_json(baked.sequence));
    hash.add(std::array{baked.surface_error.value().size});
    return hash.value;
}

TEST(SameBits, InPicturesOfGamesAndInGifs) { EXPECT_EQ(fmt::format("{:x}", game_pictures()), pinned_game_pictures); }

TEST(SameBits, OnEverySimdTargetWithOneThreadOrSeveral) {
    for (int set = 0; set <= static_cast<int>(kernels::best_instruction_set()); ++set) {
        kernels::use_instruction_set(static_cast<kernels::InstructionSet>(set));
        for (const int threads : {1, 4}) {
            with_threads(threads, [&] {
                EXPECT_EQ(
                    fmt::format("bakes {:x}, traces {:x}, simulations {:x}, pictures {:x}, lints {:x}, surfaces {:x}",
                                bakes(), traces(), simulations(), pictures(), lints(), surfaces()),
                    pinned)
                    << "instruction set " << set << ", " << threads << " threads";
                EXPECT_EQ(fmt::format("fbx {:x}", fbx_takes()), pinned_fbx);
            });
        }
    }
}

}  // namespace
}  // namespace animstep
