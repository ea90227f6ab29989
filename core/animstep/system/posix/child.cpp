#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/system/child.hpp>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <set>

namespace animstep::os {
namespace {

/// Each child gets a process group of its own, which the terminal's interrupt doesn't reach.
struct Groups {
    std::mutex mutex;
    std::set<pid_t> running;
};

/// Never destroyed, since an interrupt may come while the program is ending.
Groups& groups() {
    static auto* const all = new Groups;
    return *all;
}

pid_t spawn(const Launch& launch) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, launch.input.c_str(), O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, launch.output.c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, launch.errors.c_str(), O_WRONLY | O_CREAT, 0600);
    if (!launch.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, launch.folder.c_str());
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_setsigdefault(&attributes, &all);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);

    std::vector<std::string> words = launch.words;
    std::vector<char*> argv(words.size() + 1);
    std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
    std::vector<std::string> settings = launch.environment;
    std::vector<char*> environment;
    for (char** own = environ; *own != nullptr; ++own) {
        const std::string_view name = std::string_view(*own).substr(0, std::string_view(*own).find('=') + 1);
        if (std::ranges::none_of(settings, [&](const std::string& each) { return each.starts_with(name); }))
            environment.push_back(*own);
    }
    for (std::string& setting : settings) environment.push_back(setting.data());
    environment.push_back(nullptr);
    pid_t id = 0;
    const int error = posix_spawnp(&id, argv[0], &actions, &attributes, argv.data(), environment.data());
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (error != 0) fail("can't start {} {}: {}", launch.role, quote(words[0]), std::generic_category().message(error));
    return id;
}

}  // namespace

struct Child::State {
    pid_t id = 0;
    bool ended = false;
    int status = 0;
};

Child::Child(const Launch& launch) : state_(std::make_unique<State>()) {
    const std::scoped_lock lock(groups().mutex);
    state_->id = *groups().running.insert(spawn(launch)).first;
}

Child::~Child() {
    kill(-state_->id, SIGKILL);
    if (!state_->ended) waitpid(state_->id, &state_->status, 0);
    const std::scoped_lock lock(groups().mutex);
    groups().running.erase(state_->id);
}

std::optional<std::string> Child::ending() {
    state_->ended = state_->ended || waitpid(state_->id, &state_->status, WNOHANG) != 0;
    if (!state_->ended) return {};
    const int status = state_->status;
    if (WIFSIGNALED(status)) return fmt::format("crashed with signal {}", WTERMSIG(status));
    return WEXITSTATUS(status) == 0 ? "" : fmt::format("failed with exit code {}", WEXITSTATUS(status));
}

void abandon_children() {
    groups().mutex.lock();
    for (const pid_t id : groups().running) kill(-id, SIGKILL);
}

std::filesystem::path find_program(const std::string& program, const std::filesystem::path& folder) {
    if (contains(program, "/")) return folder / program;
    const char* search = std::getenv("PATH");
    for (const std::string_view place : split(search == nullptr ? "/bin:/usr/bin" : search, ':')) {
        std::filesystem::path path = folder / place / program;
        if (std::error_code ignored; is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0) return path;
    }
    return {};
}

}  // namespace animstep::os
