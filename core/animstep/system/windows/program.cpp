#include <fcntl.h>
#include <io.h>

#include <algorithm>
#include <animstep/system/child.hpp>
#include <animstep/system/program.hpp>
#include <animstep/system/windows/win32.hpp>
#include <charconv>
#include <mutex>

// After windows.h, which it needs.
#include <shellapi.h>

namespace animstep::os {
namespace {

void (*clean_up_on_interrupt)() = nullptr;

/// Windows calls this on a thread of its own, and then ends the program.
BOOL WINAPI on_interrupt(DWORD /*kind*/) {
    abandon_children();
    clean_up_on_interrupt();
    return FALSE;
}

HANDLE handle_of(std::FILE* stream) { return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream))); }

/// Through the console's API, because a mode that reads escapes would outlast this program, and old consoles have none.
void obey_escape(HANDLE console, int number, char letter) {
    CONSOLE_SCREEN_BUFFER_INFO now{};
    if (!GetConsoleScreenBufferInfo(console, &now)) return;
    static const WORD usual = now.wAttributes;
    if (letter == 'K') {
        DWORD erased = 0;
        FillConsoleOutputCharacterW(console, L' ', now.dwSize.X - now.dwCursorPosition.X, now.dwCursorPosition,
                                    &erased);
    } else if (letter == 'm' && number >= 30 && number <= 37) {
        const int bits = number - 30;
        const int colour = ((bits & 1) != 0 ? FOREGROUND_RED : 0) | ((bits & 2) != 0 ? FOREGROUND_GREEN : 0) |
                           ((bits & 4) != 0 ? FOREGROUND_BLUE : 0);
        SetConsoleTextAttribute(console, static_cast<WORD>((usual & ~0xF) | FOREGROUND_INTENSITY | colour));
    } else if (letter == 'm') {
        SetConsoleTextAttribute(console, usual);
    }
}

/// As UTF-16, which shows the same under every code page.
bool write_to_console(HANDLE console, std::string_view text) {
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    while (!text.empty()) {
        const std::size_t escape = std::min(text.find("\x1b["), text.size());
        const std::wstring wide = to_utf16(text.substr(0, escape));
        for (DWORD done = 0, count = 0; done < wide.size(); done += count) {
            if (!WriteConsoleW(console, &wide[done], static_cast<DWORD>(wide.size()) - done, &count, nullptr))
                return false;
        }
        text.remove_prefix(std::min(escape + 2, text.size()));
        int number = 0;
        text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), number).ptr - text.data());
        if (text.empty()) break;
        obey_escape(console, number, text[0]);
        text.remove_prefix(1);
    }
    return true;
}

}  // namespace

std::vector<std::string> start_program(int /*count*/, char** /*arguments*/, void (*clean_up)()) {
    // The same bytes as on other systems, with no carriage returns.
    for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
    // A child that crashes inherits this, and so ends where it would have waited behind a dialog.
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    clean_up_on_interrupt = clean_up;
    SetConsoleCtrlHandler(on_interrupt, TRUE);

    // Those that main gets have been through the machine's code page.
    int count = 0;
    wchar_t** const wide = CommandLineToArgvW(GetCommandLineW(), &count);
    std::vector<std::string> words;
    for (int i = 1; i < count; ++i) words.push_back(to_utf8(wide[i]));
    LocalFree(wide);
    return words;
}

std::string environment(const char* name) {
    const wchar_t* value = _wgetenv(to_utf16(name).c_str());
    return value == nullptr ? "" : to_utf8(value);
}

std::filesystem::path own_file() {
    std::wstring name(UNICODE_STRING_MAX_CHARS, L'\0');
    name.resize(GetModuleFileNameW(nullptr, name.data(), static_cast<DWORD>(name.size())));
    return name;
}

unsigned own_id() { return GetCurrentProcessId(); }

bool is_terminal(std::FILE* stream) {
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode) != 0;
}

bool write_text(std::FILE* stream, std::string_view text) {
    if (is_terminal(stream)) return write_to_console(handle_of(stream), text);
    if (!text.empty() && std::fwrite(text.data(), 1, text.size(), stream) != text.size()) return false;
    return stream != stderr || std::fflush(stream) == 0;  // Windows buffers a redirected stderr
}

}  // namespace animstep::os
