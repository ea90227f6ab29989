
#include "support/clips.hpp"

namespace animstep {
namespace {

const std::string arm_bvh = R"(HIERARCHY
ROOT shoulder
{
  OFFSET 0 10 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT hand
  {
    OFFSET 0 1 0
    CHANNELS 0
    End Site { OFFSET 0 1 0 }
  }
}
MOTION
Frames: 2
Frame Time: .0083333
0 0 0 0 0 0
1 2 3 90 90 0
)";

Vec3 hand(const std::string& text, BvhPositions mode = BvhPositions::replace) {
    return world_position(parse_asset(text, "arm.bvh", {mode}).clips[0], "hand", frame_time({120}, 1));
}

TEST(Bvh, RotationsApplyInTheOrderOfTheChannels) {
    // About X, (0, 1, 0) goes to (0, 0, 1), which Z leaves. About Z it goes to (-1, 0, 0), which X leaves.
    EXPECT_LT(distance_between(hand(arm_bvh), {1, 2, 4}), 1e-6);
    EXPECT_LT(distance_between(hand(replaced(arm_bvh, "Zrotation Xrotation", "Xrotation Zrotation")), {0, 2, 3}), 1e-6);
}

TEST(Bvh, PositionChannelsMayAddToTheOffset) {
    EXPECT_LT(distance_between(hand(arm_bvh, BvhPositions::add), {1, 12, 4}), 1e-6);
}

TEST(Bvh, ARoundedFrameTimeIsTheRateItMeans) { EXPECT_EQ(parse_asset(arm_bvh, "arm.bvh").clips[0].rate, Rate{120}); }

TEST(Bvh, AFrameTimeThatIsOnlyNearAnOddRateStaysAsPrinted) {
    EXPECT_EQ(parse_asset(replaced(arm_bvh, ".0083333", "0.017"), "arm.bvh").clips[0].timing.duration,
              milliseconds(17));
    EXPECT_EQ(parse_asset(replaced(arm_bvh, ".0083333", "0.0667"), "arm.bvh").clips[0].rate, Rate{15});
}

TEST(Bvh, FormsThatEditorsSaveReadTheSame) {
    for (const std::string& form :
         {utf16(arm_bvh), "\xEF\xBB\xBF" + arm_bvh, replaced(arm_bvh, "MOTION", "\r\nmotion\r"), arm_bvh + "\n\n"})
        EXPECT_EQ(hand(form), hand(arm_bvh));
}

TEST(Bvh, EachMistakeHasItsOwnMessage) {
    const std::vector<std::array<std::string, 3>> mistakes{
        {"90 90 0", "90 90", "arm.bvh:17: error: frame 1 has 5 numbers"},
        {"90 90 0", "90 90 0 0", "more numbers"},
        {"Frames: 2", "Frames: 2000000", "cut off"},
        {"90 90 0", "90 nan 0", "finite"},
        {"Yrotation", "Wrotation", "channel"},
        {".0083333", "0", "frame time"}};
    for (const auto& [from, to, message] : mistakes)
        EXPECT_THAT(load_error(replaced(arm_bvh, from, to), "arm.bvh"), HasSubstr(message)) << to;
}

TEST(Bvh, BytesThatAreNotUtf8AreReplacedAndUtf16NeedsItsMark) {
    const std::string latin1 =
        "HIERARCHY\nROOT H\xFC"
        "fte\n{\nOFFSET 0 0 0\nCHANNELS 1 Xposition\n}\nMOTION\nFrames: 1\nFrame Time: 0.1\n2\n";
    EXPECT_EQ(parse_asset(latin1, "a.bvh").clips[0].entities[0].name, "H\uFFFDfte");
    EXPECT_THAT(load_error(utf16(replaced(latin1, "\xFC", "u")).substr(2), "a.bvh"), HasSubstr("save it as UTF-8"));
}

}  // namespace
}  // namespace animstep
