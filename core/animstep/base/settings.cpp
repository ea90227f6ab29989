#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/settings.hpp>
#include <animstep/base/text.hpp>

namespace animstep {

std::optional<std::string_view> NameWithSettings::find(std::string_view key) const {
    const auto found = values.find(key);
    return found == values.end() ? std::nullopt : std::optional<std::string_view>(found->second);
}

std::string_view NameWithSettings::get(std::string_view key, std::string_view otherwise) const {
    return find(key).value_or(otherwise);
}

void NameWithSettings::allow(std::span<const std::string_view> known) const {
    for (const auto& [key, value] : values) {
        if (std::ranges::find(known, key) == known.end()) {
            fail("{} has no setting {}{}", name, quote(key), suggestion(key, known));
        }
    }
}

NameWithSettings parse_settings(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, ',');
    NameWithSettings settings{lower(trim(parts[0])), {}};
    for (const std::string_view part : std::span(parts).subspan(1)) {
        const std::size_t equals = part.find('=');
        if (equals == std::string_view::npos) fail("{} in {} is not NAME=VALUE", quote(part), quote(text));
        std::string key = lower(trim(part.substr(0, equals)));
        std::ranges::replace(key, '_', '-');
        if (!settings.values.emplace(key, trim(part.substr(equals + 1))).second) {
            fail("{} is set twice in {}", quote(key), quote(text));
        }
    }
    return settings;
}

}  // namespace animstep
