#include <animstep/base/text.hpp>
#include <animstep/base/transform.hpp>
#include <animstep/base/trig.hpp>
#include <cmath>

#include "support/clips.hpp"

namespace animstep {
namespace {

TEST(Time, UsualFrameRatesAreWholeTicks) {
    for (const char* text :
         {"24", "25", "30", "48", "50", "60", "90", "120", "144", "240", "23.976", "29.97", "59.94"}) {
        const Rate rate = parse_rate(text);
        EXPECT_EQ(frame_time(rate, 1) * rate.numerator, seconds(static_cast<double>(rate.denominator))) << text;
    }
}

TEST(Time, Frame30000AtNtscIs1001Seconds) {
    EXPECT_EQ(frame_time(parse_rate("29.97"), 30000), milliseconds(1'001'000));
}

TEST(Time, AKeyAt1160MillisecondsIsFrame29At25Fps) {
    EXPECT_EQ(frame_at({25}, parse_time("1.16")), 29);
    EXPECT_EQ(frame_at({25}, parse_time("1.16") - one_tick), 28);
}

TEST(Time, EverySpellingIsRead) {
    for (const char* text : {"1.5", "1.5s", "1500ms", "45f", " 1.5 S ", "15e-1"})
        EXPECT_EQ(parse_time(text, Rate{30}), milliseconds(1500)) << text;
}

TEST(Time, ADecimalWithinANanosecondOfAFrameIsOnIt) {
    EXPECT_EQ(parse_time("0.033333333", Rate{30}), frame_time({30}, 1));
    EXPECT_EQ(parse_time("0.033333331", Rate{30}), nanoseconds(33'333'331));
}

TEST(Time, BadTextIsRefused) {
    for (const char* text : {"", "abc", "1,5", "nan", "inf", "1e30", "1.5 minutes", "0x10"})
        EXPECT_THROW(std::ignore = parse_time(text), Error) << text;
    for (const char* text : {"0", "-30", "1e9", "30/0", "fast"})
        EXPECT_THROW(std::ignore = parse_rate(text), Error) << text;
}

TEST(Time, PrintsEnoughDigitsToReadBack) {
    for (const std::int64_t ticks : {1LL, 440LL, 14'700'000'000LL, 123'456'789'012'345'678LL})
        EXPECT_EQ(parse_time(to_string(Time{ticks})), Time{ticks});
}

TEST(Distance, ABareOneIsInTheFilesUnitsAndAMetricOneConverts) {
    EXPECT_DOUBLE_EQ(parse_distance("0.5").in_units(0.01), 0.5);
    EXPECT_DOUBLE_EQ(parse_distance("1mm").in_units(0.01), 0.1);
    EXPECT_DOUBLE_EQ(parse_distance("10cm").in_units(1), 0.1);
}

TEST(Trig, AgreesWithTheCLibrary) {
    for (int i = -2000; i <= 2000; ++i) {
        const double x = i * 0.0137;
        EXPECT_NEAR(portable::sin(x), std::sin(x), 1e-14);
        EXPECT_NEAR(portable::atan2(x, 1.3 - x), std::atan2(x, 1.3 - x), 1e-14);
        EXPECT_NEAR(portable::exp2(x) / std::exp2(x), 1, 1e-14);
    }
}

TEST(Lanes, ReadingFillsWhatIsMissing) {
    const std::array<float, 10> lanes{1, 2, 3, 0, 0, 2, 0, 4, 5, 6};
    const auto first = [&](std::size_t count) { return write_lanes(read_lanes(std::span(lanes).first(count))); };
    EXPECT_THAT(first(2), ElementsAre(1, 2, 0, 0, 0, 0, 1, 1, 1, 1));
    EXPECT_THAT(first(6), ElementsAre(1, 2, 3, 0, 0, 0, 1, 1, 1, 1));
    EXPECT_THAT(first(7), ElementsAre(1, 2, 3, 0, 0, 1, 0, 1, 1, 1));
    EXPECT_THAT(first(9), ElementsAre(1, 2, 3, 0, 0, 1, 0, 1, 1, 1));
    EXPECT_THAT(first(10), ElementsAre(1, 2, 3, 0, 0, 1, 0, 4, 5, 6));
}

TEST(Text, ANameCantStartALineOrDriveATerminal) {
    EXPECT_THAT(printable("a\n::error\x1b[31m\xFF"), Not(testing::ContainsRegex("[\n\x1b]")));
    EXPECT_EQ(printable("脚"), "脚");
}

}  // namespace
}  // namespace animstep
