#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/limits.hpp>
#include <animstep/base/parallel.hpp>
#include <animstep/render/film.hpp>
#include <animstep/render/palette.hpp>
#include <animstep/sequence/timeline.hpp>

namespace animstep {
namespace {

constexpr int film_side = 320;
constexpr Time hundredth = milliseconds(10);
constexpr int shortest_stay = 2;  // browsers stretch anything shorter to a tenth of a second
constexpr int rest_at_end = 50;

/// An event lasts one frame, which is too short to read.
void keep_marks_up(std::vector<std::vector<Panel>>& frames, int slowdown) {
    for (std::size_t column = 0; column < frames[0].size(); ++column) {
        const Panel* marked = nullptr;
        for (std::vector<Panel>& frame : frames) {
            Panel& panel = frame[column];
            if (!panel.marks.empty()) marked = &panel;
            if (marked != nullptr && (panel.time - marked->time) * slowdown < milliseconds(400))
                panel.marks = std::string(marked->marks);
        }
    }
}

/// So that the usual frame stays for four hundredths or more, and uneven ones still look uneven.
int slowdown_for(const StripRun& run) {
    std::vector<Time> lengths;
    for (std::size_t i = 1; i < run.frames.size(); ++i) lengths.push_back(run.frames[i].time - run.frames[i - 1].time);
    std::ranges::sort(lengths);
    const double usual = lengths.empty() ? 1 : std::max(lengths[lengths.size() / 2].seconds(), 1e-5);
    return static_cast<int>(std::ceil(0.0399 / usual));
}

}  // namespace

std::vector<Time> film_times(Rate rate, Time from, Time to) {
    Rate shown = rate;
    if (rate.hz() < 20) shown.numerator *= static_cast<std::int64_t>(std::ceil(20 / rate.hz()));
    if (rate.hz() > 50) shown = {50};
    const std::int64_t frames = frame_at(shown, to - from) + 1;
    const std::int64_t stride = (frames + most_film_frames - 1) / most_film_frames;

    std::vector<Time> times;
    for (std::int64_t frame = 0; frame < frames; frame += stride) {
        const Time offset = frame_time(shown, frame);
        const Time time = from + (rate.hz() > 50 ? frame_time(rate, nearest_frame(rate, offset)) : offset);
        if (time < to) times.push_back(time);
    }
    times.push_back(to);
    return times;
}

Film shoot_film(Sheet sheet, std::vector<std::vector<Panel>> frames, Time end, int slowdown, bool to_loop) {
    Film film{.framing = sheet.framing};
    for (const std::vector<Panel>& frame : frames) film.times.push_back(frame[0].time);
    // Each starts as near to its own time as it can, so that rounding doesn't add up.
    std::int64_t shown = 0;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        const Time until = i + 1 < frames.size() ? film.times[i + 1] : end;
        const std::int64_t due = std::llround((until - film.times[0]).seconds() * slowdown / hundredth.seconds());
        const bool rests = !to_loop && i + 1 == frames.size();
        shown += film.hundredths.emplace_back(
            static_cast<int>(std::clamp<std::int64_t>(due - shown, rests ? rest_at_end : shortest_stay, 0xFFFF)));
    }

    keep_marks_up(frames, slowdown);
    sheet.columns = static_cast<int>(frames[0].size());
    for (const std::vector<Panel>& frame : frames)
        sheet.has_details =
            sheet.has_details || std::ranges::any_of(frame, [](const Panel& panel) { return !panel.detail.empty(); });
    const auto shoot = [&](std::size_t i) {
        Sheet own = sheet;
        own.rows = {{.panels = std::move(frames[i])}};
        film.frames[i] = draw_sheet(own).image;
    };
    film.frames.resize(frames.size());
    shoot(0);
    const Image& first = film.frames[0];
    if (std::int64_t{first.width()} * first.height() * std::ssize(frames) > limits::image_pixels)
        fail("{} frames of {} x {} are more than the limit of {} pixels; lower --count or --size", frames.size(),
             first.width(), first.height(), limits::image_pixels);
    parallel_for(frames.size() - 1, [&](std::size_t i) { shoot(i + 1); });
    return film;
}

Film draw_film(const Sequence& sequence, std::span<const StripRun> runs, const StripOptions& options) {
    const bool is_simulated = !runs[0].title.empty();
    const int slowdown = is_simulated ? slowdown_for(runs[0]) : 1;
    Sheet sheet = blank_strip(sequence, runs, options, film_side);
    if (slowdown > 1) sheet.subtitle += fmt::format(", {} times slower", slowdown);

    std::vector<std::vector<Panel>> frames(runs[0].frames.size());
    for (const StripRun& run : runs) {
        if (is_simulated) sheet.column_titles.emplace_back(run.title, palette::ink);
        for (std::size_t i = 0; i < frames.size(); ++i) {
            const auto next = std::ranges::upper_bound(run.frames, runs[0].frames[i].time, {}, &StripFrame::time);
            frames[i].push_back(frame_panel(next == run.frames.begin() ? *next : next[-1], is_simulated));
        }
    }
    // A loop's last pose is its first again.
    const Time end = runs[0].frames.back().time;
    const bool loops = !is_simulated && frames.size() > 1 && sequence.timing.loop != Loop::once &&
                       end - runs[0].frames[0].time == total_length(sequence);
    if (loops) frames.pop_back();
    return shoot_film(std::move(sheet), std::move(frames), end, slowdown, loops);
}

}  // namespace animstep
