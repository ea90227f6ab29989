// The table of animation formats, from which loading, `init`, messages and the fuzzer all learn of them.
#pragma once

#include <animstep/formats/asset.hpp>
#include <animstep/io/source.hpp>
#include <functional>

namespace animstep {

/// Gives the asset of another animation file that the one being read refers to at `where`. Each is read once, and a
/// cycle is an error.
using SourceLoader = std::function<const Asset&(const Location& where, const Path& path)>;

/// What a reader is given besides the bytes. It adds to the asset's clips and diagnostics.
struct Reading {
    const LoadOptions& options;
    const SourceLoader& load_source;
    Asset& asset;

    /// For the other files that it needs.
    [[nodiscard]] Source& source() const { return *options.source; }
};

struct Format {
    std::string_view name;
    std::string_view extensions;  ///< in lower case, with spaces between

    /// Whether the content is surely of this format. `head` is the start of the bytes as ASCII, whatever their
    /// encoding.
    bool (*sniff)(std::string_view head, std::string_view bytes);

    void (*read)(std::string&& bytes, const Reading& reading);
    std::size_t most_bytes = limits::text_bytes;

    /// For extensions that files with no animation have too: whether this one may hold some.
    bool (*holds_animation)(std::string_view bytes) = nullptr;

    /// Whether a suite's wildcards pass over the files that hold none, because a project gains those every day.
    bool mostly_still = false;
};

// The table's functions, each in its format's `reader.cpp`.
[[nodiscard]] bool is_gltf(std::string_view head, std::string_view bytes);
[[nodiscard]] bool is_fbx(std::string_view head, std::string_view bytes);
[[nodiscard]] bool is_bvh(std::string_view head, std::string_view bytes);
[[nodiscard]] bool is_unity(std::string_view head, std::string_view bytes);
[[nodiscard]] bool is_godot(std::string_view head, std::string_view bytes);
[[nodiscard]] bool holds_godot_animation(std::string_view bytes);
void read_gltf(std::string&& bytes, const Reading& reading);
void read_bvh(std::string&& bytes, const Reading& reading);
void read_unity(std::string&& bytes, const Reading& reading);
void read_godot(std::string&& bytes, const Reading& reading);

/// Returns where each clip starts on the file's own timeline.
[[nodiscard]] std::vector<Time> read_fbx_takes(std::string&& bytes, const Reading& reading);

/// What follows every reader: applies the options' units and axis, and validates each clip.
void settle_clips(const LoadOptions& options, Asset& asset);

[[nodiscard]] std::span<const Format> all_formats();

/// Null if no format has the file's extension.
[[nodiscard]] const Format* format_of_extension(const Path& path);

/// By content, since git hands its diff tools files without their names; else by extension; else a sequence file.
/// Throws Error, naming it, for a kind of file that is no animation.
[[nodiscard]] const Format& recognise_format(std::string_view bytes, const Path& path);

/// For a file with a format's extension: whether it holds animation, as most YAML, JSON and scene files don't. A
/// damaged one counts, so that it is reported.
[[nodiscard]] bool holds_animation(const std::shared_ptr<Source>& source, const Path& path);

/// "glTF, BVH or sequence"
[[nodiscard]] std::string format_names();

/// The file's bytes. One that is too large for its format is refused before it is read.
[[nodiscard]] std::string read_animation_bytes(Source& source, const Path& path);

}  // namespace animstep
