// Turns bytes into UTF-8 text, and to and from base64.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace animstep {

/// Whether the bytes start like UTF-16, with a byte order mark or without.
[[nodiscard]] bool is_utf16(std::string_view bytes);

/// Text as editors save it (a byte order mark, UTF-16, CRLF or bare CR) as UTF-8 with LF. Other bytes stay as they are.
/// Throws Error for an LFS pointer or a merge conflict.
[[nodiscard]] std::string decode_text(std::string bytes, const std::string& file);

/// Throws Error, with the line, unless `text` is UTF-8 with no NUL.
void require_utf8(std::string_view text, const std::string& file);

/// Reads each byte that isn't part of a UTF-8 character as Latin-1.
[[nodiscard]] std::string repair_utf8(std::string_view text);

/// Throws Error for a character outside the alphabet.
[[nodiscard]] std::string decode_base64(std::string_view text);
[[nodiscard]] std::string encode_base64(std::string_view bytes);

/// Throws Error for a file that Git LFS hasn't fetched.
void refuse_lfs_pointer(std::string_view bytes, const std::string& file);

/// Throws Error at a merge conflict's first marker. `text` starts on `first_line`.
void refuse_conflict(std::string_view text, const std::string& file, std::uint32_t first_line = 1);

}  // namespace animstep
