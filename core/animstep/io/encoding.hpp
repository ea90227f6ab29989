// Turns bytes into UTF-8 text, and to and from base64.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace animstep {

[[nodiscard]] bool has_utf16_mark(std::string_view bytes);

/// A text file as UTF-8 with LF. It is UTF-8 unless a byte order mark says otherwise, and bytes that aren't valid are
/// replaced. Throws Error for binary data, an LFS pointer or a merge conflict.
[[nodiscard]] std::string decode_text(std::string bytes, const std::string& file);

/// With U+FFFD for what isn't valid. For text that no text file gave, such as a path or a name in a binary file.
[[nodiscard]] std::string valid_utf8(std::string text);

/// Throws Error for a character outside the alphabet.
[[nodiscard]] std::string decode_base64(std::string_view text);
[[nodiscard]] std::string encode_base64(std::string_view bytes);

/// Deflated, and in base64.
[[nodiscard]] std::string pack_bytes(std::string_view bytes);
/// Throws Error unless the text is whole, and has exactly that many bytes.
[[nodiscard]] std::string unpack_bytes(std::string_view text, std::size_t size);

/// Throws Error at a NUL. Exporters leave those in some formats' strings, so `decode_text` looks only at the start.
void refuse_binary(std::string_view text, const std::string& file);

/// Throws Error for a file that Git LFS hasn't fetched.
void refuse_lfs_pointer(std::string_view bytes, const std::string& file);

/// Throws Error at a merge conflict's first marker. `text` starts on `first_line`.
void refuse_conflict(std::string_view text, const std::string& file, std::uint32_t first_line = 1);

}  // namespace animstep
