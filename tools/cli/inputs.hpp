// Opening the animation files that the command line names.
#pragma once

#include <animstep/formats/asset.hpp>
#include <animstep/project/project.hpp>

#include "cli/command.hpp"

namespace animstep::cli {

[[nodiscard]] Options load_options();

/// Leaves in the asset just the clip that `FILE#X` or --clip picks, if either does, and prints the warnings.
void pick_clips(const Arguments& arguments, const ClipPath& path, Asset& asset);

/// With what --rig and --map say.
[[nodiscard]] Wanted with_character(const Arguments& arguments, Wanted wanted);

/// The files that an argument stands for: itself, or for a folder all that hold animation there.
[[nodiscard]] std::vector<std::string> files_named(const Project& project, const std::string& text);

/// Reads a file, or `FILE#X`, as its engine sees it, with its clips on their rigs if those are wanted.
[[nodiscard]] Content open_content(const Arguments& arguments, const Project& project, const std::string& text,
                                   const LoadOptions& options, const Wanted& wanted = {});

/// The same for the file that the argument FILE gives. Throws Error if it has no clip.
[[nodiscard]] Asset open_asset(const Arguments& arguments, const LoadOptions& options, Wanted wanted = {});

/// The scene of that name in a chain, or a plain clip itself. Throws Error, listing the scenes, if there is no such
/// scene.
[[nodiscard]] const Sequence& only_scene(const Sequence& clip, const std::string& name);

/// Says so if a rig's size suggests other units than those in force.
[[nodiscard]] Diagnostics units_warnings(const Sequence& clip);
void warn_of_units(const Sequence& clip);

}  // namespace animstep::cli
