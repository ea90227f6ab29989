// Opens an animation file of any format.
#pragma once

#include <animstep/sequence/sequence.hpp>
#include <filesystem>

namespace animstep {

/// What a BVH joint's position channels do to its OFFSET.
enum class BvhPositions : std::uint8_t { replace, add };

class Source;

struct LoadOptions {
    BvhPositions bvh_positions = BvhPositions::replace;
    std::optional<Rate> source_rate;  ///< overrides the rate inferred for glTF and BVH
    std::optional<double> units;      ///< metres in one unit; overrides the file's
    std::optional<Up> up;
    bool meshes = false;         ///< also read meshes, materials and sprites, for drawing
    bool outside_files = false;  ///< let a glTF's URIs leave its folder
    bool keep_faults = false;    ///< load zero quaternions and backwards ranges, for a caller that will report them
    bool surfaces = false;       ///< read meshes to measure them, which unlike `meshes` needs no colours or textures
    bool meta = true;            ///< cut an FBX's takes into the clips that Unity's .meta file beside it lists
    std::shared_ptr<Source> source;  ///< of the file, and of those that it refers to; null for the disk
};

class GltfFile;
struct FbxOrigin;
struct Machine;
struct UnityOrigin;

/// What a suite's golden says about itself.
struct GoldenMark {
    std::string of;               ///< the case; empty for a file that is no golden
    int version = 1;              ///< those of version 1 hold no lenses, pointer channels or surface
    std::optional<bool> surface;  ///< whether the input had meshes; unset if they weren't looked at
};

/// What an animation file holds.
struct Asset {
    std::string file;
    std::vector<Sequence> clips;     ///< at least one
    std::shared_ptr<GltfFile> gltf;  ///< what a bake to glTF passes through, if the clips came from one
    Diagnostics diagnostics;
    GoldenMark golden;
    std::optional<BvhPositions>
        likely_bvh_positions;                  ///< where a BVH's data speaks against the mode that it was read in
    std::shared_ptr<const FbxOrigin> fbx;      ///< if the clips came from an FBX
    std::shared_ptr<const Machine> machine;    ///< if a sequence file has one, which plays the clips
    std::shared_ptr<const UnityOrigin> unity;  ///< or from a file that Unity saved
};

/// Reads any animation format, recognised from its content. Throws Error for bad input.
[[nodiscard]] Asset load_asset(const std::filesystem::path& path, const LoadOptions& options = {});

/// The same from memory. `path` is for messages, and for finding the files that this one refers to.
[[nodiscard]] Asset parse_asset(std::string bytes, const std::filesystem::path& path, const LoadOptions& options = {});

/// By name, else by index. Throws Error, listing the clips, if there is no such clip.
[[nodiscard]] const Sequence& find_clip(const Asset& asset, std::string_view clip);

/// Throws Error, listing the clips, if there are several.
[[nodiscard]] const Sequence& only_clip(const Asset& asset);

/// A file name, and the clip named after its `#`.
struct ClipPath {
    std::filesystem::path file;
    std::optional<std::string> clip;
};

/// Splits `FILE#X`, unless a file has that whole name.
[[nodiscard]] ClipPath split_clip_path(const std::string& text, Source* source = nullptr);

[[nodiscard]] BvhPositions parse_bvh_positions(std::string_view name);

}  // namespace animstep
