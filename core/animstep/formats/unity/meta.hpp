// What a .meta file says of its asset: its GUID, the sprites and clips within it, and how a model is imported.
#pragma once

#include <animstep/formats/unity/fields.hpp>
#include <animstep/sequence/scenery.hpp>
#include <animstep/sequence/setup.hpp>

namespace animstep {

/// Empty if it has none.
[[nodiscard]] std::string guid_in_meta(std::string_view bytes);

/// The id that Unity gives an object of a model, from its class and its path: "AnimationClip", "Run".
[[nodiscard]] FileId model_object_id(std::string_view type, std::string_view path);

/// Of the sprite of a texture that isn't sliced, which has no name of its own.
inline constexpr FileId lone_sprite_id = 21'300'000;

/// What other files can refer to within an imported asset.
struct SubAssets {
    std::map<FileId, std::string> names;  ///< of its sprites or clips
    bool is_complete = false;             ///< it has no other sprite or clip
    bool is_damaged = false;
    bool are_sprites = false;
    std::map<std::string, std::set<std::string>> methods;  ///< by a clip's name, those that its events call
    std::set<FileId> gone;                                 ///< it had these once
    std::multimap<std::string, std::pair<int, FileId>>
        objects;  ///< by name, the class and id of those with an old kind of id
};

/// Throws Error for a damaged file.
[[nodiscard]] SubAssets read_sub_assets(std::string bytes, const std::string& file);

/// Where each sprite is in its texture, by name; a texture that isn't sliced has one, called "". They have no sheet
/// yet.
[[nodiscard]] std::map<std::string, Sprite> read_sprite_cuts(std::string bytes, const std::string& file);

struct ModelImport {
    std::vector<SetupItem> items;
    UnityRef avatar;          ///< the one that it copies, if any
    bool keeps_root = false;  ///< or else a lone empty top node becomes the root
    double scale = 1;
    bool converts_units = true;
};

/// `with_clips` adds an item for each clip, for a model whose takes can't be cut.
[[nodiscard]] ModelImport read_model_import(std::string bytes, const std::string& file, const NameAsset& name_asset,
                                            bool with_clips = false);

}  // namespace animstep
