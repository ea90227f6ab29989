#include <animstep/base/fail.hpp>
#include <animstep/base/limits.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/base/wide_int.hpp>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>

namespace animstep {
namespace {

constexpr std::int64_t most_ticks = limits::days * 86'400 * Time::per_second;

constexpr std::array<Named<double>, 6> length_units{
    {{"m", 1}, {"cm", 0.01}, {"mm", 0.001}, {"km", 1000}, {"in", 0.0254}, {"ft", 0.3048}}};

template <class T>
std::optional<T> from_text(std::string_view text) {
    if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size()) return {};
    return value;
}

/// digits * 10^exponent
struct Decimal {
    std::int64_t digits = 0;
    std::int64_t exponent = 0;
};

std::optional<Decimal> read_decimal(std::string_view text, char point) {
    const bool negative = text.starts_with('-');
    std::size_t at = negative || text.starts_with('+') ? 1 : 0;
    Decimal number;
    bool any = false;
    bool fraction = false;
    for (; at < text.size(); ++at) {
        if (text[at] >= '0' && text[at] <= '9') {
            any = true;
            const bool fits = number.digits < 900'000'000'000'000'000;
            if (fits) number.digits = number.digits * 10 + (text[at] - '0');
            number.exponent += (fits ? 0 : 1) - (fraction ? 1 : 0);
        } else if (text[at] == point && !fraction) {
            fraction = true;
        } else {
            break;
        }
    }
    if (!any) return {};
    if (at < text.size()) {
        const auto power = text[at] == 'e' || text[at] == 'E' ? from_text<int>(text.substr(at + 1)) : std::nullopt;
        if (!power) return {};
        number.exponent += *power;
    }
    if (negative) number.digits = -number.digits;
    return number;
}

/// Splits "250 ms" into "250" and "ms".
std::pair<std::string_view, std::string> split_unit(std::string_view text) {
    text = trim(text);
    const std::size_t end = text.find_last_of("0123456789.") + 1;
    return {text.substr(0, end), lower(trim(text.substr(end)))};
}

std::string comma_advice(std::string_view text) {
    return text.find(',') == std::string_view::npos ? "" : " (the decimal mark is a point)";
}

}  // namespace

std::optional<double> try_number(std::string_view text) {
    const auto value = from_text<double>(text);
    return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<std::int64_t> try_integer(std::string_view text) { return from_text<std::int64_t>(text); }

std::optional<Time> try_decimal_time(std::string_view text, Time unit, char decimal_point) {
    auto number = read_decimal(text, decimal_point);
    if (!number) return {};
    if (number->digits == 0 || number->exponent < -37) return Time{};
    // Most times have few decimals, which divide the unit exactly and spare a 128-bit division.
    for (; number->exponent < 0 && unit.ticks % 10 == 0; ++number->exponent) unit.ticks /= 10;
    WideInt ticks = WideInt{number->digits} * unit.ticks;
    for (; number->exponent > 0 && ticks <= most_ticks && ticks >= -most_ticks; --number->exponent) ticks *= 10;
    if (number->exponent < 0) {
        WideInt divisor = 1;
        for (; number->exponent < 0; ++number->exponent) divisor *= 10;
        ticks = divide_nearest(ticks, divisor);
    }
    if (ticks > most_ticks || ticks < -most_ticks) return {};
    return Time{static_cast<std::int64_t>(ticks)};
}

std::optional<Time> try_time_unit(std::string_view name) {
    if (name == "s") return milliseconds(1000);
    if (name == "ms") return milliseconds(1);
    if (name == "us" || name == "µs") return nanoseconds(1000);
    if (name == "ns") return nanoseconds(1);
    return {};
}

double parse_number(std::string_view text) {
    const auto value = try_number(trim(text));
    if (!value) fail("{} is not a finite number{}", quote(text), comma_advice(text));
    if (std::abs(*value) > limits::magnitude)
        fail("{} is too large; the limit is {:g}", quote(text), limits::magnitude);
    return *value;
}

float parse_float(std::string_view text) {
    // Straight to float, because rounding through a double can change the last bit of what a bake wrote.
    float value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    const bool usual = error == std::errc{} && end == text.data() + text.size() && std::abs(value) <= limits::magnitude;
    return usual ? value : static_cast<float>(parse_number(text));
}

double parse_tolerance(std::string_view text) {
    const double value = parse_number(text);
    if (value < 0) fail("{} is negative; give 0 or more", quote(text));
    return value;
}

std::int64_t parse_integer(std::string_view text, std::int64_t least, std::int64_t most) {
    std::optional<std::int64_t> value = try_integer(trim(text));
    if (!value) {
        const auto real = try_number(trim(text));  // "1e6", "2.0"
        if (real && std::abs(*real) < 9e15 && *real == std::floor(*real)) value = static_cast<std::int64_t>(*real);
    }
    if (!value || *value < least || *value > most) {
        fail("{} is not a whole number from {} to {}", quote(text), least, most);
    }
    return *value;
}

Time parse_time(std::string_view text, std::optional<Rate> rate) {
    const auto [number, suffix] = split_unit(text);
    const bool frames = suffix == "f" && rate;
    const std::optional<Time> unit = frames ? frame_time(*rate, 1) : try_time_unit(suffix.empty() ? "s" : suffix);
    if (!unit || !read_decimal(number, '.')) {
        fail("{} is not a time; write it like 1.5, 1.5s{}{}", quote(text), rate ? ", 250ms or 12f" : " or 250ms",
             comma_advice(text));
    }
    const auto time = try_decimal_time(number, *unit);
    if (!time) fail("the time {} is out of range; the limit is {} days", quote(text), limits::days);
    if (const auto frame = try_integer(number); frames && frame) return frame_time(*rate, *frame);
    return rate ? snap_to_frame(*rate, *time) : *time;
}

Time parse_length(std::string_view text, std::optional<Rate> rate) {
    const Time time = parse_time(text, rate);
    if (time < Time{}) fail("{} is negative; give a time of 0 or more", quote(text));
    return time;
}

Rate parse_rate(std::string_view text) {
    const auto [number, suffix] = split_unit(text);
    const std::size_t slash = number.find('/');
    const auto top = try_number(trim(number.substr(0, slash)));
    const auto bottom = slash == std::string_view::npos ? 1.0 : try_number(trim(number.substr(slash + 1)));
    if (!top || !bottom || !(suffix.empty() || suffix == "hz" || suffix == "fps")) {
        fail("{} is not a rate; write it like 30, 29.97 or 30000/1001{}", quote(text), comma_advice(text));
    }
    const double hz = *top / *bottom;
    if (!(*bottom > 0 && hz >= 0.001 && hz <= limits::hz)) {
        fail("the rate {} is out of range; the limits are 0.001 and {} Hz", quote(text), limits::hz);
    }
    constexpr std::array<std::pair<double, int>, 5> ntsc{
        {{23.976, 24}, {29.97, 30}, {47.952, 48}, {59.94, 60}, {119.88, 120}}};
    for (const auto& [typed, whole] : ntsc) {
        if (slash == std::string_view::npos && hz == typed) return {std::int64_t{whole} * 1000, 1001};
    }
    const bool exact = *top == std::floor(*top) && *bottom == std::floor(*bottom) && *bottom <= 1e7;
    const Rate rate = exact ? Rate{std::llround(*top), std::llround(*bottom)} : Rate{std::llround(hz * 1e6), 1'000'000};
    const std::int64_t common = std::gcd(rate.numerator, rate.denominator);
    return {rate.numerator / common, rate.denominator / common};
}

double parse_units(std::string_view text) {
    if (const auto metres = try_number(trim(text)); metres && *metres >= 1e-9 && *metres <= 1e9) return *metres;
    return choose("unit", text, length_units);
}

std::string units_name(double metres) {
    const std::string_view name = name_of(metres, length_units);
    return name.empty() ? fmt::format("{}", metres) : std::string(name);
}

Distance parse_distance(std::string_view text) {
    const auto [number, suffix] = split_unit(text);
    const auto value = try_number(number);
    if (!value || *value < 0 || *value > limits::magnitude) {
        fail("{} is not a distance; write it like 0.001, 1mm or 10cm{}", quote(text), comma_advice(text));
    }
    return suffix.empty() ? Distance{*value, false} : Distance{*value * choose("unit", suffix, length_units), true};
}

std::string describe_distance(double length, double metres_per_unit) {
    const double metres = length * metres_per_unit;
    if (metres >= 0.9995) return fmt::format("{:.4g} m", metres);
    const int decimals = metres < 1e-5 ? 5 : metres < 0.01 ? 3 : 1;
    return trimmed_decimals(metres * 1000, decimals) + " mm";
}

std::string describe(Time time) { return trimmed_decimals(time.seconds(), 4) + " s"; }

}  // namespace animstep
