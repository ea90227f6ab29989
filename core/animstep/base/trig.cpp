#include <animstep/base/trig.hpp>
#include <array>
#include <cmath>

namespace animstep::portable {
namespace {

constexpr auto inverse_factorials = [] {
    std::array<double, 18> table{1};
    for (std::size_t n = 1; n < table.size(); ++n) table[n] = table[n - 1] / static_cast<double>(n);
    return table;
}();

/// The Taylor series of cos (first = 0) or of sin(x) / x (first = 1), for |x| up to pi / 4.
double alternating_series(double x, int first) {
    double sum = 0;
    for (int n = 16 + first; n >= first; n -= 2) sum = inverse_factorials[n] - x * x * sum;
    return sum;
}

/// For x from 0 to 1.
double atan_unit(double x) {
    for (int halving = 0; halving < 2; ++halving) x /= 1 + std::sqrt(1 + x * x);
    double sum = 0;
    for (int n = 23; n >= 1; n -= 2) sum = 1.0 / n - x * x * sum;
    return 4 * x * sum;
}

}  // namespace

SinCos sincos_degrees(double degrees) {
    const double quarters = std::floor(degrees / 90 + 0.5);
    const double x = (degrees - quarters * 90) * (pi / 180);
    const double s = x * alternating_series(x, 1);
    const double c = alternating_series(x, 0);
    const double quadrant = quarters - 4 * std::floor(quarters / 4);
    if (quadrant == 0) return {s, c};
    if (quadrant == 1) return {c, 0 - s};
    if (quadrant == 2) return {0 - s, -c};
    return {-c, s};
}

double sin(double radians) { return sincos_degrees(radians * (180 / pi)).sin; }

double atan2(double y, double x) {
    const double ay = std::abs(y);
    const double ax = std::abs(x);
    if (ax == 0 && ay == 0) return 0;
    double angle = ay <= ax ? atan_unit(ay / ax) : pi / 2 - atan_unit(ax / ay);
    if (x < 0) angle = pi - angle;
    return y < 0 ? -angle : angle;
}

double exp2(double x) {
    const double whole = std::floor(x + 0.5);
    const double y = (x - whole) * std::numbers::ln2;
    double sum = 0;
    for (int n = 14; n >= 0; --n) sum = inverse_factorials[n] + y * sum;
    return std::ldexp(sum, static_cast<int>(whole));
}

}  // namespace animstep::portable
