// How bad input is reported: errors that stop the work, and diagnostics that don't.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace animstep {

/// A place in a file. Line and column count from 1, and are 0 when unknown.
struct Location {
    std::string file;
    std::uint32_t line = 0;
    std::uint32_t column = 0;
};

/// "door.yaml:14:13", with as many parts as are known.
[[nodiscard]] std::string to_string(const Location& where);

/// "door.yaml:14:13: error: message", in the form that editors and build logs link to.
[[nodiscard]] std::string diagnostic(const Location& where, const std::string& severity, const std::string& message);

/// Bad input or bad usage. `what()` is a whole diagnostic line.
class Error : public std::runtime_error {
public:
    Error(Location where, std::string message);

    [[nodiscard]] const Location& where() const { return where_; }
    [[nodiscard]] const std::string& message() const { return message_; }

private:
    Location where_;
    std::string message_;
};

enum class Severity : std::uint8_t { note, warning, error };

/// Something to tell the user that didn't stop the work.
struct Diagnostic {
    Severity severity = Severity::warning;
    Location where;
    std::string message;
};
using Diagnostics = std::vector<Diagnostic>;

[[nodiscard]] std::string to_string(Severity severity);

/// As a line, in the form that `diagnostic` gives.
[[nodiscard]] std::string to_string(const Diagnostic& said);

}  // namespace animstep
