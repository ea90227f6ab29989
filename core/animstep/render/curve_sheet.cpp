#include <fmt/format.h>

#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/diff/moments.hpp>
#include <animstep/render/curve_sheet.hpp>
#include <animstep/render/palette.hpp>
#include <animstep/render/track_rows.hpp>
#include <animstep/sequence/signal.hpp>

namespace animstep {
namespace {

constexpr int curves_width = 1100;
constexpr int plot_left = 70;
constexpr int plot_width = curves_width - plot_left - 40;
constexpr int name_height = 22;
constexpr int band_height = 18;
constexpr int curve_height = 64;
constexpr int ruler_height = 38;
constexpr std::size_t most_curve_rows = 48;

struct CurveSection {
    std::string title;
    std::string subtitle;
    std::array<const Sequence*, 2> clips{};
    std::vector<TrackRow> rows;
    Time from;
    Time to;
};

/// Draws one section from `top` down. With no canvas it only measures.
class CurvePlotter {
public:
    CurvePlotter(const CurveSection& section, Canvas* page, int top)
        : section_(&section), page_(page), y_(top), has_before_(section.clips[0] != nullptr) {}

    int run() {
        heading();
        const std::size_t shown = std::min(section_->rows.size(), most_curve_rows);
        for (const TrackRow& row : std::span(section_->rows).first(shown))
            row.kind == TrackRow::Kind::curve ? curve(row) : bands(row);
        events();
        ruler();
        if (shown < section_->rows.size() || section_->rows.empty()) {
            write(plot_left, y_ + 12,
                  shown == 0 ? "there is no value or joint to plot"
                             : "and " + counted(section_->rows.size() - shown, "more row"),
                  palette::faint_ink);
            y_ += name_height;
        }
        return y_;
    }

private:
    [[nodiscard]] double x_of(Time time) const {
        const double length = std::max((section_->to - section_->from).seconds(), 1e-9);
        return plot_left + plot_width * (time - section_->from).seconds() / length;
    }
    [[nodiscard]] int column_of(Time time) const {
        return static_cast<int>(std::lround(std::clamp<double>(x_of(time), plot_left, plot_left + plot_width)));
    }
    [[nodiscard]] Color color_of(std::size_t side) const {
        return side == 1 && has_before_ ? palette::orange : palette::blue;
    }

    int write(int x, int y, const std::string& text, const Color& color, Font font = Font::plain,
              int room = curves_width) {
        return page_ != nullptr
                   ? page_->text(x, y, fit_text(text, std::min(room, curves_width - 12 - x), font), color, font)
                   : x;
    }
    void write_left(int y, const std::string& text) {
        write(plot_left - 6 - text_width(text, Font::small), y, text, palette::faint_ink, Font::small);
    }
    void fill(const Rect& rect, const Color& color) {
        if (page_ != nullptr) page_->fill(rect, color);
    }

    [[nodiscard]] std::vector<Time> ticks() const {
        const Rate rate = section_->clips[1]->rate;
        const auto step = static_cast<std::int64_t>(
            round_step(std::max((section_->to - section_->from).seconds() * rate.hz() / 12, 1.0)));
        std::vector<Time> times;
        for (std::int64_t frame = frame_at(rate, section_->from) / step * step; frame_time(rate, frame) <= section_->to;
             frame += step) {
            if (frame_time(rate, frame) >= section_->from) times.push_back(frame_time(rate, frame));
        }
        return times;
    }

    void heading() {
        const int end = write(12, y_ + 23, section_->title, palette::ink, Font::bold);
        write(end + 12, y_ + 23, section_->subtitle, palette::faint_ink);
        y_ += 32;
        int x = plot_left;
        for (std::size_t side = 0; has_before_ && side < 3; ++side) {
            fill({x, y_ + 4, 16, 8}, side == 2 ? palette::faded(palette::vermilion, 0.15) : color_of(side));
            x = write(x + 21, y_ + 12, std::array{"before", "after", "where they differ"}[side], palette::ink,
                      Font::small) +
                16;
        }
        y_ += has_before_ ? band_height : 0;
    }

    /// Writes the name, lays the ground, and returns the top of the plot.
    int open_row(const TrackRow& row, int height) {
        const int end = write(plot_left, y_ + 16, row.name, palette::ink, row.is_changed ? Font::bold : Font::plain);
        if (has_before_ && (row.lines[0].times.empty() || row.lines[1].times.empty()) && row.is_changed)
            write(end + 10, y_ + 16, row.lines[0].times.empty() ? "added" : "removed", palette::vermilion);
        const int top = y_ + name_height;
        fill({plot_left, top, plot_width, height}, palette::panel);
        for (const Time tick : ticks()) fill({column_of(tick), top, 1, height}, palette::rule);
        for (const RowDifference& each : row.differences)
            fill({column_of(each.from), top - 3, std::max(column_of(each.until) - column_of(each.from), 2), height + 6},
                 palette::faded(palette::vermilion, 0.15));
        y_ = top + height + 2;
        return top;
    }

    void curve(const TrackRow& row) {
        const int top = open_row(row, curve_height);
        if (page_ == nullptr) return;
        float low = std::numeric_limits<float>::max();
        float high = -low;
        for (const RowLine& line : row.lines) {
            for (const float value : line.values)
                std::tie(low, high) = std::pair(std::min(low, value), std::max(high, value));
        }
        const auto y_of = [&](float value) {
            return top + 5 + (curve_height - 10) * (high > low ? double{high - value} / (high - low) : 0.5);
        };
        for (const float value : {low, high})
            write_left(static_cast<int>(y_of(value)) + 3,
                       fmt::format("{:.4g}", std::abs(value) < 1e-6F ? 0.0F : value));
        for (const std::size_t side : {0, 1}) {
            const RowLine& line = row.lines[side];
            for (std::size_t i = 1; i < line.times.size() && line.times[i - 1] < std::min(section_->to, line.end);
                 ++i) {
                if (line.times[i] <= section_->from) continue;
                const Point a(x_of(line.times[i - 1]), y_of(line.values[i - 1]));
                const Point b(x_of(line.times[i]), y_of(line.values[i]));
                const auto within = [&](const Point& end) {
                    const double x = std::clamp<double>(end.x, plot_left, plot_left + plot_width);
                    return x == end.x ? end : glm::mix(a, b, (x - a.x) / (b.x - a.x));
                };
                // Before is the wider, so that it shows on both sides of after where they agree.
                page_->line(within(a), within(b), side == 0 ? 4 : 2, color_of(side));
            }
        }
    }

    void bands(const TrackRow& row) {
        const bool has_both = row.is_changed && !row.lines[0].times.empty() && !row.lines[1].times.empty();
        const int top = open_row(row, (has_both ? 2 : 1) * band_height);
        for (std::size_t side = has_both || row.lines[1].times.empty() ? 0 : 1; side < 2; ++side) {
            const RowLine& line = row.lines[side];
            const int y = top + (has_both && side == 1 ? band_height : 0);
            if (has_both) write_left(y + 12, side == 0 ? "before" : "after");
            for (std::size_t i = 0; i < line.times.size(); ++i) {
                const int left = column_of(line.times[i]);
                const int width = column_of(i + 1 < line.times.size() ? line.times[i + 1] : line.end) - left;
                const bool is_switch = row.kind == TrackRow::Kind::on_off;
                const double strength = is_switch
                                            ? ((line.texts[i] == "on") != row.name.ends_with("disabled") ? 0.7 : 0.08)
                                        : i % 2 == 0 ? 0.22
                                                     : 0.4;
                fill({left, y + 1, std::max(width - 1, 1), band_height - 2}, palette::faded(color_of(side), strength));
                // The end of a sprite's name tells it from the next.
                std::string text = row.kind == TrackRow::Kind::sprite
                                       ? line.texts[i].substr(0, line.texts[i].rfind(" ("))
                                       : line.texts[i];
                while (row.kind == TrackRow::Kind::sprite && text.size() > 1 && text.size() < 200 &&
                       text_width(text, Font::small) > width - 6)
                    text.erase(0, std::max<std::size_t>(utf8_length(text), 1));
                if (width > 12) write(left + 3, y + 12, text, palette::ink, Font::small, width - 4);
            }
        }
    }

    void events() {
        std::array<std::vector<Signal>, 2> signals;
        for (const std::size_t side : {0, 1}) {
            if (section_->clips[side] != nullptr) signals[side] = signals_of(*section_->clips[side]);
        }
        if (signals[0].empty() && signals[1].empty()) return;
        const int top = open_row({"events"}, (has_before_ ? 2 : 1) * band_height);
        for (std::size_t side = has_before_ ? 0 : 1; side < 2 && page_ != nullptr; ++side) {
            const int y = top + (has_before_ && side == 1 ? band_height : 0) + band_height / 2;
            if (has_before_) write_left(y + 3, side == 0 ? "before" : "after");
            std::map<int, std::vector<std::string>> by_column;
            for (const Signal& signal : signals[side]) {
                if (signal.time >= section_->from && signal.time <= section_->to)
                    by_column[column_of(signal.time)].push_back(signal.name);
            }
            for (auto each = by_column.begin(); each != by_column.end(); ++each) {
                const Point at(each->first, y);
                page_->polygon(std::array{at + Point(0, -5), at + Point(5, 0), at + Point(0, 5), at + Point(-5, 0)},
                               color_of(side));
                const bool is_last = std::next(each) == by_column.end();
                const std::string names = join(each->second, ", ");
                const int room = (is_last ? curves_width - 6 : std::next(each)->first) - each->first - 14;
                const int width = text_width(names, Font::small);
                if (room > 16 || is_last)
                    write(is_last && width > room ? each->first - 8 - width : each->first + 8, y + 3, names,
                          palette::ink, Font::small, is_last ? width : room);
            }
        }
    }

    void ruler() {
        write_left(y_ + 14, "frame");
        write_left(y_ + 28, "seconds");
        for (const Time tick : ticks()) {
            int y = y_;
            for (const std::string& text :
                 {frame_number(tick, section_->clips[1]->rate), trimmed_decimals(tick.seconds(), 3)})
                write(column_of(tick) - text_width(text, Font::small) / 2 + 3, y += 14, text, palette::faint_ink,
                      Font::small);
        }
        y_ += ruler_height;
    }

    const CurveSection* section_;
    Canvas* page_;
    int y_;
    bool has_before_;
};

DrawnSheet draw_curve_sections(std::span<const CurveSection> sections) {
    DrawnSheet drawn;
    int height = 0;
    for (const CurveSection& section : sections) {
        const int top = std::exchange(height, CurvePlotter(section, nullptr, height).run());
        drawn.places.push_back({{0, top, curves_width, height - top}, section.from});
    }
    drawn.image = Image(curves_width, height);
    Canvas page(drawn.image);
    page.fill(page.area(), palette::page);
    for (std::size_t i = 0; i < sections.size(); ++i) CurvePlotter(sections[i], &page, drawn.places[i].area.y).run();
    return drawn;
}

}  // namespace

DrawnSheet draw_curves(const Sequence& sequence, Time from, Time to, std::span<const std::string> joints) {
    std::vector<CurveSection> sections;
    for (const Sequence& scene : scenes_of(sequence)) {
        const Time end = scene.timing.duration;
        const bool is_cut = sequence.scenes.empty() && from < std::min(to, end);
        sections.push_back({scene.name.empty() ? "clip " + clip_label(scene) : scene.name,
                            fmt::format("{} at {} fps", describe(end), trimmed_decimals(scene.rate.hz(), 3)),
                            {nullptr, &scene},
                            track_rows(scene, joints),
                            is_cut ? from : Time{},
                            is_cut ? std::min(to, end) : end});
    }
    return draw_curve_sections(sections);
}

DrawnSheet draw_curves(const ClipDiff& diff, std::span<const std::string> joints) {
    return draw_curve_sections(
        std::array{CurveSection{diff.before->name.empty() ? "clip " + diff.name : diff.name,
                                diff.changes.empty() ? "no change" : diff.changes[0].message,
                                {diff.before, diff.after},
                                track_rows(diff, joints),
                                {},
                                std::max(diff.before->timing.duration, diff.after->timing.duration)}});
}

}  // namespace animstep
