// Until they are updated, goldens from before Godot's projects were read are held against the clips of that day.
#pragma once

#include <animstep/project/content.hpp>

#include "suite/job.hpp"

namespace animstep::cli {

[[nodiscard]] bool is_read_by_godot(const Job& job, const Content& content);

/// Those had every node of their scene, paths for the files that they use, and no settings from `.import`. SpriteFrames
/// and binary files gave none. What is left out shows as a note on the file's setup.
void read_as_old_godot_goldens(const Job& job, LoadOptions options, Content& content);

}  // namespace animstep::cli
