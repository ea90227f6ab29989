// Plays the other programs of a Windows machine. It shares no code with animstep, and its arguments are as the C
// runtime parsed them.

#include <windows.h>

#include <string>
#include <string_view>
#include <vector>

namespace {

HANDLE open(const std::wstring& name, DWORD access, DWORD sharing) {
    return CreateFileW(name.c_str(), access, sharing, nullptr, OPEN_ALWAYS, 0, nullptr);
}

/// As UTF-16.
void append(const std::wstring& name, std::wstring_view text) {
    HANDLE file = open(name, FILE_APPEND_DATA, FILE_SHARE_READ);
    DWORD written = 0;
    WriteFile(file, text.data(), static_cast<DWORD>(2 * text.size()), &written, nullptr);
    CloseHandle(file);
}

HANDLE start(std::wstring line, HANDLE console = nullptr) {
    STARTUPINFOW startup{.cb = sizeof startup,
                         .dwFlags = console == nullptr ? 0U : STARTF_USESTDHANDLES,
                         .hStdOutput = console,
                         .hStdError = console};
    PROCESS_INFORMATION started{};
    CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &startup, &started);
    return started.hProcess;
}

int finish(HANDLE process) {
    DWORD code = 99;
    WaitForSingleObject(process, 60'000);
    GetExitCodeProcess(process, &code);
    return static_cast<int>(code);
}

/// Runs the line in a console with an old code page, and notes each cell's character and then its colour as a letter.
int watch_console(const std::wstring& notes, const std::wstring& line) {
    SECURITY_ATTRIBUTES inherited{.nLength = sizeof inherited, .bInheritHandle = TRUE};
    HANDLE console = CreateFileW(L"CONOUT$", GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                                 &inherited, OPEN_EXISTING, 0, nullptr);
    SetConsoleOutputCP(437);
    const int code = finish(start(line, console));
    std::vector<CHAR_INFO> cells(80 * 20);
    SMALL_RECT area{0, 0, 79, 19};
    ReadConsoleOutputW(console, cells.data(), {80, 20}, {0, 0}, &area);
    std::wstring text;
    for (const CHAR_INFO& cell : cells) text += {cell.Char.UnicodeChar, L"kbgcrmyw"[cell.Attributes & 7]};
    append(notes, text);
    return code;
}

}  // namespace

int wmain(int count, wchar_t** arguments) {
    const std::vector<std::wstring> words(arguments, arguments + count);
    const std::wstring& job = words.at(1);
    const std::wstring& file = words.at(2);
    if (job == L"record") {
        for (int i = 3; i < count; ++i) append(file, words[i] + L'\0');
        return 3;
    }
    if (job == L"copy") return CopyFileW(file.c_str(), words.at(3).c_str(), FALSE) ? 0 : 1;
    if (job == L"crash") ExitProcess(EXCEPTION_ACCESS_VIOLATION);
    if (job == L"hang") return finish(start(L'"' + words[0] + L"\" beat " + file));
    for (int beats = 0; job == L"beat" && beats < 600; ++beats) {
        append(file, L".");
        Sleep(50);
    }
    if (job == L"hold" || job == L"hide") {
        open(file, GENERIC_READ, job == L"hold" ? FILE_SHARE_READ : 0);
        return finish(start(words.at(3)));
    }
    if (job == L"console") {
        std::wstring line = L'"' + words[0] + L"\" watch " + file + L" \"" + words.at(3) + L'"';
        STARTUPINFOW startup{.cb = sizeof startup};
        PROCESS_INFORMATION started{};
        CreateProcessW(nullptr, line.data(), nullptr, nullptr, FALSE, CREATE_NO_WINDOW, nullptr, nullptr, &startup,
                       &started);
        return finish(started.hProcess);
    }
    return job == L"watch" ? watch_console(file, words.at(3)) : 0;
}
