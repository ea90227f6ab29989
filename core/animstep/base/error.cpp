#include <animstep/base/error.hpp>
#include <animstep/base/text.hpp>

namespace animstep {

std::string to_string(const Location& where) {
    std::string text = where.file;
    if (where.line != 0) {
        text += ":" + std::to_string(where.line);
        if (where.column != 0) text += ":" + std::to_string(where.column);
    }
    return text;
}

std::string diagnostic(const Location& where, const std::string& severity, const std::string& message) {
    return (where.file.empty() ? "" : printable(to_string(where)) + ": ") + severity + ": " + message;
}

Error::Error(Location where, std::string message)
    : std::runtime_error(diagnostic(where, "error", message)), where_(std::move(where)), message_(std::move(message)) {}

std::string to_string(Severity severity) {
    return severity == Severity::error ? "error" : severity == Severity::warning ? "warning" : "note";
}

std::string to_string(const Diagnostic& said) { return diagnostic(said.where, to_string(said.severity), said.message); }

}  // namespace animstep
