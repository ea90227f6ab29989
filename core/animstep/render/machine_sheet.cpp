#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/machine_checks/witness.hpp>
#include <animstep/render/canvas.hpp>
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
constexpr std::size_t most_lanes = 24;

struct LaneBar {
    double from = 0;
    double to = 0;
    double height = 0;  // from 0 to 1
};

struct LaneMark {
    double time = 0;
    std::string label;
    bool is_missed = false;
};

struct PlayLane {
    std::string label;
    bool is_switch = false;
    std::vector<LaneBar> bars;
    std::vector<LaneMark> marks;
};

struct PlayRecord {
    std::vector<PlayLane> lanes;
    std::vector<LaneMark> moves;
    double seconds = 0;
};

class PlayRecorder {
public:
    PlayRecorder(const MachinePlayer& start, const std::string& subject) : player_(start.copy()), subject_(&subject) {}

    PlayRecord record(const MachineMoves& moves) {
        for (const MachineMove& move : moves) {
            if (move.op != MachineMove::Op::advance) {
                player_->apply(move);
                record_.moves.push_back({record_.seconds, tell_moves({move})});
            }
            for (std::int64_t count = 0; move.op == MachineMove::Op::advance && count < move.frames; ++count)
                add_frame(move.dt.seconds());
        }
        for (const auto& [use, seen] : uses_) add_missed(use, seen);
        for (auto& [index, lane] : switches_) record_.lanes.push_back(std::move(lane));
        return std::move(record_);
    }

private:
    struct SeenUse {
        std::size_t lane = 0;
        double began = 0;  // when the clip was at 0, or would have been
    };

    void add_frame(double dt) {
        MachineFrame frame;
        player_->advance(dt, frame);
        const Layout& layout = player_->layout();
        const double from = std::exchange(record_.seconds, record_.seconds + dt);
        for (const PlayingClip& playing : frame.playing) {
            const ClipUse& use = layout.uses[playing.use];
            const auto [seen, is_new] =
                uses_.emplace(playing.use, SeenUse{record_.lanes.size(), record_.seconds - playing.time});
            const Place& place = layout.places[use.place];
            if (is_new)
                record_.lanes.push_back({place.uses.size() > 1 ? place.name + ": " + use.clip->name : place.name});
            record_.lanes[seen->second.lane].bars.push_back({from, record_.seconds, std::min(playing.weight, 1.0)});
        }
        for (const Firing& firing : frame.fired)
            record_.lanes[uses_.at(firing.use).lane].marks.push_back(
                {record_.seconds, layout.uses[firing.use].clip->events[firing.event].name});
        for (std::size_t index = 0; index < player_->switches().size(); ++index) {
            PlayLane& lane =
                switches_.try_emplace(index, PlayLane{layout.clips.switches[index].name, true}).first->second;
            const SwitchValue value = player_->switches()[index];
            const double height = value == SwitchValue::on ? 1 : 0;
            const char* word = value == SwitchValue::at_rest ? "at rest" : value == SwitchValue::on ? "true" : "false";
            if (lane.marks.empty() || lane.marks.back().label != word) lane.marks.push_back({from, word});
            lane.bars.push_back({from, record_.seconds, height});
        }
    }

    /// Where the event would have come, if the clip had gone on at its own speed.
    void add_missed(std::size_t use, const SeenUse& seen) {
        std::vector<LaneMark>& marks = record_.lanes[seen.lane].marks;
        if (std::ranges::count(marks, *subject_, &LaneMark::label) > 0) return;
        for (const ClipEvent& event : player_->layout().uses[use].clip->events) {
            if (event.name == *subject_)
                marks.push_back({std::max(seen.began + event.time, 0.0), event.name + " (lost)", true});
        }
    }

    std::unique_ptr<MachinePlayer> player_;
    const std::string* subject_;
    PlayRecord record_;
    std::map<std::size_t, SeenUse> uses_;
    std::map<std::size_t, PlayLane> switches_;
};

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
    moves.push_back({.dt = milliseconds(50), .frames = 6});  // to show what stays as it is
    PlayRecord record = PlayRecorder(start, subject).record(moves);
    std::erase_if(record.lanes, [&](const PlayLane& lane) {
        return lane.is_switch && lane.marks.size() < 2 && lane.label != subject;
    });
    if (record.lanes.size() > most_lanes) record.lanes.erase(record.lanes.begin(), record.lanes.end() - most_lanes);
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
