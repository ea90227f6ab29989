// Powers that give the same bits on every machine.
#pragma once

namespace animstep::portable {

/// For a finite base of 0 or more, and an exponent above 0.
[[nodiscard]] double power(double base, double exponent);

}  // namespace animstep::portable
