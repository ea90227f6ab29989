#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <numeric>

namespace animstep {
namespace {

constexpr std::size_t longest_quote = 120;

char lower_letter(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c; }

/// Edits between two words, where swapping neighbours is one edit.
std::size_t edit_distance(const std::string& a, const std::string& b) {
    std::vector<std::size_t> older(b.size() + 1);
    std::vector<std::size_t> above(b.size() + 1);
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        older.swap(above);
        above.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            if (swapped) row[j] = std::min(row[j], older[j - 2] + 1);
        }
    }
    return row.back();
}

}  // namespace

std::string lower(std::string_view text) {
    std::string result(text);
    std::ranges::transform(result, result.begin(), lower_letter);
    return result;
}

bool same_word(std::string_view a, std::string_view b) {
    return std::ranges::equal(a, b, [](char x, char y) { return lower_letter(x) == lower_letter(y); });
}

bool has_ending(std::string_view text, std::span<const std::string_view> endings) {
    const auto is_same = [](char ours, char theirs) {
        return ours == (theirs >= 'A' && theirs <= 'Z' ? theirs + 32 : theirs);
    };
    return std::ranges::any_of(endings, [&](std::string_view ending) {
        return text.size() >= ending.size() && std::equal(ending.rbegin(), ending.rend(), text.rbegin(), is_same);
    });
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos; text.remove_prefix(end + 1)) {
        parts.push_back(text.substr(0, end));
    }
    parts.push_back(text);
    return parts;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
    return fmt::format("{}", fmt::join(parts, separator));
}

std::size_t utf8_length(std::string_view text) {
    const auto* end = text.begin();
    return utf8::internal::validate_next(end, text.end()) == utf8::internal::UTF8_OK ? end - text.begin() : 0;
}

std::string_view cut_short(std::string_view text, std::size_t bytes) {
    for (std::size_t back = 1; back <= 3 && back <= bytes && bytes < text.size(); ++back) {
        if (utf8_length(text.substr(bytes - back)) > back) return text.substr(0, bytes - back);
    }
    return text.substr(0, bytes);
}

std::string printable(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const std::size_t length = utf8_length(text);
        const auto lead = static_cast<unsigned char>(text[0]);
        const bool plain = length != 0 && lead >= 0x20 && lead != 0x7F;
        result += plain ? std::string(text.substr(0, length)) : fmt::format("\\x{:02x}", lead);
        text.remove_prefix(plain ? length : 1);
    }
    return result;
}

std::string quote(std::string_view text) {
    return '"' + printable(cut_short(text, longest_quote)) + (text.size() > longest_quote ? "...\"" : "\"");
}

std::string counted(std::size_t count, std::string_view one, std::string_view many) {
    if (count == 1) return fmt::format("1 {}", one);
    return many.empty() ? fmt::format("{} {}s", count, one) : fmt::format("{} {}", count, many);
}

std::string trimmed_decimals(double value, int decimals) {
    std::string text = fmt::format("{:.{}f}", value, decimals);
    if (contains(text, ".")) text.erase(text.find_last_not_of('0') + 1);
    if (text.back() == '.') text.pop_back();
    return text == "-0" ? "0" : text;
}

std::string suggestion(std::string_view typed, std::span<const std::string_view> known) {
    const std::string word = lower(typed.substr(0, longest_quote));
    std::size_t best = std::max<std::size_t>(1, (word.size() + 1) / 3) + 1;
    std::string advice;
    for (const std::string_view name : known) {
        const std::size_t distance = edit_distance(word, lower(name.substr(0, longest_quote)));
        if (distance < best) {
            best = distance;
            advice = fmt::format("; did you mean {}?", quote(name));
        }
    }
    if (!advice.empty() || known.empty()) return advice;
    constexpr std::size_t listed = 20;
    for (std::size_t i = 0; i < std::min(listed, known.size()); ++i) {
        advice += (i == 0 ? "; the choices are " : ", ") + printable(known[i]);
    }
    return advice + (known.size() > listed ? ", ..." : "");
}

std::string suggestion(std::string_view typed, std::span<const std::string> known) {
    return suggestion(typed, std::vector<std::string_view>(known.begin(), known.end()));
}

bool matches_pattern(std::string_view pattern, std::string_view text) {
    std::size_t p = 0;
    std::size_t t = 0;
    std::size_t star = std::string_view::npos;
    std::size_t resume = 0;
    while (t < text.size()) {
        if (p < pattern.size() && pattern[p] == '*') {
            star = p++;
            resume = t;
        } else if (p < pattern.size() && (pattern[p] == '?' || pattern[p] == text[t])) {
            t += pattern[p++] == '?' ? std::max<std::size_t>(1, utf8_length(text.substr(t))) : 1;
        } else if (star != std::string_view::npos) {
            p = star + 1;
            t = ++resume;
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('*', p) == std::string_view::npos;
}

std::size_t choose_index(std::string_view what, std::string_view typed, std::span<const std::string_view> names) {
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (same_word(trim(typed), names[i])) return i;
    }
    fail("unknown {} {}{}", what, quote(typed), suggestion(typed, names));
}

}  // namespace animstep
