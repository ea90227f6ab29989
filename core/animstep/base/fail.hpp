// Formatting front ends for error.hpp, kept apart so that installed headers don't need fmt.
#pragma once

#include <fmt/core.h>

#include <animstep/base/error.hpp>

namespace animstep {

template <class... Args>
[[noreturn]] void fail_at(const Location& where, fmt::format_string<Args...> format, Args&&... args) {
    throw Error(where, fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
    throw Error({}, fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
void warn(Diagnostics& warnings, const Location& where, fmt::format_string<Args...> format, Args&&... args) {
    warnings.push_back({Severity::warning, where, fmt::format(format, std::forward<Args>(args)...)});
}

template <class... Args>
void note(Diagnostics& notes, const Location& where, fmt::format_string<Args...> format, Args&&... args) {
    notes.push_back({Severity::note, where, fmt::format(format, std::forward<Args>(args)...)});
}

/// Runs `work`, and gives `where` to an error that has no place yet.
template <class Work>
auto located(const Location& where, const Work& work) {
    try {
        return work();
    } catch (const Error& error) {
        if (!error.where().file.empty()) throw;
        throw Error(where, error.message());
    }
}

}  // namespace animstep
