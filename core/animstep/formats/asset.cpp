#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/sequence_file/reader.hpp>
#include <animstep/io/files.hpp>
#include <animstep/sequence/validate.hpp>
#include <animstep/sequence/windows.hpp>
#include <animstep/system/files.hpp>
#include <map>

namespace animstep {
namespace {

void settle(Sequence& scene, const LoadOptions& options, Diagnostics& warnings) {
    add_windows_for_rules(scene);
    validate_scene(scene, warnings);
    if (options.keep_faults) return;
    for (const Finding& fault : content_faults(scene)) {
        if (is_fatal(fault)) throw Error(fault.where, fault.message);
        if (fault.check == checks::quaternion) warn(warnings, fault.where, "{}; it is normalised", fault.message);
    }
}

/// Follows `source:` keys, reading each file once.
class Loader {
public:
    explicit Loader(const LoadOptions& options) : options_(options) {
        if (!options_.source) options_.source = disk();
    }

    Asset parse(std::string bytes, const Path& path) {
        Asset asset{.file = path_text(path)};
        if (bytes.empty()) fail_at({asset.file}, "the file is empty");
        const Format& format = recognise_format(bytes, path);
        if (bytes.size() > format.most_bytes) {
            fail_at({asset.file}, "the file is larger than the limit of {} MiB; use GLB", format.most_bytes >> 20);
        }
        reading_.push_back(path);
        const SourceLoader load = [&](const Location& where, const Path& source) -> const Asset& {
            return load_source(where, source, asset);
        };
        located({asset.file}, [&] { format.read(std::move(bytes), {options_, load, asset}); });
        reading_.pop_back();
        return asset;
    }

private:
    const Asset& load_source(const Location& where, const Path& path, Asset& user) {
        Source& files = *options_.source;
        const Path identity = files.identity(path);
        std::vector<std::string> names;
        for (const Path& open : reading_) {
            if (!names.empty() || files.identity(open) == identity) names.push_back(printable(path_text(open)));
        }
        if (!names.empty()) fail_at(where, "sources form a cycle: {} -> {}", join(names, " -> "), names[0]);
        if (reading_.size() > limits::source_depth)
            fail_at(where, "sources nest deeper than the limit of {}", limits::source_depth);
        if (const auto found = sources_.find(identity); found != sources_.end()) return found->second;

        if (!files.has_file(path))
            fail_at(where, "there is no file {}; a source is relative to this file", quote(path_text(path)));
        const Asset& source = sources_.emplace(identity, parse(read_animation_bytes(files, path), path)).first->second;
        user.diagnostics.insert(user.diagnostics.end(), source.diagnostics.begin(), source.diagnostics.end());
        return source;
    }

    LoadOptions options_;
    std::vector<Path> reading_;
    std::map<Path, Asset> sources_;
};

std::vector<std::string> clip_labels(const Asset& asset) {
    std::vector<std::string> labels(asset.clips.size());
    std::ranges::transform(asset.clips, labels.begin(), clip_label);
    return labels;
}

}  // namespace

Asset load_asset(const Path& path, const LoadOptions& options) {
    return parse_asset(read_animation_bytes(*(options.source ? options.source : disk()), path), path, options);
}

Asset parse_asset(std::string bytes, const Path& path, const LoadOptions& options) {
    Asset asset = Loader(options).parse(std::move(bytes), path);
    settle_clips(options, asset);
    return asset;
}

void settle_clips(const LoadOptions& options, Asset& asset) {
    const auto apply_options = [&](Sequence& sequence) {
        if (options.units) sequence.units = options.units;
        sequence.up = options.up.value_or(sequence.up);
    };
    for (Sequence& clip : asset.clips) {
        apply_options(clip);
        for (Sequence& scene : scenes_of(clip)) {
            apply_options(scene);
            settle(scene, options, asset.diagnostics);
        }
    }
}

const Sequence& find_clip(const Asset& asset, std::string_view clip) {
    const auto named = std::ranges::find(asset.clips, clip, &Sequence::name);
    if (std::ranges::count(asset.clips, clip, &Sequence::name) > 1)
        fail_at({asset.file}, "several clips are called {}; pick one by its index, which `animstep inspect` shows",
                quote(clip));
    if (named != asset.clips.end()) return *named;
    const auto index = try_integer(clip);
    if (index && *index >= 0 && *index < std::ssize(asset.clips)) return asset.clips[*index];
    if (const auto take = std::ranges::find(asset.clips, clip, &Sequence::id);
        !clip.empty() && take != asset.clips.end())
        return *take;
    fail_at({asset.file}, "there is no clip {}{}", quote(clip), suggestion(clip, clip_labels(asset)));
}

const Sequence& only_clip(const Asset& asset) {
    if (asset.clips.size() == 1) return asset.clips[0];
    std::string list;
    for (const Sequence& clip : asset.clips) list += fmt::format("\n  {}  {}", clip.index, printable(clip.name));
    fail_at({asset.file}, "the file has {} clips; pick one by name or index, with --clip X or FILE#X:{}",
            asset.clips.size(), list);
}

ClipPath split_clip_path(const std::string& text, Source* source) {
    Source& files = source != nullptr ? *source : *disk();
    if (!contains(text, "#") || files.has_file(text)) return {text, {}};
    // A folder or a clip may have a # in its name too, so the file is the first part that exists.
    std::size_t mark = text.find('#');
    while (mark < text.rfind('#') && !files.has_file(text.substr(0, mark))) {
        mark = text.find('#', mark + 1);
    }
    return {text.substr(0, mark), text.substr(mark + 1)};
}

BvhPositions parse_bvh_positions(std::string_view name) {
    constexpr std::array<Named<BvhPositions>, 2> modes{
        {{"replace", BvhPositions::replace}, {"add", BvhPositions::add}}};
    return choose("BVH position mode", name, modes);
}

}  // namespace animstep
