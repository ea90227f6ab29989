// The SIMD loops behind sampling and measuring.
#pragma once

#include <animstep/base/transform.hpp>
#include <animstep/sequence/batch.hpp>
#include <cstdint>

/// The SIMD loops. Each works along `count` columns, and gives the same bits at every vector width.
/// All may read and write up to `vector_lanes` columns past `count`.
namespace animstep::kernels {

/// A world matrix takes 12 rows: x, y and z of each of its four columns.
inline constexpr std::size_t affine_rows = 12;
inline constexpr std::size_t affine_position_row = 9;

/// For each column, the key before it and how far it is towards the next one.
struct Places {
    const std::int32_t* key = nullptr;
    const float* fraction = nullptr;
    std::size_t count = 0;
};

void fill(float value, std::size_t count, float* out);

/// `keys` has a row for each lane and a column for each key, with `vector_lanes` more columns after the last.
void lerp(ConstRows keys, std::size_t lanes, const Places& places, Rows out);

/// As `lerp`, for four rows of unit quaternions, the short way round.
void slerp(ConstRows keys, const Places& places, Rows out);

/// World matrices from ten rows of local transforms. A root's `parent.data` is null.
/// One that `follows` takes only the parent's position.
void compose(ConstRows parent, bool follows, ConstRows local, std::size_t count, Rows world);

/// Raises `worst` to the squared pose error between two world matrices, for points `reach` along each local axis.
void raise_to_squared_error(ConstRows a, ConstRows b, const Vec3& reach, std::size_t count, float* worst);

/// The pose error in each column, and the same measure of the second difference of `a - b` over that column and the
/// next two, which says how far the error can stray between columns.
void error_and_bend(ConstRows a, ConstRows b, const Vec3& reach, std::size_t count, float* error, float* bend);

}  // namespace animstep::kernels
