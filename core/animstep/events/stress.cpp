#include <algorithm>
#include <animstep/base/random.hpp>
#include <animstep/events/shrink.hpp>
#include <animstep/events/stress.hpp>
#include <animstep/sequence/timeline.hpp>

namespace animstep {
namespace {

constexpr std::size_t most_failures = 12;

/// Steps and firings. It bounds memory, and ordinary clips fit in one batch.
constexpr double work_in_batch = 1e6;

class CaseMaker {
public:
    CaseMaker(const Sequence& scene, const CheckOptions& check, const StressOptions& options)
        : scene_(&scene),
          lap_(lap_length(scene.timing)),
          marks_(landmarks(scene)),
          clock_(check.clock),
          backwards_(options.backwards && !check.clock),
          random_(options.seed) {}

    Script make() {
        script_ = {.clip = borrowed(*scene_)};
        position_ = {};
        if (clock_ && clock_->fixed()) walk_up_to(random_.pick(marks_));
        for (std::int64_t left = random_.between(1, 8); left > 0; --left) add_any_move();
        // Clear of the last boundary, so that an event there has no excuse.
        advance(milliseconds(10));
        return std::move(script_);
    }

private:
    void advance(Time delta) {
        add_move(script_, Move::Op::advance, delta);
        position_ += delta;
        if (scene_->timing.loop != Loop::loop) position_ = std::max(position_, Time{});
        position_ = std::min(position_, end_of(scene_->timing).value_or(position_));
    }

    /// A clock drops most of a long frame, so it takes ordinary ones to get near a late event.
    void walk_up_to(Time mark) {
        const Time frame = frame_time(clock_.value_or(ClockSpec{}).hz, 4);
        while (position_ + frame < mark && script_.moves.size() < 5'000) advance(frame);
    }

    /// From here to the next landmark, or to any one.
    Time distance_to_mark() {
        const bool loops = scene_->timing.loop != Loop::once;
        const Time here = loops ? position_ - lap_ * floor_div(position_, lap_) : position_;
        const auto next = std::ranges::upper_bound(marks_, here);
        const Time mark = next != marks_.end() && random_.chance(0.6) ? *next : random_.pick(marks_);
        return mark > here ? mark - here : loops ? mark + lap_ - here : milliseconds(100);
    }

    Time anywhere() { return scaled(scene_->timing.duration, random_.between(0, 999), 1000); }

    void add_any_move() {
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
        if (roll < 88 && backwards_ && !script_.moves.empty()) return advance(-anywhere());
        seek();
    }

    /// Few enough that an engine with float32 time still knows where it is to within the slack.
    void advance_laps() {
        const std::int64_t most =
            std::clamp<std::int64_t>(milliseconds(30'000).ticks / std::max(lap_, one_tick).ticks, 2, 20);
        const Time laps = scaled(lap_, random_.between(1, most), 1);
        advance(random_.chance(0.5) ? laps : laps + anywhere());
    }

    /// Engines disagree, and may, about which way a ping-pong goes after a seek, and about a seek to a loop's very end.
    void seek() {
        if (scene_->timing.loop == Loop::pingpong || script_.moves.empty()) return advance(anywhere());
        const Time target = random_.chance(0.5) ? random_.pick(marks_) : anywhere();
        position_ = scene_->timing.loop == Loop::loop && target == lap_ ? Time{} : target;
        add_move(script_, Move::Op::seek, position_);
    }

    const Sequence* scene_;
    Time lap_;
    std::vector<Time> marks_;
    std::optional<ClockSpec> clock_;
    bool backwards_;
    Random random_;
    Script script_;
    Time position_;
};

void keep_shortest(const Finding& finding, const Script& script, std::vector<Failure>& failures) {
    const auto known =
        std::ranges::find_if(failures, [&](const Failure& each) { return same_fault(each.finding, finding); });
    if (known == failures.end()) {
        if (failures.size() < most_failures) failures.push_back({finding, script});
    } else if (script.moves.size() < known->script.moves.size()) {
        *known = {finding, script};
    }
}

}  // namespace

Stress stress(const Sequence& scene, const CheckOptions& check, const StressOptions& options) {
    CaseMaker maker(scene, check, options);
    const double steps_a_second = check.clock && check.clock->fixed() ? check.clock->hz.hz() : 0;
    const double events_a_second = scene.timing.loop == Loop::once ? 0
                                                                   : static_cast<double>(signals_of(scene).size()) /
                                                                         scene.timing.duration.seconds();
    Stress result;

    for (std::size_t made = 0; made < options.cases;) {
        std::vector<Script> cases;
        for (double work = 0; made < options.cases && work < work_in_batch; ++made) {
            const Script& script = cases.emplace_back(maker.make());
            work += script.moves.back().wall.seconds() * (steps_a_second + events_a_second);
        }
        const std::vector<EventVerdict> verdicts = check_scripts(cases, check);
        for (std::size_t i = 0; i < cases.size(); ++i) {
            result.cases += verdicts[i].evidence.not_checked.empty() ? 1 : 0;
            result.evidence.add(verdicts[i].evidence);
            for (const Finding& finding : verdicts[i].findings) keep_shortest(finding, cases[i], result.failures);
        }
    }
    result.evidence.count("cases", result.cases);
    result.evidence.judged = result.cases > 0 || !result.failures.empty();
    for (const std::string& reason : scene.not_checked) result.evidence.skip(reason);
    shrink(result.failures, check);
    for (const Failure& failure : result.failures) result.findings.push_back(failure.finding);
    return result;
}

}  // namespace animstep
