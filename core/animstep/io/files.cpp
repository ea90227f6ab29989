#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/io/files.hpp>
#include <animstep/io/unfinished.hpp>
#include <animstep/system/files.hpp>
#include <animstep/system/program.hpp>
#include <atomic>

namespace animstep {
namespace {

constexpr std::string_view temporary_prefix = ".animstep-tmp-";

[[noreturn]] void fail_for_size(const Path& path, std::size_t limit) {
    fail_at({path_text(path)}, "the file is larger than the limit of {} MiB; split it", limit >> 20);
}

}  // namespace

void FileCloser::operator()(std::FILE* file) const { std::fclose(file); }

OpenFile open_for_reading(const Path& path, std::size_t limit) {
    if (path.empty()) fail("a file name is empty");
    std::error_code ignored;
    const auto status = std::filesystem::status(path, ignored);
    if (is_directory(status)) fail_at({path_text(path)}, "this is a folder; name a file in it");
    if (is_character_file(status) || is_block_file(status)) fail_at({path_text(path)}, "this is a device, not a file");
    OpenFile file(os::open_file(path, os::Access::read));
    if (!file) fail_at({path_text(path)}, "can't open the file: {}", os::file_problem());
    if (os::size_of(file.get()) > limit) fail_for_size(path, limit);
    return file;
}

std::size_t read_more(std::FILE* file, const Path& path, std::size_t count, std::string& bytes) {
    const std::size_t before = bytes.size();
    bytes.resize(before + count);
    const std::size_t got = std::fread(&bytes[before], 1, count, file);
    if (std::ferror(file) != 0) fail_at({path_text(path)}, "can't read the file: {}", os::file_problem());
    bytes.resize(before + got);
    return got;
}

std::string read_bytes(const Path& path, std::size_t limit) {
    const OpenFile file = open_for_reading(path, limit);
    std::ignore = std::setvbuf(file.get(), nullptr, _IONBF, 0);
    std::string bytes;
    // One more than the size, so that a plain file is done in one read.
    for (std::size_t count = os::size_of(file.get()) + 1; read_more(file.get(), path, count, bytes) == count;) {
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
    if (is_directory(status)) fail_at({path_text(path_)}, "this is a folder; name a file to write");
    if (exists(status) && !is_regular_file(status)) {
        file_.reset(os::open_file(path_, os::Access::write));
    } else {
        if (exists(status) && is_symlink(path_, ignored)) target_ = canonical(path_, ignored);
        if (target_.has_parent_path()) create_directories(target_.parent_path(), ignored);
        static std::atomic<unsigned> serial;
        temporary_ = begin_unfinished([&] {
            Path name = target_.parent_path() / fmt::format("{}{}-{}", temporary_prefix, os::own_id(), serial++);
            file_.reset(os::open_file(name, os::Access::write));
            if (!file_) fail_to_write();
            return name;
        });
        if (exists(status))
            permissions(temporary_, status.permissions() | std::filesystem::perms::owner_write, ignored);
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
    if (const auto problem = temporary_.empty() ? std::nullopt : os::replace_file(temporary_, target_))
        fail_at({path_text(path_)}, "can't write the file: {}", *problem);
}

void AtomicFile::fail_to_write() const { fail_at({path_text(path_)}, "can't write the file: {}", os::file_problem()); }

void write_file(const Path& path, std::string_view bytes) {
    AtomicFile file(path);
    file.write(bytes);
    file.commit();
}

bool is_temporary_file(const Path& path) { return path.filename().string().starts_with(temporary_prefix); }

}  // namespace animstep
