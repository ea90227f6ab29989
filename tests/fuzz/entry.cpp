// libFuzzer's way in. ANIMSTEP_READER names the reader; without it, the program lists them.
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "fuzz/readers.hpp"

static const char* const reader = std::getenv("ANIMSTEP_READER");

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
    if (reader != nullptr) return 0;
    for (const std::string& name : animstep::reader_names()) std::puts(name.c_str());
    std::exit(0);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    animstep::feed_reader(reader, {data, data + size});
    return 0;
}
