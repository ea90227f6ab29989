// Where bytes come from. Every file that a verdict rests on is read through a Source.
#pragma once

#include <animstep/base/error.hpp>
#include <animstep/io/files.hpp>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

namespace animstep {

/// A name that one file gives for another: a glTF's buffer, a Godot scene's resource, a sequence's `source`.
struct FileReference {
    Path folder;                ///< that the name starts from
    std::string name;           ///< with either kind of slash
    std::optional<Path> fence;  ///< the folder that it may not leave
    bool links_may_leave = false;
};

/// What a search for files does with folders.
struct FolderRules {
    std::function<bool(const Path&)> skips;  ///< whether wildcards pass over it
    Diagnostics* unreadable = nullptr;       ///< where one that can't be read is noted; without this it throws Error
};

/// What was learnt of one file.
struct FileState {
    bool exists = false;
    std::string hash;  ///< empty unless it was read
};

/// All that some work rested on.
struct Reads {
    std::map<Path, FileState> files;  ///< those that it read, or looked for
    /// What it asked of a project as a whole: by the project's folder and the question, the answer's hash.
    std::map<std::pair<Path, std::string>, std::string> answers;
};

/// Safe to use from several threads.
class Source {
public:
    virtual ~Source() = default;

    /// Throws Error, naming the file, if it can't be read or is larger than `limit`.
    [[nodiscard]] virtual std::string read(const Path& path, std::size_t limit) = 0;

    [[nodiscard]] virtual bool has_file(const Path& path) = 0;
    [[nodiscard]] virtual bool has_folder(const Path& path) = 0;

    /// The files that match, relative to `folder` and sorted. `*` and `?` stay within a name, and `**` is any number of
    /// folders. Wildcards pass over hidden names and node_modules. They follow links, and match an extension in any
    /// letter case.
    [[nodiscard]] virtual std::vector<std::string> find(const Path& folder, const std::string& pattern,
                                                        const FolderRules& rules) = 0;

    /// Differs whenever the content does. Empty for a file that can't be read.
    [[nodiscard]] virtual std::string hash(const Path& path) = 0;

    /// The same for any two names of one file.
    [[nodiscard]] virtual Path identity(const Path& path) = 0;

    /// Hears of what was read on its behalf, earlier or elsewhere.
    virtual void note(const Reads& /*reads*/) {}

    /// Throws Error for another machine's share, and for a name that leaves its fence. The file may be missing.
    [[nodiscard]] Path resolve(const FileReference& reference);
};

[[nodiscard]] const std::shared_ptr<Source>& disk();

/// Whether `Source::find` would give this name, if there were such a file.
[[nodiscard]] bool is_found_by(const Path& folder, const std::string& pattern, const FolderRules& rules,
                               const std::string& name);

/// Reads through another source and keeps note, which gives a depfile, a cache key and the files that no output may
/// replace.
class RecordingSource final : public Source {
public:
    explicit RecordingSource(std::shared_ptr<Source> inner) : inner_(std::move(inner)) {}

    std::string read(const Path& path, std::size_t limit) override;
    bool has_file(const Path& path) override;
    bool has_folder(const Path& path) override { return inner_->has_folder(path); }
    std::vector<std::string> find(const Path& folder, const std::string& pattern, const FolderRules& rules) override {
        return inner_->find(folder, pattern, rules);
    }
    std::string hash(const Path& path) override;
    Path identity(const Path& path) override { return inner_->identity(path); }
    void note(const Reads& reads) override;

    [[nodiscard]] Reads reads() const;

private:
    void note_file(const Path& path, FileState state);

    std::shared_ptr<Source> inner_;
    mutable std::mutex mutex_;
    Reads reads_;
};

/// 128 bits of XXH3, in hexadecimal.
[[nodiscard]] std::string hash_of(std::string_view bytes);

}  // namespace animstep
