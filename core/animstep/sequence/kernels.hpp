// The SIMD loops behind sampling and measuring.
#pragma once

#include <animstep/base/transform.hpp>
#include <animstep/sequence/batch.hpp>
#include <animstep/sequence/geometry.hpp>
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

/// The same two, where each column has a pair of keys of its own.
void lerp_pairs(const float* from, const float* to, const float* fractions, std::size_t count, float* out);
void slerp_pairs(ConstRows from, ConstRows to, const float* fractions, std::size_t count, Rows out);

/// World matrices from ten rows of local transforms. A root's `parent.data` is null.
/// One that `follows` takes only the parent's position.
void compose(ConstRows parent, bool follows, ConstRows local, std::size_t count, Rows world);

/// Raises `worst` to the squared pose error between two world matrices, for points `reach` along each local axis.
void raise_to_squared_error(ConstRows a, ConstRows b, const Vec3& reach, std::size_t count, float* worst);

/// The pose error in each column, and the same measure of the second difference of `a - b` over that column and the
/// next two, which says how far the error can stray between columns.
void error_and_bend(ConstRows a, ConstRows b, const Vec3& reach, std::size_t count, float* error, float* bend);

/// A parabola strays from its three points by an eighth of their second difference. Twice that leaves room for
/// curves that are only close to parabolas.
inline constexpr float stray_per_bend = 0.25F;

/// The matrices of `world`, each applied after `bind`.
void bind_rows(ConstRows world, const Affine& bind, std::size_t count, Rows out);

/// One morph shape's move of a vertex.
struct Offset {
    std::uint32_t shape = 0;
    Vec3 by{0};

    friend bool operator==(const Offset&, const Offset&) = default;
};

/// Three rows of a vertex's world position. An influence's joint indexes `matrices`, and `amounts` has a row for each
/// shape.
void deform(const Vec3& position, std::span<const Offset> offsets, ConstRows amounts,
            std::span<const Influence> influences, ConstRows matrices, std::size_t count, Rows out);

/// For two points of three rows each: raises `squared` to their squared distance, and `bound` to what their distance
/// can reach between that column and the next but one.
void raise_to_distance(ConstRows a, ConstRows b, std::size_t count, float* squared, float* bound);

/// A machine that has one has those before it. `plain` is what the compiler was told to assume, which on Arm is NEON.
enum class InstructionSet : std::uint8_t { plain, sse4, avx2, avx512 };
[[nodiscard]] InstructionSet best_instruction_set();

/// For tests. The best is used otherwise.
void use_instruction_set(InstructionSet set);

}  // namespace animstep::kernels
