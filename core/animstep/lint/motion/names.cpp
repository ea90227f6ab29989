#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/lint/motion/names.hpp>

namespace animstep {
namespace {

enum class Letter : std::uint8_t { other, small, capital, digit };

Letter letter_at(std::string_view name, std::size_t index) {
    const char c = index < name.size() ? name[index] : ' ';
    if (c >= 'a' && c <= 'z') return Letter::small;
    if (c >= 'A' && c <= 'Z') return Letter::capital;
    return c >= '0' && c <= '9' ? Letter::digit : Letter::other;
}

bool starts_word(std::string_view name, std::size_t index) {
    const Letter before = index == 0 ? Letter::other : letter_at(name, index - 1);
    const Letter here = letter_at(name, index);
    if (before != Letter::capital) return here != before;
    return here == Letter::digit || (here == Letter::capital && letter_at(name, index + 1) == Letter::small);
}

Side side_of_word(std::string_view word) {
    if (word == "l" || word == "left") return Side::left;
    return word == "r" || word == "right" ? Side::right : Side::none;
}

}  // namespace

Words::Words(std::string_view name) {
    const std::string small = lower(name);
    for (std::size_t i = 0; i < name.size(); ++i) {
        if (letter_at(name, i) == Letter::other) continue;
        if (starts_word(name, i)) words_.emplace_back();
        words_.back() += small[i];
    }
    // CMU's own skeleton runs the side into the word, as people do in the names of events.
    for (std::size_t i = 0; i < words_.size(); ++i) {
        for (const std::string_view side : {"left", "right", "l", "r"}) {
            if (!words_[i].starts_with(side)) continue;
            const std::string rest = words_[i].substr(side.size());
            if (rest.empty() || (side.size() == 1 && rest != "foot" && rest != "toes" && rest != "step")) break;
            words_[i] = side;
            words_.insert(words_.begin() + static_cast<std::ptrdiff_t>(++i), rest);
            break;
        }
    }
}

bool Words::has(std::initializer_list<std::string_view> any) const {
    return std::ranges::find_first_of(words_, any) != words_.end();
}

bool Words::has_stem(std::initializer_list<std::string_view> any) const {
    return std::ranges::find_first_of(words_, any, [](std::string_view word, std::string_view stem) {
               return word.starts_with(stem);
           }) != words_.end();
}

Side Words::side() const {
    for (const std::string& word : words_) {
        if (side_of_word(word) != Side::none) return side_of_word(word);
    }
    return Side::none;
}

std::string Words::without_side() const {
    std::string text;
    for (const std::string& word : words_) text += side_of_word(word) == Side::none ? word + " " : "";
    return text;
}

bool names_control(const Words& name) {
    return name.has({"ik", "fk", "pole", "ctrl", "ctl", "control", "mch", "org", "wgt", "vis"});
}

bool names_minor_joint(const Words& name) {
    return name.has_stem({"finger",   "thumb",  "index",   "middle",  "ring",     "pinky", "little", "palm",
                          "toe",      "ball",   "clavic",  "collar",  "shoulder", "twist", "roll",   "socket",
                          "handslot", "slot",   "weapon",  "prop",    "attach",   "eye",   "ear",    "end",
                          "nub",      "tip",    "lfinger", "rfinger", "nostril",  "brow",  "lip",    "cheek",
                          "mouth",    "tongue", "hair",    "feather", "whisker"});
}

bool matches_any(std::span<const std::string> patterns, std::string_view text) {
    return std::ranges::any_of(patterns, [&](const std::string& pattern) { return matches_pattern(pattern, text); });
}

std::vector<EntityId> entities_matching(const Sequence& clip, std::string_view pattern) {
    std::vector<EntityId> found;
    for (EntityId entity = 0; entity < clip.entities.size(); ++entity) {
        const std::string_view name = clip.entities[entity].name;
        if (matches_pattern(pattern, clip.entities[entity].id) || matches_pattern(pattern, name) ||
            matches_pattern(pattern, name.substr(name.rfind(':') + 1)))
            found.push_back(entity);
    }
    return found;
}

std::string entity_suggestion(const Sequence& clip, std::string_view typed) {
    std::vector<std::string_view> ids;
    ids.reserve(clip.entities.size());
    for (const Entity& entity : clip.entities) ids.emplace_back(entity.id);
    return suggestion(typed, ids);
}

}  // namespace animstep
