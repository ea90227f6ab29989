#include "support/workspace.hpp"

namespace animstep {

namespace {

class Recorders : public Faults {
protected:
    nlohmann::json simulated(const std::string& name, const std::string& more = "", int code = 0) {
        return run("simulate --clock variable --limit animation_error_ms.p99=4 --json --trace captures/" + name + more,
                   code)
            .json()["runs"][0];
    }

    double error_of_run(const std::string& name, const std::string& more = "", int code = 0) {
        return simulated(name, more, code)["animation_error_ms"]["max"];
    }

    nlohmann::json summary(const std::string& arguments) { return run("trace --json " + arguments).json(); }
};

TEST_F(Recorders, StartTimesOfFourDigitsAreNotBelieved) {
    for (const char* name : {"gui-four-digits.csv", "gui-all-digits.csv"})
        EXPECT_NEAR(error_of_run(name), 0, 1e-3) << name;
}

TEST_F(Recorders, RowsOfOnePresentCountOnce) {
    EXPECT_EQ(summary("captures/afmf.csv")["frames"], 15);
    EXPECT_EQ(summary("captures/afmf.csv")["total_ms"], 300);
    EXPECT_NEAR(error_of_run("afmf.csv"), 0, 1e-6);
}

TEST_F(Recorders, EachWayOfSayingDroppedIsRead) {
    for (const std::string name : {"capframex-dropped-as-zero.json", "capframex-dropped-flagged.json"}) {
        EXPECT_EQ(summary("captures/" + name)["never_shown"], 10);
        EXPECT_NEAR(error_of_run(name), 0, 1e-6);
    }
    for (const char* name : {"dropped-floats.csv", "dropped-integers.csv"})
        EXPECT_NEAR(error_of_run(name, "", 1), 6, 1e-6);
}

TEST_F(Recorders, ATimeOnScreenBelongsToTheNextFrame) {
    simulated("capframex-displayed-time.json", " --frames f.csv", 1);
    EXPECT_EQ(shell("awk -F, '$8 == -20 { print $1 }' f.csv").out, "5\n");
}

TEST_F(Recorders, ZerosAreNoDisplayTimes) {
    EXPECT_EQ(summary("captures/capframex-linux.csv")["display_times"], false);
    EXPECT_NEAR(error_of_run("capframex-linux.csv", " --display 60"), 2.67, 0.01);
}

TEST_F(Recorders, OnlySkippedAndroidFramesAreLeftOut) {
    EXPECT_EQ(summary("captures/gfxinfo-flagged-rows.txt")["frames"], 20);
    EXPECT_EQ(summary("captures/gfxinfo-flagged-rows.txt")["hitches"], 0);
    edit("captures/gfxinfo-flagged-rows.txt", "\n1,", "\n9,");
    EXPECT_EQ(summary("captures/gfxinfo-flagged-rows.txt")["frames"], 19);
}

TEST_F(Recorders, AUsersOwnLogIsRead) {
    write("epoch.csv", "Log\nframe;Time (ms)\n0;1766000000000,25\n1;1766000000016,75\n2;1766000000066,75\n");
    write("camel.tsv", "n\tdeltaUs\n1\t16500\n2\t50000\n");
    write("bare.csv", "5,\n21.5,\n71.5,\n");
    for (const char* arguments : {"text/trailing-comma.csv", "text/own-column.csv --column frame_time_ms",
                                  "epoch.csv --column 'time (ms)' --timestamps", "camel.tsv --column deltaUs",
                                  "bare.csv --timestamps --unit ms"})
        EXPECT_EQ(summary(arguments)["total_ms"], 66.5) << arguments;
    const auto stamps = summary("text/own-timestamps.csv --column time_s --timestamps");
    EXPECT_EQ(stamps["frames"], 3);
    EXPECT_EQ(stamps["total_ms"], 66);
    accept(
        "cases: [{inputs: logo.yaml, traces: text/own-timestamps.csv, column: time_s, timestamps: true, limits: "
        "{frames: 3}}]");
}

TEST_F(Recorders, AColumnThatCantBeReadAsAskedIsNamed) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"text/own-column.csv", "frame, frame_time_ms, draw_calls; pick one with --column"},
        {"text/own-column.csv --column frametime_ms", "did you mean \"frame_time_ms\""},
        {"text/own-column.csv --column draw_calls", "--unit"},
        {"text/own-timestamps.csv --column time_s", "add --timestamps"},
        {"stutter.csv --column dt_ms --timestamps", "less than the row before"}};
    for (const auto& [arguments, message] : cases) EXPECT_THAT(run("trace " + arguments, 2).errors, HasSubstr(message));
}

}  // namespace

}  // namespace animstep
