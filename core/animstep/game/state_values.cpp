#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/game/state_values.hpp>
#include <cmath>

namespace animstep {
namespace {

// As shares of a value's size, or of 1 if it is smaller.
constexpr double double_rounding = 1e-9;  // far above a sum's error, and far below any fault
constexpr double float_rounding = 5e-7;   // four of a float's last bits
constexpr double roundings_added = 30;    // about the root of a probe's frames
constexpr double variable_share = 0.02;

/// A float is printed whole, or in at most the nine digits that name it.
bool could_be_float(double number) {
    if (std::abs(number) > 1e30) return false;
    return static_cast<float>(number) == number || try_number(fmt::format("{:.9g}", number)) == number;
}

void append_state_text(std::string_view text, std::string& state) {
    const bool is_plain = std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
    is_plain ? state.append(text) : state.append(printable(text));
}

}  // namespace

void append_state_value(std::string_view name, std::string_view text, std::string& state) {
    append_state_text(name, state);
    state += '\t';
    append_state_text(text, state);
    state += '\n';
}

StateValues values_of(std::string_view state) {
    StateValues values;
    for (const std::string_view line : split(state, '\n')) {
        if (line.empty()) continue;
        const std::size_t tab = line.find('\t');
        const std::string_view text = line.substr(tab + 1);
        const std::optional<double> number = try_number(text);
        values.push_back({line.substr(0, tab), text, number && std::abs(*number) < 1e150 ? number : std::nullopt});
    }
    std::ranges::stable_sort(values, {}, &StateValue::name);
    return values;
}

const StateValue* find_value(const StateValues& values, std::string_view name) {
    const auto found = std::ranges::lower_bound(values, name, {}, &StateValue::name);
    return found != values.end() && found->name == name ? &*found : nullptr;
}

void ValueScale::add(double number) {
    low = std::min(low, number);
    high = std::max(high, number);
    is_whole = is_whole && number == std::round(number);
    is_float = is_float && could_be_float(number);
}

void ValueScales::add(const StateValues& values) {
    for (const StateValue& value : values) {
        if (value.number)
            scales_.try_emplace(value.name, ValueScale{*value.number, *value.number}).first->second.add(*value.number);
    }
}

ValueScale ValueScales::of(std::string_view name, double number) const {
    const auto found = scales_.find(name);
    ValueScale scale = found == scales_.end() ? ValueScale{number, number} : found->second;
    scale.add(number);
    return scale;
}

StateTolerance parse_state_tolerance(std::string_view text) {
    StateTolerance tolerance;
    if (const std::size_t sign = text.rfind('='); sign != std::string_view::npos) {
        tolerance.pattern = trim(text.substr(0, sign));
        text.remove_prefix(sign + 1);
    }
    text = trim(text);
    tolerance.is_share = text.ends_with('%');
    text.remove_suffix(tolerance.is_share ? 1 : 0);
    tolerance.amount = parse_tolerance(text) / (tolerance.is_share ? 100 : 1);
    return tolerance;
}

double allowed_difference(std::span<const StateTolerance> tolerances, std::string_view name, const ValueScale& scale,
                          bool is_variable) {
    const double size = std::max({1.0, -scale.low, scale.high});
    // A count or a hash is never rounded, however large, so it gets only what lets 3 and 2.9999999999 agree.
    const double share = scale.is_float && !scale.is_whole ? float_rounding : double_rounding;
    const double rounding = std::min(share * size * (is_variable ? roundings_added : 1), scale.is_whole ? 0.1 : size);
    for (auto given = tolerances.rbegin(); given != tolerances.rend(); ++given) {
        if (!matches_pattern(given->pattern, name)) continue;
        return given->is_share && given->amount > 0 ? std::max(given->amount * scale.range(), rounding) : given->amount;
    }
    return std::max(is_variable ? variable_share * scale.range() : 0, rounding);
}

std::array<std::string, 2> spell_apart(const StateValue* a, const StateValue* b) {
    if (a != nullptr && b != nullptr && a->number && b->number) {
        const double gap = std::abs(*a->number - *b->number);
        const double size = std::max(std::abs(*a->number), std::abs(*b->number));
        int digits = 3;
        for (double last = size / 100; digits < 17 && (last * 3 > gap || last > 1); last /= 10) ++digits;
        if (gap > 0 && size < 1e15)
            return {fmt::format("{:.{}g}", *a->number, digits), fmt::format("{:.{}g}", *b->number, digits)};
    }
    const std::string_view first = a != nullptr ? a->text : "nothing";
    const std::string_view second = b != nullptr ? b->text : "nothing";
    // A long text is cut to the part where it first differs.
    constexpr std::size_t most = 60;
    const auto differs = static_cast<std::size_t>(std::ranges::mismatch(first, second).in1 - first.begin());
    const std::size_t from = differs < most * 2 / 3 ? 0 : differs - most / 2;
    const auto excerpt = [&](std::string_view text) {
        return fmt::format("{}{}{}", from > 0 ? "..." : "", printable(text.substr(from, most)),
                           from + most < text.size() ? "..." : "");
    };
    return {excerpt(first), excerpt(second)};
}

}  // namespace animstep
