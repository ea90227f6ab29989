// Writes an ASCII FBX in the binary encoding, as a seed. Its arrays aren't deflated, so that a fuzzer can change them.
#include <animstep/io/files.hpp>

#include "support/fbx_files.hpp"

int main(int argc, char** argv) try {
    if (argc != 3) return 2;
    animstep::write_file(argv[2], animstep::binary_fbx(animstep::read_bytes(argv[1]), {.deflates = false}));
    return 0;
} catch (const std::exception&) {
    return 1;
}
