#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/encoding.hpp>
#include <animstep/formats/files.hpp>
#include <animstep/formats/gltf_file.hpp>
#include <animstep/formats/readers.hpp>
#include <animstep/sequence/validate.hpp>
#include <map>
#include <set>

namespace animstep {
namespace {

enum class Format : std::uint8_t { sequence, gltf, bvh };

void refuse_foreign(std::string_view head, const Path& path) {
    const Location where{path.string()};
    if (head.starts_with("Kaydara FBX") || head.starts_with("; FBX") || extension_of(path) == ".fbx") {
        fail_at(where,
                "FBX is not read, because the open readers misplace joints. Convert it to glTF with either of\n"
                "  FBX2glTF --binary --input IN.fbx --output OUT.glb\n"
                "  blender -b --python-expr \"import bpy; bpy.ops.wm.read_factory_settings(use_empty=True); "
                "bpy.ops.import_scene.fbx(filepath='IN.fbx'); bpy.ops.export_scene.gltf(filepath='OUT.glb')\"\n"
                "or name your converter under `convert:` in a suite");
    }
    if (head.starts_with("version https://git-lfs")) fail_at(where, "this is a Git LFS pointer; run `git lfs pull`");
    if (head.starts_with("\x89PNG")) fail_at(where, "this is a PNG picture, not an animation");
    if (extension_of(path) == ".csv") {
        fail_at(where, "CSV is not an animation that can be read: bake to JSON instead, or pass a capture as --trace");
    }
}

Format recognise(std::string_view bytes, const Path& path) {
    if (bytes.starts_with("glTF")) return Format::gltf;
    refuse_foreign(bytes, path);
    std::string head(bytes.substr(0, 4096));
    std::erase_if(head, [](char c) { return c == 0 || static_cast<unsigned char>(c) >= 0x80; });  // any encoding
    const std::string extension = extension_of(path);
    if (extension == ".bvh" || lower(trim(head)).starts_with("hierarchy")) return Format::bvh;
    if (extension == ".gltf" || extension == ".glb") return Format::gltf;
    // Git hands its diff tools files without their extensions.
    const bool like_gltf = trim(head).starts_with('{') && !contains(head.substr(0, 40), "\"animstep\"") &&
                           contains(bytes, "\"asset\"") && contains(bytes, "\"version\"");
    return like_gltf ? Format::gltf : Format::sequence;
}

void settle(Sequence& scene, const LoadOptions& options, Warnings& warnings) {
    validate(scene, warnings);
    if (options.keep_faults) return;
    for (const ContentFault& fault : content_faults(scene)) {
        if (fault.fatal) throw Error(fault.where, fault.message);
        if (fault.rule == "quaternion") warn(warnings, fault.where, "{}; it is normalised", fault.message);
    }
}

/// Follows `source:` keys, reading each file once.
class Loader {
public:
    explicit Loader(const LoadOptions& options) : options_(options) {}

    Asset parse(std::string bytes, const Path& path) {
        Asset asset{.file = path.string(), .inputs = {path}};
        if (bytes.empty()) fail_at({asset.file}, "the file is empty");
        const Format format = recognise(bytes, path);
        if (format != Format::gltf && bytes.size() > limits::text_bytes) {
            fail_at({asset.file}, "the text is larger than the limit of {} MiB; use GLB", limits::text_bytes >> 20);
        }
        reading_.push_back(path);
        located({asset.file}, [&] {
            if (format == Format::gltf) return read_gltf(std::move(bytes), options_, asset);
            if (format == Format::bvh) return read_bvh(decode_text(std::move(bytes), asset.file), options_, asset);
            const auto load = [&](const Node& where, const Path& source) -> const Asset& {
                return load_source(where, source, asset);
            };
            read_sequence_file(std::move(bytes), load, asset);
        });
        reading_.pop_back();
        return asset;
    }

private:
    static Path identity(const Path& path) {
        std::error_code ignored;
        return weakly_canonical(absolute(path, ignored), ignored);
    }

    const Asset& load_source(const Node& where, const Path& path, Asset& user) {
        std::vector<std::string> names;
        for (const Path& open : reading_) {
            if (!names.empty() || identity(open) == identity(path)) names.push_back(printable(open.string()));
        }
        if (!names.empty()) where.fail("sources form a cycle: {} -> {}", join(names, " -> "), names[0]);
        if (reading_.size() > limits::source_depth)
            where.fail("sources nest deeper than the limit of {}", limits::source_depth);
        if (const auto found = sources_.find(identity(path)); found != sources_.end()) return found->second;

        std::error_code ignored;
        if (!is_regular_file(path, ignored))
            where.fail("there is no file {}; a source is relative to this file", quote(path.string()));
        const Asset& source = sources_.emplace(identity(path), parse(read_bytes(path), path)).first->second;
        user.warnings.insert(user.warnings.end(), source.warnings.begin(), source.warnings.end());
        user.inputs.insert(user.inputs.end(), source.inputs.begin(), source.inputs.end());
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

Asset load_asset(const Path& path, const LoadOptions& options) { return parse_asset(read_bytes(path), path, options); }

Asset parse_asset(std::string bytes, const Path& path, const LoadOptions& options) {
    Asset asset = Loader(options).parse(std::move(bytes), path);
    const auto apply_options = [&](Sequence& sequence) {
        if (options.units) sequence.units = options.units;
        sequence.up = options.up.value_or(sequence.up);
    };
    for (Sequence& clip : asset.clips) {
        apply_options(clip);
        for (Sequence& scene : scenes_of(clip)) {
            apply_options(scene);
            settle(scene, options, asset.warnings);
        }
    }
    return asset;
}

std::vector<Path> files_behind(const Asset& asset) {
    std::set<Path> files(asset.inputs.begin(), asset.inputs.end());
    if (asset.gltf) files.insert(asset.gltf->files_used().begin(), asset.gltf->files_used().end());
    return {files.begin(), files.end()};
}

const Sequence& find_clip(const Asset& asset, std::string_view clip) {
    const auto named = std::ranges::find(asset.clips, clip, &Sequence::name);
    if (std::ranges::count(asset.clips, clip, &Sequence::name) > 1)
        fail_at({asset.file}, "several clips are called {}; pick one by its index, which `animstep inspect` shows",
                quote(clip));
    if (named != asset.clips.end()) return *named;
    const auto index = try_integer(clip);
    if (index && *index >= 0 && *index < std::ssize(asset.clips)) return asset.clips[*index];
    fail_at({asset.file}, "there is no clip {}{}", quote(clip), suggestion(clip, clip_labels(asset)));
}

const Sequence& only_clip(const Asset& asset) {
    if (asset.clips.size() == 1) return asset.clips[0];
    std::string list;
    for (const Sequence& clip : asset.clips) list += fmt::format("\n  {}  {}", clip.index, printable(clip.name));
    fail_at({asset.file}, "the file has {} clips; pick one by name or index, with --clip X or FILE#X:{}",
            asset.clips.size(), list);
}

ClipPath split_clip_path(const std::string& text) {
    std::error_code ignored;
    if (!contains(text, "#") || std::filesystem::exists(text, ignored)) return {text, {}};
    // A folder or a clip may have a # in its name too, so the file is the first part that exists.
    std::size_t mark = text.find('#');
    while (mark < text.rfind('#') && !std::filesystem::is_regular_file(text.substr(0, mark), ignored)) {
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
