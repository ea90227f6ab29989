#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/captures/readers.hpp>
#include <animstep/system/files.hpp>
#include <animstep/system/program.hpp>
#include <animstep/timestep/traces/generators.hpp>
#include <animstep/timestep/traces/trace_stats.hpp>
#include <charconv>
#include <tuple>

namespace animstep {
namespace {

/// A table's header comes this early; only a gfxinfo report has more before its data.
constexpr std::uint32_t longest_preamble = 100'000;

std::string_view first_line(std::string_view text) { return trim(text.substr(0, text.find('\n'))); }

bool is_one_number(std::string_view line) {
    while (line.ends_with(';') || line.ends_with(',') || line.ends_with('"')) line.remove_suffix(1);
    if (line.starts_with('"')) line.remove_prefix(1);
    const Time unit = nanoseconds(1);
    return try_decimal_time(line, unit) || try_decimal_time(line, unit, ',') || same_word(line, "nan") ||
           same_word(line, "inf");
}

/// One integer, then rows of three.
bool is_surfaceflinger(std::string_view text) {
    const std::string_view second = first_line(trim(text.substr(std::min(text.size(), text.find('\n')))));
    const auto gaps = std::ranges::count_if(second, is_space);
    return try_integer(first_line(text)) && gaps >= 2 &&
           second.find_first_not_of("0123456789 \t") == std::string_view::npos;
}

/// A title may be in brackets too.
bool is_json_capture(std::string_view text) {
    text = trim(text);
    if (!text.starts_with('[')) return text.starts_with('{');
    const std::string_view first = trim(text.substr(1, text.find_first_of(",]") - 1));
    return first.empty() || first == "null" || first == "NaN" || first == "Infinity" || try_number(first) ||
           contains("{[\"", first.substr(0, 1));
}

bool read_if_header(Lines& lines, std::string_view line, bool has_preamble, const CaptureOptions& options,
                    Capture& capture) {
    for (const char separator : cell_separators) {
        const Header header(line, separator);
        if (is_presentmon(header)) read_presentmon(lines, header, has_preamble, capture);
        if (is_presentmon(header) || read_tracy(lines, header, options, capture) ||
            read_frame_table(lines, header, capture))
            return true;
    }
    return false;
}

/// The cells of a line that could be a header, split at its commonest separator.
std::vector<std::string> column_names(std::string_view line) {
    const char separator =
        std::ranges::max(cell_separators, {}, [&](char each) { return std::ranges::count(line, each); });
    std::vector<std::string_view> cells;
    split_cells(line, separator, cells);
    std::erase(cells, "");
    return {cells.begin(), cells.end()};
}

[[noreturn]] void fail_for_no_frames(const std::string& file, const std::vector<std::string>& columns,
                                     const CaptureOptions& options) {
    if (options.column)
        fail_at({file}, "there is no column {}{}", quote(*options.column),
                columns.empty() ? "; the file has no header" : suggestion(*options.column, columns));
    if (!columns.empty())
        fail_at({file},
                "found no frame times that animstep knows among the columns {}; pick one with --column NAME, and add "
                "--timestamps if it holds running times",
                printable(cut_short(join(columns, ", "), 1000)));
    fail_at({file},
            "found no frame times. This reads PresentMon, OCAT, CapFrameX, FrameView, MangoHud, Fraps, Unreal CSV, "
            "gfxinfo and SurfaceFlinger captures (not their summaries), Tracy's CSV, JSON, a column under the header "
            "dt_ms, dt_us, dt_ns or dt_s, or the one that --column names");
}

void read_any(Lines& lines, const CaptureOptions& options, Capture& capture) {
    const bool own_table = options.column || options.timestamps;
    std::vector<std::string> columns;
    if (is_json_capture(lines.peek())) {
        const bool has_runs = contains(lines.peek(), "\"Runs\"") && !contains(lines.peek(), "\"ph\"");
        return has_runs && !own_table ? read_capframex_json(lines.rest(), capture)
                                      : read_json_capture(lines, options, capture);
    }
    bool has_preamble = false;
    std::string title;
    std::string window;
    std::size_t rows_of_data = 0;
    while (lines.where().line < longest_preamble) {
        if (!options.column && is_one_number(first_line(lines.peek()))) {
            if (is_surfaceflinger(lines.peek()) && !own_table) return read_surfaceflinger(lines, capture);
            if (contains(lower(title), "fps") && !options.unit)
                fail_at(lines.where(),
                        "this column holds rates, not frame times; export frame times, under the header dt_ms");
            if (rows_of_data > 0) break;
            if (contains(title, ",") && contains(first_line(lines.peek()), ","))
                fail_at(
                    lines.where(),
                    "this could be two columns or a title over decimal commas; name the column of frame times dt_ms");
            const std::vector<std::string> cells = column_names(title);
            return read_bare_column(lines, cells.size() == 1 ? cells[0] : title, options, capture);
        }
        const auto line = lines.next();
        if (!line) break;
        const std::string_view text = trim(*line);
        if (options.column && read_named_column(lines, *line, options, capture)) return;
        if (!own_table && text == gfxinfo_marker) return read_gfxinfo(lines, window, capture);
        if (!own_table && read_if_header(lines, *line, has_preamble, options, capture)) {
            if (options.unit)
                warn(capture.warnings, {capture.file}, "the file's header gives the unit, so --unit is not used");
            return;
        }
        if (columns.empty() && !title.empty() && text.size() < 10'000) {
            const std::vector<std::string> cells = column_names(text);
            const bool has_number = std::ranges::any_of(cells, is_one_number);
            if (has_number && std::ranges::none_of(column_names(title), is_one_number)) columns = column_names(title);
        }
        has_preamble = has_preamble || text.starts_with("//") || text.starts_with("\"//");
        window = gfxinfo_window(text).value_or(window);
        if (!text.empty() && !is_comment(text)) title = text;
        rows_of_data += !text.empty() && text.find_first_not_of("0123456789.,;+- \t") == std::string_view::npos ? 1 : 0;
    }
    if (title.empty()) fail_at({capture.file}, "the file is empty");
    fail_for_no_frames(capture.file, columns, options);
}

Capture read_capture(Lines lines, const CaptureOptions& options) {
    Capture capture{.file = lines.file()};
    located({capture.file}, [&] {
        read_any(lines, options, capture);
        for (const Stream& stream : capture.streams)
            std::ignore = total_time(stream.trace.deltas) + total_time(stream.trace.cpu_deltas);
    });
    if (options.event && capture.format != "chrome-trace" && capture.format != "tracy")
        warn(capture.warnings, {capture.file}, "the file has frames and no events, so --event is not used");
    std::erase_if(capture.streams, [](const Stream& stream) { return stream.trace.deltas.empty(); });
    if (capture.streams.empty()) fail_at({capture.file}, "the file has no frames");
    std::ranges::stable_sort(capture.streams, std::greater<>(),
                             [](const Stream& stream) { return stream.trace.deltas.size(); });
    return capture;
}

Lines open_capture(const std::string& source) {
    if (source == "-") {
        if (os::is_terminal(stdin)) fail("- reads a trace from a pipe, and nothing is piped in");
        return {OpenFile(stdin), "stdin", limits::trace_bytes};
    }
    const std::string extension = extension_of(source);
    if (extension == ".tracy") fail_at({source}, "this is Tracy's own format; export it with `tracy-csvexport -u`");
    if (extension == ".pftrace" || extension == ".perfetto-trace")
        fail_at({source}, "this is Perfetto's binary format; convert it with `traceconv json`");
    return {open_for_reading(source, limits::trace_bytes), path_text(source), limits::trace_bytes};
}

bool fits(const Stream& stream, const StreamChoice& choice) {
    const bool named = !choice.process || same_word(stream.process, *choice.process) ||
                       same_word(stream.process, *choice.process + ".exe");
    return named && (!choice.pid || stream.pid == choice.pid) &&
           (!choice.swap_chain || stream.swap_chain == choice.swap_chain);
}

}  // namespace

Capture load_capture(const std::string& source, const CaptureOptions& options) {
    if (!source.starts_with("gen:")) return read_capture(open_capture(source), options);
    Capture capture{.file = source, .format = "generator"};
    capture.streams.emplace_back().trace = located({source}, [&] { return generate_trace(source.substr(4)); });
    return capture;
}

bool looks_like_capture(const std::string& source) {
    constexpr std::array<std::string_view, 9> endings{".csv", ".tsv",   ".txt",     ".log",           ".jsonl",
                                                      ".gz",  ".tracy", ".pftrace", ".perfetto-trace"};
    if (source == "-" || source.starts_with("gen:")) return true;
    if (std::error_code ignored; !std::filesystem::is_regular_file(source, ignored)) return has_ending(source, endings);
    std::string head;
    read_more(open_for_reading(source, limits::trace_bytes).get(), source, 4096, head);
    std::erase_if(head, [](char c) { return c == 0 || static_cast<unsigned char>(c) >= 0x80 || is_space(c); });
    if (!head.starts_with('{') && extension_of(source) != ".json")
        return has_ending(source, endings) && !head.starts_with("frame,time,") && !head.starts_with("HIERARCHY");
    const auto has = [&](const char* key) { return contains(head, key); };
    return head.starts_with('[') ||
           std::ranges::any_of(
               std::array{R"("traceEvents":)", R"("displayTimeUnit":)", R"("Runs":)", R"("op":)", R"("dt_)"}, has);
}

Capture parse_capture(std::string bytes, const std::string& file, const CaptureOptions& options) {
    return read_capture(Lines(std::move(bytes), file), options);
}

Stream& choose_stream(Capture& capture, const StreamChoice& choice) {
    for (const bool allow_desktop : {false, true}) {
        for (Stream& stream : capture.streams) {
            if (!fits(stream, choice) || (!allow_desktop && same_word(stream.process, "dwm.exe"))) continue;
            if (capture.streams.size() > 1) {
                note(capture.warnings, {capture.file},
                     "using {}, one of {} streams; choose with --process, --pid or --swap-chain", describe(stream),
                     capture.streams.size());
            }
            return stream;
        }
    }
    std::string list;
    for (const Stream& stream : capture.streams)
        list += fmt::format("\n  {}: {}", describe(stream), counted(stream.trace.deltas.size(), "frame"));
    fail_at({capture.file}, "no stream fits that choice; the capture has:{}", list);
}

Trace take_trace(Capture& capture, const StreamChoice& choice) {
    if (capture.sampled) fail_at({capture.file}, "{}", sampled_advice);
    return std::move(choose_stream(capture, choice).trace);
}

std::string describe(const Stream& stream) {
    std::vector<std::string> details;
    if (stream.pid) details.push_back(fmt::format("pid {}", *stream.pid));
    if (stream.swap_chain) details.push_back(fmt::format("swap chain 0x{:X}", *stream.swap_chain));
    return (stream.process.empty() ? "unnamed" : printable(stream.process)) +
           (details.empty() ? "" : " (" + join(details, ", ") + ")");
}

std::optional<std::uint64_t> try_address(std::string_view text) {
    const bool hex = text.starts_with("0x") || text.starts_with("0X");
    text.remove_prefix(hex ? 2 : 0);
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, hex ? 16 : 10);
    return error == std::errc{} && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

double median(std::vector<double> values) {
    if (values.empty()) return 0;
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::nth_element(values.begin(), middle, values.end());
    return *middle;
}

}  // namespace animstep
