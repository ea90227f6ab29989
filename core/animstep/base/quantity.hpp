// Numbers, times, rates and distances as people type them. Nothing here looks at the locale.
// The `try_` functions return nothing for bad text; the `parse_` functions throw Error and show the right form.
#pragma once

#include <animstep/base/time.hpp>
#include <optional>
#include <string>
#include <string_view>

namespace animstep {

/// A finite number that fills `text`.
[[nodiscard]] std::optional<double> try_number(std::string_view text);
[[nodiscard]] std::optional<std::int64_t> try_integer(std::string_view text);

/// A decimal count of `unit`s, rounded once, to the nearest tick. Nothing if it is past the limit on times.
[[nodiscard]] std::optional<Time> try_decimal_time(std::string_view text, Time unit, char decimal_point = '.');

/// `ns`, `us`, `ms` or `s`.
[[nodiscard]] std::optional<Time> try_time_unit(std::string_view name);

[[nodiscard]] double parse_number(std::string_view text);
[[nodiscard]] float parse_float(std::string_view text);
/// A number that isn't negative.
[[nodiscard]] double parse_tolerance(std::string_view text);
[[nodiscard]] std::int64_t parse_integer(std::string_view text, std::int64_t least, std::int64_t most);

/// `1.5`, `1.5s`, `250ms` or, given a rate, `12f`. A time within a nanosecond of one of its frames is on that frame.
[[nodiscard]] Time parse_time(std::string_view text, std::optional<Rate> rate = {});

/// As parse_time, but never negative.
[[nodiscard]] Time parse_length(std::string_view text, std::optional<Rate> rate = {});

/// `30`, `30000/1001` or `12.5`. `23.976`, `29.97` and `59.94` are the NTSC fractions.
[[nodiscard]] Rate parse_rate(std::string_view text);

/// Metres in one unit, from `m`, `cm`, `mm`, `in`, `ft` or a number.
[[nodiscard]] double parse_units(std::string_view text);
[[nodiscard]] std::string units_name(double metres);

/// A length in a file's own units, or in metres where it was typed with a unit.
struct Distance {
    double value = 0;
    bool metric = false;

    [[nodiscard]] double in_units(double metres_per_unit) const { return metric ? value / metres_per_unit : value; }
    [[nodiscard]] Distance in_metres(double metres_per_unit) const {
        return {metric ? value : value * metres_per_unit, true};
    }
};

/// `0.001`, `1mm` or `10cm`; never negative.
[[nodiscard]] Distance parse_distance(std::string_view text);

/// For people: "1.75 mm", "2.4 m".
[[nodiscard]] std::string describe_distance(double length, double metres_per_unit);

/// For people: "0.4667 s".
[[nodiscard]] std::string describe(Time time);

}  // namespace animstep
