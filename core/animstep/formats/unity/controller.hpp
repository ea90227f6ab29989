// Reads Animator controllers, their overrides and their masks.
#pragma once

#include <animstep/formats/unity/fields.hpp>
#include <animstep/machine/machine.hpp>

namespace animstep {

/// Only what the controller leads to is read, so leftovers in the file don't count.
[[nodiscard]] Machine read_controller(UnityFile& file, const UnityObject& controller, const NameAsset& name_asset);

/// For a blend tree that is an asset of its own: a machine with that as its one layer.
[[nodiscard]] Machine read_blend_tree(UnityFile& file, const UnityObject& any_tree, const NameAsset& name_asset);

struct ClipOverride {
    UnityRef original;
    UnityRef replacement;
    std::uint32_t line = 0;
};

/// Those that replace something.
[[nodiscard]] std::vector<ClipOverride> read_overrides(const Node& override_controller);

[[nodiscard]] SetupItem read_mask(const Node& mask);

}  // namespace animstep
