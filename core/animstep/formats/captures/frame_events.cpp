#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/sort_uniquely.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/captures/frame_events.hpp>
#include <animstep/formats/captures/readers.hpp>
#include <cmath>

namespace animstep {

Time frame_length(double count, Time unit) {
    const double length = count * static_cast<double>(unit.nanoseconds());
    if (count < 0 || length > limits::days * 86'400e9)
        fail("{:g} is not a frame time: it is {}", count, count < 0 ? "negative" : "too long; check its unit");
    return nanoseconds(std::llround(length));
}

void FrameEvents::add(std::string_view name, std::string_view pid, std::string_view thread, std::string_view stamp) {
    constexpr std::size_t most_names = 10'000;
    const std::optional<double> time = try_number(stamp);
    if (name == wanted_) {
        if (!time) fail("the time of this {} event, {}, is not a number", quote(name), quote(stamp));
        if (++frames_ > limits::trace_frames) fail("there are more frames than the limit of {}", limits::trace_frames);
        return stamps_[{std::string(pid), std::string(thread)}].push_back(*time);
    }
    if (!time || frames_ > 0) return;
    auto tally = others_.find(name);
    if (tally == others_.end() && others_.size() < most_names)
        tally = others_.emplace(name, Tally{0, *time, *time}).first;
    if (tally == others_.end()) return;
    tally->second = {tally->second.count + 1, std::min(tally->second.first, *time),
                     std::max(tally->second.last, *time)};
}

/// Those that say "frame" come first, and then those that come about as often as frames do.
std::string FrameEvents::likely_names(Time unit) const {
    std::vector<std::tuple<bool, double, std::string>> ranked;
    for (const auto& [name, tally] : others_) {
        if (tally.count < 2 || tally.last == tally.first) continue;
        const double apart = (tally.last - tally.first) * unit.milliseconds() / static_cast<double>(tally.count - 1);
        const double oddness = std::max(apart / 16, 16 / apart);
        ranked.emplace_back(!contains(lower(name), "frame") || oddness > 8, oddness,
                            fmt::format("\n  {}: {} times, {:.3g} ms apart", quote(name), tally.count, apart));
    }
    std::ranges::sort(ranked);
    std::string text = ranked.empty() ? "; none comes twice" : "; the likeliest are:";
    for (std::size_t i = 0; i < std::min<std::size_t>(ranked.size(), 12); ++i) text += std::get<2>(ranked[i]);
    return text;
}

void FrameEvents::finish(Time unit, Capture& capture) {
    if (stamps_.empty()) {
        fail_at({capture.file}, "{}name the event that starts each frame with --event{}",
                wanted_ ? fmt::format("there is no event {}; ", quote(*wanted_)) : "", likely_names(unit));
    }
    for (auto& [owner, stamps] : stamps_) {
        sort_uniquely(stamps);
        Stream stream{process_names_[owner.first], try_integer(owner.first)};
        if (stamps_.size() > 1) stream.swap_chain = capture.streams.size();
        for (std::size_t i = 1; i < stamps.size(); ++i)
            stream.trace.deltas.push_back(frame_length(stamps[i] - stamps[i - 1], unit));
        capture.streams.push_back(std::move(stream));
    }
}

}  // namespace animstep
