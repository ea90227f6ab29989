// A folder of a game's files, and which of them hold animation.
#pragma once

#include <animstep/io/source.hpp>

namespace animstep {

/// Files are named from `folder`, with forward slashes, and come sorted.
struct Project {
    std::shared_ptr<Source> source = disk();
    Path folder;                        ///< empty for this one
    std::vector<Path> left_out;         ///< folders that no search enters, such as that of the goldens
    Diagnostics* unreadable = nullptr;  ///< as in FolderRules

    /// All that match.
    [[nodiscard]] std::vector<std::string> files(const std::string& pattern) const;

    /// The files under a folder that have an animation format's extension, but for those that its engine passes over.
    [[nodiscard]] std::vector<std::string> assets(const std::string& under) const;

    /// Whether one of `assets` holds animation.
    [[nodiscard]] bool holds_animation(const std::string& file) const;

    /// Whether the file is a scene or resource with no animation, of which a project gains more every day.
    [[nodiscard]] bool is_still(const std::string& file) const;
};

}  // namespace animstep
