#include <animstep/formats/captures/capture.hpp>
#include <animstep/timestep/traces/trace_stats.hpp>

#include "support/clips.hpp"

namespace animstep {
namespace {

std::vector<double> frame_ms(const std::string& text, const StreamChoice& choice = {}) {
    Capture capture = parse_capture(text, "t.csv");
    std::vector<double> all;
    for (const Time delta : take_trace(capture, choice).deltas) all.push_back(delta.milliseconds());
    return all;
}

std::string trace_error(const std::string& text) {
    return error_of([&] { frame_ms(text); });
}

TEST(Capture, FormsThatPeopleSaveReadTheSame) {
    for (const std::string& form : std::vector<std::string>{
             "dt_ms\n16.5\n33.25\n", "dt_us\r\n16500\r\n33250", "\xEF\xBB\xBF DT_S \n0.0165\n\n 0.03325 \n",
             utf16("dt_ms\r\n16.5\r\n33.25\r\n"), "My run\n\nframe;dt_ms\n0;16,5\n1;33,25\n;\n",
             "\"dt_ms\"\n\"16,5\"\n\"33,25\"\n", "dt_ns\r16500000\r33250000\r", "16.5\n33.25\n",
             "frame\tdt_ms\n0\t16.5\n1\t33.25\n", "Frame, Time (ms)\n1, 0\n2, 16.5\n3, 49.75\n"}) {
        EXPECT_THAT(frame_ms(form), ElementsAre(16.5, 33.25)) << form;
    }
}

TEST(Capture, AnInferredUnitIsAnnouncedAndAnAmbiguousOneIsAskedFor) {
    EXPECT_THAT(lines_of(parse_capture("16667\n16667\n", "t.csv").warnings),
                ElementsAre(HasSubstr("reading it as us")));
    EXPECT_THAT(trace_error("500\n500\n"), HasSubstr("--unit"));
    EXPECT_THAT(parse_capture("500\n", "t.csv", {milliseconds(1)}).streams[0].trace.deltas,
                ElementsAre(milliseconds(500)));
}

TEST(Capture, ALoneHeaderThatEndsInTheUnitOfItsValuesNeedsNoRemark) {
    for (const char* text : {"frame_ms\n16\n", "\"Frame time (s)\"\n0.016\n", "deltaUs;\r\n16000;\r\n"}) {
        const Capture capture = parse_capture(text, "t.csv");
        EXPECT_THAT(capture.streams[0].trace.deltas, ElementsAre(milliseconds(16))) << text;
        EXPECT_THAT(lines_of(capture.warnings), SizeIs(0)) << text;
    }
    const Capture titled = parse_capture("Run of 30 s\n16\n", "t.csv");
    EXPECT_THAT(titled.streams[0].trace.deltas, ElementsAre(milliseconds(16)));
    EXPECT_THAT(lines_of(titled.warnings), ElementsAre(HasSubstr("reading it as ms"), HasSubstr("a title")));
}

TEST(Capture, BadRowsAreNamed) {
    EXPECT_THAT(trace_error("dt_ms\n16\n-1\n"), testing::AllOf(HasSubstr("t.csv:3"), HasSubstr("negative")));
    EXPECT_THAT(trace_error("dt_ms\n16\ninf\n16\n"), testing::AllOf(HasSubstr("t.csv:3"), HasSubstr("finite")));
    EXPECT_THAT(trace_error("frame,dt_ms\n0,16,5\n"), HasSubstr("semicolons"));
    EXPECT_THAT(trace_error("dt_us\n16,667\n"), HasSubstr("thousands"));
    EXPECT_THAT(trace_error("frame;dt_us\n1;16.667\n"), HasSubstr("thousands"));
    EXPECT_THAT(trace_error("0\n16.7\n33.3\n50\n66.7\n83.3\n100\n"), HasSubstr("running times"));
    EXPECT_THAT(trace_error("dt_ms\n"), HasSubstr("no frames"));
    EXPECT_THAT(trace_error("a,b\n1,2\n"), HasSubstr("two columns"));
    EXPECT_THAT(trace_error("a,b,c\n1,2,3\n"), HasSubstr("found no frame times"));
}

/// Plain rows take a faster path, which a second column turns off.
TEST(Capture, ALongColumnReadsTheSameAloneAndInATable) {
    std::string alone = "dt_ms\n";
    std::string table = "frame,dt_ms\n";
    std::vector<double> expected;
    const std::vector<std::pair<std::string, double>> rows{{"16", 16},        {"16.5\r", 16.5},      {"0.000001", 1e-6},
                                                           {"007.250", 7.25}, {"1e1", 10},           {" 8", 8},
                                                           {"0", 0},          {"4.0000000000000", 4}};
    for (std::size_t row = 0; row < 100'000; ++row) {
        const auto& [text, value] = rows[row % 11 % rows.size()];
        alone += text + "\n";
        table += "1," + text + "\n";
        expected.push_back(value);
    }
    EXPECT_TRUE(frame_ms(alone) == expected);
    EXPECT_TRUE(frame_ms(table) == expected);
    EXPECT_THAT(trace_error(alone + "-1\n"), HasSubstr("t.csv:100002"));
    EXPECT_THAT(trace_error(alone + "9999999999999\n" + repeated("1\n", 20)), HasSubstr("t.csv:100002"));
}

TEST(Capture, NoRowWithoutAValueIsDroppedInSilence) {
    EXPECT_THAT(frame_ms("dt_ms\n16\n# level 2\n#\n17\n"), ElementsAre(16, 17));
    for (const std::string error : {"#DIV/0!", "#N/A", "#WERT!"})
        EXPECT_THAT(trace_error("dt_ms\n16\n" + error + "\n17\n"), HasSubstr("t.csv:3"));
    for (const char* text : {"dt_ms\n16\nNA\n", "fps,frametime\n60,16\n60,\n"})
        EXPECT_THAT(lines_of(parse_capture(text, "t.csv").warnings), ElementsAre(HasSubstr("left out 1 row")));
}

TEST(Capture, ACutLastLineIsLeftOutWithAWarning) {
    const Capture capture = parse_capture("dt_ms\n16.667\n16.667\n1", "t.csv");
    EXPECT_THAT(capture.streams[0].trace.deltas, SizeIs(2));
    EXPECT_THAT(lines_of(capture.warnings), ElementsAre(HasSubstr("cut off")));
}

TEST(Capture, TheDefaultStreamIsTheBusiestButTheDesktops) {
    const std::string text = "Application,ProcessID,SwapChainAddress,MsBetweenPresents\n" +
                             repeated("dwm.exe,1,0x1,5\n", 3) + repeated("game.exe,2,0x2,10\n", 2) +
                             "chat.exe,3,0x3,20\n";
    EXPECT_THAT(frame_ms(text), ElementsAre(10, 10));
    EXPECT_THAT(frame_ms(text, {.process = "DWM"}), SizeIs(3));
    EXPECT_THAT(frame_ms(text, {.pid = 3}), ElementsAre(20));
    EXPECT_THAT(error_of([&] { frame_ms(text, {.swap_chain = 9}); }), HasSubstr("game.exe (pid 2, swap chain 0x2)"));
}

TEST(Capture, SamplesCantBeReplayedAsFrames) {
    EXPECT_THAT(trace_error("fps,frametime,elapsed\n100,10,100000000\n100,10,200000000\n100,10,300000000\n"),
                HasSubstr("log_interval=0"));
}

TEST(TraceStats, PercentilesHitchesAndTheLow) {
    Trace trace;
    for (int i = 1; i <= 100; ++i) trace.deltas.push_back(milliseconds(i == 100 ? 401 : i));
    const TraceStats stats = trace_stats(trace);
    EXPECT_EQ(stats.median, milliseconds(50));
    EXPECT_EQ(stats.p99, milliseconds(99));
    EXPECT_EQ(stats.hitches, 1);
    EXPECT_DOUBLE_EQ(stats.low_fps, 1000 / ((401 + 99) / 2.0));
}

}  // namespace
}  // namespace animstep
