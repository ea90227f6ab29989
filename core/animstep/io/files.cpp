#include <sys/stat.h>
#include <unistd.h>

#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/io/files.hpp>
#include <animstep/io/unfinished.hpp>
#include <atomic>
#include <cerrno>

namespace animstep {
namespace {

constexpr std::string_view temporary_prefix = ".animstep-tmp-";

std::string system_reason() { return std::generic_category().message(errno); }

[[noreturn]] void fail_for_size(const Path& path, std::size_t limit) {
    fail_at({path.string()}, "the file is larger than the limit of {} MiB; split it", limit >> 20);
}

std::size_t size_of(std::FILE* file) {
    struct stat status {};
    return fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode) ? static_cast<std::size_t>(status.st_size) : 0;
}

}  // namespace

void FileCloser::operator()(std::FILE* file) const { std::fclose(file); }

OpenFile open_for_reading(const Path& path, std::size_t limit) {
    if (path.empty()) fail("a file name is empty");
    std::error_code ignored;
    const auto status = std::filesystem::status(path, ignored);
    if (is_directory(status)) fail_at({path.string()}, "this is a folder; name a file in it");
    if (is_character_file(status) || is_block_file(status)) fail_at({path.string()}, "this is a device, not a file");
    OpenFile file(std::fopen(path.c_str(), "rbe"));
    if (!file) fail_at({path.string()}, "can't open the file: {}", system_reason());
    if (size_of(file.get()) > limit) fail_for_size(path, limit);
    return file;
}

std::size_t read_more(std::FILE* file, const Path& path, std::size_t count, std::string& bytes) {
    const std::size_t before = bytes.size();
    bytes.resize(before + count);
    const std::size_t got = std::fread(&bytes[before], 1, count, file);
    if (std::ferror(file) != 0) fail_at({path.string()}, "can't read the file: {}", system_reason());
    bytes.resize(before + got);
    return got;
}

std::string read_bytes(const Path& path, std::size_t limit) {
    const OpenFile file = open_for_reading(path, limit);
    std::string bytes;
    // One more than the size, so that a plain file is done in one read.
    for (std::size_t count = size_of(file.get()) + 1; read_more(file.get(), path, count, bytes) == count;) {
        if (bytes.size() > limit) fail_for_size(path, limit);
        count = std::size_t{1} << 20;
    }
    return bytes;
}

std::string extension_of(const Path& path) { return lower(path.extension().string()); }

AtomicFile::AtomicFile(Path path) : path_(std::move(path)), target_(path_) {
    if (path_.empty()) fail("an output file's name is empty");
    std::error_code ignored;
    const auto status = std::filesystem::status(path_, ignored);
    if (is_directory(status)) fail_at({path_.string()}, "this is a folder; name a file to write");
    if (exists(status) && !is_regular_file(status)) {
        file_.reset(std::fopen(path_.c_str(), "wbe"));
    } else {
        if (exists(status) && is_symlink(path_, ignored)) target_ = canonical(path_, ignored);
        if (target_.has_parent_path()) create_directories(target_.parent_path(), ignored);
        static std::atomic<unsigned> serial;
        temporary_ = begin_unfinished([&] {
            Path name = target_.parent_path() / fmt::format("{}{}-{}", temporary_prefix, getpid(), serial++);
            file_.reset(std::fopen(name.c_str(), "wbe"));
            if (!file_) fail_to_write();
            return name;
        });
        if (exists(status)) permissions(temporary_, status.permissions(), ignored);
    }
    if (!file_) fail_to_write();
}

AtomicFile::~AtomicFile() {
    file_.reset();
    if (!temporary_.empty()) end_unfinished(temporary_);
}

void AtomicFile::write(std::string_view bytes) {
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) fail_to_write();
}

void AtomicFile::commit() {
    if (std::fclose(file_.release()) != 0) fail_to_write();
    if (!temporary_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0) fail_to_write();
}

void AtomicFile::fail_to_write() const { fail_at({path_.string()}, "can't write the file: {}", system_reason()); }

void write_file(const Path& path, std::string_view bytes) {
    AtomicFile file(path);
    file.write(bytes);
    file.commit();
}

bool is_temporary_file(const Path& path) { return path.filename().string().starts_with(temporary_prefix); }

}  // namespace animstep
