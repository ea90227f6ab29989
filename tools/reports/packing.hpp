// Packs the review page's data, as tools/viewer/unpack.js reads it.
#pragma once

#include "reports/suite_result.hpp"

namespace animstep::cli {

/// Gathers arrays of 32-bit words, to go with the JSON that refers to them.
class Packer {
public:
    /// Where the array is, as `[first, count]`. Equal arrays share one place.
    template <class Word>
    requires(sizeof(Word) == 4) [[nodiscard]] Json add(const std::vector<Word>& words) {
        return add_bytes({reinterpret_cast<const char*>(words.data()), 4 * words.size()});
    }

    /// Compressed, and in base64.
    [[nodiscard]] std::string packed(const Json& json) const;

    /// The same, made only once for equal data while any of it is still held. Its id starts with `kind`.
    [[nodiscard]] std::shared_ptr<const PagePart> shared(const Json& json, std::string_view kind = {}) const;

private:
    [[nodiscard]] Json add_bytes(std::string_view bytes);

    std::string words_;
    std::map<std::uint64_t, std::size_t> starts_;  // by hash
};

}  // namespace animstep::cli
