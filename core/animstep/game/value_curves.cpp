#include <algorithm>
#include <animstep/game/value_curves.hpp>
#include <cmath>

namespace animstep {
namespace {

constexpr Time same_moment = nanoseconds(2000);
constexpr Time coarsest_clock = milliseconds(1);  // as SDL_GetTicks and Date.now have
constexpr Time least_span = milliseconds(10'000);

}  // namespace

/// A frame of the other run, among the points.
struct ValueCurves::Moment {
    std::span<const Time> times;
    Time time;
    std::size_t after = 0;  // the first point that isn't earlier
    std::size_t first = 0;  // those within a frame of it, and one more each way
    std::size_t last = 0;
    double strain = 0;  // of all so far

    [[nodiscard]] bool is_on_point() const { return times[after] - time <= same_moment; }
};

ValueCurves::ValueCurves(const Session& session, GameDemands demands)
    : session_(&session), demands_(std::move(demands)) {
    for (const GameFrame& frame : std::span(session.frames).first(comparable_frames(session, demands_))) {
        if (!frame.state.empty()) points_.push_back(values_of(frame.state));
        longest_ = std::max(longest_, frame.delta);
    }
    times_ = times_under({});
}

std::vector<Time> ValueCurves::times_under(const DeltaLimit& limit) const {
    std::vector<Time> times;
    Time time;
    for (auto frame = session_->frames.begin(); times.size() < points_.size(); ++frame) {
        time += limit.counted(frame->delta);
        if (!frame->state.empty()) times.push_back(time);
    }
    return times;
}

ValueScales ValueCurves::scales_for(const Session& other) const {
    Time length;
    for (const GameFrame& frame : other.frames) length += frame.delta;
    ValueScales scales;
    for (std::size_t i = 0; i < points_.size() && times_[i] <= std::max(length, least_span); ++i)
        scales.add(points_[i]);
    return scales;
}

std::optional<double> ValueCurves::number_at(std::size_t point, std::string_view name) const {
    const StateValue* value = point < points_.size() ? find_value(points_[point], name) : nullptr;
    return value != nullptr ? value->number : std::nullopt;
}

/// Whatever happens at an instant, such as a timer's end, shows up to a frame earlier or later even in a right game.
bool ValueCurves::is_a_frame_off(const Moment& moment, std::string_view name, const StateValue* value, double allowed,
                                 bool is_whole) const {
    std::vector<double> numbers;
    bool has_others = false;
    for (std::size_t point = moment.first; point <= moment.last; ++point) {
        const StateValue* known = find_value(points_[point], name);
        if (known == nullptr || value == nullptr ? known == value : !known->number && known->text == value->text)
            return true;
        known != nullptr && known->number ? numbers.push_back(*known->number) : void(has_others = true);
    }
    if (value == nullptr || !value->number || numbers.empty()) return false;
    std::vector<double> moves;
    for (std::size_t i = 1; i < numbers.size(); ++i) moves.push_back(std::abs(numbers[i] - numbers[i - 1]));
    std::ranges::sort(moves);
    const double usual_move = moves.empty() ? 0 : moves[(moves.size() - 1) / 2];
    const bool jumps = has_others || is_whole || (!moves.empty() && moves.back() > 3 * usual_move + allowed);
    const auto [low, high] = std::ranges::minmax(numbers);
    const double reach =
        allowed + (is_whole ? 0 : usual_move * static_cast<double>(has_others ? moment.last - moment.first : 1));
    return jumps && *value->number >= low - reach && *value->number <= high + reach;
}

std::optional<Departure> ValueCurves::departure_of(Moment& moment, std::string_view name, const StateValue* value,
                                                   const ValueScales& scales) const {
    const StateValue* known = find_value(points_[moment.after], name);
    if (known != nullptr && value != nullptr && known->text == value->text && (moment.is_on_point() || !known->number))
        return {};
    if (known == nullptr || value == nullptr || !known->number || !value->number) {
        const bool is_whole = value != nullptr && value->number && *value->number == std::round(*value->number);
        if (is_a_frame_off(moment, name, value, 0, is_whole)) return {};
        return Departure{name, spell_apart(value, known), moment.time, 1};
    }
    double expected = *known->number;
    const ValueScale scale = scales.of(name, expected);
    double allowed = allowed_difference(demands_.tolerances, name, scale, true);
    if (const auto before = number_at(moment.after - 1, name); before && !moment.is_on_point()) {
        // Between two points the curve is a guess, which is as good as the curve is straight.
        const double move = expected - *before;
        const Time gap = moment.times[moment.after] - moment.times[moment.after - 1];
        const double bend =
            std::max(std::abs(number_at(moment.after + 1, name).value_or(expected + move) - expected - move),
                     std::abs(*before - number_at(moment.after - 2, name).value_or(*before - move) - move));
        allowed += bend / 2 + std::abs(move) * std::min(ratio(coarsest_clock, gap), 1.0);
        expected -= move * ratio(moment.times[moment.after] - moment.time, gap);
    }
    const double off = std::abs(*value->number - expected);
    moment.strain += std::min(off / std::max(allowed, 1e-100), 1.0);
    if (off <= allowed || is_a_frame_off(moment, name, value, allowed, scale.is_whole)) return {};
    const StateValue curves{name, known->text, scale.is_whole ? *known->number : expected};
    return Departure{name, spell_apart(value, &curves), moment.time, off / std::max(allowed, 1e-100),
                     scale.range() > 0 ? off / scale.range() : 0};
}

Departures ValueCurves::departures_of(const Session& other, const ValueScales& scales, const DeltaLimit& limit,
                                      std::optional<std::size_t> end) const {
    const std::vector<Time> limited = limit.over < longest_ ? times_under(limit) : std::vector<Time>{};
    Moment moment{limit.over < longest_ ? limited : times_};
    const auto first_from = [&](Time time) {
        return static_cast<std::size_t>(std::ranges::lower_bound(moment.times, time) - moment.times.begin());
    };
    Departures found;
    std::map<std::string_view, Departure> worst;
    for (std::size_t i = 0, count = comparable_frames(other, demands_); i < std::min(count, end.value_or(count)); ++i) {
        const GameFrame& frame = other.frames[i];
        const Time length = limit.counted(frame.delta);
        moment.time += length;
        moment.after = first_from(moment.time - same_moment);
        if (moment.after == points_.size()) break;
        if (frame.state.empty() || (moment.after == 0 && !moment.is_on_point())) continue;
        moment.first = std::max<std::size_t>(first_from(moment.time - length), 1) - 1;
        moment.last = std::min(first_from(moment.time + length) + 1, points_.size() - 1);
        const auto judge = [&](std::string_view name, const StateValue* value) {
            std::optional<Departure> departure = departure_of(moment, name, value, scales);
            if (!departure) return;
            if (worst.empty()) found.first_frame = i;
            if (departure->excess > worst[name].excess * 1.01) worst[name] = std::move(*departure);
        };
        const StateValues values = values_of(frame.state);
        for (const StateValue& value : values) judge(value.name, &value);
        for (const StateValue& known : points_[moment.after]) {
            if (find_value(values, known.name) == nullptr) judge(known.name, nullptr);
        }
        ++found.compared;
        if (!end && !worst.empty()) break;
    }
    found.strain = moment.strain;
    for (auto& each : worst) found.all.push_back(std::move(each.second));
    std::ranges::stable_sort(found.all, std::greater<>(), &Departure::excess);
    return found;
}

}  // namespace animstep
