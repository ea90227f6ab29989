// What the fuzzers, and the tests of what they found, do with an input.
#pragma once

#include <string>
#include <vector>

namespace animstep {

/// Gives the bytes to the named reader, and uses what it reads. Returns whether it accepted them.
/// Any exception that escapes is a fault, and so is a sequence that doesn't read back once written.
bool feed_reader(const std::string& reader, const std::string& bytes);

/// Each extension in the table of formats, and then the readers of what isn't an animation.
std::vector<std::string> reader_names();

}  // namespace animstep
