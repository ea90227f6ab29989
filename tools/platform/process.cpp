#include "platform/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/io/unfinished.hpp>
#include <atomic>
#include <chrono>
#include <csignal>
#include <thread>
#include <utility>

#include "platform/signals.hpp"

namespace animstep::cli {
namespace {

constexpr std::size_t most_output = std::size_t{256} << 20;

pid_t start(const ProcessRequest& request, const ScratchFolder& scratch) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, (scratch / "in").c_str(), O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (scratch / "out").c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (scratch / "errors").c_str(), O_WRONLY | O_CREAT, 0600);
    if (!request.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, request.folder.c_str());
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_setsigdefault(&attributes, &all);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);

    std::vector<std::string> words = request.words;
    std::vector<char*> argv(words.size() + 1);
    std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
    pid_t id = 0;
    const int error = posix_spawnp(&id, argv[0], &actions, &attributes, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (error != 0)
        fail("can't start {} {}: {}", request.role, quote(words[0]), std::generic_category().message(error));
    return id;
}

/// Waits, and returns what went wrong, if anything.
std::string supervise(pid_t id, Time timeout, const ScratchFolder& scratch) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::nanoseconds(timeout.nanoseconds());
    std::string problem;
    int status = 0;
    for (int naps = 1; problem.empty() && waitpid(id, &status, WNOHANG) == 0; ++naps) {
        std::this_thread::sleep_for(std::chrono::microseconds(std::min(200 * naps, 5000)));
        std::error_code ignored;
        if (file_size(scratch / "out", ignored) + file_size(scratch / "errors", ignored) > most_output)
            problem = "printed without end, and was stopped";
        if (std::chrono::steady_clock::now() > deadline)
            problem = fmt::format("didn't finish within its timeout of {}, and was stopped", describe(timeout));
    }
    kill(-id, SIGKILL);
    if (!problem.empty()) {
        waitpid(id, &status, 0);
        return problem;
    }
    if (WIFSIGNALED(status)) return fmt::format("crashed with signal {}", WTERMSIG(status));
    return WEXITSTATUS(status) == 0 ? "" : fmt::format("failed with exit code {}", WEXITSTATUS(status));
}

}  // namespace

ScratchFolder::ScratchFolder() {
    std::error_code ignored;
    const Path base = std::filesystem::temp_directory_path(ignored);
    std::string name = (absolute(base.empty() ? "/tmp" : base) / "animstep-XXXXXX").string();
    path_ = begin_unfinished([&] {
        if (mkdtemp(name.data()) == nullptr)
            fail_at({name}, "can't make a temporary folder: {}", std::generic_category().message(errno));
        return name;
    });
}

ScratchFolder::~ScratchFolder() { end_unfinished(path_); }

ProcessOutput run_process(const ProcessRequest& request) {
    const ScratchFolder scratch;
    write_file(scratch / "in", request.input);
    const pid_t id = watch_group([&] { return start(request, scratch); });
    const std::string problem = supervise(id, request.timeout, scratch);
    forget_group(id);
    std::string errors = read_bytes(scratch / "errors");
    if (!problem.empty()) fail("{} {} {}{}", request.role, quote(request.words[0]), problem, stderr_excerpt(errors));
    return {read_bytes(scratch / "out"), std::move(errors)};
}

std::string stderr_excerpt(std::string_view errors) {
    constexpr std::size_t most = 4000;
    errors = trim(errors.substr(errors.size() - std::min(errors.size(), most)));
    if (errors.empty()) return {};
    std::string text = "\nIts stderr:";
    for (const std::string_view line : split(errors, '\n')) text += "\n  | " + printable(line);
    return text;
}

std::vector<std::string> split_words(std::string_view command) {
    std::vector<std::string> words;
    bool in_word = false;
    char open_quote = 0;
    for (std::size_t at = 0; at < command.size(); ++at) {
        const char c = command[at];
        if (open_quote == 0 && is_space(c)) {
            in_word = false;
            continue;
        }
        if (!std::exchange(in_word, true)) words.emplace_back();
        const bool escapes = c == '\\' && at + 1 < command.size() &&
                             (open_quote == 0 || (open_quote == '"' && contains("\"\\", command.substr(at + 1, 1))));
        if (escapes) {
            words.back() += command[++at];
        } else if (open_quote == 0 ? c == '"' || c == '\'' : c == open_quote) {
            open_quote = open_quote == 0 ? c : '\0';
        } else {
            words.back() += c;
        }
    }
    if (open_quote != 0) fail("the command {} has a quote that is never closed", quote(command));
    if (words.empty()) fail("the command is empty");
    return words;
}

bool substitute(std::vector<std::string>& words, std::string_view placeholder, const std::string& value) {
    bool found = false;
    for (std::string& word : words) {
        for (std::size_t at = 0; (at = word.find(placeholder, at)) != std::string::npos; at += value.size()) {
            word.replace(at, placeholder.size(), value);
            found = true;
        }
    }
    return found;
}

Path find_program(const std::string& program, const Path& folder) {
    if (contains(program, "/")) return folder / program;
    const char* search = std::getenv("PATH");
    for (const std::string_view place : split(search == nullptr ? "/bin:/usr/bin" : search, ':')) {
        Path path = folder / place / program;
        if (std::error_code ignored; is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0) return path;
    }
    return {};
}

}  // namespace animstep::cli
