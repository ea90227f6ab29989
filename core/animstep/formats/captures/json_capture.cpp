// Captures in JSON: Chrome's and Perfetto's events, a game's log, and lists of frame times.
#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/captures/frame_events.hpp>
#include <animstep/formats/captures/readers.hpp>
#include <animstep/io/json_stream.hpp>

namespace animstep {
namespace {

/// The members that matter of one object: a line, or an item of a list at the top or under one key.
struct JsonRecord {
    std::string name;
    std::string phase;
    std::string stamp;
    std::string pid;
    std::string thread;
    std::string given_name;  // of a process
    std::string op;
    std::string dt;
};

bool is_record_path(JsonPath path) { return path.empty() || (path.size() <= 2 && path.back().empty()); }

class JsonCapture {
public:
    JsonCapture(const CaptureOptions& options, Capture& capture)
        : options_(&options), capture_(&capture), events_(options) {}

    void add_value(JsonPath path, std::string_view text) {
        constexpr std::array<Named<std::string JsonRecord::*>, 7> members{{{"name", &JsonRecord::name},
                                                                           {"ph", &JsonRecord::phase},
                                                                           {"ts", &JsonRecord::stamp},
                                                                           {"pid", &JsonRecord::pid},
                                                                           {"tid", &JsonRecord::thread},
                                                                           {"op", &JsonRecord::op},
                                                                           {"dt", &JsonRecord::dt}}};
        if (path.empty()) return;
        const std::string& key = path.size() == 2 && path[1].empty() ? path[0] : path.back();
        if (is_record_path(path) || is_record_path(path.first(path.size() - 1))) {
            if (holds_times(key) && path.size() <= 3 && !(key.empty() && path.size() > 1)) return add_time(key, text);
            if (keys_.size() < 30 && !key.empty() && std::ranges::count(keys_, key) == 0) keys_.push_back(key);
            for (const auto& [name, member] : members) {
                if (name == path.back()) record_.*member = text;
            }
        } else if (path.size() > 2 && key == "name" && path[path.size() - 2] == "args") {
            record_.given_name = text;
        }
    }

    void end_map(JsonPath path) {
        if (!is_record_path(path)) return;
        if (!record_.phase.empty() && !options_->column) add_event(path.size() == 1);
        const bool is_in_log = capture_->format == "game-log" && path.empty();
        if ((!record_.op.empty() || is_in_log) && !options_->column) add_log_line();
        record_ = {};
    }

    void finish(bool is_whole) {
        // Chrome's format lets a bare list go unclosed, so that a program that crashed still leaves a trace.
        if (!is_whole && capture_->format == "game-log")
            warn(capture_->warnings, {capture_->file}, "the last line is cut off, so it is left out");
        else if (!is_whole && !may_stay_open_)
            fail("the JSON ends too early; the file is cut off");
        if (capture_->format == "chrome-trace") return events_.finish(nanoseconds(1000), *capture_);
        if (capture_->format.empty()) finish_times();
    }

private:
    [[nodiscard]] bool holds_times(const std::string& key) const {
        if (options_->column) return same_word(key, *options_->column);
        return key.empty() || (key.starts_with("dt_") && try_time_unit(key.substr(3)));
    }

    void add_time(const std::string& key, std::string_view text) {
        if (!times_.empty() && key != column_)
            fail("both {} and {} hold frame times; pick one with --column", quote(column_), quote(key));
        column_ = key;
        const std::optional<double> time = try_number(text);
        if (!time || (*time < 0 && !options_->timestamps))
            fail("item {}, {}, is not a frame time: it is negative, or not a number", times_.size() + 1, quote(text));
        if (options_->timestamps && !times_.empty() && *time < times_.back())
            fail("item {} is less than the one before; if these are frame times, leave out --timestamps",
                 times_.size() + 1);
        count_frame();
        times_.push_back(*time);
    }

    void add_event(bool is_in_bare_list) {
        constexpr std::string_view starting_phases =
            "XBiIRbSn";  // the others end an event, or have no time of their own
        capture_->format = "chrome-trace";
        may_stay_open_ = is_in_bare_list;
        if (record_.phase == "M" && record_.name == "process_name")
            events_.name_process(record_.pid, record_.given_name);
        if (record_.phase.size() == 1 && contains(starting_phases, record_.phase))
            events_.add(record_.name, record_.pid, record_.thread, record_.stamp);
    }

    void add_log_line() {
        capture_->format = "game-log";
        std::vector<Stream>& runs = capture_->streams;
        const bool starts = same_word(record_.op, "start");
        if (!starts && !same_word(record_.op, "frame"))
            fail("a game's log has `start` and `frame`, not {}", quote(record_.op));
        count_frame();
        if (runs.empty() || (starts && !runs.back().trace.deltas.empty())) runs.push_back({.swap_chain = runs.size()});
        if (starts) return;
        if (record_.dt.empty()) fail("the frame has no `dt`, its length in seconds");
        runs.back().trace.deltas.push_back(parse_length(record_.dt));
    }

    void count_frame() {
        if (++frames_ > limits::trace_frames) fail("there are more frames than the limit of {}", limits::trace_frames);
    }

    void finish_times() {
        if (times_.empty()) {
            fail(
                "found no frame times in this JSON{}. It may be a list of numbers, a Chrome or Perfetto trace, a "
                "CapFrameX "
                "capture or a game's log; or name the key that holds them with --column",
                keys_.empty() ? "" : ", whose keys are " + printable(cut_short(join(keys_, ", "), 500)));
        }
        capture_->format = "json";
        std::optional<Time> unit = options_->unit ? options_->unit : unit_in_name(column_);
        if (!unit && options_->timestamps) fail("--timestamps needs --unit, or a --column whose name ends in one");
        const auto head = std::span(times_).first(std::min<std::size_t>(times_.size(), 2000));
        if (!unit) unit = infer_unit({head.begin(), head.end()}, {}, *capture_);
        std::vector<Time>& deltas = capture_->streams.emplace_back().trace.deltas;
        for (std::size_t i = options_->timestamps ? 1 : 0; i < times_.size(); ++i)
            deltas.push_back(frame_length(times_[i] - (options_->timestamps ? times_[i - 1] : 0), *unit));
        if (!options_->timestamps && !column_.starts_with("dt")) refuse_running_times(*capture_, column_);
    }

    const CaptureOptions* options_;
    Capture* capture_;
    FrameEvents events_;
    JsonRecord record_;
    std::vector<double> times_;
    std::string column_;
    std::vector<std::string> keys_;
    std::int64_t frames_ = 0;
    bool may_stay_open_ = false;
};

}  // namespace

void read_json_capture(Lines& lines, const CaptureOptions& options, Capture& capture) {
    JsonCapture reader(options, capture);
    reader.finish(walk_json(lines, {[&](JsonPath path, std::string_view text) { reader.add_value(path, text); },
                                    [&](JsonPath path) { reader.end_map(path); }}));
}

}  // namespace animstep
