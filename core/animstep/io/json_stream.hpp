// Walks JSON that may be larger than memory.
#pragma once

#include <animstep/io/lines.hpp>
#include <functional>
#include <span>
#include <vector>

namespace animstep {

/// The keys from the top down to a value. An item of a list has an empty one.
using JsonPath = std::span<const std::string>;

struct JsonVisitor {
    std::function<void(JsonPath, std::string_view text)> value;  ///< a number has its digits, and null is "null"
    std::function<void(JsonPath)> end_of_map;
};

/// Takes one JSON value or several in a row, and returns false if the last is cut off. An Error that the visitor throws
/// gets the line.
bool walk_json(Lines& lines, const JsonVisitor& visitor);

}  // namespace animstep
