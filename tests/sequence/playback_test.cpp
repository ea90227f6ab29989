#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <animstep/events/due.hpp>
#include <animstep/sequence/playback.hpp>
#include <numeric>

#include "support/clips.hpp"

namespace animstep {
namespace {

using Names = std::vector<std::string>;

Sequence events(const std::string& settings, const std::string& keys) { return one_track("event", keys, settings); }

Names names(const Playback& playback, std::span<const Fired> fired) {
    Names all;
    for (const Fired& each : fired) all.push_back(playback.signals()[each.signal].name);
    return all;
}

Names advance(Playback& playback, double delta) { return names(playback, playback.advance(seconds(delta))); }
Names seek(Playback& playback, double time) { return names(playback, playback.seek(seconds(time))); }

std::size_t fires(const Sequence& clip, const std::vector<double>& deltas, Crossing rule = Crossing::to_inclusive) {
    Playback playback(clip.timing, signals_of(clip), rule);
    std::size_t count = 0;
    for (const double delta : deltas) count += advance(playback, delta).size();
    return count;
}

const std::string loop = "duration: 1\nloop: loop";

TEST(Playback, AnEventAtZeroFiresOnEachLap) { EXPECT_EQ(fires(events(loop, "{time: 0}"), std::vector(25, 0.1)), 3); }
TEST(Playback, AnEventAtZeroFiresOnceWithoutALoop) {
    EXPECT_EQ(fires(events("duration: 1", "{time: 0}"), std::vector(15, 0.1)), 1);
}
TEST(Playback, AnEventAtTheEndFiresOnce) { EXPECT_EQ(fires(events("duration: 1", "{time: 1}"), {0.6, 0.6, 0}), 1); }
TEST(Playback, ManyLapsInOneFrameAllFire) { EXPECT_EQ(fires(events(loop, "{time: 0.5}"), {17}), 17); }
TEST(Playback, AnEventBetweenSlowFramesFires) {
    EXPECT_EQ(fires(events("duration: 1\nrate: 60", "{time: 4f}"), std::vector(20, 0.05)), 1);
}

TEST(Playback, ASeekFiresNothingAndNorDoesLeavingAnEventItLandedOn) {
    Playback playback(events("duration: 5", "{time: 2}"));
    EXPECT_THAT(advance(playback, 1), IsEmpty());
    EXPECT_THAT(seek(playback, 4), IsEmpty());
    EXPECT_THAT(seek(playback, 2), IsEmpty());
    EXPECT_THAT(advance(playback, 1), IsEmpty());
}

TEST(Playback, ALoopOfWholeFramesIsNeverAFrameLate) {
    Playback playback(events("duration: 20f\nloop: loop", "{time: 0}"));
    EXPECT_THAT(playback.advance({}), SizeIs(1));
    for (int frame = 1; frame <= 20'000; ++frame)
        ASSERT_THAT(playback.advance(frame_time({30}, 1)), SizeIs(frame % 20 == 0 ? 1 : 0)) << frame;
}

TEST(Playback, ALoopOfNoLengthIsAnError) {
    EXPECT_THROW(Playback({.loop = Loop::loop}, {}), Error);
    EXPECT_THAT(load_error("{duration: 0, loop: loop}"), HasSubstr("can't have length 0"));
}

TEST(Playback, AtTheSeamTheEndFiresBeforeTheStart) {
    Playback playback(events(loop, "{time: 0, name: start}, {time: 1, name: end}"));
    EXPECT_THAT(advance(playback, 0.5), ElementsAre("start"));
    EXPECT_THAT(advance(playback, 0.5), ElementsAre("end", "start"));
}

TEST(Playback, PingPongFiresOnBothLegsAndOnceATurn) {
    Playback playback(
        events("duration: 1\nloop: pingpong", "{time: 0, name: near}, {time: 0.5, name: mid}, {time: 1, name: far}"));
    EXPECT_THAT(advance(playback, 2.1), ElementsAre("near", "mid", "far", "mid", "near"));
}

TEST(Playback, BackwardsIsSilentOrFiresInReverse) {
    const Sequence clip = events(loop, "{time: 0.2, name: a}, {time: 0.8, name: b}");
    for (const Reverse reverse : {Reverse::silent, Reverse::fire}) {
        Playback playback(clip.timing, signals_of(clip), Crossing::to_inclusive, reverse);
        playback.seek(seconds(0.5));
        EXPECT_EQ(advance(playback, -0.75), (reverse == Reverse::fire ? Names{"a", "b"} : Names{}));
        EXPECT_EQ(playback.time(), seconds(0.75));
    }
}

TEST(Playback, BackwardsStopsAtZeroWithoutALoop) {
    Playback playback(events("duration: 1", "{time: 0.5}"));
    playback.advance(seconds(-3));
    EXPECT_EQ(fires(events("duration: 1", "{time: 0.5}"), {-3, 0.5}), 1);
    EXPECT_EQ(playback.time(), Time{});
}

TEST(Playback, ARangeThatOpenedAlwaysEndsAndNoOtherDoes) {
    const Sequence clip =
        events("duration: 1", "{time: 0.2, until: 0.4, name: hit}, {time: 0.9, until: 5, name: glow}");
    Playback playback(clip);
    EXPECT_THAT(advance(playback, 0.3), ElementsAre("hit.begin"));
    EXPECT_THAT(seek(playback, 0.6), ElementsAre("hit.end"));
    EXPECT_THAT(seek(playback, 0.3), IsEmpty());
    EXPECT_THAT(advance(playback, 2), ElementsAre("glow.begin", "glow.end"));
}

TEST(Playback, ARangeEnteredFromItsFarEndBegins) {
    const Sequence clip = events("duration: 1", "{time: 0.2, until: 0.4, name: hit}");
    Playback playback(clip.timing, signals_of(clip), Crossing::to_inclusive, Reverse::fire);
    playback.seek(seconds(0.5));
    EXPECT_THAT(advance(playback, -0.2), ElementsAre("hit.begin"));
    EXPECT_THAT(advance(playback, -0.2), ElementsAre("hit.end"));
}

TEST(Playback, EachCrossingRuleTreatsABoundaryItsOwnWay) {
    const Sequence middle = events("duration: 1", "{time: 0.5}");
    EXPECT_EQ(fires(middle, {0.5, 0.5}, Crossing::to_inclusive), 1);
    EXPECT_EQ(fires(middle, {0.5}, Crossing::from_inclusive), 0);
    EXPECT_EQ(fires(middle, {0.5, 0.5}, Crossing::from_inclusive), 1);
    EXPECT_EQ(fires(middle, {0.5, 0.5}, Crossing::open), 0);
    EXPECT_EQ(fires(middle, {0.5, 0.5}, Crossing::closed), 2);
    EXPECT_EQ(fires(events("duration: 1", "{time: 1}"), {0.5, 0.5, 0.5}, Crossing::from_inclusive), 0);
}

TEST(Playback, BackingOffATurnEndsTheRangeThatOpenedThere) {
    Playback playback(events("duration: 1\nloop: pingpong", "{time: 0.5, until: 1}"));
    EXPECT_THAT(playback.advance(seconds(1)), SizeIs(3));  // begin, end, and begin for the way back
    const std::span<const Fired> back = playback.advance(seconds(-0.1));
    ASSERT_THAT(back, SizeIs(1));
    EXPECT_EQ(playback.signals()[back[0].signal].role, SignalRole::end);
}

/// Everything lies on a coarse grid, so that moves often land exactly on events and seams.
Time grid(int least, int most) { return milliseconds(100) * *rc::gen::resize(100, rc::gen::inRange(least, most + 1)); }

Sequence arbitrary_clip() {
    Sequence clip{.timing = {milliseconds(600), *rc::gen::element(Loop::once, Loop::loop, Loop::pingpong)}};
    if (*rc::gen::inRange(0, 4) == 3) clip.timing.laps = 2;
    Track& track = clip.tracks.emplace_back(Track{.kind = TrackKind::event});
    for (const char* name : {"a", "b", "c"}) {
        track.times.push_back(grid(0, 6));
        track.cues.push_back(
            {name, *rc::gen::arbitrary<bool>() ? std::optional(track.times.back() + grid(0, 4)) : std::nullopt});
        RC_LOG() << name << " from " << track.times.back() << " to "
                 << track.cues.back().until.value_or(track.times.back()) << "\n";
    }
    RC_LOG() << to_string(clip.timing.loop) << (clip.timing.laps ? " for 2 laps\n" : "\n");
    return clip;
}

RC_GTEST_PROP(Playback, AnyCuttingIntoFramesFiresTheSameEvents, (std::uint8_t frames)) {
    const Sequence clip = arbitrary_clip();
    Playback cut(clip);
    Names fired;
    Time total;
    for (int frame = 0; frame <= frames % 30; ++frame) {
        const Time delta = grid(0, 9) + one_tick * *rc::gen::element(0, 0, 0, 1);
        for (const std::string& name : names(cut, cut.advance(delta))) fired.push_back(name);
        total += delta;
    }
    Playback whole(clip);
    RC_ASSERT(fired == names(whole, whole.advance(total)));
}

RC_GTEST_PROP(Playback, AgreesWithTheIndependentAnswerOnAnyMoves, (std::uint8_t count, bool fire)) {
    const Sequence clip = arbitrary_clip();
    const Reverse reverse = fire ? Reverse::fire : Reverse::silent;
    Playback playback(clip.timing, signals_of(clip), Crossing::to_inclusive, reverse);
    std::vector<Move> moves;
    // Events at one instant may come in either order.
    using Firings = std::multiset<std::tuple<std::size_t, std::int64_t, std::size_t>>;
    Firings fired;
    for (std::size_t i = 0; i <= count % 8U; ++i) {
        const bool seeks = *rc::gen::element(false, false, false, true);
        moves.push_back({seeks ? Move::Op::seek : Move::Op::advance, seeks ? grid(0, 6) : grid(-7, 15)});
        RC_LOG() << (seeks ? "seek " : "advance ") << moves[i].amount << "\n";
        const std::span<const Fired> now = seeks ? playback.seek(moves[i].amount) : playback.advance(moves[i].amount);
        RC_ASSERT(std::ranges::is_sorted(
            now, {}, [&](const Fired& each) { return each.position * (moves[i].amount < Time{} ? -1 : 1); }));
        for (const Fired& each : now) fired.emplace(i, each.position.ticks, each.signal);
    }
    Firings due;
    for (const Due& each : due_events(clip.timing, playback.signals(), moves, reverse, {}))
        due.emplace(each.move, each.position.ticks, each.signal);
    RC_ASSERT(fired == due);
}

}  // namespace
}  // namespace animstep
