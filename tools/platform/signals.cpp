#include "platform/signals.hpp"

#include <animstep/io/unfinished.hpp>
#include <csignal>
#include <mutex>
#include <set>
#include <thread>

namespace animstep::cli {

namespace {

struct Groups {
    std::mutex mutex;
    std::set<pid_t> running;
};

/// Never destroyed, since an interrupt may come while the program is ending.
Groups& groups() {
    static auto* const all = new Groups;
    return *all;
}

/// A thread and not a handler, so that it may take locks and remove folders.
void await_interrupt(sigset_t interrupts) {
    int number = 0;
    if (sigwait(&interrupts, &number) != 0) return;
    groups().mutex.lock();
    for (const pid_t id : groups().running) kill(-id, SIGKILL);
    abandon_unfinished();
    pthread_sigmask(SIG_UNBLOCK, &interrupts, nullptr);
    std::raise(number);
}

}  // namespace

void install_signal_handlers() {
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    sigset_t interrupts;
    sigemptyset(&interrupts);
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction action {};
        sigaction(number, nullptr, &action);
        if (action.sa_handler != SIG_IGN) sigaddset(&interrupts, number);  // nohup ignores one
    }
    pthread_sigmask(SIG_BLOCK, &interrupts, nullptr);
    std::thread(await_interrupt, interrupts).detach();
}

pid_t watch_group(const std::function<pid_t()>& start) {
    const std::scoped_lock lock(groups().mutex);
    return *groups().running.insert(start()).first;
}

void forget_group(pid_t id) {
    const std::scoped_lock lock(groups().mutex);
    groups().running.erase(id);
}

}  // namespace animstep::cli
