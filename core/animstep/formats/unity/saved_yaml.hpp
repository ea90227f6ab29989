// Parses YAML as Unity saves it, which is regular enough to read a line at a time, far faster than a general parser.
#pragma once

#include <animstep/io/document.hpp>

namespace animstep {

/// The root is a list of the file's documents. What stands under the `skipped` keys is not parsed, and reads as its
/// hash. Quoted, wrapped and nested values go to the general parser.
[[nodiscard]] Document parse_unity_yaml(std::string bytes, const std::string& file,
                                        std::span<const std::string_view> skipped);

/// The same for text that is decoded already, and starts on `first_line` of its file.
[[nodiscard]] Document parse_unity_text(std::string_view text, const std::string& file,
                                        std::span<const std::string_view> skipped, std::uint32_t first_line);

/// The items under `key`; none if it is missing or empty.
[[nodiscard]] std::vector<Node> listed(const Node& map, std::string_view key);

/// "" if it is missing.
[[nodiscard]] std::string text_under(const Node& map, std::string_view key);

[[nodiscard]] float number_under(const Node& map, std::string_view key, float otherwise = 0);

}  // namespace animstep
