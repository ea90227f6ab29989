#include <algorithm>
#include <animstep/events/case_maker.hpp>
#include <animstep/events/rates.hpp>
#include <animstep/sequence/timeline.hpp>
#include <utility>

namespace animstep {

namespace {

/// Its events are clear of its ends, so that it shows no fault that the user's clip couldn't have.
std::shared_ptr<const Sequence> clip_to_change_to(const std::string& file) {
    auto clip = std::make_shared<Sequence>(Sequence{.timing = {milliseconds(500)}, .file = file});
    Track& track = clip->tracks.emplace_back(Track{.kind = TrackKind::event, .where = {file}});
    track.times = {milliseconds(125), milliseconds(375)};
    track.cues = {{"next-clip-event"}, {"next-clip-event"}};
    return clip;
}

}  // namespace

CaseMaker::CaseMaker(const Sequence& scene, const CheckOptions& check, const StressOptions& options,
                     const std::set<Move::Op>& supports)
    : scene_(&scene),
      other_(clip_to_change_to(scene.file)),
      lap_(lap_length(scene.timing)),
      marks_(landmarks(scene)),
      clock_(check.clock),
      changes_(supports.begin(), supports.end()),
      backwards_(options.backwards && !check.clock),
      random_(options.seed) {
    if (const auto min_fps = min_fps_of(scene, check)) longest_ = frame_time(*min_fps, 120);
}

Script CaseMaker::make() {
    script_ = {.clip = borrowed(*scene_)};
    playing_ = scene_;
    position_ = {};
    speed_ = usual_speed;
    advanced_ = false;
    if (clock_ && clock_->fixed()) walk_up_to(random_.pick(marks_));
    // Half the cases keep to plain moves, under which the rules are judged.
    const bool changes = !changes_.empty() && random_.chance(0.5);
    for (std::int64_t left = random_.between(1, 8); left > 0; --left) {
        if (changes && random_.chance(0.45)) change_playback();
        add_any_move();
    }
    // Clear of the last boundary, so that an event there has no excuse.
    if (speed_ == Time{}) set_speed(usual_speed);
    advance(milliseconds(10));
    return std::move(script_);
}

/// By so much of the clip, at whatever the speed is.
void CaseMaker::advance(Time delta) {
    if (longest_ && delta > *longest_) {
        // Frame by frame it is too far, so go to near there.
        const Time near =
            std::min(position_ + delta - *longest_ / 8, end_of(scene_->timing).value_or(position_ + delta));
        if (playing_ == scene_ && advanced_ && scene_->timing.loop != Loop::pingpong)
            seek_to(scene_->timing.loop == Loop::loop ? near - lap_ * floor_div(near, lap_) : near);
        delta = *longest_ / 8;
    }
    if (longest_) delta = std::max(delta, -*longest_);
    const Time frame = speed_ == Time{} ? delta : scaled(delta, usual_speed.ticks, abs(speed_).ticks);
    add_move(script_, Move::Op::advance, frame);
    advanced_ = true;
    position_ += scaled(frame, speed_.ticks, usual_speed.ticks);
    if (scene_->timing.loop != Loop::loop) position_ = std::max(position_, Time{});
    position_ = std::min(position_, end_of(scene_->timing).value_or(position_));
}

/// A clock drops most of a long frame, so it takes ordinary ones to get near a late event.
void CaseMaker::walk_up_to(Time mark) {
    const Time frame = frame_time(clock_.value_or(ClockSpec{}).hz, 4);
    while (position_ + frame < mark && script_.moves.size() < 5'000) advance(frame);
}

/// From here to the next landmark, or to any one.
Time CaseMaker::distance_to_mark() {
    const bool loops = scene_->timing.loop != Loop::once;
    const Time here = loops ? position_ - lap_ * floor_div(position_, lap_) : position_;
    const auto next = std::ranges::upper_bound(marks_, here);
    const Time mark = next != marks_.end() && random_.chance(0.6) ? *next : random_.pick(marks_);
    return mark > here ? mark - here : loops ? mark + lap_ - here : milliseconds(100);
}

Time CaseMaker::anywhere() { return scaled(scene_->timing.duration, random_.between(0, 999), 1000); }

void CaseMaker::add_any_move() {
    constexpr std::array beside{nanoseconds(1000), nanoseconds(300'000), milliseconds(1), milliseconds(10)};
    constexpr std::array<Rate, 6> rates{{{10}, {20}, {30}, {60}, {144}, {60000, 1001}}};
    constexpr std::array stalls{milliseconds(100), milliseconds(250), milliseconds(1000), milliseconds(2000),
                                milliseconds(10'000)};
    const std::int64_t roll = random_.between(0, 99);
    if (roll < 28) return advance(distance_to_mark());
    if (roll < 46) {
        const Time distance = distance_to_mark();
        const Time offset = random_.pick(beside);
        return advance(std::max(random_.chance(0.5) ? distance + offset : distance - offset, Time{}));
    }
    if (roll < 58) return advance(frame_time(random_.pick(rates), 1));
    if (roll < 66) return advance({});
    if (roll < 73)
        return advance(std::min(random_.pick(stalls), std::clamp(lap_, milliseconds(1), milliseconds(1000)) * 200));
    if (roll < 83) return advance_laps();
    if (roll < 88 && backwards_ && advanced_) return advance(-anywhere());
    seek();
}

/// Few enough that an engine with float32 time still knows where it is to within the slack.
void CaseMaker::advance_laps() {
    const std::int64_t most =
        std::clamp<std::int64_t>(milliseconds(30'000).ticks / std::max(lap_, one_tick).ticks, 2, 20);
    const Time laps = scaled(lap_, random_.between(1, most), 1);
    advance(random_.chance(0.5) ? laps : laps + anywhere());
}

/// Engines disagree, and may, about which way a ping-pong goes after a seek, about a seek to a loop's very end, and
/// about one before a clip has begun or after it was stopped.
void CaseMaker::seek() {
    if (scene_->timing.loop == Loop::pingpong || !advanced_ || playing_ != scene_) return advance(anywhere());
    const Time target = random_.chance(0.5) ? random_.pick(marks_) : anywhere();
    seek_to(scene_->timing.loop == Loop::loop && target == lap_ ? Time{} : target);
}

void CaseMaker::seek_to(Time target) { add_move(script_, Move::Op::seek, position_ = target); }

void CaseMaker::set_speed(Time speed) { add_move(script_, Move::Op::speed, speed_ = speed); }

/// They also disagree about a clip that is paused or reversed before it has moved.
void CaseMaker::change_playback() {
    constexpr std::array speeds{250, 500, 1000, 2000, 2500, 4000, 0, -1000};
    const Move::Op op = random_.pick(changes_);
    if (op != Move::Op::speed) {
        // Just past a landmark, a range may be open.
        if (playing_ == scene_ && random_.chance(0.5)) advance(distance_to_mark() + milliseconds(1));
        return interrupt(op);
    }
    const Time speed = milliseconds(random_.pick(speeds));
    if (speed > Time{} || (position_ > Time{} && (backwards_ || speed == Time{}))) set_speed(speed);
}

void CaseMaker::interrupt(Move::Op op) {
    constexpr std::array fades{0, 0, 50, 200, 250, 1000};
    if (!advanced_ || op == Move::Op::speed) return;
    if (op == Move::Op::stop) {
        if (std::exchange(playing_, nullptr) != nullptr) add_move(script_, op, {});
        return;
    }
    if (speed_ <= Time{}) set_speed(usual_speed);
    // One that fades into itself is two playbacks of one clip, which few engines have.
    const Time fade = milliseconds(random_.pick(fades));
    const bool again = playing_ != scene_ || (fade == Time{} && random_.chance(0.5));
    add_play(script_, again ? script_.clip : other_, fade);
    playing_ = script_.others.back().get();
    position_ = {};
    advanced_ = false;
    if (fade == Time{} || random_.chance(0.7)) return;
    advance(milliseconds(10));
    interrupt(random_.pick(changes_));
}

}  // namespace animstep
