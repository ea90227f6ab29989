// Starts another program so that it can be stopped, with all that it starts in turn.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace animstep::os {

struct Launch {
    std::vector<std::string> words;  ///< the program and its arguments
    std::string role;                ///< "the player", for messages
    std::filesystem::path folder;    ///< to run in; empty for this one
    std::filesystem::path input;
    std::filesystem::path output;
    std::filesystem::path errors;
    std::vector<std::string> environment;  ///< "NAME=VALUE", over this program's own; not on Windows
};

class Child {
public:
    /// Throws Error if it can't start.
    explicit Child(const Launch& launch);
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;

    /// Stops whatever of it still runs.
    ~Child();

    /// Nothing while it runs. Then how it failed, such as "failed with exit code 3", which is empty for success.
    [[nodiscard]] std::optional<std::string> ending();

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// For a program that is about to die: stops every child, and blocks each thread that goes on to start another.
void abandon_children();

/// The file that starting `program` in `folder` would run, through PATH if it is a bare name; empty if there is none.
[[nodiscard]] std::filesystem::path find_program(const std::string& program, const std::filesystem::path& folder);

}  // namespace animstep::os
