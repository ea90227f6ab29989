// Frames from a profiler's events: each lasts from one start of the named event to the next.
#pragma once

#include <animstep/formats/captures/capture.hpp>
#include <map>

namespace animstep {

class FrameEvents {
public:
    explicit FrameEvents(const CaptureOptions& options) : wanted_(options.event) {}

    /// In any order, and from any origin.
    void add(std::string_view name, std::string_view pid, std::string_view thread, std::string_view stamp);
    void name_process(const std::string& pid, const std::string& name) { process_names_[pid] = name; }

    /// Adds a stream for each thread. Throws Error, with the likely names, unless the options named an event of the
    /// file's.
    void finish(Time unit, Capture& capture);

private:
    struct Tally {
        std::size_t count = 0;
        double first = 0;
        double last = 0;
    };

    [[nodiscard]] std::string likely_names(Time unit) const;

    std::optional<std::string> wanted_;
    std::map<std::pair<std::string, std::string>, std::vector<double>> stamps_;  // by process and thread
    std::map<std::string, std::string> process_names_;
    std::map<std::string, Tally, std::less<>> others_;
    std::int64_t frames_ = 0;
};

/// To the nanosecond. Throws Error if it is negative, or past the limit on times.
[[nodiscard]] Time frame_length(double count, Time unit);

}  // namespace animstep
