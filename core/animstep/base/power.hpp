// Powers that give the same bits on every machine.
#pragma once

namespace animstep::portable {

/// For a base from 0 to 1 and an exponent above 0.
[[nodiscard]] double power(double base, double exponent);

}  // namespace animstep::portable
