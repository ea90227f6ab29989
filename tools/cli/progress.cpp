#include "cli/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <animstep/system/program.hpp>
#include <cstdio>

#include "cli/console.hpp"

namespace animstep::cli {

namespace {

constexpr const char* erase_line = "\r\x1b[K";

}  // namespace

ProgressBar::ProgressBar(std::chrono::milliseconds delay)
    : on_terminal_(errors_go_to_terminal()), due_(std::chrono::steady_clock::now() + delay) {}

void ProgressBar::show(double share, std::string_view label) {
    if (!on_terminal_ || std::chrono::steady_clock::now() < due_) return;
    constexpr std::size_t width = 30;
    const auto filled = static_cast<std::size_t>(std::clamp(share, 0.0, 1.0) * width);
    std::string line = fmt::format("{}[{:<{}}] {}", erase_line, std::string(filled, '#'), width, label);
    const std::scoped_lock lock(mutex_);
    if (line == shown_) return;
    shown_ = std::move(line);
    std::fflush(stdout);
    os::write_text(stderr, shown_);
}

void ProgressBar::clear() {
    const std::scoped_lock lock(mutex_);
    if (!shown_.empty()) os::write_text(stderr, erase_line);
    shown_.clear();
}

}  // namespace animstep::cli
