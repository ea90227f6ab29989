// Guesses why a YAML or JSON line didn't parse.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace animstep {

enum class Syntax : std::uint8_t { json, yaml };

/// The likely cause of a parser's error on that line of `text`, counted from 0, as "; do this". Empty if none is known.
[[nodiscard]] std::string syntax_advice(std::string_view text, std::size_t line, Syntax syntax);

/// The JSON library's message, without the position and the whole token that it repeats.
[[nodiscard]] std::string json_error_cause(std::string_view message);

}  // namespace animstep
