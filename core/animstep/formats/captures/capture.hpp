// Opens a frame-time capture of any format.
#pragma once

#include <animstep/base/error.hpp>
#include <animstep/timestep/traces/trace.hpp>
#include <optional>
#include <string_view>

namespace animstep {

/// The frames of one swap chain, run or window.
struct Stream {
    std::string process;
    std::optional<std::int64_t> pid;
    std::optional<std::uint64_t> swap_chain;  ///< an address; for formats that have none, the stream's number from 0
    Trace trace;
};

/// What a frame-time file holds.
struct Capture {
    std::string file;
    std::string format;           ///< "presentmon-current", "mangohud", "column" and so on
    std::vector<Stream> streams;  ///< at least one, each with frames; the busiest first
    bool sampled = false;         ///< its rows are taken on a timer, so they can't be replayed as frames
    Diagnostics warnings;
};

/// For a table of the user's own, and a profiler's events.
struct CaptureOptions {
    std::optional<Time> unit;           ///< of a column whose header doesn't say
    std::optional<std::string> column;  ///< to read, whatever else the table holds
    bool timestamps = false;            ///< it holds the time of each frame, and not its length
    std::optional<std::string> event;   ///< that starts each frame
};

/// Reads a file, recognised from its content, or stdin for `-`, or runs a generator given as `gen:...`. Throws Error
/// for bad input.
[[nodiscard]] Capture load_capture(const std::string& source, const CaptureOptions& options = {});
[[nodiscard]] Capture parse_capture(std::string bytes, const std::string& file, const CaptureOptions& options = {});

/// And not an animation or a picture, by its name and its first bytes.
[[nodiscard]] bool looks_like_capture(const std::string& source);

struct StreamChoice {
    std::optional<std::string> process;
    std::optional<std::int64_t> pid;
    std::optional<std::uint64_t> swap_chain;
};

/// The busiest stream that fits the choice, the desktop compositor's only if no other does. If there were others, a
/// note in the capture's warnings says which it was. Throws Error, listing the streams, if none fits.
[[nodiscard]] Stream& choose_stream(Capture& capture, const StreamChoice& choice);

/// That stream's frames, for a clock. Throws Error for a capture that holds samples.
[[nodiscard]] Trace take_trace(Capture& capture, const StreamChoice& choice);

/// "game.exe (pid 12, swap chain 0x1F)"
[[nodiscard]] std::string describe(const Stream& stream);

/// Hexadecimal after `0x`, else decimal.
[[nodiscard]] std::optional<std::uint64_t> try_address(std::string_view text);

inline constexpr std::string_view sampled_advice =
    "the rows are samples taken on a timer, not frames; record again with log_interval=0 in MangoHud's configuration";

}  // namespace animstep
