#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/game/states.hpp>
#include <cmath>
#include <set>

namespace animstep {

namespace {

/// Calls `use` with the name and the two spellings of each value that differs, but for those `told` already.
void for_each_difference(std::string_view before, std::string_view after, const ValueScales& scales,
                         const GameDemands& demands, std::set<std::string_view>& told,
                         const std::function<void(std::string_view, std::array<std::string, 2>)>& use) {
    const StateValues known = values_of(before);
    const StateValues other = values_of(after);
    for (const StateValue& a : known) {
        const StateValue* b = find_value(other, a.name);
        if ((b != nullptr && a.text == b->text) || told.contains(a.name)) continue;
        if (b != nullptr && a.number && b->number && std::abs(*a.number) < 0x1p53 &&
            std::abs(*a.number - *b->number) <=
                allowed_difference(demands.tolerances, a.name, scales.of(a.name, *a.number), false))
            continue;
        told.insert(a.name);
        use(a.name, spell_apart(&a, b));
    }
    for (const StateValue& b : other) {
        if (find_value(known, b.name) == nullptr && told.insert(b.name).second) use(b.name, spell_apart(nullptr, &b));
    }
}

}  // namespace

StateBook::StateBook(std::span<const Session> sessions, const Session* reference, GameDemands demands)
    : demands_(std::move(demands)) {
    const auto remember = [&](const Session& session, std::size_t count) {
        const std::size_t known = entries_.size();
        std::size_t at = 0;
        for (const GameFrame& frame : std::span(session.frames).first(count)) {
            while (at < known && entries_[at].step < frame.total_steps) ++at;
            const bool is_known = (at < known && entries_[at].step == frame.total_steps) ||
                                  (entries_.size() > known && entries_.back().step == frame.total_steps);
            if (!is_known && !frame.state.empty()) entries_.push_back({frame.total_steps, &session, &frame});
        }
        std::ranges::inplace_merge(entries_, entries_.begin() + static_cast<std::ptrdiff_t>(known), {}, &Entry::step);
    };
    if (reference != nullptr) remember(*reference, reference->frames.size());
    for (const Session& session : sessions) remember(session, comparable_frames(session, demands_));
    // A value's size shows soon enough. Its range, which only a share needs, takes all of them.
    constexpr std::size_t enough = 600;
    const bool needs_range = std::ranges::any_of(demands_.tolerances, &StateTolerance::is_share);
    for (const Entry& entry :
         std::span(entries_).first(needs_range ? entries_.size() : std::min(entries_.size(), enough)))
        scales_.add(values_of(entry.frame->state));
}

StatesJudged StateBook::judge(const Session& session) const {
    StatesJudged judged;
    std::set<std::string_view> told;
    auto known = entries_.begin();
    for (std::size_t i = 0, end = comparable_frames(session, demands_); i < end; ++i) {
        const GameFrame& frame = session.frames[i];
        while (known != entries_.end() && known->step < frame.total_steps) ++known;
        if (known == entries_.end() || known->step != frame.total_steps || frame.state.empty()) continue;
        judged.compared += known->session != &session && frame.total_steps > 0 ? 1 : 0;
        if (known->frame->state == frame.state) continue;
        for_each_difference(
            known->frame->state, frame.state, scales_, demands_, told,
            [&](std::string_view name, std::array<std::string, 2> values) {
                if (!judged.fault) {
                    judged.fault = fault_in(session, i, checks::frame_dependent, "");
                    judged.fault->timings.insert(judged.fault->timings.begin(), known->session->name);
                    judged.fault->remedy =
                        "look for a frame's time, input or work that reaches the state outside the fixed step";
                }
                std::string sentence =
                    fmt::format("{}: {} {} and {} {}, after step {} (frame {}: {} ms, {})", name, values[0],
                                under_timing(*known->session), values[1], under_timing(session), frame.total_steps, i,
                                trimmed_decimals(frame.delta.milliseconds(), 3), counted(frame.steps, "step"));
                judged.fault->values.push_back(
                    {std::string(name), std::move(values), {known->session->name, session.name}, std::move(sentence)});
            });
    }
    return judged;
}

std::optional<GameFault> compare_repeat(const Session& first, const Session& second, const GameDemands& demands) {
    ValueScales scales;
    for (const GameFrame& frame : first.frames) scales.add(values_of(frame.state));
    for (std::size_t i = 0; i < first.frames.size(); ++i) {
        const GameFrame& a = first.frames[i];
        const GameFrame& b = second.frames[i];
        std::string difference =
            a.steps != b.steps ? fmt::format("ran {} and then {}", counted(a.steps, "step"), b.steps) : "";
        std::set<std::string_view> told;
        for_each_difference(a.state, b.state, scales, demands, told,
                            [&](std::string_view name, const std::array<std::string, 2>& values) {
                                if (difference.empty())
                                    difference = fmt::format("had {} as {} and then {}", name, values[0], values[1]);
                            });
        if (difference.empty()) continue;
        return fault_in(
            second, i, checks::unrepeatable,
            fmt::format("given the same frames twice, frame {} {}; make `start` reset everything, seed random "
                        "numbers, and read no real clock",
                        i, difference));
    }
    return {};
}

}  // namespace animstep
