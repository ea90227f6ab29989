// The readers behind load_capture. Each starts after the line that it was recognised by, and fills in the capture's
// format and streams.
#pragma once

#include <animstep/formats/captures/capture.hpp>
#include <animstep/io/table.hpp>

namespace animstep {

/// PresentMon's table in every version, and OCAT's, CapFrameX's and FrameView's forms of it.
[[nodiscard]] bool is_presentmon(const Header& header);
void read_presentmon(Lines& lines, const Header& header, bool has_preamble, Capture& capture);
void read_capframex_json(std::string_view text, Capture& capture);

/// Returns false, having read nothing, unless the header is a plain column's, MangoHud's, Fraps's or Unreal's.
bool read_frame_table(Lines& lines, const Header& header, Capture& capture);

/// Numbers with no known header, under a `title` that may be empty. The lines haven't been read yet.
void read_bare_column(Lines& lines, std::string_view title, const CaptureOptions& options, Capture& capture);

/// Returns false, having read nothing, unless `line` is a header with the column that the options name.
bool read_named_column(Lines& lines, std::string_view line, const CaptureOptions& options, Capture& capture);

inline constexpr std::string_view cell_separators = ",;\t|";

inline constexpr std::string_view gfxinfo_marker = "---PROFILEDATA---";
/// The name, if the line starts a window's part of a gfxinfo report.
[[nodiscard]] std::optional<std::string> gfxinfo_window(std::string_view line);
void read_gfxinfo(Lines& lines, std::string window, Capture& capture);
void read_surfaceflinger(Lines& lines, Capture& capture);

/// The value in the middle, or 0 of none.
[[nodiscard]] double median(std::vector<double> values);

}  // namespace animstep
