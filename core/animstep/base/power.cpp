#include <animstep/base/power.hpp>
#include <animstep/base/trig.hpp>
#include <cmath>

namespace animstep::portable {

double power(double base, double exponent) {
    if (base <= 0) return 0;
    if (base == 1) return 1;
    int twos = 0;
    const double mantissa = std::frexp(base, &twos);
    // ln(m) is 2 atanh(x), whose series is quick for m from a half to 1.
    const double x = (mantissa - 1) / (mantissa + 1);
    double sum = 0;
    for (int n = 33; n >= 1; n -= 2) sum = 1.0 / n + x * x * sum;
    const double binary_log = exponent * (twos + 2 * x * sum / std::numbers::ln2);
    return binary_log < -1000 ? 0 : exp2(binary_log);
}

}  // namespace animstep::portable
