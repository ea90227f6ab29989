// Makes a sprite's rectangle, pivot and scale a part of what it is, so that a clip changes when its frames do.
#pragma once

#include <animstep/project/unity/index.hpp>

namespace animstep {

/// If the asset is a sprite, each of its ids gains its cut. That of a sheet also gains its pixels around its pivot, so
/// a sheet can be repainted, or repacked or trimmed.
void add_sprite_cut(FileId id, UnityIndex& index, Source& user, FoundAsset& asset);

/// Gives a sprite the cut that such an id has.
void restore_sprite_cut(std::string_view id, Sprite& sprite);

}  // namespace animstep
