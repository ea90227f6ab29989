#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <animstep/system/child.hpp>
#include <animstep/system/program.hpp>
#include <csignal>
#include <cstdlib>
#include <thread>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace animstep::os {
namespace {

/// Giving memory back to the system and faulting it in again costs a short run more than its arithmetic does.
void keep_freed_memory() {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 128 << 20);
    mallopt(M_TOP_PAD, 4 << 20);
    // The heap's first stretch stays with malloc after this, and faults in 2 MiB at a time where the kernel allows.
    constexpr std::size_t huge_page = 2 << 20;
    constexpr std::size_t size = 14 * huge_page;
    void* const stretch = std::aligned_alloc(huge_page, size);
    if (stretch != nullptr) madvise(stretch, size, MADV_HUGEPAGE);
    std::free(stretch);
#endif
}

/// A thread and not a handler, so that it may take locks and remove folders.
void await_interrupt(sigset_t interrupts, void (*clean_up)()) {
    int number = 0;
    if (sigwait(&interrupts, &number) != 0) return;
    abandon_children();
    clean_up();
    pthread_sigmask(SIG_UNBLOCK, &interrupts, nullptr);
    std::raise(number);
}

void handle_signals(void (*clean_up)()) {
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
    std::thread(await_interrupt, interrupts, clean_up).detach();
}

}  // namespace

std::vector<std::string> start_program(int count, char** arguments, void (*clean_up)()) {
    keep_freed_memory();
    handle_signals(clean_up);
    return {arguments + std::min(count, 1), arguments + count};
}

std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

std::filesystem::path own_file() { return "/proc/self/exe"; }

unsigned own_id() { return static_cast<unsigned>(getpid()); }

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

bool write_text(std::FILE* stream, std::string_view text) {
    return text.empty() || std::fwrite(text.data(), 1, text.size(), stream) == text.size();
}

}  // namespace animstep::os
