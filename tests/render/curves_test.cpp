#include <animstep/render/track_rows.hpp>

#include "support/drawings.hpp"

namespace animstep {
namespace {

std::vector<std::string> differences_in(const std::vector<TrackRow>& rows) {
    std::vector<std::string> lines;
    for (const TrackRow& row : rows) {
        for (const RowDifference& each : row.differences)
            lines.push_back(fmt::format("{} {:g} to {:g}: {} {}", row.name, each.from.seconds(), each.until.seconds(),
                                        each.was, each.now));
    }
    return lines;
}

TEST(TrackRows, ListEveryStretchThatDiffers) {
    const Asset before = load_asset(fixture("squire/godot/before.tscn"));
    const Asset after = load_asset(fixture("squire/godot/after.tscn"));
    EXPECT_THAT(differences_in(track_rows(diff_clips(before.clips, after.clips, {}).clips[0], {})),
                ElementsAre("Hitbox/Shape:disabled 0.3 to 0.4: off on", "Sprite:frame 0.1 to 0.2: 1 6",
                            "Sprite:frame 0.5 to 0.6: 5 7"));
}

TEST(TrackRows, ACurveDiffersOnlyWhereTheVerdictSaysSo) {
    const auto clip = [](double peak) {
        return std::array{yaml(
            fmt::format("tracks: [{{kind: number, name: glow, keys: [{{time: 0, value: 0}}, {{time: 1, value: 0}}, "
                        "{{time: 2, value: {}}}, {{time: 3, value: 0}}, {{time: 4, value: 0}}]}}]",
                        peak))};
    };
    const auto before = clip(1);
    const auto after = clip(1.5);
    EXPECT_THAT(differences_in(track_rows(diff_clips(before, after, {}).clips[0], {})),
                ElementsAre("glow 1 to 3: 1 1.5"));
    EXPECT_THAT(differences_in(track_rows(diff_clips(before, after, {.value_tolerance = 1}).clips[0], {})), IsEmpty());
}

TEST(TrackRows, AJointsAnglesGoOnPastAHalfTurn) {
    // Quarter turns about X.
    const Sequence spin =
        one_track("rotation",
                  "{time: 0, value: [0, 0, 0, 1]}, {time: 1, value: [0.70710678, 0, 0, 0.70710678]}, "
                  "{time: 2, value: [1, 0, 0, 0]}, {time: 3, value: [0.70710678, 0, 0, -0.70710678]}");
    const std::vector<TrackRow> rows = track_rows(spin, {});
    ASSERT_THAT(rows, SizeIs(1));
    EXPECT_THAT(rows[0].name, testing::EndsWith("rotation x"));
    const RowLine& line = rows[0].lines[1];
    for (std::size_t i = 0; i < line.times.size(); ++i) EXPECT_NEAR(line.values[i], 90 * line.times[i].seconds(), 0.01);
}

TEST_F(Drawings, CurvesHaveBothVersionsInADiffAndTheJointsThatAreAskedFor) {
    run("diff walk.yaml limp.yaml --layout curves --image a.png", 1);
    EXPECT_GT(pixels_colored("a.png", {0x00, 0x72, 0xB2}), 1000);
    EXPECT_GT(pixels_colored("a.png", {0xE6, 0x9F, 0x00}), 500);
    const auto height = [&](const std::string& pattern) {
        return run("strip walk.yaml --layout curves -o a.png --json --entity " + pattern).json()["height"].get<int>();
    };
    EXPECT_GT(height("'*'"), height("chest") + 200);
    EXPECT_THAT(run("strip walk.yaml --layout curves --entity tail -o a.png", 2).errors,
                HasSubstr("no entity matches"));
}

TEST(Labels, NamesBeyondAsciiAreToldApart) {
    std::set<std::vector<std::uint8_t>> drawn;
    const std::array names{"?", "é", "è", "Ж", "λ", "攻", "撃", "あ", "한"};
    for (const char* name : names) {
        Image image(24, 24);
        Canvas canvas(image);
        canvas.fill(canvas.area(), {1, 1, 1});
        EXPECT_EQ(canvas.text(2, 16, name, {}), 2 + text_width(name));
        drawn.emplace(image.bytes().begin(), image.bytes().end());
    }
    EXPECT_EQ(drawn.size(), names.size());
    EXPECT_EQ(fit_text("攻撃攻撃", text_width("攻撃..")), "攻撃..");
}

}  // namespace
}  // namespace animstep
