// Small operations on strings, and words for messages.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace animstep {

[[nodiscard]] constexpr bool is_space(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

[[nodiscard]] constexpr std::string_view trim(std::string_view text) {
    while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
    return text;
}

[[nodiscard]] constexpr bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

/// ASCII letters only, whatever the locale.
[[nodiscard]] std::string lower(std::string_view text);
[[nodiscard]] bool same_word(std::string_view a, std::string_view b);

/// Whether the text ends in any of these, which are in lower case, whatever its own case.
[[nodiscard]] bool has_ending(std::string_view text, std::span<const std::string_view> endings);

[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);
[[nodiscard]] std::string join(std::span<const std::string> parts, std::string_view separator);

/// The length of the UTF-8 character that `text` starts with, or 0 if it is malformed.
[[nodiscard]] std::size_t utf8_length(std::string_view text);

/// At most so many bytes from the start, and no part of a character.
[[nodiscard]] std::string_view cut_short(std::string_view text, std::size_t bytes);

/// Control characters and malformed bytes spelled out, so that a name can't start a new line or drive a terminal.
[[nodiscard]] std::string printable(std::string_view text);

/// Printable, in double quotes, and cut short if it is very long.
[[nodiscard]] std::string quote(std::string_view text);

/// "1 key", "2 keys".
[[nodiscard]] std::string counted(std::size_t count, std::string_view one, std::string_view many = {});

/// At most `decimals` decimals, with no trailing zeros.
[[nodiscard]] std::string trimmed_decimals(double value, int decimals);

/// `; did you mean "hero"?`, or else a short list of what is there.
[[nodiscard]] std::string suggestion(std::string_view typed, std::span<const std::string_view> known);
[[nodiscard]] std::string suggestion(std::string_view typed, std::span<const std::string> known);

/// `*` matches any run of characters and `?` any one.
[[nodiscard]] bool matches_pattern(std::string_view pattern, std::string_view text);

/// A row in a table of the words that users type for an enum.
template <class T>
struct Named {
    std::string_view name;
    T value;
};

/// Where `typed` is in `names`, ignoring case. Throws Error with a suggestion if it isn't there.
[[nodiscard]] std::size_t choose_index(std::string_view what, std::string_view typed,
                                       std::span<const std::string_view> names);

template <class T, std::size_t N>
[[nodiscard]] T choose(std::string_view what, std::string_view typed, const std::array<Named<T>, N>& table) {
    std::array<std::string_view, N> names;
    for (std::size_t i = 0; i < N; ++i) names[i] = table[i].name;
    return table[choose_index(what, typed, names)].value;
}

/// The first name for `value`, or "" if it has none.
template <class T, std::size_t N>
[[nodiscard]] std::string_view name_of(T value, const std::array<Named<T>, N>& table) {
    for (const Named<T>& row : table) {
        if (row.value == value) return row.name;
    }
    return {};
}

}  // namespace animstep
