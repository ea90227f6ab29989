// Reads files within a limit, and writes them whole or not at all.
#pragma once

#include <animstep/base/limits.hpp>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

// Each function here throws Error, naming the file and the system's reason, when it can't do its job.
namespace animstep {

using Path = std::filesystem::path;

struct FileCloser {
    void operator()(std::FILE* file) const;
};
using OpenFile = std::unique_ptr<std::FILE, FileCloser>;

/// Refuses folders, devices and files larger than `limit`. Pipes are fine.
[[nodiscard]] OpenFile open_for_reading(const Path& path, std::size_t limit);

/// Appends up to `count` bytes, and returns how many there were.
std::size_t read_more(std::FILE* file, const Path& path, std::size_t count, std::string& bytes);

[[nodiscard]] std::string read_bytes(const Path& path, std::size_t limit = limits::file_bytes);

/// In lower case, with its dot.
[[nodiscard]] std::string extension_of(const Path& path);

/// Writes to a temporary file beside the target, so that the target is always either old or new.
class AtomicFile {
public:
    /// Makes missing folders.
    explicit AtomicFile(Path path);
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    ~AtomicFile();

    void write(std::string_view bytes);

    /// Without this, the target stays as it was.
    void commit();

private:
    [[noreturn]] void fail_to_write() const;

    Path path_;
    Path target_;     // the path, with links followed
    Path temporary_;  // empty when the target is a device or a pipe, which can't be replaced
    OpenFile file_;
};

void write_file(const Path& path, std::string_view bytes);

/// Whether this is what a killed AtomicFile leaves behind.
[[nodiscard]] bool is_temporary_file(const Path& path);

}  // namespace animstep
