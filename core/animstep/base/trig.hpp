// Trigonometry that gives the same bits on every machine.
#pragma once

#include <numbers>

/// Transcendental functions made of +, -, *, / and sqrt, so that they give the same bits on every machine.
/// A C library's versions don't. Each is accurate to about 1e-15.
namespace animstep::portable {

inline constexpr double pi = std::numbers::pi;

struct SinCos {
    double sin = 0;
    double cos = 1;
};

/// Exact at multiples of 90 degrees.
[[nodiscard]] SinCos sincos_degrees(double degrees);
[[nodiscard]] double sin(double radians);
[[nodiscard]] double atan2(double y, double x);
[[nodiscard]] double exp2(double x);

}  // namespace animstep::portable
