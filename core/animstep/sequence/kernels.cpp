#include <animstep/sequence/kernels.hpp>
#include <limits>

// Highway compiles this file once for each instruction set. Arm's SVE has never been tried, so those machines use NEON.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#define HWY_IS_DEBUG_BUILD 0
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "animstep/sequence/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace animstep::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Only +, -, *, / and sqrt appear here. MulAdd is fused on some targets and not on others, and Max treats NaN
// differently from one to the next.
using Floats = hn::CappedTag<float, vector_lanes>;
using Ints = hn::RebindToSigned<Floats>;
using V = hn::Vec<Floats>;
using Index = hn::Vec<Ints>;

HWY_INLINE V all(float value) { return hn::Set(Floats(), value); }
HWY_INLINE V load(const float* from) { return hn::LoadU(Floats(), from); }
HWY_INLINE void store(V value, float* to) { hn::StoreU(value, Floats(), to); }
HWY_INLINE V mul_add(V a, V b, V c) { return hn::Add(hn::Mul(a, b), c); }
HWY_INLINE V larger(V a, V b) { return hn::IfThenElse(hn::Lt(a, b), b, a); }

HWY_INLINE V dot(V ax, V ay, V az, V bx, V by, V bz) { return mul_add(az, bz, mul_add(ay, by, hn::Mul(ax, bx))); }

/// Whether all of a vector's keys lie within one vector's width of the first, as they do when playing forwards.
HWY_INLINE bool are_close(Index offsets) {
    const auto width = static_cast<std::int32_t>(hn::Lanes(Ints()));
    return hn::AllTrue(Ints(), hn::Eq(hn::And(offsets, hn::Set(Ints(), -width)), hn::Zero(Ints())));
}

/// Close keys are one load and a shuffle, which is several times faster than a gather.
template <bool Close>
HWY_INLINE V pick(const float* row, Index offsets) {
    if constexpr (Close) {
        return hn::TableLookupLanes(load(row), hn::IndicesFromVec(Floats(), offsets));
    } else {
        return hn::GatherIndex(Floats(), row, offsets);
    }
}

template <bool Close>
HWY_INLINE void lerp_vector(ConstRows keys, std::size_t lanes, Index offsets, V t, Rows out) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        const V from = pick<Close>(keys[lane], offsets);
        store(mul_add(hn::Sub(pick<Close>(keys[lane] + 1, offsets), from), t, from), out[lane]);
    }
}

/// acos(1 - y) squared for y from 0 to 1: a Chebyshev fit, good to 1e-6.
HWY_INLINE V squared_angle(V y) {
    V sum = mul_add(all(0.00898615454F), y, all(-0.00991156646F));
    sum = mul_add(sum, y, all(0.0209522031F));
    sum = mul_add(sum, y, all(0.0244833323F));
    sum = mul_add(sum, y, all(0.0896019434F));
    sum = mul_add(sum, y, all(0.333287736F));
    return hn::Mul(mul_add(sum, y, all(2.00000047F)), y);
}

/// sin(x) / x from x squared, for x up to pi / 2: a Chebyshev fit, good to 2e-8.
HWY_INLINE V sinc(V squared) {
    V sum = mul_add(all(2.63475165e-06F), squared, all(-0.00019822738F));
    sum = mul_add(sum, squared, all(0.00833324212F));
    sum = mul_add(sum, squared, all(-0.16666666F));
    return mul_add(sum, squared, all(1));
}

/// sin(t * angle) / sin(angle), in a form with no special case at small angles. Exact at t = 0 and t = 1.
HWY_INLINE V slerp_weight(V t, V squared, V whole) {
    return hn::Div(hn::Mul(t, sinc(hn::Mul(hn::Mul(t, t), squared))), whole);
}

HWY_INLINE void slerp_lanes(V ax, V ay, V az, V aw, V bx, V by, V bz, V bw, V t, Rows out) {
    const V cosine = mul_add(aw, bw, dot(ax, ay, az, bx, by, bz));
    const V squared = squared_angle(hn::Sub(all(1), hn::Abs(cosine)));
    const V whole = sinc(squared);
    const V from = slerp_weight(hn::Sub(all(1), t), squared, whole);
    const V forwards = slerp_weight(t, squared, whole);
    const V to = hn::IfThenElse(hn::Lt(cosine, all(0)), hn::Neg(forwards), forwards);
    store(mul_add(bx, to, hn::Mul(ax, from)), out[0]);
    store(mul_add(by, to, hn::Mul(ay, from)), out[1]);
    store(mul_add(bz, to, hn::Mul(az, from)), out[2]);
    store(mul_add(bw, to, hn::Mul(aw, from)), out[3]);
}

template <bool Close>
HWY_INLINE void slerp_vector(ConstRows keys, Index offsets, V t, Rows out) {
    slerp_lanes(pick<Close>(keys[0], offsets), pick<Close>(keys[1], offsets), pick<Close>(keys[2], offsets),
                pick<Close>(keys[3], offsets), pick<Close>(keys[0] + 1, offsets), pick<Close>(keys[1] + 1, offsets),
                pick<Close>(keys[2] + 1, offsets), pick<Close>(keys[3] + 1, offsets), t, out);
}

void fill(float value, std::size_t count, float* out) {
    for (std::size_t i = 0; i < count; i += hn::Lanes(Floats())) store(all(value), out + i);
}

template <bool Turns>
HWY_INLINE void blend(ConstRows keys, std::size_t lanes, Places places, Rows out) {
    for (std::size_t i = 0; i < places.count; i += hn::Lanes(Floats())) {
        const std::int32_t first = places.key[i];
        const Index offsets = hn::Sub(hn::LoadU(Ints(), places.key + i), hn::Set(Ints(), first));
        const ConstRows near = keys.from(0, static_cast<std::size_t>(first));
        const V t = load(places.fraction + i);
        if (are_close(offsets)) {
            Turns ? slerp_vector<true>(near, offsets, t, out.from(0, i))
                  : lerp_vector<true>(near, lanes, offsets, t, out.from(0, i));
        } else {
            Turns ? slerp_vector<false>(near, offsets, t, out.from(0, i))
                  : lerp_vector<false>(near, lanes, offsets, t, out.from(0, i));
        }
    }
}

void lerp(ConstRows keys, std::size_t lanes, const Places& places, Rows out) { blend<false>(keys, lanes, places, out); }

void slerp(ConstRows keys, const Places& places, Rows out) { blend<true>(keys, 4, places, out); }

void lerp_pairs(const float* from, const float* to, const float* fractions, std::size_t count, float* out) {
    for (std::size_t i = 0; i < count; i += hn::Lanes(Floats()))
        store(mul_add(hn::Sub(load(to + i), load(from + i)), load(fractions + i), load(from + i)), out + i);
}

void slerp_pairs(ConstRows from, ConstRows to, const float* fractions, std::size_t count, Rows out) {
    for (std::size_t i = 0; i < count; i += hn::Lanes(Floats())) {
        slerp_lanes(load(from[0] + i), load(from[1] + i), load(from[2] + i), load(from[3] + i), load(to[0] + i),
                    load(to[1] + i), load(to[2] + i), load(to[3] + i), load(fractions + i), out.from(0, i));
    }
}

/// Stores one column of a local matrix, turned and scaled by the parent if there is one.
HWY_INLINE void store_column(ConstRows parent, V x, V y, V z, Rows out) {
    if (parent.data == nullptr) {
        store(x, out[0]);
        store(y, out[1]);
        store(z, out[2]);
        return;
    }
    for (std::size_t row = 0; row < 3; ++row) {
        store(dot(load(parent[row]), load(parent[row + 3]), load(parent[row + 6]), x, y, z), out[row]);
    }
}

void compose(ConstRows parent, bool follows, ConstRows local, std::size_t count, Rows world) {
    for (std::size_t i = 0; i < count; i += hn::Lanes(Floats())) {
        const ConstRows in = local.from(0, i);
        const ConstRows axes = parent.data == nullptr || follows ? ConstRows{} : parent.from(0, i);
        const V x = load(in[3]);
        const V y = load(in[4]);
        const V z = load(in[5]);
        const V w = load(in[6]);
        const V x2 = hn::Add(x, x);
        const V y2 = hn::Add(y, y);
        const V z2 = hn::Add(z, z);
        const V xx = hn::Mul(x, x2);
        const V yy = hn::Mul(y, y2);
        const V zz = hn::Mul(z, z2);
        const V xy = hn::Mul(x, y2);
        const V xz = hn::Mul(x, z2);
        const V yz = hn::Mul(y, z2);
        const V wx = hn::Mul(w, x2);
        const V wy = hn::Mul(w, y2);
        const V wz = hn::Mul(w, z2);
        const V sx = load(in[7]);
        const V sy = load(in[8]);
        const V sz = load(in[9]);
        store_column(axes, hn::Mul(hn::Sub(all(1), hn::Add(yy, zz)), sx), hn::Mul(hn::Add(xy, wz), sx),
                     hn::Mul(hn::Sub(xz, wy), sx), world.from(0, i));
        store_column(axes, hn::Mul(hn::Sub(xy, wz), sy), hn::Mul(hn::Sub(all(1), hn::Add(xx, zz)), sy),
                     hn::Mul(hn::Add(yz, wx), sy), world.from(3, i));
        store_column(axes, hn::Mul(hn::Add(xz, wy), sz), hn::Mul(hn::Sub(yz, wx), sz),
                     hn::Mul(hn::Sub(all(1), hn::Add(xx, yy)), sz), world.from(6, i));
        store_column(axes, load(in[0]), load(in[1]), load(in[2]), world.from(affine_position_row, i));
        for (std::size_t row = affine_position_row; parent.data != nullptr && row < affine_rows; ++row) {
            store(hn::Add(load(world[row] + i), load(parent[row] + i)), world[row] + i);
        }
    }
}

/// Order 0 is `a - b`, and order 2 its second difference along the row.
template <int Order>
HWY_INLINE V difference(const float* a, const float* b) {
    const V here = hn::Sub(load(a), load(b));
    if constexpr (Order == 0) return here;
    const V middle = hn::Sub(load(a + 1), load(b + 1));
    return hn::Add(hn::Sub(here, middle), hn::Sub(hn::Sub(load(a + 2), load(b + 2)), middle));
}

/// Of the two points p + c and p - c on an axis, the further is |p|^2 + |c|^2 + 2 |p.c| away, squared.
/// A pose that has overflowed is infinitely far from anything.
template <int Order>
HWY_INLINE V squared_error(ConstRows a, ConstRows b, const Vec3& reach) {
    const V px = difference<Order>(a[9], b[9]);
    const V py = difference<Order>(a[10], b[10]);
    const V pz = difference<Order>(a[11], b[11]);
    V most = all(0);
    V total = all(0);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const V length = all(reach[static_cast<int>(axis)]);
        const V cx = hn::Mul(difference<Order>(a[3 * axis], b[3 * axis]), length);
        const V cy = hn::Mul(difference<Order>(a[3 * axis + 1], b[3 * axis + 1]), length);
        const V cz = hn::Mul(difference<Order>(a[3 * axis + 2], b[3 * axis + 2]), length);
        const V extra = mul_add(hn::Abs(dot(px, py, pz, cx, cy, cz)), all(2), dot(cx, cy, cz, cx, cy, cz));
        most = larger(most, extra);
        total = hn::Add(total, extra);
    }
    const V infinity = all(std::numeric_limits<float>::infinity());
    return hn::IfThenElse(hn::Lt(total, infinity), hn::Add(most, dot(px, py, pz, px, py, pz)), infinity);
}

void raise_to_squared_error(ConstRows a, ConstRows b, const Vec3& reach, std::size_t count, float* worst) {
    for (std::size_t i = 0; i < count; i += hn::Lanes(Floats())) {
        store(larger(load(worst + i), squared_error<0>(a.from(0, i), b.from(0, i), reach)), worst + i);
    }
}

void error_and_bend(ConstRows a, ConstRows b, const Vec3& reach, std::size_t count, float* error, float* bend) {
    for (std::size_t i = 0; i < count; i += hn::Lanes(Floats())) {
        store(hn::Sqrt(squared_error<0>(a.from(0, i), b.from(0, i), reach)), error + i);
        store(hn::Sqrt(squared_error<2>(a.from(0, i), b.from(0, i), reach)), bend + i);
    }
}

void bind_rows(ConstRows world, const Affine& bind, std::size_t count, Rows out) {
    for (std::size_t i = 0; i < count; i += hn::Lanes(Floats())) {
        for (int column = 0; column < 4; ++column)
            store_column(world.from(0, i), all(bind[column].x), all(bind[column].y), all(bind[column].z),
                         out.from(3 * column, i));
        for (std::size_t row = affine_position_row; row < affine_rows; ++row)
            store(hn::Add(load(out[row] + i), load(world[row] + i)), out[row] + i);
    }
}

HWY_INLINE V transformed(ConstRows matrix, std::size_t row, V x, V y, V z) {
    return hn::Add(dot(load(matrix[row]), load(matrix[row + 3]), load(matrix[row + 6]), x, y, z),
                   load(matrix[row + 9]));
}

void deform(const Vec3& position, std::span<const Offset> offsets, ConstRows amounts,
            std::span<const Influence> influences, ConstRows matrices, std::size_t count, Rows out) {
    for (std::size_t i = 0; i < count; i += hn::Lanes(Floats())) {
        V x = all(position.x);
        V y = all(position.y);
        V z = all(position.z);
        for (const Offset& offset : offsets) {
            const V amount = load(amounts[offset.shape] + i);
            x = mul_add(amount, all(offset.by.x), x);
            y = mul_add(amount, all(offset.by.y), y);
            z = mul_add(amount, all(offset.by.z), z);
        }
        V sum_x = all(0);
        V sum_y = all(0);
        V sum_z = all(0);
        for (const Influence& influence : influences) {
            const ConstRows matrix = matrices.from(influence.joint * affine_rows, i);
            sum_x = mul_add(transformed(matrix, 0, x, y, z), all(influence.weight), sum_x);
            sum_y = mul_add(transformed(matrix, 1, x, y, z), all(influence.weight), sum_y);
            sum_z = mul_add(transformed(matrix, 2, x, y, z), all(influence.weight), sum_z);
        }
        store(sum_x, out[0] + i);
        store(sum_y, out[1] + i);
        store(sum_z, out[2] + i);
    }
}

void raise_to_distance(ConstRows a, ConstRows b, std::size_t count, float* squared, float* bound) {
    for (std::size_t i = 0; i < count; i += hn::Lanes(Floats())) {
        V here = all(0);
        V next = all(0);
        V last = all(0);
        V bend = all(0);
        for (std::size_t row = 0; row < 3; ++row) {
            const V first = difference<0>(a[row] + i, b[row] + i);
            const V second = difference<0>(a[row] + i + 1, b[row] + i + 1);
            const V third = difference<0>(a[row] + i + 2, b[row] + i + 2);
            const V curve = hn::Add(hn::Sub(first, second), hn::Sub(third, second));
            here = mul_add(first, first, here);
            next = mul_add(second, second, next);
            last = mul_add(third, third, last);
            bend = mul_add(curve, curve, bend);
        }
        store(larger(load(squared + i), here), squared + i);
        store(larger(load(bound + i),
                     mul_add(hn::Sqrt(bend), all(stray_per_bend), hn::Sqrt(larger(here, larger(next, last))))),
              bound + i);
    }
}

}  // namespace animstep::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animstep::kernels {

namespace {

// Highway's own dispatch is in its shared library, which spends 5 ms on timing the clock whenever a program starts.
InstructionSet set_in_use = best_instruction_set();

template <class Kernel>
Kernel kernel_in_use(const std::array<Kernel, 4>& by_set) {
    const Kernel kernel = by_set[static_cast<std::size_t>(set_in_use)];
    return kernel != nullptr ? kernel : by_set[0];
}

}  // namespace

#define ANIMSTEP_IN_USE(name)         \
    kernel_in_use<decltype(&(name))>( \
        {&HWY_STATIC_DISPATCH(name), HWY_CHOOSE_SSE4(name), HWY_CHOOSE_AVX2(name), HWY_CHOOSE_AVX3(name)})

static_assert(HWY_ARCH_ARM_A64 == 0 || HWY_STATIC_TARGET == HWY_NEON);

InstructionSet best_instruction_set() {
#if HWY_ARCH_X86
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
        return InstructionSet::avx512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma"))
        return InstructionSet::avx2;
    if (__builtin_cpu_supports("sse4.2")) return InstructionSet::sse4;
#endif
    return InstructionSet::plain;
}

void use_instruction_set(InstructionSet set) { set_in_use = set; }

void fill(float value, std::size_t count, float* out) { ANIMSTEP_IN_USE(fill)(value, count, out); }

void lerp(ConstRows keys, std::size_t lanes, const Places& places, Rows out) {
    ANIMSTEP_IN_USE(lerp)(keys, lanes, places, out);
}

void slerp(ConstRows keys, const Places& places, Rows out) { ANIMSTEP_IN_USE(slerp)(keys, places, out); }

void lerp_pairs(const float* from, const float* to, const float* fractions, std::size_t count, float* out) {
    ANIMSTEP_IN_USE(lerp_pairs)(from, to, fractions, count, out);
}

void slerp_pairs(ConstRows from, ConstRows to, const float* fractions, std::size_t count, Rows out) {
    ANIMSTEP_IN_USE(slerp_pairs)(from, to, fractions, count, out);
}

void compose(ConstRows parent, bool follows, ConstRows local, std::size_t count, Rows world) {
    ANIMSTEP_IN_USE(compose)(parent, follows, local, count, world);
}

void raise_to_squared_error(ConstRows a, ConstRows b, const Vec3& reach, std::size_t count, float* worst) {
    ANIMSTEP_IN_USE(raise_to_squared_error)(a, b, reach, count, worst);
}

void error_and_bend(ConstRows a, ConstRows b, const Vec3& reach, std::size_t count, float* error, float* bend) {
    ANIMSTEP_IN_USE(error_and_bend)(a, b, reach, count, error, bend);
}

void bind_rows(ConstRows world, const Affine& bind, std::size_t count, Rows out) {
    ANIMSTEP_IN_USE(bind_rows)(world, bind, count, out);
}

void deform(const Vec3& position, std::span<const Offset> offsets, ConstRows amounts,
            std::span<const Influence> influences, ConstRows matrices, std::size_t count, Rows out) {
    ANIMSTEP_IN_USE(deform)(position, offsets, amounts, influences, matrices, count, out);
}

void raise_to_distance(ConstRows a, ConstRows b, std::size_t count, float* squared, float* bound) {
    ANIMSTEP_IN_USE(raise_to_distance)(a, b, count, squared, bound);
}

}  // namespace animstep::kernels
#endif
