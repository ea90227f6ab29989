#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/formats/captures/readers.hpp>
#include <animstep/timestep/traces/trace_stats.hpp>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

namespace animstep {
namespace {

using Column = std::optional<std::size_t>;
constexpr Time millisecond = milliseconds(1);

struct Columns {
    explicit Columns(const Header& header)
        : process(header.find({"application"})),
          pid(header.find({"processid"})),
          swap_chain(header.find({"swapchainaddress"})),
          frame_type(header.find({"frametype"})),
          frame(header.find({"msbetweenpresents", "frametime", "cpubusy"})),
          wait(frame == header.find({"cpubusy"}) ? header.find({"cpuwait"}) : std::nullopt),
          start_counter(header.find({"cpustartqpc"})),
          start_time(header.find(
              {"cpustarttime", "cpustarttimeinms", "cpustarttimeinseconds", "cpustartqpctime", "cpustartqpctimeinms"})),
          dropped(header.find({"dropped"})),
          until_shown(header.find({"msuntildisplayed", "displaylatency"})),
          time_shown(header.find({"displayedtime"})),
          between_shown(header.find({"msbetweendisplaychange"})),
          present_time(header.find({"timeinms", "timeinseconds", "timeinqpc", "timeindatetime", "qpctime"})),
          between_starts(header.find({"msbetweenappstart"})) {}

    Column process, pid, swap_chain, frame_type, frame, wait, start_counter, start_time, dropped, until_shown,
        time_shown, between_shown, present_time, between_starts;
};

/// One swap chain, while its rows are read. `cpu_deltas` holds start times until `finish`.
struct Chain {
    Stream stream;
    Time generated;  // intervals of generated frames since the game's last
    Time display;
    std::optional<std::int64_t> first_counter;
    bool has_starts = true;
    bool precise_starts = false;              // some start time has over four digits
    std::vector<Time> summed_starts{Time{}};  // from the intervals between starts, and one past the last

    // The row before, for frame generation that gives one present several rows.
    std::string last_present;
    bool last_generated = false;
    std::optional<Time> last_latency;
};

std::string format_name(const Header& header, bool has_preamble) {
    if (has_preamble) return "capframex-csv";
    if (header.has("resolution") && header.has("gpu") && header.has("cpu")) return "frameview";
    if (header.has("motherboard")) return "ocat";
    if (header.has("msbetweenpresents")) return header.has("presentruntime") ? "presentmon-current" : "presentmon-1x";
    return header.has("frametime") ? "presentmon-v2" : "presentmon-2.0";
}

bool was_shown(Table& table, const Columns& columns) {
    if (const auto dropped = table.flag(columns.dropped)) return !*dropped;
    // Version 2.0 and CapFrameX on Linux write 0 where there is no time, and the others NA.
    const Column column = columns.time_shown    ? columns.time_shown
                          : columns.until_shown ? columns.until_shown
                                                : columns.between_shown;
    return table.time(column, millisecond).value_or(Time{}) != Time{};
}

std::size_t significant_digits(std::string_view number) {
    number = number.substr(0, number.find_first_of("eE"));
    number.remove_prefix(std::min(number.size(), number.find_first_of("123456789")));
    return std::ranges::count_if(number, [](char c) { return c >= '0' && c <= '9'; });
}

/// A driver's generated frame shares the game's present, and each of their rows repeats that present's intervals.
bool repeats_present(Table& table, const Columns& columns, bool generated, Chain& chain) {
    if (!columns.frame_type || !columns.present_time) return false;
    const std::string present = fmt::format("{} {}", table.cell(columns.present_time), table.cell(columns.frame));
    const bool either_generated = std::exchange(chain.last_generated, generated) || generated;
    const bool repeats = std::exchange(chain.last_present, present) == present && either_generated;
    // An application's row after its own generated one ends the present, even if a coarse time makes the next look
    // alike.
    if (repeats && !generated && significant_digits(table.cell(columns.present_time)) <= 4) chain.last_present.clear();
    return repeats;
}

void advance_display(Table& table, const Columns& columns, bool repeats, Chain& chain) {
    const auto latency = columns.frame_type ? table.time(columns.until_shown, millisecond) : std::nullopt;
    const Time since = repeats && latency && chain.last_latency
                           ? *latency - *chain.last_latency
                           : table.time(columns.between_shown, millisecond).value_or(Time{});
    chain.display = scaled(chain.display + since, 1, 1);
    chain.last_latency = latency;
}

/// Counters are taken to run at 10 MHz, and other times to be in milliseconds, until `finish` checks that.
std::optional<Time> read_start(Table& table, const Columns& columns, Chain& chain) {
    const auto counter = table.counter(columns.start_counter);
    chain.precise_starts = chain.precise_starts || counter || significant_digits(table.cell(columns.start_time)) > 4;
    if (!counter) return table.length(columns.start_time, millisecond);
    if (!chain.first_counter) chain.first_counter = counter;
    return scaled(nanoseconds(100), *counter - *chain.first_counter, 1);
}

/// Returns whether the row was a frame of the game.
bool read_row(Table& table, const Columns& columns, Chain& chain) {
    const auto interval = table.length(columns.frame, millisecond);
    const bool shown = was_shown(table, columns);

    const std::string_view type = table.cell(columns.frame_type);
    const bool generated =
        !type.empty() && !same_word(type, "Application") && !same_word(type, "NA") && !same_word(type, "Unknown");
    const bool repeats = repeats_present(table, columns, generated, chain);
    if (shown) advance_display(table, columns, repeats, chain);
    if (!shown) chain.last_latency.reset();
    if (interval && !repeats)
        chain.generated =
            scaled(chain.generated + *interval + table.length(columns.wait, millisecond).value_or(Time{}), 1, 1);
    if (generated || !interval) return false;

    Trace& trace = chain.stream.trace;
    trace.deltas.push_back(std::exchange(chain.generated, {}));
    const auto start = read_start(table, columns, chain);
    chain.has_starts = chain.has_starts && start;
    if (start) trace.cpu_deltas.push_back(*start);
    if (const auto until_next = chain.precise_starts ? std::nullopt : table.length(columns.between_starts, millisecond))
        chain.summed_starts.push_back(scaled(chain.summed_starts.back() + *until_next, 1, 1));
    if (columns.between_shown) {
        trace.shown.push_back(shown ? chain.display : never_shown);
    } else if (columns.until_shown) {
        trace.shown.push_back(shown ? table.time(columns.until_shown, millisecond).value_or(never_shown) : never_shown);
    }
    return true;
}

/// No file records its counter's frequency, and the time columns change unit between versions. The frame times tell.
void correct_start_unit(Trace& trace, bool counters) {
    std::vector<Time>& starts = trace.cpu_deltas;
    std::vector<double> ratios;
    for (std::size_t i = 0; i + 1 < starts.size() && ratios.size() < 1000; ++i) {
        if (starts[i + 1] > starts[i]) ratios.push_back(ratio(trace.deltas[i], starts[i + 1] - starts[i]));
    }
    const double typical = ratios.empty() ? 1 : median(ratios);
    const bool in_seconds = !counters && typical > 100;
    if (!in_seconds && (!counters || std::abs(typical - 1) < 0.15)) return;
    const Time first = starts.front();
    const Time total = total_time(std::span(trace.deltas).first(starts.size() - 1));
    const Time span = starts.back() - first;
    for (Time& start : starts)
        start = in_seconds ? scaled(start - first, 1000, 1) : scaled(start - first, total.ticks, span.ticks);
}

void finish(Chain& chain, const Columns& columns) {
    Trace& trace = chain.stream.trace;
    std::vector<Time>& starts = trace.cpu_deltas;
    // The capture application of versions 2.1 to 2.5 rounds start times to four digits, which is 100 ms after 100 s.
    if (!chain.precise_starts && !starts.empty()) {
        chain.summed_starts.pop_back();
        starts = chain.summed_starts.size() == starts.size() ? chain.summed_starts : std::vector<Time>{};
    }
    if (!chain.has_starts || !std::ranges::is_sorted(starts)) starts = {};
    correct_start_unit(trace, chain.first_counter.has_value());
    std::ignore = total_time(trace.deltas);
    Time start;
    for (std::size_t i = 0; !columns.between_shown && i < trace.shown.size(); start += trace.deltas[i++]) {
        if (trace.shown[i] != never_shown) trace.shown[i] += starts.empty() ? start : starts[i] - starts[0];
    }
    if (std::ranges::count(trace.shown, never_shown) == std::ssize(trace.shown)) trace.shown = {};
    for (std::size_t i = starts.size(); i-- > 0;) starts[i] = i == 0 ? trace.deltas[0] : starts[i] - starts[i - 1];
}

}  // namespace

bool is_presentmon(const Header& header) {
    return header.has("msbetweenpresents") ||
           (header.has("swapchainaddress") &&
            (header.has("frametime") || (header.has("cpubusy") && header.has("cpuwait"))));
}

void read_presentmon(Lines& lines, const Header& header, bool has_preamble, Capture& capture) {
    capture.format = format_name(header, has_preamble);
    const Columns columns(header);
    Table table(lines, header, columns.frame.value_or(0), capture.warnings);
    std::map<std::pair<std::optional<std::int64_t>, std::optional<std::uint64_t>>, std::size_t> index_of;
    std::vector<Chain> chains;
    std::size_t left_out = 0;
    while (table.next_row()) {
        const auto pid = table.counter(columns.pid);
        const auto address = try_address(table.cell(columns.swap_chain));
        if (columns.swap_chain && !address) table.fail_in(*columns.swap_chain, "is not an address");
        const auto [slot, added] = index_of.try_emplace({pid, address}, chains.size());
        if (added) chains.push_back({{std::string(table.cell(columns.process)), pid, address}});
        left_out += read_row(table, columns, chains[slot->second]) ? 0 : 1;
    }
    if (left_out > 0)
        warn(capture.warnings, {capture.file}, "left out {} with a generated frame or no frame time",
             counted(left_out, "row"));
    for (Chain& chain : chains) {
        finish(chain, columns);
        capture.streams.push_back(std::move(chain.stream));
    }
}

}  // namespace animstep
