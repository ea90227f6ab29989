// Gathers one part of a clip's data, for every reader.
#pragma once

#include <animstep/sequence/data.hpp>
#include <span>
#include <string_view>

namespace animstep {

/// Long paths and values, and all leaves past the first 50,000, are folded into hashes, so that goldens stay small.
class DataBuilder {
public:
    /// A key that is taken gets "#2", and so on.
    void add(DataKey key, DataValue value);
    [[nodiscard]] std::shared_ptr<const DataLeaves> finish();

private:
    DataLeaves leaves_;
    std::map<DataKey, int> repeats_;
    std::string overflow_;
};

/// With the digits that a float has. A long run is a hash of fewer digits, which most rounding leaves alone.
[[nodiscard]] std::string numbers_text(std::span<const double> numbers);

/// Stands in for data that can only be compared whole.
[[nodiscard]] std::string fingerprint(std::string_view data);

/// Whether any of the patterns, which have commas between them, matches the name.
[[nodiscard]] bool is_among(std::string_view patterns, std::string_view name);

}  // namespace animstep
