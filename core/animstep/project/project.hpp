// A folder of a game's files, which of them hold animation, and how their engine reads them.
#pragma once

#include <animstep/io/source.hpp>
#include <animstep/project/content.hpp>

namespace animstep {

/// The engines' projects that have been met. A Project's copies share it.
struct OpenProjects;
[[nodiscard]] std::shared_ptr<OpenProjects> no_open_projects();

/// Files are named from `folder`, with forward slashes, and come sorted. An engine's own project may start above the
/// folder, or there may be several within it.
struct Project {
    std::shared_ptr<Source> source = disk();
    Path folder;                        ///< empty for this one
    std::vector<Path> left_out;         ///< folders that no search enters, such as that of the goldens
    Diagnostics* unreadable = nullptr;  ///< as in FolderRules
    std::shared_ptr<const std::vector<std::string>> only;  ///< if set, searches look among these alone
    std::shared_ptr<OpenProjects> open = no_open_projects();

    /// All that match.
    [[nodiscard]] std::vector<std::string> files(const std::string& pattern) const;

    /// The files under a folder that have the extension of a format or an engine, but for those that their engine
    /// passes over.
    [[nodiscard]] std::vector<std::string> assets(const std::string& under) const;

    /// Whether one of `assets` holds animation.
    [[nodiscard]] bool holds_animation(const std::string& file) const;

    /// Whether the file is a scene, model or resource with no animation, of which a project gains more every day.
    [[nodiscard]] bool is_still(const std::string& file) const;

    /// The changed files, and all whose content or findings may depend on one of them. It takes scans, and parses
    /// nothing.
    [[nodiscard]] std::set<std::string> affected_by(std::span<const std::string> changed) const;

    // These take a path as the Source does.

    /// As its engine sees it; with `meta` off, as it is anywhere. Throws Error for bad input.
    [[nodiscard]] Content read(const Path& file, LoadOptions options, const Wanted& wanted = {}) const;

    /// Lends the meshes of `wanted.character`, if there is one. Throws Error if it has none, or they don't fit.
    void lend(Content& content, const LoadOptions& options, const Wanted& wanted) const;

    /// Gives an earlier version of one of the file's clips the scenery that the clip has now, and the sprites that only
    /// it names, which are read through `pictures`.
    void lend_scenery(const Path& file, const Sequence& clip, const std::shared_ptr<Source>& pictures,
                      Sequence& earlier) const;

    /// Whether an engine reads it in its own way.
    [[nodiscard]] bool has_engine(const Path& file) const;

    /// What its engine knows it by, wherever it is moved.
    [[nodiscard]] std::vector<std::string> ids_of(const Path& file) const;

    /// Whether the same work would read the same again. Each file is looked at once in the Project's life.
    [[nodiscard]] bool is_unchanged(const Reads& reads) const;
};

}  // namespace animstep
