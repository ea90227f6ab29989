// Runs other programs, and stops them.
#pragma once

#include <animstep/base/time.hpp>
#include <animstep/io/files.hpp>
#include <functional>
#include <vector>

namespace animstep::cli {

/// A private folder that goes, with all in it, when this does.
class ScratchFolder {
public:
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    [[nodiscard]] Path operator/(const Path& name) const { return path_ / name; }

private:
    Path path_;
};

struct ProcessRequest {
    std::vector<std::string> words;  ///< the program and its arguments; no shell sees them
    std::string role;                ///< "the player", for messages
    Time timeout;
    std::string input;
    Path folder;  ///< to run in; empty for this one
    std::size_t most_output = std::size_t{256} << 20;
    std::vector<std::string> environment;   ///< "NAME=VALUE"
    Path output;                            ///< for its stdout, where the caller has to know that
    std::function<bool()> has_done_enough;  ///< for a program that never ends by itself
};

struct ProcessOutput {
    std::string out;
    std::string errors;
};

/// Throws Error, with the program's stderr, if it can't start, fails, hangs or floods its output. Whatever it started
/// is stopped with it.
[[nodiscard]] ProcessOutput run_process(const ProcessRequest& request);

/// The end of a program's stderr, indented to follow a message; empty if it wrote none.
[[nodiscard]] std::string stderr_excerpt(std::string_view errors);

/// Replaces each `placeholder` in the words, and returns whether there was one.
bool substitute(std::vector<std::string>& words, std::string_view placeholder, const std::string& value);

}  // namespace animstep::cli
