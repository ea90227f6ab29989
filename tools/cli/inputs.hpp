// Opening the animation files that the command line names.
#pragma once

#include <animstep/formats/asset.hpp>

#include "cli/command.hpp"

namespace animstep::cli {

[[nodiscard]] Options load_options();

/// Leaves in the asset just the clip that `FILE#X` or --clip picks, if either does, and prints the warnings.
void pick_clips(const Arguments& arguments, const ClipPath& path, Asset& asset);

/// Loads and picks from the file that the argument `name` gives.
[[nodiscard]] Asset open_asset(const Arguments& arguments, const LoadOptions& options, std::string_view name = "FILE");

/// The scene of that name in a chain, or a plain clip itself. Throws Error, listing the scenes, if there is no such
/// scene.
[[nodiscard]] const Sequence& only_scene(const Sequence& clip, const std::string& name);

/// Says so if a rig's size suggests other units than those in force.
void warn_of_units(const Sequence& clip);

}  // namespace animstep::cli
