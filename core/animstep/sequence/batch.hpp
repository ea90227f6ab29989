// Rows of floats with a column for each time, which is what the kernels work on.
#pragma once

#include <cstddef>
#include <memory>

namespace animstep {

/// The kernels read and write whole vectors of up to this many floats, so rows and key arrays are padded by as much.
inline constexpr std::size_t vector_lanes = 16;

/// Rows of floats, `stride` apart: a row for each lane and a column for each time.
template <class Float>
struct RowsOf {
    Float* data = nullptr;
    std::size_t stride = 0;

    [[nodiscard]] Float* operator[](std::size_t row) const { return data + row * stride; }
    [[nodiscard]] RowsOf from(std::size_t row, std::size_t column = 0) const { return {(*this)[row] + column, stride}; }
    operator RowsOf<const Float>() const { return {data, stride}; }
};

using Rows = RowsOf<float>;
using ConstRows = RowsOf<const float>;

/// Owns rows. Reuse one across calls: it keeps its memory.
class Batch {
public:
    Batch() = default;
    Batch(std::size_t rows, std::size_t columns) { resize(rows, columns); }

    /// The contents are unspecified afterwards.
    void resize(std::size_t rows, std::size_t columns);

    [[nodiscard]] Rows rows(std::size_t first = 0) { return {data_ + first * stride_, stride_}; }
    [[nodiscard]] ConstRows rows(std::size_t first = 0) const { return {data_ + first * stride_, stride_}; }

private:
    std::unique_ptr<float[]> storage_;
    float* data_ = nullptr;  // the first cache line in the storage
    std::size_t capacity_ = 0;
    std::size_t stride_ = 0;
};

}  // namespace animstep
