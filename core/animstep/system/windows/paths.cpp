#include <animstep/system/paths.hpp>
#include <animstep/system/windows/win32.hpp>

namespace animstep {
namespace {

bool names_share(const std::filesystem::path& path) { return path.native().find_first_not_of(L"/\\") == 2; }

}  // namespace

std::filesystem::path path_from(const std::filesystem::path& folder, const std::filesystem::path& name) {
    const std::filesystem::path joined = names_share(name) ? name : folder / name;
    return names_share(joined) ? absolute_path(joined) : joined.lexically_normal();
}

std::filesystem::path absolute_path(const std::filesystem::path& path) {
    const wchar_t* const name = path.empty() ? L"." : path.c_str();
    std::wstring full(GetFullPathNameW(name, 0, nullptr, nullptr), L'\0');
    full.resize(GetFullPathNameW(name, static_cast<DWORD>(full.size()), full.data(), nullptr));
    return full;
}

/// MinGW's library sees no links.
std::filesystem::path real_path(const std::filesystem::path& path) { return absolute_path(path); }

}  // namespace animstep
