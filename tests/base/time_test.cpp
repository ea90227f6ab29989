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

}  // namespace
}  // namespace animstep
