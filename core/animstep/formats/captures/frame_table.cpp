#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/captures/readers.hpp>
#include <animstep/timestep/traces/trace_stats.hpp>

// Captures with one stream and one column that matters.
namespace animstep {
namespace {

void warn_of_missing(std::size_t rows, Capture& capture) {
    if (rows > 0) warn(capture.warnings, {capture.file}, "left out {} with no frame time", counted(rows, "row"));
}

void read_column(Table& table, std::size_t column, Time unit, Capture& capture) {
    std::vector<Time>& deltas = capture.streams.emplace_back().trace.deltas;
    const bool unreal = capture.format == "unreal-csv";
    std::size_t missing = 0;
    // Unreal closes with a line of metadata, which can have a number under FrameTime.
    while (table.next_row() && !(unreal && contains(table.line(), "[HasHeaderRowAtEnd]"))) {
        const auto delta = table.length(column, unit);
        if (delta) deltas.push_back(*delta);
        missing += delta ? 0 : 1;
        table.take_plain_lengths(unit, deltas);
    }
    warn_of_missing(missing, capture);
}

void read_stamps(Table& table, std::size_t column, Time unit, Capture& capture) {
    std::vector<Time>& deltas = capture.streams.emplace_back().trace.deltas;
    const bool fraps = capture.format == "fraps";
    std::optional<Time> previous;
    while (table.next_row()) {
        const auto time = fraps ? table.length(column, unit) : table.stamp(column, unit);
        if (!time) table.fail_in(column, "is missing, and each row needs its running time");
        if (previous && *time < *previous) {
            table.fail_in(column,
                          fraps ? "is less than the row before, but Fraps writes a running time; if these are frame "
                                  "times, name the column dt_ms"
                                : "is less than the row before; if these are frame times, leave out --timestamps");
        }
        if (previous) deltas.push_back(*time - *previous);
        previous = time;
    }
}

void read_mangohud(Table& table, std::size_t column, Capture& capture) {
    const auto fps = table.header().find({"fps"});
    const auto elapsed = table.header().find({"elapsed"});
    std::vector<Time>& deltas = capture.streams.emplace_back().trace.deltas;
    std::vector<double> products;
    std::optional<double> first;
    double last = 0;
    std::size_t missing = 0;
    for (bool first_row = true; table.next_row(); first_row = false) {
        if (first_row && table.number(column).value_or(0) > 1e7) {
            warn(capture.warnings, {capture.file},
                 "the first row had no frame before it to measure from, so it is left out");
            continue;
        }
        const auto delta = table.length(column, milliseconds(1));
        missing += delta ? 0 : 1;
        if (!delta) continue;
        deltas.push_back(*delta);
        if (products.size() < 1000) products.push_back(table.number(fps).value_or(0) * delta->milliseconds());
        last = table.number(elapsed).value_or(last);
        if (!first) first = last;
    }
    warn_of_missing(missing, capture);
    // Before 0.6.9 the same header meant microseconds.
    if (median(products) > 30'000) {
        for (Time& delta : deltas) delta = scaled(delta, 1, 1000);
    }
    if (deltas.size() < 3 || last <= first.value_or(last)) return;
    const double covered = total_time(std::span(deltas).subspan(1)).seconds() / ((last - first.value_or(0)) * 1e-9);
    capture.sampled = covered < 0.9 || covered > 1.1;
}

std::vector<double> first_values(const Lines& lines) {
    std::vector<double> values;
    for (const std::string_view line : split(lines.peek().substr(0, 20'000), '\n')) {
        std::string digits(trim(line));
        std::erase_if(digits, [](char c) { return c == '"' || c == ';'; });
        digits.erase(digits.find_last_not_of(", ") + 1);
        std::ranges::replace(digits, ',', '.');
        if (const auto value = try_number(digits)) values.push_back(*value);
    }
    return values;
}

}  // namespace

bool read_frame_table(Lines& lines, const Header& header, Capture& capture) {
    for (const auto& [name, unit] : frame_units) {
        const auto column =
            header.find({fmt::format("dt_{}", name), fmt::format("dt {}", name), fmt::format("dt ({})", name)});
        if (!column) continue;
        capture.format = "column";
        Table table(lines, header, *column, capture.warnings);
        read_column(table, *column, unit, capture);
        return true;
    }
    if (const auto running = header.find({"time (ms)"}); running && header.has("frame")) {
        capture.format = "fraps";
        Table table(lines, header, *running, capture.warnings);
        read_stamps(table, *running, milliseconds(1), capture);
        return true;
    }
    const auto column = header.find({"frametime"});
    if (!column && header.has("fps") && header.has("cpu_load"))
        fail_at(lines.where(), "this MangoHud log has no frametime column; record with MangoHud 0.6 or later");
    if (!column || header.names.size() == 1) return false;
    const bool mangohud = header.has("fps") && (header.names[0] == "fps" || header.has("elapsed"));
    const auto from_unreal = [](const std::string& name) {
        return name == "events" || name.ends_with("threadtime") || contains(name, "/");
    };
    if (!mangohud && std::ranges::none_of(header.names, from_unreal)) {
        fail_at(lines.where(),
                "the unit of the FrameTime column is unknown; pass --column FrameTime and --unit, or name it dt_ms, "
                "dt_us, dt_ns or dt_s");
    }
    capture.format = mangohud ? "mangohud" : "unreal-csv";
    Table table(lines, header, *column, capture.warnings, !mangohud);
    mangohud ? read_mangohud(table, *column, capture) : read_column(table, *column, milliseconds(1), capture);
    return true;
}

bool read_named_column(Lines& lines, std::string_view line, const CaptureOptions& options, Capture& capture) {
    const std::string wanted = lower(trim(options.column.value_or("")));
    std::vector<std::string_view> cells;
    for (const char separator : cell_separators) {
        const Header header(line, separator);
        const auto column = header.find({wanted});
        if (!column) continue;
        split_cells(line, separator, cells);
        const std::string name(cells[*column]);
        const auto unit = options.unit ? options.unit : unit_in_name(name);
        if (!unit)
            fail_at(lines.where(), "the name {} doesn't end in a unit; pass --unit ns, us, ms or s", quote(name));
        capture.format = "column";
        Table table(lines, header, *column, capture.warnings);
        (options.timestamps ? read_stamps : read_column)(table, *column, *unit, capture);
        if (!options.timestamps && !wanted.starts_with("dt")) refuse_running_times(capture, name);
        return true;
    }
    return false;
}

void read_bare_column(Lines& lines, std::string_view title, const CaptureOptions& options, Capture& capture) {
    if (options.timestamps && !options.unit)
        fail_at({lines.file()}, "--timestamps needs --unit, or a --column whose name ends in one");
    capture.format = "column";
    // "1,16" then "2,17" is more likely a frame's number and its time than two decimals.
    const std::vector<std::string_view> rows = split(lines.peek().substr(0, 200), '\n');
    const auto leading = [&](std::size_t row) {
        return contains(rows[row], ",") && !trim(rows[row]).ends_with(',') ? try_integer(split(rows[row], ',')[0])
                                                                           : std::nullopt;
    };
    if (rows.size() > 3 && leading(0).value_or(2) <= 1 && leading(1) == leading(0).value_or(0) + 1 &&
        leading(2) == leading(0).value_or(0) + 2) {
        fail_at({lines.file(), lines.where().line + 1},
                "this could be two columns or decimal commas; add a header such as frame,dt_ms");
    }
    const std::optional<Time> named = unit_in_name(title);
    // A title can end in what looks like a unit, as in "Run of 30 s", so that counts only where it fits too.
    const Time each = options.unit ? *options.unit : infer_unit(first_values(lines), named, capture);
    if (!title.empty() && named != each)
        warn(capture.warnings, lines.where(), "{} is not a header that animstep knows, so it is taken for a title",
             quote(title));
    Table table(lines, Header("frame time", ';'), 0, capture.warnings);
    (options.timestamps ? read_stamps : read_column)(table, 0, each, capture);
}

}  // namespace animstep
