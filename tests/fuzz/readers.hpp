#pragma once

#include <string>

namespace animstep {

/// Gives the bytes to the named reader, and uses what it reads. Returns whether it accepted them.
/// Any exception that escapes is a fault, and so is a sequence that doesn't read back once written.
bool feed_reader(const std::string& reader, const std::string& bytes);

}  // namespace animstep
