// What the files of one Godot project share: uids, scripts' classes, and whatever has been read once.
#pragma once

#include <animstep/formats/godot/resource_files.hpp>
#include <animstep/project/engines.hpp>
#include <animstep/project/godot/script.hpp>
#include <animstep/project/memo.hpp>

namespace animstep::godot {

/// Each function tells `user` what its result rests on.
class ProjectIndex {
public:
    explicit ProjectIndex(ProjectRoot root) : root_(std::move(root)) {}

    [[nodiscard]] const ProjectRoot& root() const { return root_; }

    /// For reading one of the project's files. The options outlive the result.
    [[nodiscard]] ProjectFiles files_for(const LoadOptions& options);

    /// "" if it has none, or is missing or damaged.
    [[nodiscard]] std::string uid_of(const Path& file, Source& user);

    /// Null if it is missing.
    [[nodiscard]] std::shared_ptr<const Script> script(const Path& file, Source& user);

    [[nodiscard]] std::optional<Path> script_of_class(const std::string& name, Source& user);

    /// Whether a script that extends this one, however distantly, has a variable or method of that name.
    [[nodiscard]] bool is_in_an_heir(const Path& script, const std::string& member, Source& user);

    /// The files that name any of these, however indirectly. A script stands for its bases and heirs too.
    [[nodiscard]] std::set<std::string> reach_of(std::span<const std::string> changed);

    [[nodiscard]] std::string answer(const std::string& question);

    Memo<std::string> pictures;  ///< the id of each by its pixels

private:
    struct Classes {
        std::map<std::string, std::string> files;           // by class name
        std::map<std::string, std::string> bases;           // by file
        std::multimap<std::string, std::string> declarers;  // files, by the name of a member
    };

    /// The caller reads a file that is found, and then rests on that alone, so a rerun needn't search again.
    [[nodiscard]] std::optional<Path> find_file(const std::string& question, Source& user);
    [[nodiscard]] const std::vector<std::string>& files();
    [[nodiscard]] const std::map<std::string, std::string>& files_by_uid(const std::string& extension);
    [[nodiscard]] const Classes& classes();

    ProjectRoot root_;
    Memo<std::shared_ptr<const ResourceFile>> resources_;
    Memo<std::string> uids_;
    Memo<Script> scripts_;

    std::mutex mutex_;  // for the rest
    std::optional<std::vector<std::string>> files_;
    std::map<std::string, std::map<std::string, std::string>> by_uid_;  // by extension
    std::optional<Classes> classes_;
};

}  // namespace animstep::godot
