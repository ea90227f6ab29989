// MinGW's std::filesystem stops at 260 characters. The linker's --wrap sends the calls that it makes through these,
// which lengthen the path first, so that the rest of the program can use the standard library as it is.
#ifdef __MINGW32__

#include <dirent.h>
#include <sys/stat.h>

#include <algorithm>
#include <animstep/system/windows/win32.hpp>
#include <cerrno>
#include <utility>

namespace animstep::os {
namespace {

int failed_call() {
    errno = errno_of(GetLastError());
    return -1;
}

/// Only the kind, the permissions and the size; animstep reads no file's times.
int long_stat(const wchar_t* path, struct _stat64* status) {
    *status = {};
    const Handle file = open_handle(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (!file) return failed_call();
    BY_HANDLE_FILE_INFORMATION about{};
    if (const DWORD type = GetFileType(file.get()); type != FILE_TYPE_DISK) {
        status->st_mode = type == FILE_TYPE_PIPE ? _S_IFIFO : _S_IFCHR;
        return 0;
    }
    if (!GetFileInformationByHandle(file.get(), &about)) return failed_call();
    status->st_mode = ((about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? _S_IFDIR | 0111 : _S_IFREG) |
                      ((about.dwFileAttributes & FILE_ATTRIBUTE_READONLY) != 0 ? 0444 : 0666);
    status->st_size = (std::int64_t{about.nFileSizeHigh} << 32) | about.nFileSizeLow;
    status->st_dev = about.dwVolumeSerialNumber;
    return 0;
}

int long_mkdir(const wchar_t* path) { return CreateDirectoryW(any_length(path).c_str(), nullptr) ? 0 : failed_call(); }

struct Listing {
    HANDLE search;
    WIN32_FIND_DATAW found;
    bool at_start = true;
    _wdirent entry;
};

}  // namespace

extern "C" {

extern decltype(&CreateFileW) __real___imp_CreateFileW;
extern decltype(&DeleteFileW) __real___imp_DeleteFileW;
extern decltype(&RemoveDirectoryW) __real___imp_RemoveDirectoryW;

// A call into a DLL goes through a pointer called __imp_NAME, so that is what these replace.
decltype(&long_stat) __wrap___imp__wstat64 = long_stat;
decltype(&long_mkdir) __wrap___imp__wmkdir = long_mkdir;
decltype(&CreateFileW) __wrap___imp_CreateFileW = [](const wchar_t* path, auto... rest) {
    return __real___imp_CreateFileW(any_length(path).c_str(), rest...);
};
decltype(&DeleteFileW) __wrap___imp_DeleteFileW = [](const wchar_t* path) {
    return __real___imp_DeleteFileW(any_length(path).c_str());
};
decltype(&RemoveDirectoryW) __wrap___imp_RemoveDirectoryW = [](const wchar_t* path) {
    return __real___imp_RemoveDirectoryW(any_length(path).c_str());
};

Listing* __wrap__wopendir(const wchar_t* path) {
    struct _stat64 status {};
    if (long_stat(path, &status) != 0) return nullptr;
    if (!S_ISDIR(status.st_mode)) {
        errno = ENOTDIR;
        return nullptr;
    }
    auto listing = std::make_unique<Listing>();
    listing->search = FindFirstFileW(any_length(std::filesystem::path(path) / "*").c_str(), &listing->found);
    // An empty drive hasn't even a dot.
    if (listing->search != INVALID_HANDLE_VALUE || GetLastError() == ERROR_FILE_NOT_FOUND) return listing.release();
    failed_call();
    return nullptr;
}

_wdirent* __wrap__wreaddir(Listing* listing) {
    if (listing->search == INVALID_HANDLE_VALUE) return nullptr;
    if (!std::exchange(listing->at_start, false) && !FindNextFileW(listing->search, &listing->found)) {
        if (GetLastError() != ERROR_NO_MORE_FILES) failed_call();
        return nullptr;
    }
    std::ranges::copy(listing->found.cFileName, listing->entry.d_name);
    return &listing->entry;
}

int __wrap__wclosedir(Listing* listing) {
    if (listing->search != INVALID_HANDLE_VALUE) FindClose(listing->search);
    delete listing;
    return 0;
}
}

}  // namespace animstep::os

#endif
