#include <animstep/base/text.hpp>
#include <animstep/base/transform.hpp>
#include <animstep/base/trig.hpp>
#include <cmath>

#include "support/clips.hpp"

namespace animstep {
namespace {

TEST(Lanes, ReadingFillsWhatIsMissing) {
    const std::array<float, 10> lanes{1, 2, 3, 0, 0, 2, 0, 4, 5, 6};
    const auto first = [&](std::size_t count) { return write_lanes(read_lanes(std::span(lanes).first(count))); };
    EXPECT_THAT(first(2), ElementsAre(1, 2, 0, 0, 0, 0, 1, 1, 1, 1));
    EXPECT_THAT(first(6), ElementsAre(1, 2, 3, 0, 0, 0, 1, 1, 1, 1));
    EXPECT_THAT(first(7), ElementsAre(1, 2, 3, 0, 0, 1, 0, 1, 1, 1));
    EXPECT_THAT(first(9), ElementsAre(1, 2, 3, 0, 0, 1, 0, 1, 1, 1));
    EXPECT_THAT(first(10), ElementsAre(1, 2, 3, 0, 0, 1, 0, 4, 5, 6));
}

}  // namespace
}  // namespace animstep
