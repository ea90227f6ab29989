#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/game/matching_clocks.hpp>
#include <animstep/timestep/clocks/models.hpp>
#include <utility>

namespace animstep {

namespace {

bool gives_same_steps(const Session& session, const std::string& name) {
    const std::unique_ptr<Clock> clock = make_clock(parse_clock(name, session.hz));
    std::int64_t ahead = 0;
    for (const GameFrame& frame : session.frames) {
        const ClockFrame ours = clock->advance(frame.delta);
        const std::int64_t before = std::exchange(ahead, ahead + frame.steps - ours.steps);
        // A cap swallows the step that one of them still owed.
        if (before != 0 && ours.dropped > Time{} && frame.steps == ours.steps) ahead = 0;
        const double rounding = std::min(0.002 + 5e-5 * static_cast<double>(frame.total_steps), 0.05);
        if (ahead != 0 && !(ahead == -1 ? ours.alpha < rounding : ahead == 1 && ours.alpha > 1 - rounding))
            return false;
    }
    return true;
}

/// The clock as it is, and then with each limit that could have given the game's most steps.
std::vector<std::string> variants_of(std::string_view clock, std::span<const Session> sessions,
                                     const Capacity& capacity) {
    std::vector<std::string> names{std::string(clock)};
    if (capacity.most_steps < 1 || capacity.most_steps > 1'000'000) return names;
    if (takes_setting(clock, "max-steps")) names.push_back(fmt::format("{},max-steps={}", clock, capacity.most_steps));
    if (clock != "uncapped") return names;
    const double step_ms = 1000 / sessions[0].hz.hz();
    const auto add = [&](double steps) {
        names.push_back(fmt::format("uncapped,max-delta={}ms", trimmed_decimals(steps * step_ms, 3)));
    };
    for (const Session& session : sessions) {
        const auto stall = std::ranges::find(session.frames, capacity.longest, &GameFrame::delta);
        if (stall == session.frames.end() || stall == session.frames.begin()) continue;
        const double taken =
            static_cast<double>(stall->steps) + stall->alpha.value_or(0) - (stall - 1)->alpha.value_or(0);
        add(std::clamp(taken, 0.0, 2e6));
        break;
    }
    add(static_cast<double>(capacity.most_steps));
    add(static_cast<double>(capacity.most_steps - 1));
    return names;
}

class ReplayClock final : public Clock {
public:
    ReplayClock(const Session& session, const Capacity& capacity)
        : session_(&session), easy_steps_(capacity.easy_steps()) {}

    ClockFrame advance(Time delta) override {
        const GameFrame& frame = session_->frames.at(next_++);
        const double due = session_->steps_in(delta);
        const double bank = alpha_ + due - static_cast<double>(frame.steps);
        alpha_ = std::clamp(frame.alpha.value_or(bank), 0.0, 1.0);
        const bool drops = due > easy_steps_ && bank - alpha_ > 1e-3;
        return {frame.steps, alpha_, drops ? seconds((bank - alpha_) / session_->hz.hz()) : Time{}};
    }

private:
    const Session* session_;
    double easy_steps_;
    std::size_t next_ = 0;
    double alpha_ = 0;
};

}  // namespace

std::vector<std::string> clocks_like(std::span<const Session> sessions, const Capacity& capacity) {
    std::vector<std::string> alike;
    for (const std::string_view clock : clock_names()) {
        if (!parse_clock(clock).fixed()) continue;  // whose one step a frame is another thing than a fixed step
        for (const std::string& name : variants_of(clock, sessions, capacity)) {
            if (!std::ranges::all_of(sessions, [&](const Session& each) { return gives_same_steps(each, name); }))
                continue;
            alike.push_back(name);
            break;
        }
    }
    return alike;
}

std::string variable_clock_like(std::optional<Time> cap) {
    return cap ? fmt::format("variable,max-delta={}ms", trimmed_decimals(cap->milliseconds(), 3)) : "variable";
}

std::unique_ptr<Clock> make_replay_clock(const Session& session, const Capacity& capacity) {
    return std::make_unique<ReplayClock>(session, capacity);
}

}  // namespace animstep
