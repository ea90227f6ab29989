#include <fcntl.h>
#include <fmt/format.h>
#include <io.h>

#include <algorithm>
#include <animstep/system/files.hpp>
#include <animstep/system/windows/win32.hpp>
#include <atomic>
#include <cerrno>

namespace animstep {

std::string path_text(const std::filesystem::path& path) {
    std::string text = os::to_utf8(path.native());
    std::ranges::replace(text, '\\', '/');
    return text;
}

}  // namespace animstep

namespace animstep::os {
namespace {

constexpr const char* locked = "it is locked by another program; close it there, and try again";

}  // namespace

std::FILE* open_file(const std::filesystem::path& path, Access access) {
    const bool reads = access == Access::read;
    Handle handle = open_handle(path, reads ? GENERIC_READ : GENERIC_WRITE, reads ? OPEN_EXISTING : CREATE_ALWAYS);
    if (!handle) {
        errno = errno_of(GetLastError());
        return nullptr;
    }
    const int flags = (reads ? _O_RDONLY : _O_WRONLY) | _O_BINARY | _O_NOINHERIT;
    return _fdopen(_open_osfhandle(reinterpret_cast<std::intptr_t>(handle.release()), flags), reads ? "rb" : "wb");
}

std::string file_problem() { return errno == EBUSY ? locked : std::generic_category().message(errno); }

std::size_t size_of(std::FILE* file) {
    auto* const handle = reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(file)));
    LARGE_INTEGER size{};
    return GetFileType(handle) == FILE_TYPE_DISK && GetFileSizeEx(handle, &size) ? size.QuadPart : 0;
}

std::optional<std::string> replace_file(const std::filesystem::path& from, const std::filesystem::path& to) {
    const std::wstring target = any_length(to);
    const DWORD attributes = GetFileAttributesW(target.c_str());
    if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_READONLY) != 0)
        return "it is read-only; check it out of version control, or make it writable";
    // Virus scanners and indexers open each new file for a moment, so a lock gets a second to go away.
    for (int tries = 0; tries < 20; ++tries) {
        if (MoveFileExW(any_length(from).c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING)) return {};
        const DWORD error = GetLastError();
        if (error != ERROR_ACCESS_DENIED && errno_of(error) != EBUSY) return problem_of(error);
        Sleep(50);
    }
    return locked;
}

/// The temporary folder is already the user's own.
std::filesystem::path make_private_folder(const std::filesystem::path& start) {
    static std::atomic<unsigned> serial;
    do {
        std::filesystem::path path = start;
        path += fmt::format("{}-{}", GetCurrentProcessId(), serial++);
        if (CreateDirectoryW(any_length(path).c_str(), nullptr)) return path;
        errno = errno_of(GetLastError());
    } while (errno == EEXIST);
    return {};
}

bool sees_links() { return false; }

bool is_in_wrong_case(const std::filesystem::path& path) {
    WIN32_FIND_DATAW found;
    HANDLE search = FindFirstFileW(any_length(path).c_str(), &found);
    if (search == INVALID_HANDLE_VALUE) return false;
    FindClose(search);
    const std::wstring name = path.filename().native();
    return name != found.cFileName && CompareStringOrdinal(name.c_str(), -1, found.cFileName, -1, TRUE) == CSTR_EQUAL;
}

}  // namespace animstep::os
