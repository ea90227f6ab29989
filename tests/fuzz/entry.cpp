#include <cstdint>

#include "fuzz/readers.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer sets the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    animstep::feed_reader(ANIMSTEP_READER, std::string(data, data + size));
    return 0;
}
