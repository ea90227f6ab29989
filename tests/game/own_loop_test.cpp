#include "support/workspace.hpp"

namespace animstep {
namespace {

/// A variable-step game in C. Its first argument says how it waits and prints, and a second makes it wrong.
constexpr const char* own_loop_source = R"(
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>
static double now(void) { struct timeval t; gettimeofday(&t, 0); return t.tv_sec % 100000 + t.tv_usec * 1e-6; }
int main(int count, char** words) {
    signal(SIGTERM, SIG_IGN);
    puts("loading\nanimstep {\"hz\": \"variable\"}");
    double last = now(), x = 0, dt = 0;
    for (int frame = 0; strcmp(words[1], "quits") || frame < 5; ++frame) {
        if (!strcmp(words[1], "spins")) while (now() - last < 0.008) {}
        double t = now();
        if (strcmp(words[1], "late")) dt = t - last;
        for (double left = dt; left > 0; left -= 0.001) x += (1 - x) * (count > 2 ? 0.05 : 9 * (left < 0.001 ? left : 0.001)), left *= count <= 2;
        dt = t - last;
        last = t;
        printf("animstep {\"state\": %.17g}\n", x);
        if (!strcmp(words[1], "sleeps")) usleep(12000);
    }
})";

class OwnLoop : public Workspace {
protected:
    void SetUp() override {
        if (std::getenv("ANIMSTEP_PROGRAMS") != nullptr)
            GTEST_SKIP() << "an emulated animstep can't preload into this system's programs";
        write("game.c", own_loop_source);
        ASSERT_EQ(shell("cc game.c -o game").code, 0);
    }
};

TEST_F(OwnLoop, ARightGamePassesAndAWrongOneFailsHoweverItWaitsAndWhereverItPrints) {
    for (const char* manner : {"free", "sleeps", "spins", "late"}) {
        run(fmt::format("simulate --strict --own-loop --game './game {}'", manner));
        EXPECT_THAT(run(fmt::format("simulate --own-loop --game './game {} wrong'", manner), 1).out,
                    HasSubstr("frame-dependent"))
            << manner;
    }
}

TEST_F(OwnLoop, AGameThatWaitsIsToldToHoldItsRate) {
    EXPECT_THAT(run("simulate --own-loop --game './game sleeps wrong'", 1).out, HasSubstr("holds to 83 fps"));
}

TEST_F(OwnLoop, ASuiteDrivesItThroughALauncher) {
    write("animstep.yaml", "{game: [sh, -c, 'cd . && ./game free wrong; true'], own_loop: true}");
    EXPECT_THAT(run("test", 1).out, HasSubstr("frame-dependent"));
    edit("animstep.yaml", "own_loop", "state_tolerance: 1, own_loop");
    run("test");
}

TEST_F(OwnLoop, WhatCannotBeDrivenIsExit2) {
    ASSERT_EQ(shell("cc game.c -static -o static").code, 0);
    EXPECT_THAT(run("simulate --own-loop --game './static free'", 2).errors,
                testing::AllOf(HasSubstr("static"), HasSubstr("--game-log")));
    EXPECT_THAT(run("simulate --own-loop --game './game quits'", 2).errors, HasSubstr("printed 5 of"));
    EXPECT_THAT(run("simulate --own-loop --game 'sleep 100' --timeout 0.2s", 2).errors, HasSubstr("no line"));
}

}  // namespace
}  // namespace animstep
