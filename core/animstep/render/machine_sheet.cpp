#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/render/canvas.hpp>
#include <animstep/render/machine_play.hpp>
#include <animstep/render/machine_sheet.hpp>
#include <animstep/render/palette.hpp>
#include <utility>

namespace animstep::machines {
namespace {

constexpr int play_width = 1200;
constexpr int play_left = 230;
constexpr int play_right = 130;
constexpr int play_top = 96;
constexpr int lane_height = 56;
constexpr int bar_height = 24;

/// On two lines if need be.
void draw_play_title(Canvas& canvas, std::string_view title) {
    constexpr int room = play_width - 32;
    std::size_t cut = title.size();
    while (text_width(title.substr(0, cut), Font::bold) > room && title.rfind(' ', cut - 1) != std::string_view::npos &&
           cut > 1)
        cut = title.rfind(' ', cut - 1);
    canvas.text(16, 24, title.substr(0, cut), palette::ink, Font::bold);
    canvas.text(16, 44, fit_text(trim(title.substr(cut)), room, Font::bold), palette::ink, Font::bold);
}

}  // namespace

Image draw_machine_play(const MachinePlayer& start, MachineMoves moves, const std::string& title,
                        const std::string& subject) {
    const PlayRecord record = record_machine_play(start, std::move(moves), subject);
    double end = record.seconds;
    for (const PlayLane& lane : record.lanes) {
        for (const LaneMark& mark : lane.marks) end = std::max(end, mark.time);
    }
    const auto x_of = [&](double time) {
        return play_left + static_cast<int>(time / end * (play_width - play_left - play_right));
    };
    const int bottom = play_top + lane_height * static_cast<int>(record.lanes.size());
    Image image(play_width, bottom + 36);
    Canvas canvas(image);
    canvas.fill(canvas.area(), palette::page);
    draw_play_title(canvas, title);

    const double step = round_step(end / 10);
    for (int tick = 0; tick * step <= end + same_time; ++tick) {
        canvas.fill({x_of(tick * step), play_top, 1, bottom - play_top + 6}, palette::rule);
        canvas.text(x_of(tick * step) - 8, bottom + 22, trimmed_decimals(tick * step, 4) + " s", palette::faint_ink,
                    Font::small);
    }
    int base = play_top;
    for (std::size_t index = 0; index < record.lanes.size(); ++index) {
        const PlayLane& lane = record.lanes[index];
        base += lane_height;
        const Color color = lane.label == subject ? palette::vermilion
                            : lane.is_switch      ? palette::faint_ink
                                                  : palette::blue;
        canvas.text(16, base - 6, fit_text(lane.label, play_left - 24), lane.label == subject ? color : palette::ink);
        canvas.fill({play_left, base, x_of(end) - play_left, 1}, palette::rule);
        for (const LaneBar& bar : lane.bars) {
            const int height = std::max(2, static_cast<int>(bar.height * bar_height));
            canvas.fill({x_of(bar.from), base - height, std::max(x_of(bar.to) - x_of(bar.from), 1), height},
                        palette::faded(color, 0.55));
        }
        int free_from = 0;
        for (const LaneMark& mark : lane.marks) {
            const Color ink = mark.is_missed || mark.label == subject ? palette::vermilion : palette::ink;
            const Point at(x_of(mark.time), base - bar_height - 9);
            if (!lane.is_switch) mark.is_missed ? canvas.ring(at, 4, 1.5, ink) : canvas.disc(at, 4, ink);
            free_from = canvas.text(std::max(x_of(mark.time) + 7, free_from), base - bar_height - 5, mark.label, ink,
                                    Font::small) +
                        8;
        }
    }
    std::array<int, 2> free_from{};
    for (const LaneMark& move : record.moves) {
        const int row = x_of(move.time) < free_from[0] && free_from[1] < free_from[0] ? 1 : 0;
        canvas.fill({x_of(move.time), play_top - 32, 2, bottom - play_top + 32}, palette::orange);
        free_from[row] = canvas.text(std::max(x_of(move.time) + 6, free_from[row]), play_top - 20 + 15 * row,
                                     move.label, palette::ink, Font::small) +
                         8;
    }
    return image;
}

}  // namespace animstep::machines
