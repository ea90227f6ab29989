#include <malloc.h>
#include <sys/mman.h>

#include <animstep/base/parallel.hpp>
#include <animstep/base/quantity.hpp>
#include <cstdlib>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "platform/signals.hpp"
#include "reports/old_reports.hpp"

namespace {

using namespace animstep;
using namespace animstep::cli;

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

int run(const std::vector<std::string>& words) {
    const std::vector<Command> commands = all_commands();
    const Invocation invocation = parse_command_line(commands, words);
    int code = exit_ok;
    if (invocation.command != nullptr) {
        check_output_names(*invocation.command, invocation.arguments);
        if (!invocation.arguments.has("--list")) mark_reports_unfinished(words);
        const auto threads = invocation.arguments.get("-j", parse_integer, 1, 256).value_or(0);
        with_threads(static_cast<int>(threads), [&] { code = invocation.command->run(invocation.arguments); });
    }
    flush_output();
    return code;
}

}  // namespace

int main(int argc, char** argv) {
    keep_freed_memory();
    install_signal_handlers();
    const std::vector<std::string> words(argv + 1, argv + argc);
    std::string message;
    try {
        return run(words);
    } catch (const Error& error) {
        message = error.what();
    } catch (const std::bad_alloc&) {
        message = "error: out of memory; try a shorter clip or trace, or fewer threads with -j";
    } catch (const std::exception& error) {
        message = std::string("error: ") + error.what();
    }
    print_error_line(message);
    mark_reports_failed(words, message);
    return exit_bad_input;
}
