// A report of an earlier run must never pass for the result of one that failed, or that was killed.
#pragma once

#include <span>
#include <string>

namespace animstep::cli {

/// Each of these replaces what the command line's --html, --junit and --markdown name, but only where that is a report
/// of animstep's own. Neither throws Error.

/// For a run that is about to start.
void mark_reports_unfinished(std::span<const std::string> words);

/// For one that ended in this error, even in reading its command line.
void mark_reports_failed(std::span<const std::string> words, const std::string& error);

}  // namespace animstep::cli
