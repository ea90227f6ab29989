#include <animstep/base/text.hpp>
#include <animstep/base/transform.hpp>
#include <animstep/base/trig.hpp>
#include <cmath>

#include "support/clips.hpp"

namespace animstep {
namespace {

TEST(Distance, ABareOneIsInTheFilesUnitsAndAMetricOneConverts) {
    EXPECT_DOUBLE_EQ(parse_distance("0.5").in_units(0.01), 0.5);
    EXPECT_DOUBLE_EQ(parse_distance("1mm").in_units(0.01), 0.1);
    EXPECT_DOUBLE_EQ(parse_distance("10cm").in_units(1), 0.1);
}

}  // namespace
}  // namespace animstep
