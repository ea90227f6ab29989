// Parses a name with comma-separated settings.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace animstep {

/// A name with settings, as in `capped,max-steps=8` or `vsync,hz=59.94`.
struct NameWithSettings {
    std::string name;
    std::map<std::string, std::string, std::less<>> values;

    [[nodiscard]] std::optional<std::string_view> find(std::string_view key) const;
    [[nodiscard]] std::string_view get(std::string_view key, std::string_view otherwise) const;

    /// Throws Error if there is a setting that isn't in `known`.
    void allow(std::span<const std::string_view> known) const;
};

[[nodiscard]] NameWithSettings parse_settings(std::string_view text);

}  // namespace animstep
