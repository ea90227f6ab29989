// 128-bit arithmetic, for products of tick counts.
#pragma once

namespace animstep {

/// Holds a product of two tick counts.
__extension__ using WideInt = __int128;

/// Both round as they say for negative numerators too. The denominator is positive.
[[nodiscard]] constexpr WideInt divide_down(WideInt numerator, WideInt denominator) {
    return numerator / denominator - (numerator % denominator < 0 ? 1 : 0);
}
[[nodiscard]] constexpr WideInt divide_nearest(WideInt numerator, WideInt denominator) {
    return divide_down(2 * numerator + denominator, 2 * denominator);
}

}  // namespace animstep
