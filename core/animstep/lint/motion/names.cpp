#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/lint/motion/names.hpp>

namespace animstep {
namespace {

/// In the order of `Hint`.
constexpr std::array<std::string_view, 11> hint_words{
    "foot ankle paw hoof",
    "hip pelvis",
    "ik fk pole target roll ctrl ctl control mch org wgt vis",
    "step footstep footfall footplant foot",
    "up off lift ik kick",
    "jump fall air airborne fly flight hover float swim climb hang ladder sit seat drive ride glide dash leap drop "
    "dive "
    "lie sleep wall ledge edge flip vault death dead die spawn",
    "dodge dash slide skid skate knock knockback turn death die",
    "idle walk run jog sprint loop cycle",
    "death dead die attack hit hurt damage jump land flip shoot cast open close show hide appear disappear spawn",
    "pose tpose reset rest bind static",
    "take default"};

/// As English inflects it: slides, sliding, sitting, flies, dying.
bool is_form_of(std::string_view word, std::string_view base) {
    if (word.empty() || word[0] != base[0]) return false;
    const std::string whole(base);
    const std::string cut = whole.substr(0, whole.size() - 1);
    const std::string stem = base.ends_with("ie")  ? cut.substr(0, cut.size() - 1) + "y"
                             : base.ends_with('e') ? cut
                                                   : whole;
    const std::string doubled = whole + base.back();
    return word == base || word == whole + "s" || word == (base.ends_with('y') ? cut + "ies" : whole + "es") ||
           word == stem + "ing" || word == doubled + "ing" || word == (base.ends_with('e') ? cut : whole) + "ed" ||
           word == doubled + "ed";
}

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
    if (const std::size_t colon = name.rfind(':'); colon != std::string_view::npos && colon + 1 < name.size())
        name.remove_prefix(colon + 1);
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

std::optional<std::string> Words::find(Hint hint) const {
    for (const std::string_view base : split(hint_words[static_cast<std::size_t>(hint)], ' ')) {
        for (const std::string& word : words_) {
            if (is_form_of(word, base)) return word;
        }
    }
    return {};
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
