// A bar on stderr for work that takes long, drawn only on a terminal.
#pragma once

#include <chrono>
#include <mutex>
#include <string>

namespace animstep::cli {

/// Threads may share one. It takes itself off the screen when it goes.
class ProgressBar {
public:
    /// Work that is over within `delay` never shows it.
    explicit ProgressBar(std::chrono::milliseconds delay = {});
    ~ProgressBar() { clear(); }
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;

    [[nodiscard]] bool is_on_terminal() const { return on_terminal_; }

    /// `share` is from 0 to 1, and `label` follows the bar.
    void show(double share, std::string_view label);

    /// Call it before printing anything else.
    void clear();

private:
    bool on_terminal_;
    std::chrono::steady_clock::time_point due_;
    std::mutex mutex_;
    std::string shown_;
};

}  // namespace animstep::cli
