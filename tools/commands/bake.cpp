#include <animstep/bake/bake_context.hpp>
#include <animstep/base/parallel.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/diff/diff.hpp>
#include <animstep/formats/csv/writer.hpp>
#include <animstep/formats/gltf/writer.hpp>
#include <animstep/formats/gltf_form.hpp>
#include <animstep/formats/sequence_file/writer.hpp>
#include <animstep/sequence/deform.hpp>
#include <animstep/system/files.hpp>
#include <atomic>
#include <tuple>
#include <utility>

#include "cli/console.hpp"
#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "cli/progress.hpp"
#include "cli/settings.hpp"
#include "commands/commands.hpp"
#include "reports/depfile.hpp"
#include "reports/findings.hpp"

namespace animstep::cli {
namespace {

enum class Output : std::uint8_t { json, csv, glb, gltf };

bool writes_gltf(Output output) { return output == Output::glb || output == Output::gltf; }

Output output_kind(const Path& path) {
    constexpr std::array<Named<Output>, 4> kinds{
        {{".json", Output::json}, {".csv", Output::csv}, {".glb", Output::glb}, {".gltf", Output::gltf}}};
    return located({path_text(path)}, [&] { return choose("output extension", extension_of(path), kinds); });
}

struct Summary {
    std::size_t keys_in = 0;
    std::size_t keys_out = 0;
    BakeError pose;
    BakeError value;
    std::optional<BakeError> surface;
    Evidence evidence;
    bool within_tolerance = true;
    bool lacks_bound = false;  // for some mesh

    [[nodiscard]] bool ok() const { return within_tolerance && !lacks_bound; }

    void add(const Summary& other) {
        keys_in += other.keys_in;
        keys_out += other.keys_out;
        if (pose.scene.empty() || other.pose.size > pose.size) pose = other.pose;
        if (other.value.size > value.size) value = other.value;
        if (other.surface && (!surface || other.surface->size > surface->size)) surface = other.surface;
        evidence.add(other.evidence);
        within_tolerance = within_tolerance && other.within_tolerance;
        lacks_bound = lacks_bound || other.lacks_bound;
    }
};

bool has_unmeasured_mesh(const Sequence& scene) {
    return scene.geometry &&
           (!scene.geometry->unread.empty() || count_vertices(*scene.geometry) > limits::measured_vertices);
}

/// What the bound doesn't cover.
Evidence gaps_of(const Sequence& scene) {
    Evidence evidence;
    for (const std::string& reason : scene.not_checked) evidence.skip(reason);
    if (scene.geometry) note_unmeasured(*scene.geometry, evidence);
    return evidence;
}

/// `typed_units` are the file's own, where the scene has been converted from them.
BakeOptions read_options(const Arguments& arguments, const Sequence& scene, Rate own_rate, Output output,
                         std::optional<double> typed_units) {
    const double metres = metres_per_unit(scene);
    const auto in_units = [&](const Distance& distance) {
        return (typed_units ? distance.in_metres(*typed_units) : distance).in_units(metres);
    };
    const DiffOptions measure = read_settings(arguments).diff;
    BakeOptions options{.rate = arguments.get("--rate", parse_rate),
                        .reach = in_units(measure.reach),
                        .value_tolerance = measure.value_tolerance,
                        .float_times = writes_gltf(output),
                        .keep_keys = output == Output::csv};
    if (const auto tolerance = arguments.get("--tolerance", parse_distance)) options.tolerance = in_units(*tolerance);
    if (options.float_times) options.form = arguments.has("--compress") ? KeyForm::meshopt : KeyForm::gltf;
    if (output == Output::csv && !options.rate) options.rate = own_rate;
    return options;
}

void write_bake(const Arguments& arguments, Output output, std::span<const Sequence> clips, const Asset& asset,
                const GltfPacking& packing) {
    Diagnostics warnings;
    const std::string bytes = output == Output::json ? write_sequence_json(clips[0])
                              : output == Output::csv
                                  ? ""
                                  : write_gltf(clips, asset.gltf.get(), output == Output::glb, warnings, packing);
    print_warnings(warnings);
    const Path path = output_path(arguments, "-o");
    const std::string depfile = arguments.has("--depfile") ? depfile_text(path, files_read(arguments)) : "";
    AtomicFile file(path);
    output == Output::csv ? write_sequence_csv(clips[0], file) : file.write(bytes);
    file.commit();
    if (arguments.has("--depfile")) write_output(arguments, "--depfile", depfile);
}

/// Scene by scene, since each has units of its own. Errors are gathered in the units of the first.
Sequence bake_clip(const Arguments& arguments, const Sequence& clip, Output output, double metres,
                   std::optional<double> typed_units, const BakeContext& context, Summary& summary) {
    Sequence chain = without_tracks(clip);
    for (const Sequence& scene : scenes_of(clip)) {
        const BakeOptions options = read_options(arguments, scene, clip.rate, output, typed_units);
        Bake result = bake(scene, options, context);
        const auto to_first = static_cast<float>(metres_per_unit(scene) / metres);
        result.pose_error.size *= to_first;
        if (result.surface_error) result.surface_error->size *= to_first;
        summary.add({count_keys(scene), count_keys(result.sequence), result.pose_error, result.value_error,
                     result.surface_error, gaps_of(scene), result.within_tolerance,
                     options.tolerance && has_unmeasured_mesh(scene)});
        if (clip.scenes.empty()) return std::move(result.sequence);
        chain.rate = options.rate.value_or(clip.rate);
        chain.scenes.push_back(std::move(result.sequence));
    }
    return chain;
}

/// Side by side, with a bar that gives each clip a part as large as its keys.
std::vector<Sequence> bake_clips(const Arguments& arguments, const Asset& asset, Output output, double metres,
                                 std::optional<double> typed_units, Summary& summary) {
    const std::span<const Sequence> clips = asset.clips;
    std::size_t all_keys = 1;
    for (const Sequence& clip : clips) all_keys += count_keys(clip);
    ProgressBar bar(std::chrono::milliseconds(500));
    std::atomic<std::size_t> keys_done = 0;
    SurfacePairings meshes;
    std::vector<Sequence> baked(clips.size());
    std::vector<Summary> summaries(clips.size());
    parallel_for(clips.size(), [&](std::size_t i) {
        const std::size_t keys = count_keys(clips[i]);
        std::atomic<std::size_t> told = 0;  // passes `keys` when a clip has to be tried again
        const auto advance = [&](double share) {
            const auto more = static_cast<std::size_t>(share * static_cast<double>(keys));
            const std::size_t before = std::min(keys, told.fetch_add(more));
            const std::size_t done = keys_done += std::min(more, keys - before);
            bar.show(static_cast<double>(done) / static_cast<double>(all_keys),
                     fmt::format("baking, {}%", 100 * done / all_keys));
        };
        const auto scenes = static_cast<double>(scenes_of(clips[i]).size());
        const BakeContext context{&meshes, [&](double share) { advance(share / scenes); }};
        baked[i] = located({asset.file}, [&] {
            return bake_clip(arguments, clips[i], output, metres, typed_units, context, summaries[i]);
        });
        advance(1);
    });
    for (const Summary& each : summaries) summary.add(each);
    return baked;
}

void report(const Arguments& arguments, const Summary& summary, const BakeOptions& options, double metres) {
    const BakeError& pose = summary.pose;
    if (arguments.json()) {
        return print_json(Json::object(
            {{"ok", summary.ok()},
             {"keys_in", summary.keys_in},
             {"keys_out", summary.keys_out},
             {"max_error", pose.size},
             {"surface_error", summary.surface ? Json(summary.surface->size) : Json()},
             {"not_checked", Json::array(summary.evidence.not_checked())},
             {"worst", Json::object({{"clip", pose.scene}, {"entity", pose.subject}, {"time", pose.time}})},
             {"tolerance", options.tolerance},
             {"max_value_error", summary.value.size},
             {"value_tolerance", options.value_tolerance}}));
    }
    if (summary.ok())
        print_line(fmt::format("wrote {}: {} in, {} out", printable(arguments.text("-o")),
                               counted(summary.keys_in, "key"), summary.keys_out));
    const auto describe_error = [&](const BakeError& error) {
        return describe_distance(error.size, metres) + (error.size == 0
                                                            ? ""
                                                            : fmt::format(", at {} at {} of {}", quote(error.subject),
                                                                          describe(error.time), quote(error.scene)));
    };
    const std::string bound =
        options.tolerance ? fmt::format(" (tolerance {})", describe_distance(*options.tolerance, metres)) : "";
    print_line("largest pose error: " + describe_error(pose) + bound);
    if (summary.surface) print_line("largest surface error: " + describe_error(*summary.surface) + bound);
    print_evidence(summary.evidence);
    if (summary.value.size == 0) return;
    print_line(fmt::format("largest value error: {:.4g}, in the {} at {} of {}{}", summary.value.size,
                           summary.value.subject, describe(summary.value.time), quote(summary.value.scene),
                           options.tolerance ? fmt::format(" (tolerance {})", options.value_tolerance) : ""));
}

int bake_main(const Arguments& arguments) {
    const Path path = arguments.text("-o");
    const Output output = output_kind(path);
    if (arguments.has("--compress") && !writes_gltf(output))
        fail_at({path_text(path)}, "--compress is a glTF extension; write .glb or .gltf, or leave it out");
    const ClipPath input = split_clip_path(arguments.text("FILE"));
    LoadOptions load = read_settings(arguments).load;
    load.surfaces = read_settings(arguments).diff.surface;
    Asset asset = load_asset(input.file, load);
    const bool converts = writes_gltf(output) && is_from_fbx(asset);
    // Its meshes are written even if they are not measured.
    const bool measures_surface = std::exchange(load.surfaces, true);
    if (converts && !measures_surface) asset = load_asset(input.file, load);
    const std::size_t clips_in_file = asset.clips.size();
    pick_clips(arguments, input, asset);
    if (asset.clips.size() < clips_in_file && is_same_file(path, input.file))
        fail_at({path_text(path)}, "-o would replace the file's {} clips with one of them; pick another name",
                clips_in_file);
    if (output == Output::json || output == Output::csv) std::ignore = only_clip(asset);
    if (arguments.has("--tolerance")) warn_of_units(asset.clips[0]);

    const auto typed_units = converts ? std::optional(metres_per_unit(asset.clips[0])) : std::nullopt;
    if (writes_gltf(output)) located({asset.file}, [&] { prepare_for_gltf(asset); });
    Content lent{{.file = asset.file, .clips = {without_tracks(asset.clips[0])}}};
    Project{}.lend(lent, load, with_character(arguments, {}));
    for (Sequence& clip : asset.clips) {
        if (lent.character) clip.geometry = lent.character->geometry;
        if (!measures_surface) clip.geometry = nullptr;
    }

    Summary summary;
    const double metres = metres_per_unit(scenes_of(asset.clips[0])[0]);
    const BakeOptions options =
        read_options(arguments, scenes_of(asset.clips[0])[0], asset.clips[0].rate, output, typed_units);
    const std::vector<Sequence> baked = bake_clips(arguments, asset, output, metres, typed_units, summary);
    asset.clips.clear();  // the writer reuses their memory, which is quicker than asking for more
    if (summary.ok()) {
        write_bake(
            arguments, output, baked, asset,
            {.compress = arguments.has("--compress"), .omit_rest = options.tolerance && baked.size() == clips_in_file});
    } else if (summary.lacks_bound) {
        print_error_line(
            "the tolerance can't be held for a mesh that isn't measured; --no-surface bounds the joints alone; nothing "
            "was written");
    } else {
        print_error_line(fmt::format(
            "the tolerance can't be met {}; nothing was written",
            options.rate
                ? fmt::format("with keys on frames at {}; raise --rate or leave it out, or raise the tolerance",
                              to_string(*options.rate))
                : "in 32-bit floats at this clip's size and speed; raise the tolerance"));
    }

    if (!options.rate && !options.tolerance && summary.pose.size * metres > 1e-4)
        print_error_line(
            "warning: glTF's 32-bit times can't hold this clip exactly; only a bake to JSON is always lossless");
    report(arguments, summary, options, metres);
    return summary.ok() ? exit_ok : exit_found;
}

}  // namespace

Command bake_command() {
    return {
        "bake", "Convert a clip, resample it, or reduce its keys within a true bound",
        "animstep bake hero.glb --tolerance 1mm -o small.glb",
        Options{{"FILE", "", "An animation file", Option::Times::once},
                output_option("-o", FileKind::gltf, "The result: .json, .csv, .glb or .gltf", Option::Times::once),
                {"--rate", "RATE", "Put keys on the frames of this rate: 30, 29.97, 30000/1001"},
                {"--tolerance", "DISTANCE",
                 "Make it small, with the joints and every vertex within this at all times: 1mm, 0.001"},
                {"--compress", "", "Pack a .glb or .gltf with EXT_meshopt_compression, within the same bound"},
                output_option("--depfile", FileKind::depfile, "List the files that were read, for Make and Ninja")} +
            options_of(Group::measuring) + options_of(Group::lending) + load_options(),
        bake_main};
}

}  // namespace animstep::cli
