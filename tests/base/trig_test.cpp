#include <animstep/base/text.hpp>
#include <animstep/base/transform.hpp>
#include <animstep/base/trig.hpp>
#include <cmath>

#include "support/clips.hpp"

namespace animstep {
namespace {

TEST(Trig, AgreesWithTheCLibrary) {
    for (int i = -2000; i <= 2000; ++i) {
        const double x = i * 0.0137;
        EXPECT_NEAR(portable::sin(x), std::sin(x), 1e-14);
        EXPECT_NEAR(portable::atan2(x, 1.3 - x), std::atan2(x, 1.3 - x), 1e-14);
        EXPECT_NEAR(portable::exp2(x) / std::exp2(x), 1, 1e-14);
    }
}

}  // namespace
}  // namespace animstep
