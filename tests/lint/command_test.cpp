#include <animstep/formats/sequence_file/writer.hpp>
#include <animstep/lint/checks.hpp>

#include "support/workspace.hpp"
#include "walker.hpp"

namespace animstep {
namespace {

class LintProgram : public Workspace {
protected:
    LintProgram() {
        Spoilt popped;
        popped.at("LeftArm").turn(12, {20, 0, 0});
        write("clips/good.json", write_sequence_json(walking()));
        write("clips/popped.json", write_sequence_json(popped.plot.clip));
        write("clips/sliding.json", write_sequence_json(walking({.lap = 0.8, .root_share = 1.4})));
    }
};

TEST_F(LintProgram, AnErrorFailsAndAWarningFailsWhenStrict) {
    run("lint clips/good.json --strict --loop '*'");
    run("lint clips/sliding.json");
    run("lint clips/sliding.json --strict", 1);
    run("lint clips/sliding.json --severity foot-slide=error", 1);
    run("lint clips/popped.json --skip pop");
    const nlohmann::json json = run("lint clips/good.json clips/popped.json --json --image worst.png", 1).json();
    EXPECT_EQ(json["ok"], false);
    EXPECT_EQ(json["not_checked"].size(), 0);
    ASSERT_EQ(json["findings"].size(), 1);
    const nlohmann::json& finding = json["findings"][0];
    EXPECT_EQ(finding["check"], "pop");
    EXPECT_EQ(finding["severity"], "error");
    EXPECT_EQ(finding["clip"], "Walk");
    EXPECT_EQ(finding["entity"], "LeftArm");
    EXPECT_EQ(finding["time"], 0.4);
    EXPECT_EQ(read("worst.png").substr(1, 3), "PNG");
}

TEST_F(LintProgram, SaysWhatIsWrongWithItsOptions) {
    EXPECT_THAT(run("lint clips/good.json --only pops", 2).errors, HasSubstr("did you mean \"pop\""));
    EXPECT_THAT(run("lint clips/good.json --limit pop=1cm", 2).errors, HasSubstr("5 degrees"));
    EXPECT_THAT(run("lint clips/good.json --loop 'Run*' --strict", 1).out, HasSubstr("no clip matches \"Run*\""));
    run("lint clips/good.json --only pop --skip pop", 1);
    run("lint", 2);
    EXPECT_EQ(run("lint --list --json").json()["checks"].size(), lint_checks().size());
}

// SUITE TESTS
}  // namespace
}  // namespace animstep
