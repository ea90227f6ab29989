// Plots values over time.
#pragma once

#include <animstep/base/color.hpp>
#include <animstep/render/image.hpp>
#include <string>
#include <vector>

namespace animstep {

/// Values over time, kept as the lowest and highest in each of a few thousand bins, so any number of them fit.
class Series {
public:
    struct Bin {
        double first_time = 0;
        double last_time = 0;
        double low = 0;
        double high = 0;
        double sum = 0;
        double count = 1;
    };

    Series(std::string name, const Color& ink) : label(std::move(name)), color(ink) {}

    /// `seconds` never falls.
    void add(double seconds, double value);

    [[nodiscard]] const std::vector<Bin>& bins() const { return bins_; }

    std::string label;
    Color color;
    bool is_curve = false;  ///< the values are one thing's way, and not a figure of each frame

private:
    std::vector<Bin> bins_;
    double bin_seconds_ = 0;
};

struct ChartPanel {
    std::string title;
    std::vector<Series> series;
    bool whole_numbers = false;
    bool from_zero = true;
};

/// The panels one above another, on one labelled time axis.
[[nodiscard]] Image draw_chart(const std::string& title, std::span<const ChartPanel> panels,
                               const std::string& caption = "wall time (s)");

/// Small panels for one of the things that are compared.
struct ChartCell {
    std::string title;
    std::vector<ChartPanel> panels;  ///< the same in every cell
};

/// The `wide` panels across the page, and under them the cells in two columns. Like panels share their value axis, and
/// a rare spike that would flatten the rest is cut off and marked. With `own_times` each cell has its own time axis.
[[nodiscard]] Image draw_chart_grid(const std::string& title, std::span<const ChartPanel> wide,
                                    std::span<const ChartCell> cells, bool own_times);

}  // namespace animstep
