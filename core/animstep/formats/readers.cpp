#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/readers.hpp>
#include <animstep/formats/sequence_file/reader.hpp>
#include <animstep/formats/unity/model_meta.hpp>
#include <animstep/io/encoding.hpp>
#include <animstep/system/files.hpp>

namespace animstep {

namespace {

void read_model(std::string&& bytes, const Reading& reading) {
    const std::vector<Time> starts = read_fbx_takes(std::move(bytes), reading);
    const std::string meta = reading.asset.file + ".meta";
    if (reading.options.meta && reading.source().has_file(meta))
        cut_takes(reading.source().read(meta, limits::text_bytes), meta, starts, reading.asset);
}

constexpr std::array formats{
    Format{"glTF", ".glb .gltf .vrm .vrma", is_gltf, read_gltf, limits::file_bytes},
    Format{"FBX", ".fbx", is_fbx, read_model, limits::file_bytes},
    Format{"BVH", ".bvh", is_bvh, read_bvh},
    Format{"Unity", ".anim", is_unity, read_unity},
    Format{"Godot", ".tscn .tres .escn .res .scn", is_godot, read_godot, limits::text_bytes, holds_godot_animation,
           true},
    // Last, because it is also what a file of no known kind is read as.
    Format{"sequence", ".yaml .yml .json", nullptr, read_sequence_file, limits::text_bytes, is_like_sequence_file},
};

/// Other programs' files use the same words, so one that doesn't load counts only if it has tracks like ours.
bool is_damaged_sequence(const std::string& bytes, const Path& path) {
    try {
        const Document document = parse_document(bytes, path_text(path));
        const std::vector<Node> tracks = document.root().items("tracks");
        return !tracks.empty() && tracks[0].find("kind") && tracks[0].find("keys");
    } catch (const Error&) {
        return contains(bytes, "\ntracks:") && contains(bytes, "kind:") && contains(bytes, "keys:");
    }
}

void refuse_foreign(std::string_view bytes, const Path& path) {
    const Location where{path_text(path)};
    refuse_lfs_pointer(bytes, where.file);
    if (bytes.starts_with("\x89PNG")) fail_at(where, "this is a PNG picture, not an animation");
    if (extension_of(path) == ".csv") {
        fail_at(where, "CSV is not an animation that can be read: bake to JSON instead, or pass a capture as --trace");
    }
}

}  // namespace

std::span<const Format> all_formats() { return formats; }

const Format* format_of_extension(const Path& path) {
    const std::string extension = extension_of(path);
    for (const Format& format : formats) {
        if (std::ranges::count(split(format.extensions, ' '), extension) > 0) return &format;
    }
    return nullptr;
}

const Format& recognise_format(std::string_view bytes, const Path& path) {
    std::string head(bytes.substr(0, 4096));
    std::erase_if(head, [](char c) { return c == 0 || static_cast<unsigned char>(c) >= 0x80; });
    for (const Format& format : formats) {
        if (format.sniff != nullptr && format.sniff(trim(head), bytes)) return format;
    }
    refuse_foreign(bytes, path);
    const Format* named = format_of_extension(path);
    return named != nullptr ? *named : formats.back();
}

bool holds_animation(const std::shared_ptr<Source>& source, const Path& path) {
    const Format& format = *format_of_extension(path);
    if (format.holds_animation == nullptr) return true;
    std::string bytes;
    try {
        bytes = read_animation_bytes(*source, path);
        if (!format.holds_animation(bytes)) return false;
        return format.mostly_still || !parse_asset(bytes, path, {.keep_faults = true, .source = source}).clips.empty();
    } catch (const Error&) {
        return format.mostly_still || is_damaged_sequence(bytes, path);
    }
}

std::string format_names() {
    std::string names;
    for (const Format& format : formats)
        names.append(names.empty() ? "" : &format == &formats.back() ? " or " : ", ").append(format.name);
    return names;
}

std::string read_animation_bytes(Source& source, const Path& path) {
    const Format* named = format_of_extension(path);
    return source.read(path, named != nullptr ? named->most_bytes : limits::file_bytes);
}

}  // namespace animstep
