#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/game/states.hpp>

namespace animstep {

namespace {

/// A long state is cut to the part where it first differs from the other.
std::string excerpt_of(std::string_view state, std::string_view other) {
    constexpr std::size_t most = 90;
    const auto differs = static_cast<std::size_t>(std::ranges::mismatch(state, other).in1 - state.begin());
    const std::size_t first = differs < most * 2 / 3 ? 0 : differs - most / 2;
    return fmt::format("{}{}{}", first > 0 ? "..." : "", printable(state.substr(first, most)),
                       first + most < state.size() ? "..." : "");
}

}  // namespace

GameFault StateBook::disagreement(const Entry& known, const Entry& other) {
    const auto side = [](const Entry& own, const Entry& against) {
        const GameFrame& frame = own.session->frames[own.frame];
        return fmt::format("{} in {} ({} ms, {})", excerpt_of(own.state(), against.state()),
                           describe_frame(*own.session, own.frame), trimmed_decimals(frame.delta.milliseconds(), 3),
                           counted(frame.steps, "step"));
    };
    GameFault fault = fault_in(
        *other.session, other.frame, checks::frame_dependent,
        fmt::format("after step {} the state is {}, but {}; look for a frame's time, input or work that reaches the "
                    "state outside the fixed step",
                    other.session->frames[other.frame].total_steps, side(known, other), side(other, known)));
    fault.timings.insert(fault.timings.begin(), known.session->name);
    return fault;
}

std::optional<GameFault> StateBook::compare(const Session& session) const {
    for (std::size_t i = 0; i < session.frames.size(); ++i) {
        const GameFrame& frame = session.frames[i];
        const auto known = frame.state.empty() ? entries_.end() : entries_.find(frame.total_steps);
        if (known != entries_.end() && known->second.state() != frame.state)
            return disagreement(known->second, {&session, i});
    }
    return {};
}

std::optional<GameFault> StateBook::add(const Session& session) {
    for (std::size_t i = 0; i < session.frames.size(); ++i) {
        const GameFrame& frame = session.frames[i];
        if (frame.state.empty()) continue;
        varies_ = varies_ || (!entries_.empty() && entries_.begin()->second.state() != frame.state);
        const Entry& known = entries_.try_emplace(frame.total_steps, Entry{&session, i}).first->second;
        compared_ += known.session != &session && frame.total_steps > 0 ? 1 : 0;
        if (known.state() != frame.state) return disagreement(known, {&session, i});
    }
    return {};
}

std::optional<GameFault> compare_repeat(const Session& first, const Session& second) {
    for (std::size_t i = 0; i < first.frames.size(); ++i) {
        const GameFrame& a = first.frames[i];
        const GameFrame& b = second.frames[i];
        if (a.steps == b.steps && a.state == b.state) continue;
        const std::string difference = a.steps != b.steps
                                           ? fmt::format("ran {} and then {}", counted(a.steps, "step"), b.steps)
                                           : fmt::format("had the state {} and then {}", excerpt_of(a.state, b.state),
                                                         excerpt_of(b.state, a.state));
        return fault_in(
            second, i, checks::unrepeatable,
            fmt::format("given the same frames twice, frame {} {}; make `start` reset everything, seed random "
                        "numbers, and read no real clock",
                        i, difference));
    }
    return {};
}

}  // namespace animstep
