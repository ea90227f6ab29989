#include <animstep/formats/captures/capture.hpp>

#include "support/workspace.hpp"

namespace animstep {
namespace {

std::vector<std::int64_t> microseconds_in(const std::string& text, const CaptureOptions& options = {}) {
    Capture capture = parse_capture(text, "capture", options);
    std::vector<std::int64_t> lengths;
    for (const Time delta : take_trace(capture, {}).deltas) lengths.push_back(delta.nanoseconds() / 1000);
    return lengths;
}

std::string refusal_of(const std::string& text, const CaptureOptions& options = {}) {
    try {
        std::ignore = microseconds_in(text, options);
    } catch (const Error& error) {
        return error.what();
    }
    return "";
}

TEST(JsonCaptures, EachShapeOfListGivesTheSameFrames) {
    const auto expected = ElementsAre(16'000, 17'500);
    EXPECT_THAT(microseconds_in("[16, 17.5]"), expected);
    EXPECT_THAT(microseconds_in("[\n  0.016,\n  1.75e-2\n]\n", {.unit = milliseconds(1000)}), expected);
    EXPECT_THAT(microseconds_in(R"({"gpu": [1], "dt_us": [16000, 17500]})"), expected);
    EXPECT_THAT(microseconds_in(R"({"frames": [{"ms": 16, "gpu": {"ms": 3}}, {"ms": 17.5}]})", {.column = "ms"}),
                expected);
    EXPECT_THAT(microseconds_in("{\"dt_ms\": 16}\n{\"dt_ms\": 17.5}\n"), expected);
    EXPECT_THAT(microseconds_in("[1700000000000, 1700000000016, 1700000000033.5]",
                                {.unit = milliseconds(1), .timestamps = true}),
                expected);
    EXPECT_THAT(
        microseconds_in(
            R"({"op": "start"} {"op": "frame", "dt": 0.016, "state": {"dt": 9}} {"op": "frame", "dt": 0.0175} {"op": "fr)"),
        expected);
    EXPECT_THAT(microseconds_in("[first run]\ndt_ms\n16\n17.5\n"), expected);
}

TEST(JsonCaptures, WhatIsWrongIsNamedWithItsLine) {
    EXPECT_THAT(refusal_of("[16,\nnull\n]"), HasSubstr("capture:2: error: item 2"));
    EXPECT_THAT(refusal_of("{\"op\": \"start\"}\n{\"dt\": 1}"), HasSubstr("capture:2: error: a game's log"));
    EXPECT_THAT(refusal_of("[16, 17"), HasSubstr("cut off"));
    EXPECT_THAT(refusal_of("[16,\n\n17 18]"), HasSubstr("capture:3: error: not valid JSON"));
    EXPECT_THAT(refusal_of(R"([{"length": 16}])"), testing::AllOf(HasSubstr("length"), HasSubstr("--column")));
    EXPECT_THAT(refusal_of("[0, 16, 33, 50, 66, 83]"), HasSubstr("--timestamps"));
    EXPECT_THAT(refusal_of(std::string(200, '[')), HasSubstr("limit of 128"));
}

TEST(EventCaptures, AChromeFrameLastsFromOneStartToTheNextOnTheBusiestThread) {
    const std::string events = R"([
{"name": "Frame", "ph": "B", "pid": 7, "tid": 1, "ts": 1700000000016000, "args": {"name": "other", "ts": 1}},
{"name": "Frame", "ph": "E", "pid": 7, "tid": 1, "ts": 1700000000017000},
{"name": "Frame", "ph": "X", "pid": 7, "tid": 2, "ts": 1700000000003000},
{"name": "Frame", "ph": "X", "pid": 7, "tid": 2, "ts": 1700000000004000},
{"ts": 1700000000000000, "name": "Frame", "ph": "X", "pid": 7, "tid": 1},
{"name": "process_name", "ph": "M", "pid": 7, "args": {"name": "Renderer"}},
{"name": "Frame", "ph": "I", "pid": 7, "tid": 1, "ts": 1700000000033500})";
    EXPECT_THAT(microseconds_in("{\"traceEvents\": " + events + "]}", {.event = "Frame"}), ElementsAre(16'000, 17'500));
    EXPECT_EQ(parse_capture(events + ",\n", "unclosed", {.event = "Frame"}).streams[0].process, "Renderer");
    EXPECT_THAT(refusal_of("{\"traceEvents\": " + events, {.event = "Frame"}), HasSubstr("cut off"));
    EXPECT_THAT(refusal_of(events), testing::AllOf(HasSubstr("--event"), HasSubstr("\"Frame\": 5 times")));
}

TEST(EventCaptures, TracysZonesAreReadAndItsSummaryIsRefused) {
    EXPECT_THAT(
        microseconds_in("name,src_file,src_line,ns_since_start,exec_time_ns,thread,value\nf<a, b>,a.cpp,1,5,9,1,\n"
                        "Frame,a.cpp,1,1000000,9,1,\nFrame,a.cpp,1,17000000,9,1,a,b\nFrame,a.cpp,1,34500000,9,1,\n",
                        {.event = "Frame"}),
        ElementsAre(16'000, 17'500));
    EXPECT_THAT(refusal_of("name,src_file,src_line,total_ns,total_perc,counts\nFrame,a.cpp,1,5,1,2\n"),
                HasSubstr("csvexport -u"));
}

using PackedCaptures = Workspace;

TEST_F(PackedCaptures, GzipAndStdinStreamAndDamageIsRefused) {
    ASSERT_EQ(shell("(echo dt_ms; seq 100000 | sed 's/.*\\(..\\)$/\\1/') >a.csv; gzip -k a.csv; cat a.csv.gz a.csv.gz "
                    ">two.gz; head -c 300 a.csv.gz >cut.gz")
                  .code,
              0);
    const auto plain = run("trace a.csv --json").json();
    EXPECT_EQ(run("trace a.csv.gz --json").json(), plain);
    EXPECT_EQ(run("trace - --json <a.csv.gz").json(), plain);
    EXPECT_EQ(run("trace two.gz --json").json()["frames"], 200'000);
    EXPECT_THAT(run("trace cut.gz", 2).errors, HasSubstr("cut off"));
}

}  // namespace
}  // namespace animstep
