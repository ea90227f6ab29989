#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/render/canvas.hpp>
#include <animstep/render/chart.hpp>
#include <animstep/render/palette.hpp>
#include <cmath>

namespace animstep {
namespace {

constexpr std::size_t most_bins = 4096;
constexpr int page_width = 1200;
constexpr int left_margin = 64;
constexpr int right_margin = 24;
constexpr int top_margin = 40;
constexpr int heading_height = 26;
constexpr int spacing = 12;

void absorb(Series::Bin& bin, const Series::Bin& later) {
    bin = {bin.first_time, later.last_time, std::min(bin.low, later.low), std::max(bin.high, later.high)};
}

/// Round ends and ticks around the data and zero.
struct Axis {
    double low = 0;
    double step = 1;
    int ticks = 1;

    [[nodiscard]] double share(double value) const { return (value - low) / (step * ticks); }
    [[nodiscard]] std::string label(int tick) const { return trimmed_decimals(low + tick * step, 6); }
};

Axis axis_for(double low, double high, int about, double least_step) {
    const double step = round_step(std::max((high - low) / about, least_step));
    const double first = std::floor(low / step);
    return {first * step, step, std::max(1, static_cast<int>(std::ceil(high / step) - first))};
}

Axis value_axis(const ChartPanel& panel) {
    double low = 0;
    double high = 0;
    for (const Series& series : panel.series) {
        for (const Series::Bin& bin : series.bins()) {
            low = std::min(low, bin.low);
            high = std::max(high, bin.high);
        }
    }
    return axis_for(low, high * 1.02, 5, panel.whole_numbers ? 1 : 0.01);
}

void draw_series(Canvas& canvas, const Rect& plot, const Axis& time, const Axis& value, const Series& series,
                 double opacity) {
    const auto place = [&](double seconds, double amount) {
        return Point(plot.x + time.share(seconds) * plot.width, plot.y + (1 - value.share(amount)) * plot.height);
    };
    const Color color = palette::faded(series.color, opacity);
    const Series::Bin* previous = nullptr;
    for (const Series::Bin& bin : series.bins()) {
        const Point high = place(bin.first_time, bin.high);
        if (previous != nullptr)
            canvas.line(place(previous->last_time, previous->low), high, 1, palette::faded(color, 0.6));
        canvas.line(high, place(bin.last_time, bin.low), 1.2, color);
        canvas.disc(high, series.bins().size() < 700 ? 1.7 : 0.9, color);
        previous = &bin;
    }
}

void draw_panel(Canvas& page, const ChartPanel& panel, const Rect& plot, const Axis& time) {
    const Axis value = value_axis(panel);
    int x = page.text(plot.x, plot.y - 9, panel.title, palette::ink, Font::bold) + 20;
    for (const Series& series : panel.series) {
        if (series.label.empty()) continue;
        page.fill({x, plot.y - 16, 12, 8}, series.color);
        x = page.text(x + 16, plot.y - 9, series.label, palette::ink, Font::small) + 14;
    }
    page.fill(plot, palette::panel);
    for (int tick = 0; tick <= time.ticks; ++tick)
        page.fill({plot.x + plot.width * tick / time.ticks, plot.y, 1, plot.height}, palette::rule);
    for (int tick = 0; tick <= value.ticks; ++tick) {
        const int y = plot.y + plot.height - plot.height * tick / value.ticks;
        const std::string label = value.label(tick);
        page.fill({plot.x, y, plot.width, 1}, label == "0" ? palette::faint_ink : palette::rule);
        page.text(plot.x - 6 - text_width(label, Font::small), y + 3, label, palette::faint_ink, Font::small);
    }
    for (const Series& series : panel.series)
        draw_series(page, plot, time, value, series, panel.series.size() > 1 ? 0.75 : 1);
}

}  // namespace

void Series::add(double seconds, double value) {
    const Bin bin{seconds, seconds, value, value};
    if (!bins_.empty() && seconds - bins_.back().first_time < bin_seconds_) return absorb(bins_.back(), bin);
    bins_.push_back(bin);
    if (bins_.size() < most_bins) return;
    for (std::size_t i = 0; i < most_bins / 2; ++i) {
        bins_[i] = bins_[2 * i];
        absorb(bins_[i], bins_[2 * i + 1]);
    }
    bins_.resize(most_bins / 2);
    bin_seconds_ = 2 * seconds / most_bins;
}

Image draw_chart(const std::string& title, std::span<const ChartPanel> panels) {
    const int plot_height = panels.size() == 1 ? 340 : 170;
    const int bottom =
        top_margin + static_cast<int>(panels.size()) * (heading_height + plot_height + spacing) - spacing;
    Image image(page_width, bottom + 48);
    Canvas page(image);
    page.fill(page.area(), palette::page);
    page.text(left_margin, 24, fit_text(title, page_width - left_margin - right_margin, Font::bold), palette::ink,
              Font::bold);

    double end = 0;
    for (const ChartPanel& panel : panels) {
        for (const Series& series : panel.series)
            end = std::max(end, series.bins().empty() ? 0 : series.bins().back().last_time);
    }
    const Axis time = axis_for(0, end * 0.9999, 14, 0.001);
    Rect plot{left_margin, top_margin + heading_height, page_width - left_margin - right_margin, plot_height};
    for (const ChartPanel& panel : panels) {
        draw_panel(page, panel, plot, time);
        plot.y += heading_height + plot_height + spacing;
    }
    for (int tick = 0; tick <= time.ticks; ++tick) {
        const std::string label = time.label(tick);
        page.text(left_margin + plot.width * tick / time.ticks - text_width(label, Font::small) / 2, bottom + 16, label,
                  palette::faint_ink, Font::small);
    }
    page.text(left_margin + (plot.width - text_width("wall time (s)")) / 2, bottom + 36, "wall time (s)", palette::ink);
    return image;
}

}  // namespace animstep
