#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/measure/names.hpp>

namespace animstep {
namespace {

constexpr std::string_view namespace_marks = ":|";
constexpr std::string_view word_marks = ":|_-. /";

/// Where a name's prefix may end: at its start, and after each mark.
std::vector<std::size_t> prefix_ends(std::string_view name) {
    constexpr std::size_t most = 8;
    std::vector<std::size_t> ends{0};
    for (std::size_t at = 0; (at = name.find_first_of(word_marks, at)) < name.size() - 1 && ends.size() < most;)
        ends.push_back(++at);
    return ends;
}

bool is_namespace(std::string_view prefix) {
    return prefix.empty() || contains(namespace_marks, prefix.substr(prefix.size() - 1));
}

using NamePairs = std::vector<std::pair<std::size_t, std::size_t>>;

class NamePairer {
public:
    NamePairer(std::span<const std::string> before, std::span<const std::string> after)
        : before_(before), after_(after), match_(before.size()), taken_(after.size()) {}

    std::vector<std::optional<std::size_t>> run(const NameMap& map) {
        std::multimap<std::string_view, std::size_t> by_name;
        for (std::size_t i = 0; i < after_.size(); ++i) by_name.emplace(after_[i], i);
        for (const bool mapped : {true, false}) {
            for (std::size_t i = 0; i < before_.size(); ++i) {
                const auto given = map.find(before_[i]);
                if (before_[i].empty() || mapped != (given != map.end())) continue;
                const auto [first, end] = by_name.equal_range(mapped ? given->second : before_[i]);
                if (first != end && std::next(first) == end) take({{i, first->second}});
            }
        }
        std::vector<NamePairs> exchanges = prefix_exchanges();
        std::ranges::stable_sort(exchanges, std::greater<>(), &NamePairs::size);
        for (NamePairs& pairs : exchanges) {
            std::erase_if(pairs, [&](const auto& pair) { return match_[pair.first] || taken_[pair.second]; });
            if (pairs.empty()) continue;
            const auto [was, now] = prefixes_of(before_[pairs[0].first], after_[pairs[0].second]);
            if (pairs.size() > 1 || (is_namespace(was) && is_namespace(now))) take(pairs);
        }
        return std::move(match_);
    }

private:
    void take(const NamePairs& pairs) {
        for (const auto& [ours, theirs] : pairs) {
            if (match_[ours] || taken_[theirs]) continue;
            match_[ours] = theirs;
            taken_[theirs] = true;
        }
    }

    /// For each old prefix and new prefix, the names that differ only in those.
    [[nodiscard]] std::vector<NamePairs> prefix_exchanges() const {
        constexpr std::size_t most_alike = 8;  // an end that many names have, such as "1", tells nothing
        std::map<std::string_view, std::vector<std::size_t>> by_rest;
        for (std::size_t i = 0; i < after_.size(); ++i) {
            if (taken_[i] || after_[i].empty()) continue;
            for (const std::size_t end : prefix_ends(after_[i]))
                by_rest[std::string_view(after_[i]).substr(end)].push_back(i);
        }
        std::map<std::pair<std::string_view, std::string_view>, NamePairs> by_prefixes;
        for (std::size_t i = 0; i < before_.size(); ++i) {
            if (match_[i] || before_[i].empty()) continue;
            for (const std::size_t end : prefix_ends(before_[i])) {
                const auto others = by_rest.find(std::string_view(before_[i]).substr(end));
                if (others == by_rest.end() || others->second.size() > most_alike) continue;
                for (const std::size_t other : others->second) {
                    const auto prefixes = prefixes_of(before_[i], after_[other]);
                    if (prefixes.first.size() == end && prefixes.first != prefixes.second)
                        by_prefixes[prefixes].emplace_back(i, other);
                }
            }
        }
        std::vector<NamePairs> exchanges;
        exchanges.reserve(by_prefixes.size());
        for (auto& [prefixes, pairs] : by_prefixes) exchanges.push_back(std::move(pairs));
        return exchanges;
    }

    std::span<const std::string> before_;
    std::span<const std::string> after_;
    std::vector<std::optional<std::size_t>> match_;
    std::vector<bool> taken_;
};

}  // namespace

std::vector<std::optional<std::size_t>> pair_names(std::span<const std::string> before,
                                                   std::span<const std::string> after, const NameMap& map) {
    return NamePairer(before, after).run(map);
}

std::pair<std::string_view, std::string_view> prefixes_of(std::string_view a, std::string_view b) {
    const auto starts_word = [](std::string_view name, std::size_t at) {
        return at == 0 || contains(word_marks, name.substr(at - 1, 1));
    };
    auto shared =
        static_cast<std::size_t>(std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin());
    while (shared > 0 && !(starts_word(a, a.size() - shared) && starts_word(b, b.size() - shared))) --shared;
    return {a.substr(0, a.size() - shared), b.substr(0, b.size() - shared)};
}

}  // namespace animstep
