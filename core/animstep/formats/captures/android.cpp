#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/sort_uniquely.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/captures/readers.hpp>
#include <map>

namespace animstep {
namespace {

/// Nanosecond stamps. Dumps that were joined overlap, so stamps may repeat and come out of order.
class Stamps {
public:
    /// 0 and the largest integer both stand for "no value".
    void add(std::string_view text, const Lines& lines) {
        const auto stamp = try_integer(text);
        if (!stamp || *stamp < 0) fail_at(lines.where(), "{} is not a time stamp in nanoseconds", quote(text));
        if (*stamp != 0 && *stamp != std::numeric_limits<std::int64_t>::max()) stamps_.push_back(*stamp);
    }

    [[nodiscard]] Trace to_trace(bool are_display_times) {
        sort_uniquely(stamps_);
        Trace trace;
        for (std::size_t i = 1; i < stamps_.size(); ++i) {
            trace.deltas.push_back(scaled(nanoseconds(1), stamps_[i] - stamps_[i - 1], 1));
            if (are_display_times) trace.shown.push_back(scaled(nanoseconds(1), stamps_[i] - stamps_[0], 1));
        }
        return trace;
    }

private:
    std::vector<std::int64_t> stamps_;
};

void warn_of_cut(const Lines& lines, Capture& capture) {
    warn(capture.warnings, lines.where(), "the last line has no line end and looks cut off, so it is left out");
}

/// Reads up to the closing marker.
void read_profile_table(Lines& lines, Stamps& stamps, Capture& capture) {
    std::optional<Header> header;
    std::vector<std::string_view> cells;
    while (const auto line = lines.next()) {
        if (trim(*line) == gfxinfo_marker) return;
        if (trim(*line).empty()) continue;
        if (!header) {
            header.emplace(*line, contains(*line, ";") ? ';' : ',');
            continue;
        }
        const auto flags = header->find({"flags"});
        const auto vsync = header->find({"intendedvsync"});
        if (!flags || !vsync)
            fail_at(lines.where(), "the table has no Flags and IntendedVsync columns; dump with `framestats`");
        split_cells(*line, header->separator, cells);
        if (cells.size() <= std::max(*flags, *vsync) + 1) {
            if (lines.unterminated()) return warn_of_cut(lines, capture);
            fail_at(lines.where(), "the row ends before its IntendedVsync cell");
        }
        // The other flags mark frames that were drawn, such as the first after a change of layout.
        constexpr std::int64_t skipped_frame = 8;
        if ((located(lines.where(), [&] { return parse_integer(cells[*flags], 0, 1 << 30); }) & skipped_frame) == 0)
            stamps.add(cells[*vsync], lines);
    }
}

}  // namespace

void read_gfxinfo(Lines& lines, std::string window, Capture& capture) {
    capture.format = "android-gfxinfo";
    std::map<std::string, Stamps> windows;
    read_profile_table(lines, windows[window], capture);
    while (const auto line = lines.next()) {
        if (const auto name = gfxinfo_window(*line)) window = *name;
        if (trim(*line) == gfxinfo_marker) read_profile_table(lines, windows[window], capture);
    }
    for (auto& [name, stamps] : windows)
        capture.streams.push_back({name, {}, capture.streams.size(), stamps.to_trace(false)});
}

std::optional<std::string> gfxinfo_window(std::string_view line) {
    line = trim(line);
    if (line.starts_with("Window:")) return std::string(trim(line.substr(7)));
    const std::size_t end = line.find("/android.view.ViewRootImpl");  // older releases name windows only so
    return end == std::string_view::npos ? std::nullopt : std::optional<std::string>(line.substr(0, end));
}

void read_surfaceflinger(Lines& lines, Capture& capture) {
    capture.format = "android-surfaceflinger";
    Stamps stamps;
    while (const auto line = lines.next()) {
        std::string spaced(*line);
        std::ranges::replace(spaced, '\t', ' ');
        std::vector<std::string_view> cells = split(spaced, ' ');
        std::erase(cells, "");
        if (cells.size() == 3) {
            stamps.add(cells[1], lines);
        } else if (lines.unterminated() && !cells.empty()) {
            warn_of_cut(lines, capture);
        } else if (cells.size() > 1 ||
                   (cells.size() == 1 && !try_integer(cells[0]))) {  // each dump starts with its period
            fail_at(lines.where(), "expected three time stamps, found {}", quote(*line));
        }
    }
    capture.streams.emplace_back().trace = stamps.to_trace(true);
}

}  // namespace animstep
