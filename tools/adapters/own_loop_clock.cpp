// The library that `--own-loop` preloads into a game on Linux. The main thread's clocks stand still during a frame, and
// go on by the next frame's length once the game has printed its line. Its sleeps take no real time.
//
// It runs inside other people's programs, before their own start-up, so it uses nothing but the C library.
#include "own_loop_clock.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdio_ext.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <ctime>

namespace {

using namespace animstep::own_loop;
using Nanoseconds = std::int64_t;

constexpr Nanoseconds second = 1'000'000'000;
constexpr Nanoseconds calendar = 1'700'000'000 * second;  // fixed, so that what is seeded from the date repeats
constexpr Nanoseconds longest_skipped_wait = second / 4;  // a longer one on a socket is a timeout, and no frame's sleep
constexpr int free_reads = 2000;                          // in a frame; more than that is a busy-wait
constexpr Nanoseconds creep = 10'000;                     // for each further read
constexpr off_t view_bytes = off_t{1} << 30;

struct {
    bool is_set_up = false;
    bool is_busy = false;
    pthread_t thread{};
    std::int64_t* words = nullptr;  // null in a process that isn't the game
    std::int64_t frames = 0;
    int output = -1;
    const volatile char* output_view = nullptr;
    void* cout = nullptr;
    void (*flush_cout)(void*) = nullptr;

    off_t bytes_read = 0;
    int matched = 0;  // of the prefix, in the line so far; -1 if it is another line
    std::int64_t lines = 0;

    Nanoseconds now = second;
    Nanoseconds frame_start = 0;
    bool has_read = true;  // in this frame
    std::int64_t reads = 0;
} game;

/// A launcher, or a server that it starts, has its output elsewhere and keeps the real clock.
void set_up() {
    game.is_set_up = true;
    game.thread = pthread_self();
    const char* output = getenv(output_variable);
    const char* frames = getenv(frames_variable);
    struct stat own {};
    struct stat named {};
    if (output == nullptr || frames == nullptr || fstat(STDOUT_FILENO, &own) != 0 || stat(output, &named) != 0 ||
        own.st_ino != named.st_ino || own.st_dev != named.st_dev || stat(frames, &named) != 0)
        return;
    const int file = open(frames, O_RDWR | O_CLOEXEC);
    void* words = mmap(nullptr, named.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    if (words == MAP_FAILED) return;
    game.output = open(output, O_RDONLY | O_CLOEXEC);
    void* view = mmap(nullptr, view_bytes, PROT_READ, MAP_SHARED, game.output, 0);
    if (view != MAP_FAILED) game.output_view = static_cast<const char*>(view);
    game.frames = named.st_size / static_cast<off_t>(sizeof(std::int64_t)) - first_length;
    game.cout = dlsym(RTLD_DEFAULT, "_ZSt4cout");
    game.flush_cout = reinterpret_cast<void (*)(void*)>(dlsym(RTLD_DEFAULT, "_ZNSo5flushEv"));
    game.words = static_cast<std::int64_t*>(words);
}

__attribute__((constructor)) void set_up_early() {
    if (!game.is_set_up) set_up();
}

/// A frame lasts from the first reading of the clock in the one before, and at least as long as the game has slept
/// since.
void begin_frame() {
    std::int64_t& length = game.words[first_length + game.lines - 1];
    if (game.now > game.frame_start + length) length = game.now - game.frame_start;
    game.now = game.frame_start += length;
    game.has_read = true;
    game.reads = 0;
}

void end_line() {
    if (!game.has_read) begin_frame();
    if (++game.lines > game.frames) _exit(0);  // no signal, which some games ignore
    if (game.lines == 1) game.frame_start = game.now;
    game.has_read = false;
}

/// Physics engines read the clock a thousand times a frame, which is too often for a system call. The rest of a file's
/// last page is zeros. A game might print a zero too, so now and then this says yes without looking.
bool may_have_printed() {
    const off_t at = game.bytes_read;
    return game.reads < 8 || game.reads % 256 == 0 || game.output_view == nullptr || at % 4096 == 0 ||
           at >= view_bytes || game.output_view[at] != 0;
}

void count_lines() {
    constexpr char prefix[] = "animstep ";
    constexpr int whole = sizeof prefix - 1;
    // std::cout is all zeros until it has been constructed.
    if (game.cout != nullptr && game.flush_cout != nullptr && *static_cast<void**>(game.cout) != nullptr)
        game.flush_cout(game.cout);
    if (__fpending(stdout) > 0) fflush(stdout);
    if (!may_have_printed()) return;
    const std::int64_t before = game.lines;
    char bytes[4096];
    for (ssize_t count = sizeof bytes; count == sizeof bytes; game.bytes_read += count > 0 ? count : 0) {
        count = pread(game.output, bytes, sizeof bytes, game.bytes_read);
        for (ssize_t i = 0; i < count; ++i) {
            if (bytes[i] == '\n' && game.matched == whole) end_line();
            if (bytes[i] == '\n')
                game.matched = 0;
            else if (game.matched >= 0 && game.matched < whole)
                game.matched = bytes[i] == prefix[game.matched] ? game.matched + 1 : -1;
        }
    }
    if (game.lines > before) ++game.words[frames_timed];
}

/// Whether the caller is the game's loop. If so, this catches up with what it has printed.
bool is_the_loop() {
    set_up_early();
    if (game.words == nullptr || pthread_equal(pthread_self(), game.thread) == 0) return false;
    if (game.is_busy) return true;
    const int error = errno;
    game.is_busy = true;
    count_lines();
    game.is_busy = false;
    errno = error;
    return true;
}

Nanoseconds read_clock() {
    if (!game.has_read) begin_frame();
    if (++game.reads > free_reads) game.now += creep;
    return game.now;
}

/// Nothing for the clocks of processor time.
bool origin_of(clockid_t clock, Nanoseconds& origin) {
    origin = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI ? calendar : 0;
    return origin != 0 || clock == CLOCK_MONOTONIC || clock == CLOCK_MONOTONIC_RAW || clock == CLOCK_MONOTONIC_COARSE ||
           clock == CLOCK_BOOTTIME;
}

Nanoseconds length_of(const timespec& time) {
    return time.tv_sec < 2'000'000'000 ? time.tv_sec * second + time.tv_nsec : 2'000'000'000 * second;
}
timespec timespec_of(Nanoseconds time) { return {time / second, time % second}; }

/// The function that this library stands in front of.
#define REAL(name)                                                                                  \
    [] {                                                                                            \
        static decltype(&(name)) found;                                                             \
        if (found == nullptr) found = reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name)); \
        return found;                                                                               \
    }()

/// While the game loads, it may be waiting for another thread, so then it really sleeps too.
int sleep_for(Nanoseconds length) {
    const timespec real = timespec_of(length);
    if (game.lines == 0 && length > 0) REAL(nanosleep)(&real, nullptr);
    game.now += length > 0 ? length : 0;
    return 0;
}

/// An event loop sleeps by waiting on files. `wait(true)` does that without blocking.
template <class Wait>
int wait_on_files(Nanoseconds timeout, const Wait& wait) {
    if (timeout <= 0 || !is_the_loop()) return wait(false);
    const int ready = wait(game.lines > 0 && timeout <= longest_skipped_wait);
    if (ready == 0) game.now += timeout;
    return ready;
}

}  // namespace

// Each under a name of its own, since the C library's headers have their own ideas of these declarations.
#define REPLACE(result, name, parameters)                                                           \
    extern "C" __attribute__((visibility("default"))) result replaced_##name parameters asm(#name); \
    result replaced_##name parameters

REPLACE(int, clock_gettime, (clockid_t clock, timespec* time)) {
    Nanoseconds origin = 0;
    if (!origin_of(clock, origin) || !is_the_loop()) return REAL(clock_gettime)(clock, time);
    *time = timespec_of(origin + read_clock());
    return 0;
}

REPLACE(int, gettimeofday, (timeval * time, void* zone)) {
    if (time == nullptr || !is_the_loop()) return REAL(gettimeofday)(time, zone);
    if (zone != nullptr) REAL(gettimeofday)(time, zone);
    const timespec now = timespec_of(calendar + read_clock());
    *time = {now.tv_sec, now.tv_nsec / 1000};
    return 0;
}

REPLACE(int, timespec_get, (timespec * time, int base)) {
    return base == TIME_UTC && replaced_clock_gettime(CLOCK_REALTIME, time) == 0 ? base : 0;
}

REPLACE(time_t, time, (time_t * out)) {
    timespec now{};
    replaced_clock_gettime(CLOCK_REALTIME, &now);
    return out != nullptr ? *out = now.tv_sec : now.tv_sec;
}

REPLACE(clock_t, clock, ()) { return is_the_loop() ? read_clock() / (second / CLOCKS_PER_SEC) : REAL(clock)(); }

REPLACE(int, nanosleep, (const timespec* length, timespec* left)) {
    return is_the_loop() ? sleep_for(length_of(*length)) : REAL(nanosleep)(length, left);
}

REPLACE(int, clock_nanosleep, (clockid_t clock, int flags, const timespec* time, timespec* left)) {
    Nanoseconds origin = 0;
    if (!origin_of(clock, origin) || !is_the_loop()) return REAL(clock_nanosleep)(clock, flags, time, left);
    return sleep_for(length_of(*time) - ((flags & TIMER_ABSTIME) != 0 ? origin + game.now : 0));
}

REPLACE(int, usleep, (useconds_t length)) {
    return is_the_loop() ? sleep_for(Nanoseconds{length} * 1000) : REAL(usleep)(length);
}

REPLACE(unsigned, sleep, (unsigned length)) { return is_the_loop() ? sleep_for(length * second) : REAL(sleep)(length); }

REPLACE(int, poll, (pollfd * files, nfds_t count, int timeout)) {
    return wait_on_files(Nanoseconds{timeout} * 1'000'000,
                         [&](bool at_once) { return REAL(poll)(files, count, at_once ? 0 : timeout); });
}

REPLACE(int, epoll_wait, (int file, epoll_event* events, int most, int timeout)) {
    return wait_on_files(Nanoseconds{timeout} * 1'000'000,
                         [&](bool at_once) { return REAL(epoll_wait)(file, events, most, at_once ? 0 : timeout); });
}

REPLACE(int, epoll_pwait, (int file, epoll_event* events, int most, int timeout, const sigset_t* mask)) {
    return wait_on_files(Nanoseconds{timeout} * 1'000'000, [&](bool at_once) {
        return REAL(epoll_pwait)(file, events, most, at_once ? 0 : timeout, mask);
    });
}

REPLACE(int, select, (int count, fd_set* reads, fd_set* writes, fd_set* errors, timeval* timeout)) {
    timeval none{};
    return wait_on_files(
        timeout == nullptr ? 0 : length_of({timeout->tv_sec, timeout->tv_usec * 1000}),
        [&](bool at_once) { return REAL(select)(count, reads, writes, errors, at_once ? &none : timeout); });
}
