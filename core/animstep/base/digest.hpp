// A hash of several things in turn, the same on every machine.
#pragma once

#include <xxhash.h>

#include <cstdint>
#include <span>
#include <string_view>

namespace animstep {

struct Digest {
    std::uint64_t value = 0;

    void add_text(std::string_view text) { value = XXH3_64bits_withSeed(text.data(), text.size(), value + 1); }

    /// `T` has no padding.
    template <class T>
    void add(const T& item) {
        value = XXH3_64bits_withSeed(&item, sizeof item, value);
    }
    template <class T>
    void add_all(std::span<const T> items) {
        value = XXH3_64bits_withSeed(items.data(), items.size_bytes(), value);
    }
};

}  // namespace animstep
