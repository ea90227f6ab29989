#include <animstep/base/finding.hpp>
#include <animstep/formats/asset.hpp>
#include <animstep/lint/lint.hpp>
#include <animstep/lint/names.hpp>

#include "walker.hpp"

namespace animstep {
namespace {

TEST(LintOnRealClips, GivesNoErrorAndUnderOneWarningInTen) {
    REQUIRE_CORPUS();
    std::size_t clips = 0;
    std::vector<std::string> warnings;
    for (const char* name : {"characters/Knight.glb", "clips/Fox.glb", "clips/robot.glb", "clips/CesiumMan.gltf"}) {
        const Asset asset = load_asset(corpus(name), {.surfaces = true});
        std::vector<LintRequest> requests;
        for (const Sequence& clip : asset.clips) {
            const Words words(clip.name);
            const bool loops =
                clip.name.empty() || words.has({"idle", "walk", "walking", "run", "running", "survey", "dance"});
            requests.push_back({clip.index, {.loop = loops}});
        }
        clips += requests.size();
        for (const Verdict& verdict : lint_clips(asset.clips, requests)) {
            for (const Finding& finding : verdict.findings) {
                EXPECT_NE(finding.severity, Severity::error) << finding.clip << ": " << finding.message;
                if (finding.severity == Severity::warning) warnings.push_back(finding.clip + ": " + finding.message);
            }
        }
    }
    EXPECT_EQ(clips, 94);
    EXPECT_LT(10 * warnings.size(), clips) << testing::PrintToString(warnings);
}

/// A small sample of what bench/lint_accuracy.cpp measures, to catch a check that stops working.
TEST(LintOnRealClips, FindsPlantedFaults) {
    REQUIRE_CORPUS();
    std::vector<planting::Bed> beds;
    for (const char* name : {"clips/Fox.glb", "clips/robot.glb"}) {
        for (const Sequence& clip : load_asset(corpus(name), {.surfaces = true}).clips)
            planting::add_beds(clip, 30, beds);
    }
    for (const planting::Kind& kind : planting::kinds()) {
        const planting::Tally tally = planting::plant_and_lint(beds, kind, 8, 1);
        EXPECT_GE(tally.found, 5) << kind.name << " " << testing::PrintToString(tally.misses);
    }
}

}  // namespace
}  // namespace animstep
