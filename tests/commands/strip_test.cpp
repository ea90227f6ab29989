#include <animstep/formats/png/png.hpp>

#include "support/workspace.hpp"

namespace animstep {
namespace {

TEST_F(Program, StripReportsItsSizeAndTimesInEachLayout) {
    for (const std::string more : {"", "--layout row", "--layout onion", "--layout trails --view top"}) {
        const auto report = run("strip door.yaml --count 3 --from 1 -o a.png --json " + more).json();
        EXPECT_EQ(report["times"], nlohmann::json({1, 1.5, 2}));
        EXPECT_EQ(report["width"], open_png(read("a.png"), "a.png").width);
    }
    EXPECT_EQ(run("strip intro.yaml --trace stutter.csv --clock capped --clock bevy -o a.png --json").json()["rows"],
              2);
}

TEST_F(Program, StripSaysWhenThereIsNoCameraToLookThrough) {
    EXPECT_THAT(run("strip walk.yaml --view camera -o a.png").errors, HasSubstr("there is no camera"));
    EXPECT_EQ(run("strip follow.yaml --view camera -o a.png").errors, "");
}

}  // namespace
}  // namespace animstep
