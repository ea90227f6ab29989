// The Windows API, and the conversions that every call to it needs.
#pragma once

#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace animstep::os {

/// What is not valid becomes U+FFFD, in both.
[[nodiscard]] std::wstring to_utf16(std::string_view text);
[[nodiscard]] std::string to_utf8(std::wstring_view text);

/// The path, in the \\?\ form if it would be too long otherwise. That form needs no setting of the machine's.
[[nodiscard]] std::wstring any_length(const std::filesystem::path& path);

/// What an error of the API's means, in the words that the other systems use where there are any.
[[nodiscard]] std::string problem_of(DWORD error);

/// The nearest errno, for callers that expect the C runtime.
[[nodiscard]] int errno_of(DWORD error);

struct HandleCloser {
    void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

/// Null if it can't be opened. Others may still read, write and remove the file.
[[nodiscard]] Handle open_handle(const std::filesystem::path& path, DWORD access, DWORD creation, DWORD flags = 0);

}  // namespace animstep::os
