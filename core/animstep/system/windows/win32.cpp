#include <fmt/format.h>

#include <animstep/base/text.hpp>
#include <animstep/system/paths.hpp>
#include <animstep/system/windows/win32.hpp>
#include <array>
#include <cerrno>

namespace animstep::os {

std::wstring to_utf16(std::string_view text) {
    std::wstring wide(text.size(), L'\0');
    const auto size = static_cast<int>(text.size());
    wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
    return wide;
}

std::string to_utf8(std::wstring_view text) {
    std::string narrow(3 * text.size(), '\0');
    const auto size = static_cast<int>(text.size());
    narrow.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), size, narrow.data(), 3 * size, nullptr, nullptr));
    return narrow;
}

std::wstring any_length(const std::filesystem::path& path) {
    std::wstring full = absolute_path(path).native();
    if (path.empty() || full.empty()) return path.native();
    constexpr std::size_t longest_folder = MAX_PATH - 13;  // Windows keeps room for an 8.3 name in it
    if (full.size() <= longest_folder || full.starts_with(LR"(\\?\)") || full.starts_with(LR"(\\.\)")) return full;
    return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

int errno_of(DWORD error) {
    switch (error) {
        case ERROR_FILE_NOT_FOUND:
        case ERROR_PATH_NOT_FOUND:
        case ERROR_INVALID_DRIVE:
        case ERROR_INVALID_NAME:
        case ERROR_BAD_PATHNAME:
            return ENOENT;
        case ERROR_DIRECTORY:
            return ENOTDIR;
        case ERROR_ACCESS_DENIED:
            return EACCES;
        case ERROR_SHARING_VIOLATION:
        case ERROR_LOCK_VIOLATION:
            return EBUSY;
        case ERROR_ALREADY_EXISTS:
        case ERROR_FILE_EXISTS:
            return EEXIST;
        case ERROR_DISK_FULL:
            return ENOSPC;
        case ERROR_FILENAME_EXCED_RANGE:
            return ENAMETOOLONG;
        default:
            return EIO;
    }
}

std::string problem_of(DWORD error) {
    if (errno_of(error) != EIO) return std::generic_category().message(errno_of(error));
    std::array<wchar_t, 512> text{};
    const DWORD size = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr, error, 0,
                                      text.data(), text.size(), nullptr);
    return fmt::format("{} (Windows error {})", trim(to_utf8({text.data(), size})), error);
}

Handle open_handle(const std::filesystem::path& path, DWORD access, DWORD creation, DWORD flags) {
    constexpr DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    HANDLE handle = CreateFileW(any_length(path).c_str(), access, sharing, nullptr, creation, flags, nullptr);
    return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

}  // namespace animstep::os
