// Names from files stay text, wherever a report goes.
#pragma once

#include <string>
#include <string_view>

namespace animstep::cli {

/// For HTML and XML, in text or in a quoted attribute.
[[nodiscard]] std::string escape_markup(std::string_view text);

/// For Markdown, in a list or a table: no emphasis, links, tags, mentions or line breaks.
[[nodiscard]] std::string escape_markdown(std::string_view text);

/// For a GitHub workflow command: its message, or with `property` a value before the message.
[[nodiscard]] std::string escape_annotation(std::string_view text, bool property = false);

/// JSON that can't close the script element that holds it.
[[nodiscard]] std::string escape_script(std::string_view json);

/// One part of a path that is safe on Windows, macOS and Linux. Different names give different results.
[[nodiscard]] std::string escape_file_name(std::string_view name);

}  // namespace animstep::cli
