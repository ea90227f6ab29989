#include <sys/stat.h>
#include <unistd.h>

#include <animstep/system/files.hpp>
#include <cerrno>
#include <cstdlib>

namespace animstep {

std::string path_text(const std::filesystem::path& path) { return path.string(); }

}  // namespace animstep

namespace animstep::os {

std::FILE* open_file(const std::filesystem::path& path, Access access) {
    return std::fopen(path.c_str(), access == Access::read ? "rbe" : "wbe");
}

std::string file_problem() { return std::generic_category().message(errno); }

std::size_t size_of(std::FILE* file) {
    struct stat status {};
    return fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode) ? static_cast<std::size_t>(status.st_size) : 0;
}

std::optional<std::string> replace_file(const std::filesystem::path& from, const std::filesystem::path& to) {
    std::error_code ignored;
    if (const auto old = status(to, ignored); exists(old)) permissions(from, old.permissions(), ignored);
    if (std::rename(from.c_str(), to.c_str()) != 0) return file_problem();
    return {};
}

std::filesystem::path make_private_folder(const std::filesystem::path& start) {
    std::string name = start.string() + "XXXXXX";
    return mkdtemp(name.data()) == nullptr ? "" : name;
}

bool sees_links() { return true; }

bool is_in_wrong_case(const std::filesystem::path& /*path*/) { return false; }

}  // namespace animstep::os
