// The unit of numbers that come without one.
#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/formats/captures/readers.hpp>

namespace animstep {

std::optional<Time> unit_in_name(std::string_view name) {
    while (name.ends_with(')') || name.ends_with(']')) name.remove_suffix(1);
    std::size_t start = name.find_last_of("_-./ ([") + 1;
    for (std::size_t i = start + 1; i < name.size(); ++i) {
        if (name[i] >= 'A' && name[i] <= 'Z' && name[i - 1] >= 'a' && name[i - 1] <= 'z') start = i;
    }
    const std::string word = lower(name.substr(start));
    constexpr std::array<Named<std::string_view>, 7> stems{{{"milli", "ms"},
                                                            {"msec", "ms"},
                                                            {"micro", "us"},
                                                            {"usec", "us"},
                                                            {"nano", "ns"},
                                                            {"nsec", "ns"},
                                                            {"sec", "s"}}};
    for (const auto& [stem, unit] : stems) {
        if (word.starts_with(stem)) return try_time_unit(unit);
    }
    return try_time_unit(word);
}

void refuse_running_times(const Capture& capture, std::string_view column) {
    const std::vector<Time>& values = capture.streams.back().trace.deltas;
    if (values.size() < 4 || std::ranges::adjacent_find(values, std::greater_equal<>()) != values.end()) return;
    if (values.back() < milliseconds(1000) && values[0] > Time{} && values.size() < 10) return;
    fail_at({capture.file},
            "{} rises at every row, so it looks like running times; add --timestamps, or if these are frame "
            "times name the column dt_ms",
            column.empty() ? "the list" : "the column " + quote(column));
}

Time infer_unit(std::vector<double> values, std::optional<Time> named, Capture& capture) {
    std::erase_if(values, [](double value) { return value <= 0; });
    // Running times rise at every row, and start within a frame or two of 0.
    const bool rises = values.size() >= 5 && std::ranges::adjacent_find(values, std::greater_equal<>()) == values.end();
    if (rises && values[0] < 2 * (values.back() - values[0]) / static_cast<double>(values.size() - 1)) {
        fail_at({capture.file},
                "the column has no header and looks like running times; pass --timestamps and --unit, or if these "
                "are frame times add a header such as dt_ms");
    }
    const double typical = median(values);
    std::vector<std::string> plausible;
    for (const auto& [name, unit] : frame_units) {
        const double length = typical * unit.seconds();
        if (length >= 0.0002 && length <= 1) plausible.emplace_back(name);
    }
    if (plausible.size() != 1) {
        fail_at({capture.file},
                "the column has no header, and a typical value of {:g} {}; pass --unit, or add a header such as dt_ms",
                typical, plausible.empty() ? "fits no unit" : "could be in " + join(plausible, " or "));
    }
    const Time unit = choose("unit", plausible[0], frame_units);
    if (named == unit) return unit;
    note(capture.warnings, {capture.file},
         "the column has no header; reading it as {}, which makes a typical frame {:.4g} ms (--unit overrides this)",
         plausible[0], typical * unit.milliseconds());
    return unit;
}

}  // namespace animstep
