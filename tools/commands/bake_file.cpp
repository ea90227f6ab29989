#include "commands/bake_file.hpp"

#include <animstep/bake/bake_context.hpp>
#include <animstep/bake/storage.hpp>
#include <animstep/base/parallel.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/diff/diff.hpp>
#include <animstep/formats/csv/writer.hpp>
#include <animstep/formats/gltf/writer.hpp>
#include <animstep/formats/gltf_form.hpp>
#include <animstep/formats/keyed/trim.hpp>
#include <animstep/formats/sequence_file/writer.hpp>
#include <animstep/system/files.hpp>
#include <tuple>
#include <utility>

#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "cli/settings.hpp"

namespace animstep::cli {
namespace {

enum class Output : std::uint8_t { json, csv, glb, gltf };

bool writes_gltf(Output output) { return output == Output::glb || output == Output::gltf; }

Output output_kind(const Path& path) {
    constexpr std::array<Named<Output>, 4> kinds{
        {{".json", Output::json}, {".csv", Output::csv}, {".glb", Output::glb}, {".gltf", Output::gltf}}};
    return located({path_text(path)}, [&] { return choose("output extension", extension_of(path), kinds); });
}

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

class FileBaker {
public:
    FileBaker(const Arguments& arguments, FileBake& file)
        : arguments_(&arguments),
          file_(&file),
          output_(output_kind(file.output)),
          settings_(read_settings(arguments)) {}

    void run(const std::function<void(double)>& advance) {
        load();
        const Sequence& first = asset_.clips[0];
        file_->metres = metres_per_unit(scenes_of(first)[0]);
        file_->options = options_for(scenes_of(first)[0], first.rate);
        const std::vector<Sequence> baked = bake_clips(true, file_->summary, advance);
        if (!file_->options.rate && !file_->options.tolerance && file_->summary.pose.size * file_->metres > 1e-4)
            warn(file_->warnings, {asset_.file},
                 "glTF's 32-bit times can't hold this clip exactly; only a bake to JSON is always lossless");
        if (!file_->summary.ok()) return;
        const std::string bytes = output_ == Output::json ? write_sequence_json(baked[0])
                                  : writes_gltf(output_)  ? smallest_gltf(baked)
                                                          : "";
        for (const auto& [path, state] : source_->reads().files) {
            if (state.hash.empty()) continue;
            file_->files_read.push_back(path);
            if (is_same_file(path, file_->output) && !is_same_file(file_->input.file, file_->output))
                fail_at({path_text(path)},
                        "-o would replace this file, which is also an input; name another file to write");
            if (arguments_->has("--depfile") && is_same_file(path, arguments_->text("--depfile")))
                std::ignore = output_path(*arguments_, "--depfile");
        }
        AtomicFile out(file_->output);
        output_ == Output::csv ? write_sequence_csv(baked[0], out) : out.write(bytes);
        out.commit();
        file_->bytes_out = bytes.size();
    }

private:
    void load() {
        LoadOptions load = settings_.load;
        load.source = source_ = std::make_shared<RecordingSource>(arguments_->source);
        load.surfaces = settings_.diff.surface;
        // An FBX's meshes are written even if they are not measured.
        load.meshes = writes_gltf(output_) && extension_of(file_->input.file) == ".fbx";
        asset_ = load_asset(file_->input.file, load);
        const bool converts = writes_gltf(output_) && is_from_fbx(asset_);
        if (converts && !std::exchange(load.meshes, true)) asset_ = load_asset(file_->input.file, load);
        load.meshes = false;
        load.surfaces = true;
        file_->warnings = std::exchange(asset_.diagnostics, {});
        const std::size_t clips_in_file = asset_.clips.size();
        pick_clips(*arguments_, file_->input, asset_);
        has_every_clip_ = asset_.clips.size() == clips_in_file;
        if (!has_every_clip_ && is_same_file(file_->output, file_->input.file))
            fail_at({path_text(file_->output)},
                    "-o would replace the file's {} clips with one of them; pick another name", clips_in_file);
        if (output_ == Output::json || output_ == Output::csv) std::ignore = only_clip(asset_);
        if (arguments_->has("--tolerance"))
            std::ranges::copy(units_warnings(asset_.clips[0]), std::back_inserter(file_->warnings));

        const bool trims = arguments_->has("--from") || arguments_->has("--to");
        for (Sequence& clip : trims ? asset_.clips : std::span<Sequence>()) {
            const Time from = arguments_->get("--from", parse_length, clip.rate).value_or(Time{});
            const Time to = arguments_->get("--to", parse_length, clip.rate).value_or(clip.timing.duration);
            clip = trimmed(clip, from, to);
        }
        is_input_as_it_was_ =
            asset_.gltf && has_every_clip_ && !trims && asset_.clips[0].up == Up::y && !asset_.clips[0].left_handed;
        packs_ = arguments_->has("--compress") || (asset_.gltf && is_packed(*asset_.gltf));
        if (converts) typed_units_ = metres_per_unit(asset_.clips[0]);
        if (writes_gltf(output_)) located({asset_.file}, [&] { prepare_for_gltf(asset_); });
        std::ranges::copy(asset_.diagnostics, std::back_inserter(file_->warnings));
        Content lent{{.file = asset_.file, .clips = {without_tracks(asset_.clips[0])}}};
        Project{}.lend(lent, load, with_character(*arguments_, {}));
        for (Sequence& clip : asset_.clips) {
            if (lent.character) clip.geometry = lent.character->geometry;
            if (!settings_.diff.surface) clip.geometry = nullptr;
        }
    }

    [[nodiscard]] BakeOptions options_for(const Sequence& scene, Rate own_rate) const {
        const auto in_units = [&](const Distance& distance) {
            return (typed_units_ ? distance.in_metres(*typed_units_) : distance).in_units(metres_per_unit(scene));
        };
        BakeOptions options{.rate = arguments_->get("--rate", parse_rate),
                            .reach = in_units(settings_.diff.reach),
                            .value_tolerance = settings_.diff.value_tolerance,
                            .float_times = writes_gltf(output_),
                            .keep_keys = output_ == Output::csv};
        if (const auto tolerance = arguments_->get("--tolerance", parse_distance))
            options.tolerance = in_units(*tolerance);
        if (options.float_times) options.form = packs_ ? KeyForm::meshopt : KeyForm::gltf;
        if (output_ == Output::csv && !options.rate) options.rate = own_rate;
        return options;
    }

    /// Scene by scene, since each has units of its own. Errors are gathered in the units of the first.
    Sequence bake_clip(const Sequence& clip, bool reduces, const BakeContext& context, BakeSummary& summary) const {
        Sequence chain = without_tracks(clip);
        for (const Sequence& scene : scenes_of(clip)) {
            BakeOptions options = options_for(scene, clip.rate);
            options.keep_keys = options.keep_keys || !reduces;
            Bake result = bake(scene, options, context);
            const auto to_first = static_cast<float>(metres_per_unit(scene) / file_->metres);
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

    /// Side by side. Each clip's part of the work is as large as its keys.
    std::vector<Sequence> bake_clips(bool reduces, BakeSummary& summary,
                                     const std::function<void(double)>& advance) const {
        const std::span<const Sequence> clips = asset_.clips;
        std::size_t all_keys = 1;
        for (const Sequence& clip : clips) all_keys += count_keys(clip);
        SharedByClips shared{Repeats(reduces && file_->options.tolerance ? clips : std::span<const Sequence>())};
        std::vector<Sequence> baked(clips.size());
        std::vector<BakeSummary> summaries(clips.size());
        parallel_for(clips.size(), [&](std::size_t i) {
            const double part =
                static_cast<double>(count_keys(clips[i])) / static_cast<double>(all_keys * scenes_of(clips[i]).size());
            const BakeContext context{&shared, [&](double share) { advance(share * part); }};
            baked[i] = located({asset_.file}, [&] { return bake_clip(clips[i], reduces, context, summaries[i]); });
        });
        for (const BakeSummary& each : summaries) summary.add(each);
        return baked;
    }

    std::string gltf_of(std::span<const Sequence> clips, Diagnostics& warnings) const {
        const bool small = file_->options.tolerance.has_value();
        return write_gltf(clips, asset_.gltf.get(), output_ == Output::glb, warnings,
                          {.compress = packs_, .omit_rest = small && has_every_clip_, .small = small});
    }

    /// Each channel's cheapest keys may not make the smallest file, since channels share and are packed together.
    std::string smallest_gltf(std::span<const Sequence> baked) {
        std::string bytes = gltf_of(baked, file_->warnings);
        if (!file_->options.tolerance || file_->options.rate) return bytes;
        const bool may_lose = file_->summary.keys_in < 2000 || (asset_.gltf && is_packed(*asset_.gltf)) ||
                              bytes_of_keys(baked) > 0.85 * bytes_of_keys(asset_.clips);
        if (may_lose && gltf_can_state(asset_.clips)) {
            BakeSummary summary;
            Diagnostics told_already;
            std::string lossless = gltf_of(bake_clips(false, summary, [](double) {}), told_already);
            if (summary.ok() && lossless.size() < bytes.size())
                std::tie(bytes, file_->summary) = std::pair(std::move(lossless), summary);
        }
        const std::string_view input = is_input_as_it_was_ ? asset_.gltf->bytes() : "";
        const bool is_same_kind = !input.empty() && input.starts_with("glTF") == (output_ == Output::glb);
        if (!is_same_kind || input.size() >= bytes.size() || !is_self_contained(*asset_.gltf)) return bytes;
        BakeSummary& summary = file_->summary;
        summary.keys_out = summary.keys_in;
        summary.pose = summary.value = {.scene = summary.pose.scene};
        if (summary.surface) summary.surface = summary.pose;
        file_->is_copy = true;
        return std::string(input);
    }

    const Arguments* arguments_;
    FileBake* file_;
    Output output_;
    CaseSettings settings_;
    std::shared_ptr<RecordingSource> source_;
    Asset asset_;
    std::optional<double> typed_units_;  // the file's own, where it has been converted from them
    bool has_every_clip_ = true;
    bool is_input_as_it_was_ = false;
    bool packs_ = false;
};

}  // namespace

void BakeSummary::add(const BakeSummary& other) {
    keys_in += other.keys_in;
    keys_out += other.keys_out;
    if (pose.scene.empty() || other.pose.size > pose.size) pose = other.pose;
    if (other.value.size > value.size) value = other.value;
    if (other.surface && (!surface || other.surface->size > surface->size)) surface = other.surface;
    evidence.add(other.evidence);
    within_tolerance = within_tolerance && other.within_tolerance;
    lacks_bound = lacks_bound || other.lacks_bound;
}

void check_bake_options(const Arguments& arguments, const Path& output) {
    if (!writes_gltf(output_kind(output)) && arguments.has("--compress"))
        fail_at({path_text(output)}, "--compress is a glTF extension; write .glb or .gltf, or leave it out");
    // So that a slip in one of these is one error, and not one for each file.
    std::ignore = read_settings(arguments);
    std::ignore = arguments.get("--rate", parse_rate);
    std::ignore = arguments.get("--tolerance", parse_distance);
    for (const char* end : {"--from", "--to"}) std::ignore = arguments.get(end, parse_length, Rate{});
}

void bake_file(const Arguments& arguments, FileBake& file, const std::function<void(double)>& advance) {
    FileBaker(arguments, file).run(advance);
}

std::string why_not_baked(const FileBake& file) {
    if (file.summary.lacks_bound)
        return "the tolerance can't be held for a mesh that isn't measured; --no-surface bounds the joints alone; "
               "nothing was written";
    return fmt::format(
        "the tolerance can't be met {}; nothing was written",
        file.options.rate
            ? fmt::format("with keys on frames at {}; raise --rate or leave it out, or raise the tolerance",
                          to_string(*file.options.rate))
            : "in 32-bit floats at this clip's size and speed; raise the tolerance");
}

}  // namespace animstep::cli
