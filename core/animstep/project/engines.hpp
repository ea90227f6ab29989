// The table of engines, each of which keeps a project in its own way.
#pragma once

#include <animstep/io/source.hpp>
#include <animstep/project/content.hpp>
#include <animstep/sequence/scenery.hpp>

namespace animstep {

/// One engine's project at one root. It works out what it needs when first asked, and is safe to use from several
/// threads. Paths are as the run's Source takes them.
class ProjectReader {
public:
    virtual ~ProjectReader() = default;

    /// Whether the file may give a clip or an item of setup. This should cost no more than a scan. A damaged file
    /// counts.
    [[nodiscard]] virtual bool holds_animation(const Path& file) = 0;

    /// What the engine knows the file by, wherever it is moved.
    [[nodiscard]] virtual std::vector<std::string> ids_of(const Path& file) = 0;

    /// All that the result rests on is read through `options.source`, or noted there as an answer.
    [[nodiscard]] virtual Content read(const Path& file, const LoadOptions& options, const Wanted& wanted) = 0;

    /// The files whose `read` may depend on any of these, which may be gone. Nothing stands for all of them. Here files
    /// go by their names within the project.
    [[nodiscard]] virtual std::optional<std::set<std::string>> affected_by(std::span<const std::string> /*changed*/) {
        return {};
    }

    /// The pictures among the assets that a golden names, as they are now. They are read through `source` when drawn.
    [[nodiscard]] virtual std::map<std::string, Sprite> sprites_among(const References& assets,
                                                                      const std::shared_ptr<Source>& source) = 0;

    /// What rests on the project as a whole, such as which file has an id. The cache asks again, to see if it still
    /// holds.
    [[nodiscard]] virtual std::string answer(const std::string& question) = 0;
};

/// Where a project is.
struct ProjectRoot {
    std::shared_ptr<Source> source;
    Path folder;
    /// All its files but those that the engine passes over, from `folder`, with forward slashes and sorted.
    std::function<std::vector<std::string>()> list_files;

    /// A file's name as `list_files` has it.
    [[nodiscard]] std::string name_of(const Path& file) const;

    /// Tells the source of some work that it rests on this answer.
    void note(Source& user, const std::string& question, const std::string& answer) const;
};

struct Engine {
    bool (*has_root_at)(Source& source, const Path& folder);
    /// Whether a folder within the project at `root` is not the game's. The paths are absolute.
    bool (*passes_over)(Source& source, const Path& root, const Path& folder);
    /// Of the files that this engine reads in its own way, in lower case with spaces between. One that lies in no
    /// project is read as if its folder were one, with no other file listed.
    std::string_view extensions;
    /// Null if its files are read as they are anywhere.
    std::unique_ptr<ProjectReader> (*open)(ProjectRoot root) = nullptr;
    /// For a file in no project: the top of a part of one that it lies in, such as a package.
    std::optional<Path> (*part_around)(Source& source, const Path& file) = nullptr;
};

/// The last is for a folder of no engine.
[[nodiscard]] std::span<const Engine> all_engines();

// The table's functions, each in its engine's folder.
[[nodiscard]] std::unique_ptr<ProjectReader> open_unity_project(ProjectRoot root);
[[nodiscard]] std::unique_ptr<ProjectReader> open_godot_project(ProjectRoot root);

}  // namespace animstep
