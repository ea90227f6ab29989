// What a prefab or scene says of animation: its players' settings, and the rest pose of what they move.
#pragma once

#include <animstep/project/unity/players.hpp>
#include <animstep/project/unity/scripts.hpp>

namespace animstep {

void add_player_items(const ObjectTree& tree, UnityPlayers& players, UnityScripts& scripts, const NameAsset& name_asset,
                      Source& user, Setup& setup);

}  // namespace animstep
