#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/render/canvas.hpp>
#include <animstep/render/chart.hpp>
#include <animstep/render/palette.hpp>
#include <cmath>
#include <functional>
#include <optional>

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
    bin = {bin.first_time,      later.last_time,        std::min(bin.low, later.low), std::max(bin.high, later.high),
           bin.sum + later.sum, bin.count + later.count};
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

Axis time_axis(double end, int about) { return axis_for(0, end * 0.9999, about, 0.001); }

Axis value_axis(const ChartPanel& panel) {
    const bool is_free = !panel.from_zero && !panel.series.empty() && !panel.series[0].bins().empty();
    double low = is_free ? panel.series[0].bins()[0].low : 0;
    double high = low;
    for (const Series& series : panel.series) {
        for (const Series::Bin& bin : series.bins()) {
            low = std::min(low, bin.low);
            high = std::max(high, bin.high);
        }
    }
    return axis_for(low, high + (high - low) * 0.02, 5,
                    panel.whole_numbers ? 1 : std::max(is_free ? 1e-5 : 0.01, std::abs(low) * 1e-6));
}

/// For the same panel of every cell.
Axis shared_axis(std::span<const ChartCell> cells, std::size_t index) {
    std::vector<double> sizes{0};
    double low = 0;
    for (const ChartCell& cell : cells) {
        for (const Series::Bin& bin : cell.panels[index].series[0].bins()) {
            sizes.push_back(std::max(-bin.low, bin.high));
            low = std::min(low, bin.low);
        }
    }
    std::ranges::sort(sizes);
    const bool whole = cells[0].panels[index].whole_numbers;
    const double reach = std::min(sizes.back(), std::max(2 * sizes[sizes.size() * 99 / 100], whole ? 8.0 : 2.0));
    return axis_for(low < 0 ? -reach : 0, reach, low < 0 ? 4 : 2, whole ? 1 : 0.01);
}

double end_of_panels(std::span<const ChartPanel> panels) {
    double end = 0;
    for (const ChartPanel& panel : panels) {
        for (const Series& series : panel.series)
            end = std::max(end, series.bins().empty() ? 0 : series.bins().back().last_time);
    }
    return end;
}

/// A bin for each column of that many seconds.
std::vector<Series::Bin> columns_of(const Series& series, double width) {
    std::vector<Series::Bin> columns;
    for (const Series::Bin& bin : series.bins()) {
        const bool is_next =
            columns.empty() || std::floor(bin.first_time / width) > std::floor(columns.back().first_time / width);
        is_next ? columns.push_back(bin) : absorb(columns.back(), bin);
    }
    return columns;
}

/// Frames that are too many to join with lines, which would fill the plot: a line for each column's mean, a faint band
/// for its range, and a dot for its highest and lowest.
void draw_crowded(Canvas& canvas, std::span<const Series::Bin> columns,
                  const std::function<Point(double, double)>& place, const Color& color) {
    std::optional<Point> last;
    for (const Series::Bin& column : columns) {
        const double time = (column.first_time + column.last_time) / 2;
        const Point mean = place(time, column.sum / column.count);
        canvas.line(place(time, column.high), place(time, column.low), 1, palette::faded(color, 0.13));
        if (last) canvas.line(*last, mean, 1.3, color);
        last = mean;
        for (const Point& end : {place(time, column.high), place(time, column.low)}) {
            if (std::abs(end.y - mean.y) > 3) canvas.disc(end, std::abs(end.y - mean.y) > 20 ? 1.6 : 0.8, color);
        }
    }
}

void draw_series(Canvas& canvas, const Rect& plot, const Axis& time, const Axis& value, const Series& series,
                 double opacity) {
    const auto place = [&](double seconds, double amount) {
        return Point(plot.x + time.share(seconds) * plot.width,
                     plot.y + (1 - std::clamp(value.share(amount), 0.0, 1.0)) * plot.height);
    };
    const Color color = palette::faded(series.color, opacity);
    const bool is_crowded = !series.is_curve && static_cast<double>(series.bins().size()) > 0.63 * plot.width;
    const std::vector<Series::Bin> bins =
        is_crowded ? columns_of(series, 3 * time.step * time.ticks / plot.width) : series.bins();
    if (is_crowded) draw_crowded(canvas, bins, place, color);
    const Series::Bin* previous = nullptr;
    for (const Series::Bin& bin : bins) {
        const Point high = place(bin.first_time, bin.high);
        if (!is_crowded) {
            if (previous != nullptr)
                canvas.line(place(previous->last_time, previous->low), high, series.is_curve ? 1.8 : 1,
                            palette::faded(color, series.is_curve ? 1 : 0.6));
            canvas.line(high, place(bin.last_time, bin.low), 1.2, color);
            canvas.disc(high, series.is_curve ? 0.9 : 1.7, color);
        }
        if (value.share(bin.high) > 1.001) canvas.disc(high, 3, palette::ink);
        if (value.share(bin.low) < -0.001) canvas.disc(place(bin.last_time, bin.low), 3, palette::ink);
        previous = &bin;
    }
}

void draw_panel(Canvas& page, const ChartPanel& panel, const Rect& plot, const Axis& time, const Axis& value,
                Font font = Font::bold) {
    int x = page.text(plot.x, plot.y - (font == Font::bold ? 9 : 5), panel.title, palette::ink, font) + 20;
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

void draw_time_labels(Canvas& page, const Rect& plot, const Axis& time) {
    for (int tick = 0; tick <= time.ticks; ++tick) {
        const std::string label = time.label(tick);
        page.text(plot.x + plot.width * tick / time.ticks - text_width(label, Font::small) / 2,
                  plot.y + plot.height + 16, label, palette::faint_ink, Font::small);
    }
}

void begin_page(Canvas& page, const std::string& title) {
    page.fill(page.area(), palette::page);
    page.text(left_margin, 24, fit_text(title, page_width - left_margin - right_margin, Font::bold), palette::ink,
              Font::bold);
}

void draw_caption(Canvas& page, int y, const std::string& caption) {
    page.text((page_width + left_margin - right_margin - text_width(caption)) / 2, y, caption, palette::ink);
}

}  // namespace

void Series::add(double seconds, double value) {
    const Bin bin{seconds, seconds, value, value, value};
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

Image draw_chart(const std::string& title, std::span<const ChartPanel> panels, const std::string& caption) {
    const int plot_height = panels.size() == 1 ? 340 : 170;
    const int bottom =
        top_margin + static_cast<int>(panels.size()) * (heading_height + plot_height + spacing) - spacing;
    Image image(page_width, bottom + 48);
    Canvas page(image);
    begin_page(page, title);
    const Axis time = time_axis(end_of_panels(panels), 14);
    Rect plot{left_margin, top_margin + heading_height, page_width - left_margin - right_margin, plot_height};
    for (const ChartPanel& panel : panels) {
        draw_panel(page, panel, plot, time, value_axis(panel));
        if (&panel == &panels.back()) draw_time_labels(page, plot, time);
        plot.y += heading_height + plot_height + spacing;
    }
    draw_caption(page, bottom + 36, caption);
    return image;
}

Image draw_chart_grid(const std::string& title, std::span<const ChartPanel> wide, std::span<const ChartCell> cells,
                      bool own_times) {
    constexpr int wide_height = 110;
    constexpr int label_height = 22;
    constexpr int cell_width = (page_width - 2 * left_margin - right_margin) / 2;
    const auto height_of = [](const ChartPanel& panel) { return panel.whole_numbers ? 44 : 84; };
    std::vector<Axis> values;
    int cell_height = heading_height + label_height;
    for (const ChartPanel& panel : cells[0].panels) {
        values.push_back(shared_axis(cells, values.size()));
        cell_height += label_height + height_of(panel);
    }
    const int top = top_margin + static_cast<int>(wide.size()) * (heading_height + wide_height + label_height);
    const int bottom = top + static_cast<int>(cells.size() + 1) / 2 * cell_height;
    Image image(page_width, bottom + 36);
    Canvas page(image);
    begin_page(page, title);

    double end = end_of_panels(wide);
    for (const ChartCell& cell : cells) end = std::max(end, end_of_panels(cell.panels));
    Rect plot{left_margin, top_margin + heading_height, page_width - left_margin - right_margin, wide_height};
    for (const ChartPanel& panel : wide) {
        const Axis time = time_axis(end, 14);
        draw_panel(page, panel, plot, time, value_axis(panel));
        draw_time_labels(page, plot, time);
        plot.y += heading_height + wide_height + label_height;
    }
    for (int i = 0; i < std::ssize(cells); ++i) {
        const ChartCell& cell = cells[i];
        const Axis time = time_axis(own_times ? end_of_panels(cell.panels) : end, 10);
        plot = {left_margin + i % 2 * (cell_width + left_margin), top + i / 2 * cell_height + heading_height,
                cell_width, 0};
        page.text(plot.x, plot.y - 2, fit_text(cell.title, cell_width, Font::bold), palette::ink, Font::bold);
        for (std::size_t k = 0; k < cell.panels.size(); ++k) {
            plot.y += plot.height + label_height;
            plot.height = height_of(cell.panels[k]);
            draw_panel(page, cell.panels[k], plot, time, values[k], Font::small);
        }
        draw_time_labels(page, plot, time);
    }
    draw_caption(page, bottom + 22, "wall time (s); a black dot marks a value that is off the scale");
    return image;
}

}  // namespace animstep
