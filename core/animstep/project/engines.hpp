// The table of engines, each of which keeps a project in its own way.
#pragma once

#include <animstep/io/source.hpp>
#include <span>

namespace animstep {

struct Engine {
    /// Whether a project of this engine has its top in this folder.
    bool (*has_root_at)(Source& source, const Path& folder);

    /// Whether a folder within the project holds no assets of the game, but what the engine makes or ignores.
    bool (*passes_over)(Source& source, const Path& root, const Path& folder);
};

/// The last is for plain files, and takes whatever lies in no other's project.
[[nodiscard]] std::span<const Engine> all_engines();

}  // namespace animstep
