#include <animstep/system/paths.hpp>

namespace animstep {

std::filesystem::path path_from(const std::filesystem::path& folder, const std::filesystem::path& name) {
    return (folder / name).lexically_normal();
}

std::filesystem::path absolute_path(const std::filesystem::path& path) {
    std::error_code ignored;
    return absolute(path.empty() ? "." : path, ignored);
}

std::filesystem::path real_path(const std::filesystem::path& path) {
    std::error_code ignored;
    return weakly_canonical(absolute_path(path), ignored);
}

}  // namespace animstep
