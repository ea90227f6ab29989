// The readers behind load_capture. Each starts after the line that it was recognised by, and fills in the capture's
// format and streams.
#pragma once

#include <animstep/base/text.hpp>
#include <animstep/formats/captures/capture.hpp>
#include <animstep/io/table.hpp>

namespace animstep {

/// PresentMon's table in every version, and OCAT's, CapFrameX's and FrameView's forms of it.
[[nodiscard]] bool is_presentmon(const Header& header);
void read_presentmon(Lines& lines, const Header& header, bool has_preamble, Capture& capture);
void read_capframex_json(std::string_view text, Capture& capture);

/// Any other JSON, which hasn't been read yet.
void read_json_capture(Lines& lines, const CaptureOptions& options, Capture& capture);

/// Returns false, having read nothing, unless the header is one of tracy-csvexport's.
bool read_tracy(Lines& lines, const Header& header, const CaptureOptions& options, Capture& capture);

/// Returns false, having read nothing, unless the header is a plain column's, MangoHud's, Fraps's or Unreal's.
bool read_frame_table(Lines& lines, const Header& header, Capture& capture);

/// Numbers with no known header, under a `title` that may be empty. The lines haven't been read yet.
void read_bare_column(Lines& lines, std::string_view title, const CaptureOptions& options, Capture& capture);

/// Returns false, having read nothing, unless `line` is a header with the column that the options name.
bool read_named_column(Lines& lines, std::string_view line, const CaptureOptions& options, Capture& capture);

inline constexpr std::array<Named<Time>, 4> frame_units{
    {{"ns", nanoseconds(1)}, {"us", nanoseconds(1000)}, {"ms", milliseconds(1)}, {"s", milliseconds(1000)}}};

inline constexpr std::string_view cell_separators = ",;\t|";

inline constexpr std::string_view gfxinfo_marker = "---PROFILEDATA---";
/// The name, if the line starts a window's part of a gfxinfo report.
[[nodiscard]] std::optional<std::string> gfxinfo_window(std::string_view line);
void read_gfxinfo(Lines& lines, std::string window, Capture& capture);
void read_surfaceflinger(Lines& lines, Capture& capture);

/// From "time_s", "Frame time (ms)", "deltaMs" and the like.
[[nodiscard]] std::optional<Time> unit_in_name(std::string_view name);

/// The one unit in which these are frames, from 0.2 ms to 1 s. That range is wider than the step between units, so some
/// fit two, which is an error. It is announced unless it is the `named` one.
[[nodiscard]] Time infer_unit(std::vector<double> values, std::optional<Time> named, Capture& capture);

/// Throws Error if the last stream's frame times rise at every row, as running times do.
void refuse_running_times(const Capture& capture, std::string_view column);

/// The value in the middle, or 0 of none.
[[nodiscard]] double median(std::vector<double> values);

}  // namespace animstep
