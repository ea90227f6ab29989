#include <animstep/base/finding.hpp>
#include <animstep/formats/asset.hpp>
#include <animstep/lint/lint.hpp>
#include <animstep/lint/motion/names.hpp>

#include "tally.hpp"
#include "walker.hpp"

namespace animstep {
namespace {

TEST(LintOnRealClips, GivesNoErrorAndUnderOneWarningInFour) {
    REQUIRE_CORPUS();
    std::size_t clips = 0;
    std::vector<std::string> warnings;
    for (const char* name : {"characters/Knight.glb", "clips/Fox.glb", "clips/robot.glb", "clips/CesiumMan.gltf"}) {
        const Asset asset = load_asset(corpus(name), {.surfaces = true});
        std::vector<LintRequest> requests;
        for (const Sequence& clip : asset.clips) {
            const Words words(clip.name);
            const bool loops = clip.name.empty() || (words.has(Hint::cycle) && !contains(clip.name, "WalkJump"));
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
    EXPECT_LT(4 * warnings.size(), clips) << testing::PrintToString(warnings);
}

/// The landings are model-labelled, from the heights of the boots' lowest vertices.
TEST(LintOnRealClips, HoldsFootstepsToTheLandings) {
    REQUIRE_CORPUS();
    const Asset knight = load_asset(corpus("characters/Knight.glb"), {.surfaces = true});
    for (const auto& [name, left] :
         std::map<std::string, std::int64_t>{{"Walking_A", 1}, {"Walking_C", 47}, {"Running_A", 3}, {"Running_B", 2}}) {
        const Sequence& clip = find_clip(knight, name);
        const std::int64_t lap = nearest_frame(clip.rate, clip.timing.duration);
        for (std::int64_t shift = 0; shift < lap; ++shift) {
            const std::int64_t off = std::min(shift, lap - shift);
            if (off > 2 && off < 9) continue;
            Sequence with_step = clip;
            with_step.tracks.push_back({.kind = TrackKind::event,
                                        .times = {frame_time(clip.rate, (left + shift) % lap)},
                                        .cues = {{"step_left"}}});
            EXPECT_THAT(said(lint_clip(with_step, {.only = {"event-contact"}})), SizeIs(off > 2 ? 1 : 0))
                << name << " " << shift;
        }
    }
}

/// A small sample of what bench/lint_accuracy.cpp measures, to catch a check that stops working.
TEST(LintOnRealClips, FindsPlantedFaults) {
    REQUIRE_CORPUS();
    std::vector<planting::Bed> beds;
    for (const char* name : {"clips/Fox.glb", "clips/robot.glb"}) {
        for (const Sequence& clip : load_asset(corpus(name), {.surfaces = true}).clips)
            planting::add_beds(clip, 30, beds);
    }
    planting::Tally all;
    for (const planting::Kind& kind : planting::kinds()) {
        const planting::Tally tally = planting::plant_and_lint(beds, kind, 8, 1);
        // These clips have no place for some kinds, and their speed hides the variants of others.
        EXPECT_GE((kind.is_variant ? 4 : 2) * tally.found, tally.planted)
            << kind.name << " " << testing::PrintToString(tally.misses);
        all.planted += tally.planted;
        all.placed += tally.placed;
    }
    EXPECT_GE(all.planted, 180);
    EXPECT_GE(100 * all.placed, 80 * all.planted);
}

}  // namespace
}  // namespace animstep
