#include "support/pictures.hpp"

namespace animstep {
namespace {

TEST(Chart, ASpikeSurvivesAMillionPoints) {
    Series series("", {});
    for (int i = 0; i < 1'000'000; ++i) series.add(i * 0.01, i == 654'321 ? 99 : 1);
    EXPECT_LT(series.bins().size(), 10'000);
    EXPECT_EQ(std::ranges::count(series.bins(), 99, &Series::Bin::high), 1);
}

}  // namespace
}  // namespace animstep
