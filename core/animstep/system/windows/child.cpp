#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/system/child.hpp>
#include <animstep/system/command_line.hpp>
#include <animstep/system/paths.hpp>
#include <animstep/system/program.hpp>
#include <animstep/system/windows/win32.hpp>
#include <array>
#include <mutex>
#include <set>

namespace animstep::os {
namespace {

/// Each child is in a job of its own, with all that it starts.
struct Jobs {
    std::mutex mutex;
    std::set<HANDLE> running;
};

/// Never destroyed, since an interrupt may come while the program is ending.
Jobs& jobs() {
    static auto* const all = new Jobs;
    return *all;
}

/// Windows ends such a job even if this program is killed.
Handle make_job() {
    Handle job(CreateJobObjectW(nullptr, nullptr));
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
    return job;
}

/// Waits too, because their files can't be removed until they have gone.
void end_job(HANDLE job) {
    TerminateJobObject(job, 1);
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION counts{};
    for (int naps = 0; naps < 1000; ++naps) {
        const bool known =
            QueryInformationJobObject(job, JobObjectBasicAccountingInformation, &counts, sizeof counts, nullptr);
        if (!known || counts.ActiveProcesses == 0) return;
        Sleep(5);
    }
}

bool is_batch_file(const std::filesystem::path& file) {
    const std::string extension = lower(to_utf8(file.extension().native()));
    return extension == ".bat" || extension == ".cmd";
}

/// The caller holds the jobs' lock, so that no other child inherits these three handles.
PROCESS_INFORMATION start_suspended(const Launch& launch) {
    const auto cannot_start = [&](DWORD error) {
        fail("can't start {} {}: {}", launch.role, quote(launch.words[0]), problem_of(error));
    };
    std::filesystem::path file = find_program(launch.words[0], launch.folder);
    if (file.empty()) cannot_start(ERROR_FILE_NOT_FOUND);
    file = absolute_path(file);
    std::vector<std::string> words = launch.words;
    words[0] = to_utf8(file.native());
    std::wstring line = to_utf16(is_batch_file(file) ? batch_command_line(words) : windows_command_line(words));
    if (is_batch_file(file)) file = to_utf16(environment("SystemRoot") + R"(\System32\cmd.exe)");

    const std::array streams{open_handle(launch.input, GENERIC_READ, OPEN_EXISTING),
                             open_handle(launch.output, GENERIC_WRITE, CREATE_ALWAYS),
                             open_handle(launch.errors, GENERIC_WRITE, CREATE_ALWAYS)};
    for (const Handle& stream : streams) {
        if (!SetHandleInformation(stream.get(), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT)) cannot_start(GetLastError());
    }
    STARTUPINFOW startup{.cb = sizeof(STARTUPINFOW),
                         .dwFlags = STARTF_USESTDHANDLES,
                         .hStdInput = streams[0].get(),
                         .hStdOutput = streams[1].get(),
                         .hStdError = streams[2].get()};
    const std::wstring folder = absolute_path(launch.folder).native();
    PROCESS_INFORMATION started{};
    if (!CreateProcessW(any_length(file).c_str(), line.data(), nullptr, nullptr, TRUE,
                        CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP, nullptr, folder.c_str(), &startup, &started))
        cannot_start(GetLastError());
    return started;
}

}  // namespace

struct Child::State {
    Handle job = make_job();
    Handle process;
};

Child::Child(const Launch& launch) : state_(std::make_unique<State>()) {
    const std::scoped_lock lock(jobs().mutex);
    const PROCESS_INFORMATION started = start_suspended(launch);
    state_->process.reset(started.hProcess);
    const Handle thread(started.hThread);
    if (!AssignProcessToJobObject(state_->job.get(), started.hProcess)) {
        const DWORD error = GetLastError();
        TerminateProcess(started.hProcess, 1);
        fail("can't start {} {} so that it could be stopped: {}", launch.role, quote(launch.words[0]),
             problem_of(error));
    }
    jobs().running.insert(state_->job.get());
    ResumeThread(thread.get());
}

Child::~Child() {
    end_job(state_->job.get());
    const std::scoped_lock lock(jobs().mutex);
    jobs().running.erase(state_->job.get());
}

std::optional<std::string> Child::ending() {
    if (WaitForSingleObject(state_->process.get(), 0) == WAIT_TIMEOUT) return {};
    DWORD code = 1;
    GetExitCodeProcess(state_->process.get(), &code);
    if (code >> 28 == 0xC) return fmt::format("crashed with exception 0x{:08X}", code);
    return code == 0 ? "" : fmt::format("failed with exit code {}", static_cast<int>(code));
}

void abandon_children() {
    jobs().mutex.lock();
    for (HANDLE job : jobs().running) end_job(job);
}

/// As on other systems, a bare name is never looked for in the current folder.
std::filesystem::path find_program(const std::string& program, const std::filesystem::path& folder) {
    const bool is_bare = program.find_first_of("/\\:") == std::string::npos;
    std::string search = is_bare ? environment("PATH") : ".";
    std::erase(search, '"');
    for (const std::string_view place : split(search, ';')) {
        // The bare file comes last: beside npx.cmd lies a shell script called npx.
        for (const char* extension : {".exe", ".com", ".cmd", ".bat", ""}) {
            std::filesystem::path path = folder / to_utf16(place) / to_utf16(program + extension);
            if (std::error_code ignored; !place.empty() && is_regular_file(path, ignored)) return path;
        }
    }
    return {};
}

}  // namespace animstep::os
